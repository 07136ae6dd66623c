// Work for idle moments. Plotly and AG Grid take twice as long the first time that they run, so they first run on
// scraps, unseen, while the reader takes in the page.
(() => {
  const days = ["2024-01-01", "2024-01-02", "2024-01-03"];
  const titled = () => ({ title: { text: "Title", standoff: 8 }, automargin: true });
  const layout = {
    width: 400,
    height: 300,
    xaxis: titled(),
    yaxis: titled(),
    showlegend: true,
    legend: { orientation: "h" },
  };
  const marks = { annotations: [{ text: "<b>A</b><br>note", showarrow: false }], shapes: [{ type: "line" }] };
  const SCRAPS = [
    [
      {
        type: "heatmap",
        x: days,
        y: ["a", "b"],
        z: [
          [1, 2, 3],
          [4, 5, 6],
        ],
        ygap: 1,
      },
    ],
    [{ mode: "lines+markers+text", x: days, y: [1, 3, 2], text: days, fill: "tozeroy" }],
    [
      { type: "bar", orientation: "h", y: ["a"], x: [1] },
      { type: "box", y: ["b", "b"], x: [1, 2], orientation: "h" },
    ],
  ];

  const style = "position: fixed; top: 100vh; width: 600px; height: 400px";
  const scrapBox = () =>
    document.body.appendChild(Object.assign(document.createElement("div"), { style, inert: true }));

  async function table() {
    const kinds = [{ link: "c0" }, { swatch: "c0" }, { wrap: true }, { number: {} }, { number: {} }, {}];
    const columns = kinds.map((kind, place) => ({
      field: `c${place}`,
      title: "Title",
      width: 80,
      parts: [],
      choices: [],
      ...kind,
    }));
    const cells = Object.fromEntries(columns.map(({ field }) => [field, Array(12).fill(1)]));
    const box = scrapBox();
    await wattloom.showTable(box, JSON.stringify({ columns, cells }));
    box.remove();
  }

  function chart(data) {
    const box = scrapBox();
    for (const more of [{}, marks])
      Plotly.newPlot(box, data, structuredClone({ ...layout, ...more }), { displayModeBar: false });
    box.remove();
  }

  const chores = SCRAPS.map((data) => () => chart(data));
  const tableChores = [table];

  wattloom.warmUp = () =>
    requestIdleCallback(async () => {
      const chore = chores.shift() ?? wattloom.unmadeTable() ?? (window.agGrid && tableChores.shift());
      if (!chore) return;
      await chore();
      if (document.body.dataset.painting === "ready") wattloom.warmUp();
    });
})();
