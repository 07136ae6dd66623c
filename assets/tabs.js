// Brings a linked tab into view.
(() => {
  const CONTROL_BAR_PX = 90;

  function revealTabs() {
    const { top } = document.querySelector(".page-tabs").getBoundingClientRect();
    if (top > innerHeight / 2) scrollBy({ top: top - CONTROL_BAR_PX, behavior: "smooth" });
  }

  // An address that names a tab asks for its chart, which lies below the fold.
  dash_clientside.wattloom.revealTab = () => {
    const opening = !dash_clientside.callback_context.triggered.length;
    if (!opening || new URLSearchParams(location.search).has("tab")) setTimeout(revealTabs, 100);
  };
})();
