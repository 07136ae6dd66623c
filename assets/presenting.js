// Presentation mode: no chrome, larger type, and the arrow keys step through the saved views.
(() => {
  const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
  const TAKES_ARROWS = ".dash-slider-container, .segmented, .form-switch, [type=checkbox], [type=range]";
  // The slide on show, or null. It is kept apart from the address, so that it outlasts a moved control and a reload.
  const place = () => JSON.parse(sessionStorage.getItem("wattloom-slide"));

  // With nothing saved, the pages themselves are the slides.
  function slides() {
    const saved = wattloom.savedViews().map(({ address }) => address);
    const pages = document.querySelectorAll(".side-nav .nav-group:not(:last-child) a");
    return saved.length ? saved : [...pages].map((link) => link.getAttribute("href"));
  }

  function keep(slide) {
    sessionStorage.setItem("wattloom-slide", JSON.stringify(slide));
    document.documentElement.classList.toggle("presenting", slide !== null);
    document.body.dataset.slide = `${slide + 1 || "–"} / ${slides().length}`;
  }

  wattloom.present = (slide) => {
    keep(slide);
    document.activeElement.blur();
    wattloom.follow(slides()[slide]);
  };

  wattloom.actions.togglePresenting = () => {
    const here = wattloom.savedViews().length
      ? wattloom.lastingAddress()
      : location.pathname.slice(wattloom.root.length) || "./";
    keep(place() === null ? slides().indexOf(here) : null);
    document.activeElement.blur();
    wattloom.repaint();
  };

  document.documentElement.classList.toggle("presenting", place() !== null);
  addEventListener("wattloom:address", () => place() === null || keep(place()));

  document.addEventListener("keydown", ({ key, target, defaultPrevented }) => {
    if (place() === null || defaultPrevented) return; // such as the Escape that closed a list
    if (key === "Escape") return wattloom.actions.togglePresenting();
    if (!STEPS[key] || target.closest("[role=slider], input, .ag-root")) return;
    const next = Math.max(place() + STEPS[key], 0);
    if (next < slides().length) wattloom.present(next);
  });

  // After a control has been touched, the arrow keys must move the slides again, and not that control.
  document.addEventListener("click", ({ target }) => {
    if (place() !== null && target.closest(TAKES_ARROWS)) setTimeout(() => document.activeElement.blur());
  });
})();
