// The air page: what else changes when one of its controls does.
Object.assign(wattloom.consequences, {
  "air-pollutant": () => ({ threshold: "" }),
  "air-period": () => ({ zoom: [] }),
  "air-room": () => void wattloom.revealTabs(),
  // A moment is a day and a time, so moving the time of the latest reading fixes its day.
  "air-time": () => (wattloom.current.view.day ? {} : { day: document.getElementById("air-day").max }),
  // A number typed where the limit is shown in °F takes that unit with it, so that a link means the same to all.
  "air-threshold": () => {
    const { threshold } = wattloom.current.view;
    const inFahrenheit = document.getElementById("air-threshold").placeholder.endsWith("°F");
    return inFahrenheit && /\d\s*$/.test(threshold) ? { threshold: `${threshold.trim()} °F` } : {};
  },
});

// While no day is chosen, the slider follows the latest reading.
wattloom.painters["air-time"] = (_, { time, position }) => {
  const { view } = wattloom.current;
  if (view.day && view.time) return;
  view.time = time;
  wattloom.setProps("air-time", { value: position });
};
