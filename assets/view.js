// Keeps the view and the controls in step: the control `<page>-<name>` holds the view's setting `name`.
(() => {
  const stopsOf = (id) => JSON.parse(document.getElementById(`${id}-control`)?.dataset.stops ?? null);

  // Dash throws on an unknown id.
  wattloom.inLayout = (id) => {
    try {
      return Boolean(dash_component_api.getLayout(id));
    } catch {
      return false;
    }
  };

  function change(name, value) {
    if (name === "tab") wattloom.showTab(value);
    wattloom.current.view[name] = value;
  }

  // Change settings from a link or a script.
  wattloom.set = (values) => {
    if (!wattloom.current) return; // another page is opening
    const { page, view } = wattloom.current;
    for (const [name, given] of Object.entries(values)) {
      const id = `${page}-${name}`;
      const numeric = typeof given === "string" && given !== "" && typeof view[name] === "number";
      const value = numeric ? Number(given) : given;
      change(name, value);
      if (wattloom.inLayout(id)) wattloom.setProps(id, { value: stopsOf(id)?.indexOf(value) ?? value });
    }
    Object.keys(values).join() === "tab" ? wattloom.repaintTab() : wattloom.repaint();
  };

  dash_clientside.wattloom.controlMoved = () => {
    if (!wattloom.current) return;
    const { page, view } = wattloom.current;
    const before = JSON.stringify(view);
    for (const { prop_id, value } of dash_clientside.callback_context.triggered) {
      const id = prop_id.replace(/\.value$/, "");
      const name = id.slice(page.length + 1);
      if (!id.startsWith(`${page}-`) || value === undefined) continue;
      if (name === "dataset" && value !== view.dataset) {
        return void wattloom.follow(`${page}?${new URLSearchParams({ dataset: value, tab: view.tab })}`);
      }
      change(name, stopsOf(id)?.[value] ?? value);
    }
    if (JSON.stringify(view) !== before) wattloom.repaint();
  };
})();
