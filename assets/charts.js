// Draws charts, follows their size, and follows the links in them. See components/chart.py.
(() => {
  const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClickDelay: 300 };
  const GESTURES = matchMedia("(pointer: coarse)").matches ? { dragmode: false } : {}; // a swipe must scroll the page
  const NARROWEST_PX = 100;
  const figures = new WeakMap(); // as text, since Plotly writes its own state into a figure

  const resizing = new ResizeObserver((changes) => {
    for (const { target: box } of changes) {
      const { width, height } = box.firstChild.layout ?? {};
      if (!box.isConnected) resizing.unobserve(box);
      else if (width !== box.clientWidth || height !== box.clientHeight) draw(box);
    }
  });

  wattloom.showChart = (box, figure) => {
    if (!figures.has(box)) {
      box.replaceChildren(document.createElement("div"));
      resizing.observe(box);
    }
    figures.set(box, figure);
    draw(box);
  };

  const topOf = (plot) => plot.querySelector(".nsewdrag")?.getAttribute("y");

  function draw(box) {
    const { clientWidth: width, clientHeight: height, firstChild: plot } = box;
    if (width < NARROWEST_PX || !height) return;
    const { data, layout } = JSON.parse(figures.get(box));
    const isNew = !plot.on;
    const before = topOf(plot);
    Plotly.react(plot, { data, layout: { ...layout, ...GESTURES, width, height }, config: CONFIG });
    if (isNew) listen(plot);
    // When the room for a legend changes, Plotly places the legend by the old one.
    else if (topOf(plot) !== before && plot.querySelector(".legend")) Plotly.redraw(plot);
  }

  function listen(plot) {
    let zoomed = Boolean(wattloom.current?.view.zoom?.length);
    let following;
    plot.on("plotly_click", (event) => {
      const link = linkAt(event);
      clearTimeout(following);
      // It may be the first half of a double-click that zooms out.
      if (link) following = setTimeout(() => wattloom.follow(link), zoomed ? CONFIG.doubleClickDelay : 0);
    });
    plot.on("plotly_doubleclick", () => clearTimeout(following));
    plot.on("plotly_hover", (event) => plot.classList.toggle("over-link", Boolean(linkAt(event))));
    plot.on("plotly_unhover", () => plot.classList.remove("over-link"));
    plot.on("plotly_relayout", (change) => {
      zoomed = Object.keys(change).some((name) => name.endsWith(".range[0]"));
      fetchDetail(plot.layout.meta?.thinned, change);
    });
  }

  // See `thinned_along`.
  function fetchDetail(axis, change) {
    if (!Object.keys(change).some((name) => name.startsWith(`${axis}.`))) return;
    const ends = [0, 1].map((end) => change[`${axis}.range[${end}]`]).filter((end) => end !== undefined);
    const rounded = ends.map((end) =>
      typeof end === "string" ? end.slice(0, "2024-01-31 12:00".length) : Math.round(end),
    );
    wattloom.set({ zoom: rounded.length === 2 ? rounded : [] });
  }

  // See `leads_to`.
  function linkAt({ points: [point] }) {
    const { link, keys } = point?.data?.meta ?? {};
    if (!keys) return link;
    const key = [point.pointNumber]
      .flat()
      .reduce((found, index) => (Array.isArray(found) ? found[index] : found), keys);
    return key && link + encodeURIComponent(key);
  }
})();
