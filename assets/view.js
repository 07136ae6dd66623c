// Keeps the view and the controls in step: the control `<page>-<name>` holds the view's setting `name`.
(() => {
  const stopsOf = (id) => JSON.parse(document.getElementById(`${id}-control`)?.dataset.stops ?? null);

  // Dash fetches some controls' code late, so they are in the layout before they are in the document.
  wattloom.inLayout = (id) => Boolean(wattloom.current?.ids.includes(id) || document.getElementById(id));

  function change(name, value) {
    if (name === "tab") wattloom.showTab(value);
    wattloom.current.view[name] = value;
  }

  const typedLike = (held, given) =>
    typeof given === "string" && given !== "" && typeof held === "number" ? Number(given) : given;

  // Change settings from a link or a script.
  wattloom.set = (values) => {
    if (!wattloom.current) return; // another page is opening
    const { page, view } = wattloom.current;
    for (const [name, given] of Object.entries(values)) {
      const id = `${page}-${name}`;
      const value = typedLike(view[name], given);
      change(name, value);
      if (wattloom.inLayout(id)) wattloom.setProps(id, { value: stopsOf(id)?.indexOf(value) ?? value });
    }
    Object.keys(values).join() === "tab" ? wattloom.repaintTab() : wattloom.repaint();
  };

  wattloom.moved = (id, position) => {
    const { page, view } = wattloom.current ?? {};
    const name = id.slice(`${page}-`.length);
    if (!id.startsWith(`${page}-`) || !(name in view) || position === undefined) return;
    const value = stopsOf(id)?.[position] ?? typedLike(view[name], position);
    if (JSON.stringify(value) === JSON.stringify(view[name])) return;
    if (name === "dataset") return wattloom.follow(`${page}?${new URLSearchParams({ dataset: value, tab: view.tab })}`);
    change(name, value);
    wattloom.set(wattloom.consequences[id]?.() ?? {});
  };

  // Asking at the click lets the server work while Dash redraws the control. Its callback then finds nothing to do.
  function chosen({ target }) {
    const id = target.closest(".control")?.id.replace(/-control$/, "");
    if (id && target.type === "radio") wattloom.moved(id, target.value);
    else if (id === target.id && target.type === "checkbox") wattloom.moved(id, target.checked);
  }
  document.addEventListener("click", chosen, { capture: true });

  // A Dash callback runs a frame late, so a live slider is followed by its ARIA value instead: see controls.js.
  dash_clientside.wattloom.controlChanged = (value) => {
    const [id] = Object.keys(dash_clientside.callback_context.inputs)[0].split(".");
    if (!document.getElementById(`${id}-control`)?.dataset.live) wattloom.moved(id, value);
  };
})();
