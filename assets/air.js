// The air page: a new pollutant starts from its usual limit, and a zoom fetches the detail that was thinned out.
Object.assign(dash_clientside.wattloom, {
  airPollutantChosen: () => null,
  airRoomChosen: () => void wattloom.revealTabs(),
});

document.addEventListener("wattloom:zoom", ({ target, detail }) => {
  if (!target.closest("#air-timeline")) return;
  const ends = [0, 1].map((end) => detail[`xaxis.range[${end}]`]);
  if (ends.every(Boolean)) wattloom.set({ zoom: ends.map((time) => time.slice(0, 10)) });
  else if (detail["xaxis.autorange"] && wattloom.current?.view.zoom.length) wattloom.set({ zoom: [] });
});
