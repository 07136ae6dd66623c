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

  const valueOf = (id) => (wattloom.inLayout(id) ? dash_component_api.getLayout(id).props.value : undefined);

  // Listens to Dash's store itself: its callbacks run only after the next frame.
  wattloom.followControls = (current) => {
    const { page, view } = current;
    const seen = new Map(Object.keys(view).filter((name) => wattloom.inLayout(`${page}-${name}`)).map((name) => [name, valueOf(`${page}-${name}`)]));
    const stop = dash_stores[0].subscribe(() => {
      if (current !== wattloom.current) return stop();
      for (const [name, before] of seen) {
        const value = valueOf(`${page}-${name}`);
        if (value === before || value === undefined) continue;
        seen.set(name, value);
        queueMicrotask(() => current === wattloom.current && moved(name, stopsOf(`${page}-${name}`)?.[value] ?? value));
      }
    });
  };

  function moved(name, value) {
    const { page, view } = wattloom.current;
    if (JSON.stringify(value) === JSON.stringify(view[name])) return;
    if (name === "dataset") return wattloom.follow(`${page}?${new URLSearchParams({ dataset: value, tab: view.tab })}`);
    change(name, value);
    wattloom.set(wattloom.consequences[`${page}-${name}`]?.() ?? {});
  }
})();
