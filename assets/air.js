// The air page: a new pollutant starts from its usual limit, a new period is shown whole, and choosing a room brings its tabs into view.
Object.assign(dash_clientside.wattloom, {
  airPollutantChosen: () => null,
  airPeriodChosen: () => void (wattloom.current?.view.zoom.length && wattloom.set({ zoom: [] })),
  airRoomChosen: () => void wattloom.revealTabs(),
});
