// Runs in the page before its own scripts, and notes when things happen. The same probe times the bare app.
// `onScreen` is the frame that completes what can be seen; `last` includes the cards drawn after the pause.
const fresh = () => ({ input: 0, first: 0, onScreen: 0, last: 0, progress: 0, finishing: false });
window.probe = fresh();

for (const name of ["keydown", "pointerdown"]) {
  addEventListener(name, (event) => (window.probe = { ...fresh(), input: event.timeStamp }), true);
}

function painted(finishing = probe.finishing) {
  probe.last = performance.now();
  if (!finishing) probe.onScreen = probe.last;
}

function paintedAtNextFrame(isChart) {
  const { finishing } = probe;
  requestAnimationFrame(() =>
    setTimeout(() => {
      painted(finishing);
      if (isChart) probe.first ||= probe.last;
    }),
  );
}

const send = fetch;
window.fetch = (address, options) => {
  probe.finishing ||= String(options?.body).includes('"done"');
  return send(address, options);
};

let plotly;
Object.defineProperty(window, "Plotly", {
  get: () => plotly,
  set(library) {
    plotly = library;
    const react = library.react;
    library.react = async (chart, figure, ...rest) => {
      const drawn = await react(chart, figure, ...rest);
      if (figure.data?.length) paintedAtNextFrame(true);
      return drawn;
    };
  },
});

new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.closest?.(".ag-root"))) paintedAtNextFrame(false);
  if (!changes.some(({ type, target }) => type === "attributes" && target === document.body)) return;
  const state = document.body.dataset.painting;
  if (state === "finishing" || state === "ready") painted();
  if (state === "computing") probe.progress ||= performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-painting"] });
