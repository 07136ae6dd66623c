// The map's play button: moves the time-of-day slider on, each step once the last one is painted.
(() => {
  const DAY_MS = 10000;
  let timer = null;

  function setPlaying(button, playing) {
    button.ariaPressed = String(playing);
    button.className = `icon-button bi bi-${playing ? "pause" : "play"}-fill`;
    clearInterval(timer);
    if (!playing) return;
    const step = 24 - document.querySelector("#gcc-time [role=slider]").ariaValueMax; // the last stop is a step short of midnight
    timer = setInterval(
      () => {
        if (!button.isConnected) return clearInterval(timer);
        if (!wattloom.current.asking) wattloom.set({ time: (wattloom.current.view.time + step) % 24 });
      },
      (DAY_MS * step) / 24,
    );
  }

  // Each method has a lag and a number of clusters of its own, which the server then sends to the sliders.
  wattloom.consequences["gcc-method"] = () => {
    Object.assign(wattloom.current.view, { lag: null, clusters: null });
    return { focus: 0 };
  };

  wattloom.actions.playDay = (button) => setPlaying(button, button.ariaPressed !== "true");
})();
