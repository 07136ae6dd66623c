// A chart as a PNG that stands alone: with its title, its key, and the settings that it was drawn for.
(() => {
  const FONT = "assets/vendor/inter/inter-latin-wght-normal.woff2";
  const SCALE = 2;
  const [PADDING, TITLE, LINE, SWATCH] = [16, 36, 20, 10]; // pixels

  const dataAddress = (blob) =>
    new Promise((resolve) =>
      Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(blob),
    );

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

  // The page and its settings, which a picture cannot do without once it has left them.
  function sourceOf(card) {
    const badge = card.querySelector(".answer .tag") ?? document.querySelector("#picker .tag");
    const controls = [
      ...document.querySelectorAll(".control-bar > .control"),
      ...card.querySelectorAll(".card-controls .control"),
    ];
    const settings = controls.filter((control) => control.checkVisibility()).map(settingOf);
    return [
      document.querySelector("h1").textContent,
      wattloom.current.view.dataset,
      badge?.textContent,
      ...settings,
    ].filter(Boolean);
  }

  function settingOf(control) {
    const name = control.querySelector("label").textContent;
    const [thumb, box] = [control.querySelector("[role=slider]"), control.querySelector("select, .form-control")];
    if (thumb) return name.includes(":") ? name : `${name}: ${thumb.ariaValueText ?? thumb.ariaValueNow}`;
    if (control.querySelector("[type=checkbox]")) return control.querySelector(":checked") && name;
    const value = box
      ? (box.selectedOptions?.[0]?.text ?? (box.value || box.placeholder))
      : control.querySelector(".dash-dropdown-value, :checked + label")?.textContent;
    return value && `${name}: ${value}`;
  }

  // What the colours mean, where the chart's own legend does not say.
  function keyOf(card, plot) {
    const shown = [
      ...card.querySelectorAll(".more-panel b, .legend > span"),
      ...document.querySelectorAll(".gcc-key a"),
    ];
    const bars = plot.querySelector(".legend") ? [] : plot.data.filter(({ type, name }) => type === "bar" && name);
    return [
      ...shown.map((entry) => ({
        text: entry.textContent,
        colour: entry.querySelector(".swatch")?.style.background,
        heads: entry.matches("b"),
      })),
      ...bars.map(({ name, marker }) => ({ text: name, colour: marker.color })),
    ];
  }

  // Gives each entry its x and its line.
  function flowed(entries, pen, width) {
    let [x, line] = [Infinity, -1];
    return entries.map((entry) => {
      const length = pen.measureText(entry.text).width + (entry.colour ? 1.5 * SWATCH : 0);
      if (entry.heads || x + length > width) [x, line] = [0, line + 1];
      const place = { x, line };
      x += length + PADDING;
      return { ...entry, ...place };
    });
  }

  function sheetOf(card, image, notes) {
    const pen = document.createElement("canvas").getContext("2d");
    const { backgroundColor, color, fontFamily } = getComputedStyle(card);
    const small = `12px ${fontFamily}`;
    pen.font = small;
    const key = flowed(notes, pen, image.width);
    const keyTop = TITLE + image.height;
    const [width, height] = [image.width + 2 * PADDING, keyTop + LINE * ((key.at(-1)?.line ?? -1) + 1) + PADDING];
    Object.assign(pen.canvas, { width: SCALE * width, height: SCALE * height });
    pen.scale(SCALE, SCALE);
    Object.assign(pen, { fillStyle: backgroundColor }).fillRect(0, 0, width, height);
    pen.translate(PADDING, 0);
    pen.drawImage(image, 0, TITLE, image.width, image.height);
    const write = (text, x, y, font = small) =>
      Object.assign(pen, { font, fillStyle: color }).fillText(text, x, y, image.width - x);
    write(card.querySelector("h2").textContent, 0, 24, `600 15px ${fontFamily}`);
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
    const notes = [...keyOf(card, plot), ...sourceOf(card).map((text, place) => ({ text, heads: !place }))];
    const sheet = sheetOf(card, await imageOf(plot), notes);
    sheet.toBlob((blob) =>
      wattloom.save(blob, `${["wattloom", dataset, card.dataset.slot].filter(Boolean).join("-")}.png`),
    );
  };
})();
