// The air page: a new pollutant starts from its usual limit, a new period is shown whole, and a room's tabs come into view.
Object.assign(wattloom.consequences, {
  "air-pollutant": () => ({ threshold: null }),
  "air-period": () => ({ zoom: [] }),
  "air-room": () => void wattloom.revealTabs(),
});
