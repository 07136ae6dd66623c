// What Dash's controls leave undone: names and values for sliders, focus for dropdowns, and panels that close by themselves.
(() => {
  function describe(thumb) {
    const control = thumb.closest(".control");
    if (!control) return;
    const label = control.querySelector("label");
    const stop = control.dataset.stops && control.querySelectorAll(".dash-slider-mark")[thumb.ariaValueNow];
    thumb.setAttribute("aria-labelledby", label.id);
    if (stop) thumb.ariaValueText = stop.textContent;
    if (control.dataset.showsValue === "true") label.dataset.value = Number(thumb.ariaValueNow).toLocaleString("en");
  }

  const thumbs = document.getElementsByClassName("dash-slider-thumb");
  const dropdowns = document.getElementsByClassName("dash-dropdown");

  function complete() {
    for (const thumb of thumbs) describe(thumb);
    // Dash gives the tab stop to an input that screen readers cannot see; 30-controls.css removes that one.
    for (const dropdown of dropdowns) if (dropdown.tabIndex) dropdown.tabIndex = 0;
  }

  const outsideCharts = (change) => !(change.target instanceof SVGElement);

  function follow(changes) {
    for (const { target, oldValue } of changes) {
      const control = oldValue !== null && target.closest(".control[data-live]");
      if (control) wattloom.moved(control.id.replace(/-control$/, ""), Number(target.ariaValueNow));
    }
    if (changes.some(outsideCharts)) complete();
  }

  new MutationObserver(follow).observe(document.body, {
    subtree: true,
    childList: true,
    attributeOldValue: true, // a thumb gets its first value after it mounts, and that is no move
    attributeFilter: ["aria-valuenow"],
  });

  const openPanels = () => document.querySelectorAll("details[open]:is(.more, .how-to-read)");

  document.addEventListener("pointerdown", ({ target }) => {
    if (target.closest(".dash-dropdown-content")) return;
    for (const panel of openPanels()) panel.open = panel.contains(target);
  });

  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") for (const panel of openPanels()) panel.open = false;
  });
})();
