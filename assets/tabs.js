// Opens tabs, and brings a linked one into view. See `tabs` in components/cards.py.
(() => {
  const CONTROL_BAR_PX = 90;

  wattloom.showTab = (name) => {
    const chosen = document.getElementById(`${wattloom.current.page}-tab-${name}`);
    if (!chosen) return;
    const tabs = chosen.closest(".page-tabs");
    // A shorter tab must not pull the page down.
    tabs.style.minHeight = `${scrollY && Math.min(innerHeight - tabs.getBoundingClientRect().top, tabs.offsetHeight)}px`;
    for (const tab of chosen.parentElement.children) {
      tab.ariaSelected = tab === chosen;
      document.getElementById(tab.getAttribute("aria-controls")).classList.toggle("closed", tab !== chosen);
    }
  };

  wattloom.revealTabs = () => {
    const top = document.querySelector(".page-tabs")?.getBoundingClientRect().top;
    if (top > innerHeight / 2) scrollBy({ top: top - CONTROL_BAR_PX, behavior: "smooth" });
  };

  wattloom.actions.openTab = ({ dataset: { tab }, ariaSelected }) => ariaSelected === "true" || wattloom.set({ tab });

  // As soon as the button goes down: the rest of a click takes as long as a repaint.
  document.addEventListener(
    "mousedown",
    ({ button, target }) => !button && target.role === "tab" && wattloom.actions.openTab(target),
  );

  document.addEventListener("keydown", ({ key, target }) => {
    const next = { ArrowRight: "nextElementSibling", ArrowLeft: "previousElementSibling" }[key];
    if (next && target.role === "tab" && !wattloom.preferences().presenting) target[next]?.focus();
  });
})();
