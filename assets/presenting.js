// Presentation mode: no chrome, larger type, and the arrow keys step through the saved views.
(() => {
  const here = () => location.pathname + location.search;
  const saved = () => wattloom.recall("views", []);

  // With nothing saved, the pages themselves are the slides.
  const slides = () =>
    saved().length ? saved() : [...document.querySelectorAll(".side-nav a:not([data-page=data])")].map((link) => link.pathname);

  const position = () => slides().findIndex((slide) => slide === (saved().length ? here() : location.pathname));

  function refresh() {
    const button = document.querySelector("[data-action=toggleSavedView]");
    const isSaved = saved().includes(here());
    button.ariaPressed = isSaved;
    button.className = `icon-button bi bi-bookmark${isSaved ? "-fill" : ""}`;
    document.body.dataset.slide = `${position() + 1 || "–"} / ${slides().length}`;
  }

  wattloom.actions.toggleSavedView = () => {
    const others = saved().filter((view) => view !== here());
    wattloom.keep("views", others.length < saved().length ? others : [...others, here()]);
    refresh();
  };

  wattloom.actions.togglePresenting = () => {
    document.documentElement.classList.toggle("presenting");
    document.activeElement.blur();
    wattloom.repaint();
  };

  addEventListener("wattloom:address", refresh);

  document.addEventListener("keydown", ({ key, target }) => {
    if (!wattloom.preferences().presenting) return;
    if (key === "Escape") return wattloom.actions.togglePresenting();
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
    if (!step || target.closest("[role=slider], input, .ag-root")) return;
    const next = slides()[Math.max(position() + step, 0)];
    if (next) wattloom.follow(next);
  });
})();
