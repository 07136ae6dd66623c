// The Building page: dates that were typed for one building must not judge the next.
(() => {
  const DATES = ["change", "before_from", "before_to", "after_from", "after_to"];
  let suggested; // the server's choice for an address that names no building, which keeps its dates

  wattloom.painters["building-id"] = (_, properties) => {
    suggested = properties.value;
    wattloom.setProps("building-id", properties);
  };

  wattloom.consequences["building-id"] = () => {
    const { view } = wattloom.current;
    return Object.fromEntries(DATES.filter((name) => view[name] && view.id !== suggested).map((name) => [name, ""]));
  };
})();
