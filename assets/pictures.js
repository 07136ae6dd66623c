// A chart as a PNG that stands alone: with its title, its dataset, and the key that its card shows beside it.
(() => {
  const FONT = "assets/vendor/inter/inter-latin-wght-normal.woff2";
  const SCALE = 2;
  const [PADDING, TITLE, LINE, SWATCH] = [16, 48, 20, 10]; // pixels

  const dataAddress = (blob) =>
    new Promise((resolve) => Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(blob));

  // An SVG that is drawn as an image cannot use the page's font, so it carries its own.
  async function imageOf(plot) {
    const size = { width: plot.layout.width, height: plot.layout.height };
    const svg = await Plotly.toImage(plot, { format: "svg", imageDataOnly: true, ...size });
    const font = await dataAddress(await (await fetch(wattloom.root + FONT)).blob());
    const style = `<style>@font-face { font-family: Inter; font-weight: 100 900; src: url(${font}) }</style>`;
    const image = new Image(size.width, size.height);
    image.src = await dataAddress(new Blob([svg.replace(/<\/svg>$/, `${style}</svg>`)], { type: "image/svg+xml" }));
    await image.decode();
    return image;
  }

  // Each entry's place, in lines. A heading starts a new one.
  function keyOf(card, pen, width) {
    let [x, line] = [Infinity, -1];
    return [...card.querySelectorAll(".more-panel b, .legend > span")].map((entry) => {
      const colour = entry.querySelector(".swatch")?.style.background;
      const length = pen.measureText(entry.textContent).width + (colour ? 1.5 * SWATCH : 0);
      if (entry.matches("b") || x + length > width) [x, line] = [0, line + 1];
      const place = { x, line };
      x += length + PADDING;
      return { text: entry.textContent, colour, ...place };
    });
  }

  function sheetOf(card, image, source) {
    const pen = document.createElement("canvas").getContext("2d");
    const { backgroundColor, color, fontFamily } = getComputedStyle(card);
    const small = (pen.font = `12px ${fontFamily}`);
    const key = keyOf(card, pen, image.width);
    const keyTop = TITLE + image.height;
    const [width, height] = [image.width + 2 * PADDING, keyTop + LINE * ((key.at(-1)?.line ?? -1) + 1) + PADDING];
    Object.assign(pen.canvas, { width: SCALE * width, height: SCALE * height });
    pen.scale(SCALE, SCALE);
    Object.assign(pen, { fillStyle: backgroundColor }).fillRect(0, 0, width, height);
    pen.translate(PADDING, 0);
    pen.drawImage(image, 0, TITLE, image.width, image.height);
    const write = (text, x, y, font = small) => Object.assign(pen, { font, fillStyle: color }).fillText(text, x, y, image.width - x);
    write(card.querySelector("h2").textContent, 0, 24, `600 15px ${fontFamily}`);
    write(source, 0, 41);
    for (const { text, colour, x, line } of key) {
      const y = keyTop + LINE * (line + 1);
      if (colour) Object.assign(pen, { fillStyle: colour }).fillRect(x, y - SWATCH, SWATCH, SWATCH);
      write(text, x + (colour ? 1.5 * SWATCH : 0), y);
    }
    return pen.canvas;
  }

  wattloom.actions.downloadPicture = async (button) => {
    const card = button.closest("[data-slot]");
    const plot = card.querySelector(".js-plotly-plot");
    if (!plot) return;
    const { dataset } = wattloom.current.view;
    const badge = card.querySelector(".answer .tag") ?? document.querySelector("#picker .tag");
    const sheet = sheetOf(card, await imageOf(plot), [dataset, badge?.textContent].filter(Boolean).join(" · "));
    sheet.toBlob((blob) => wattloom.save(blob, `${["wattloom", dataset, card.dataset.slot].filter(Boolean).join("-")}.png`));
  };
})();
