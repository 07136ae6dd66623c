// The air page: a new pollutant starts from its usual limit, and a zoom fetches the detail that was thinned out.
Object.assign(dash_clientside.wattloom, {
  airPollutantChosen: () => null,

  airZoomed(change) {
    const ends = [0, 1].map((end) => change?.[`xaxis.range[${end}]`]);
    if (ends.every(Boolean)) wattloom.set({ zoom: ends.map((time) => time.slice(0, 10)) });
    else if (change?.["xaxis.autorange"] && wattloom.current?.view.zoom.length) wattloom.set({ zoom: [] });
  },
});
