// The air page: a new pollutant starts from its usual limit, and choosing a room brings its tabs into view.
Object.assign(dash_clientside.wattloom, {
  airPollutantChosen: () => null,
  airRoomChosen: () => void wattloom.revealTabs(),
});
