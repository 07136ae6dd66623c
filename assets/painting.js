// Keeps the open page painted for its view. One request is in flight at a time, so a quick drag skips
// the positions in between and ends on the right picture. See server/painting.py.
(() => {
  const JOB_POLL_MS = 200;
  const WATCH_MS = 10000; // how often an idle page asks whether its data has changed
  const GIVE_UP_MS = 15000;

  let number = 0;
  let inFlight = null; // the page that asked
  let queued = null;
  let timer;

  const later = (action, delay) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const watch = () => (document.hidden ? later(watch, WATCH_MS) : ask({ watching: true }));

  function ask(extra) {
    const { current } = wattloom;
    if (!current) return;
    if (inFlight === current) return void (queued = { ...queued, ...extra });
    inFlight = current;
    queued = null;
    const { page, view, layout, version } = current;
    const request = { page, view: { ...view }, layout, version, number: ++number };
    wattloom.setProps("paint-request", { data: { ...request, ...wattloom.preferences(), ...extra } });
    later(() => {
      inFlight = null;
      document.body.dataset.state = "unreachable";
      ask({});
    }, GIVE_UP_MS);
  }

  wattloom.repaint = (extra = {}) => {
    if (wattloom.current) document.body.dataset.state = "busy";
    ask(extra);
  };

  const stopsOf = (id) => JSON.parse(document.getElementById(`${id}-control`)?.dataset.stops ?? null);

  // Parts of a closed tab are in Dash's layout but not in the document, and Dash throws on an unknown id.
  function inLayout(id) {
    try {
      return Boolean(dash_component_api.getLayout(id));
    } catch {
      return false;
    }
  }

  // Change settings of the view from a link or a script; their controls follow.
  wattloom.set = (values) => {
    const { page, view } = wattloom.current;
    for (const [name, given] of Object.entries(values)) {
      const id = `${page}-${name}`;
      const numeric = typeof given === "string" && given !== "" && typeof view[name] === "number";
      const value = (view[name] = numeric ? Number(given) : given);
      if (inLayout(id)) wattloom.setProps(id, { value: stopsOf(id)?.indexOf(value) ?? value });
    }
    wattloom.repaint();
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
      view[name] = stopsOf(id)?.[value] ?? value;
    }
    if (JSON.stringify(view) !== before) wattloom.repaint();
  };

  function update(current, id, json) {
    if (current.painted[id] === json || !inLayout(id)) return;
    current.painted[id] = json;
    wattloom.setProps(id, JSON.parse(json));
  }

  function show(current, { slot, updates, error, pending }) {
    for (const [id, json] of Object.entries(updates)) update(current, id, json);
    const place = slot.endsWith("-headline") ? "#page" : `[data-slot="${slot}"]`;
    const element = document.querySelector(place);
    element?.toggleAttribute("data-pending", pending);
    element?.toggleAttribute("data-failed", Boolean(error));
    if (element?.dataset.slot) element.lastElementChild.dataset.error = error;
  }

  async function apply(reply, current) {
    current.version = reply.version;
    update(current, "job", reply.job);
    reply.slots.filter((slot) => !slot.in_tab).forEach((slot) => show(current, slot));
    await nextFrame(); // the top of the page first; the tab below can wait, or be skipped during a drag
    if (queued || current !== wattloom.current) return;
    reply.slots.filter((slot) => slot.in_tab).forEach((slot) => show(current, slot));
    wattloom.showAddress(reply.query);
    await nextFrame();
    if (!queued && current === wattloom.current) document.body.dataset.state = reply.running ? "computing" : "ready";
  }

  async function receive(reply) {
    const { current } = wattloom;
    if (reply?.number !== number || inFlight !== current) return;
    if (reply.reopen) return wattloom.reopen();
    clearTimeout(timer);
    if (reply.slots) await apply(reply, current);
    if (current !== wattloom.current) return;
    inFlight = null;
    if (queued) ask(queued);
    else if (reply.running) later(() => ask({}), JOB_POLL_MS);
    else later(watch, WATCH_MS);
  }

  dash_clientside.wattloom.painted = (reply) => void receive(reply);
  wattloom.actions.cancelJob = (button) => wattloom.repaint({ cancel: button.dataset.job });
  wattloom.actions.retryJob = (button) => wattloom.repaint({ retry: button.dataset.job });
})();
