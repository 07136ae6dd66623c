// Runs in the page before its own scripts, and notes when things happen. The same probe times the bare app.
window.probe = { input: 0, first: 0, last: 0, progress: 0 };

const afterNextFrame = (note) => requestAnimationFrame(() => setTimeout(() => note(performance.now())));

for (const name of ["keydown", "pointerdown"]) {
  addEventListener(name, (event) => Object.assign(probe, { input: event.timeStamp, first: 0, last: 0, progress: 0 }), true);
}

let plotly;
Object.defineProperty(window, "Plotly", {
  get: () => plotly,
  set(library) {
    plotly = library;
    const react = library.react;
    library.react = async (chart, figure, ...rest) => {
      const drawn = await react(chart, figure, ...rest);
      if (figure.data?.length) afterNextFrame((now) => Object.assign(probe, { first: probe.first || now, last: now }));
      return drawn;
    };
  },
});

new MutationObserver(() => {
  const state = document.body.dataset.state;
  if (state === "ready") probe.last = performance.now();
  if (state === "computing") probe.progress ||= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });
