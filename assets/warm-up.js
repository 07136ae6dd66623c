// Work for idle moments. Plotly's code takes twice as long the first time that it runs, so it first runs on
// scraps, unseen, while the reader takes in the page.
(() => {
  const days = ["2024-01-01", "2024-01-02", "2024-01-03"];
  const titled = () => ({ title: { text: "Title", standoff: 8 }, automargin: true });
  const layout = { width: 400, height: 300, xaxis: titled(), yaxis: titled(), showlegend: true, legend: { orientation: "h" } };
  const marks = { annotations: [{ text: "<b>A</b><br>note", showarrow: false }], shapes: [{ type: "line" }] };
  const SCRAPS = [
    [{ type: "heatmap", x: days, y: ["a", "b"], z: [[1, 2, 3], [4, 5, 6]], ygap: 1 }],
    [{ mode: "lines+markers+text", x: days, y: [1, 3, 2], text: days, fill: "tozeroy" }],
    [{ type: "bar", orientation: "h", y: ["a"], x: [1] }, { type: "box", y: ["b", "b"], x: [1, 2], orientation: "h" }],
  ];

  function chart(data) {
    const box = document.body.appendChild(document.createElement("div"));
    for (const more of [{}, marks]) Plotly.newPlot(box, data, structuredClone({ ...layout, ...more }), { displayModeBar: false });
    box.remove();
  }

  const chores = SCRAPS.map((data) => () => chart(data));

  wattloom.warmUp = () =>
    requestIdleCallback(async () => {
      const chore = wattloom.unmadeTable() ?? chores.shift();
      if (!chore) return;
      await chore();
      if (document.body.dataset.painting === "ready") wattloom.warmUp();
    });
})();
