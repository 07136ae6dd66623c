// Keeps the open page painted for its view; see server/painting.py. One request is in flight at a time, so a
// quick drag skips the positions in between and ends on the right picture. Cards off screen wait for a pause.
(() => {
  const PAUSE_MS = 150;
  const JOB_POLL_MS = 200;
  const RETRY_MS = 3000;
  const WATCH_MS = 10000; // how often an idle page asks whether its data has changed

  let timer;

  const enter = (state) => (document.body.dataset.state = state);
  const later = (extra, delay) => (timer = setTimeout(() => ask(extra), delay));
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

  wattloom.repaint = (extra = {}) => {
    if (wattloom.current) enter("busy");
    ask(extra);
  };
  wattloom.actions.cancelJob = (button) => wattloom.repaint({ cancel: button.dataset.job });
  wattloom.actions.retryJob = (button) => wattloom.repaint({ retry: button.dataset.job });

  async function ask(extra) {
    clearTimeout(timer);
    const { current } = wattloom;
    if (!current) return;
    if (current.asking) return void (current.queued = { ...current.queued, ...extra });
    Object.assign(current, { asking: true, queued: null });
    const reply = await request(current, extra).catch(() => null);
    if (current !== wattloom.current) return;
    if (reply?.reopen) return wattloom.reopen();
    if (reply?.slots) {
      current.version = reply.version;
      update(current, "job", reply.job);
      for (const slot of reply.slots) show(current, slot);
      await nextFrame();
    }
    current.asking = false;
    if (current === wattloom.current) current.queued ? ask(current.queued) : carryOn(reply);
  }

  async function request({ page, view, layout, version, slots }, extra) {
    const asked = { page, view, layout, version, skip: slots.filter(isOffScreen), ...wattloom.preferences() };
    const response = await fetch(`${wattloom.root}paint`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...asked, ...extra }),
    });
    return response.ok ? response.json() : null;
  }

  function isOffScreen(slot) {
    const part = document.getElementById(slot);
    if (!part || part.closest(".tab-panel.closed")) return false; // it may be about to open
    const box = part.closest(".card-content")?.getBoundingClientRect();
    const barEnds = document.querySelector(".control-bar")?.getBoundingClientRect().bottom ?? 0;
    return Boolean(box?.height) && (box.top > innerHeight || box.bottom < barEnds);
  }

  function carryOn(reply) {
    if (!reply) {
      enter("unreachable");
      return later({}, RETRY_MS);
    }
    if (reply.slots) wattloom.showAddress(reply.query);
    if (reply.running) {
      enter("computing");
      later({}, JOB_POLL_MS);
    } else if (reply.skipped) {
      enter("finishing");
      later({ skip: [], done: reply.slots.filter((slot) => !slot.pending).map((slot) => slot.slot) }, PAUSE_MS);
    } else {
      enter("ready");
      later({ watching: true }, WATCH_MS);
    }
  }

  function update(current, id, json) {
    if (current.painted[id] === json || !wattloom.inLayout(id)) return;
    const properties = JSON.parse(json);
    const columns = properties.columnDefs && JSON.stringify(properties.columnDefs);
    // Setting a table's columns again would rebuild all of its cells.
    if (columns && current.painted[id]?.includes(columns)) delete properties.columnDefs;
    current.painted[id] = json;
    wattloom.setProps(id, properties);
  }

  function show(current, { slot, updates, error, pending }) {
    for (const [id, json] of Object.entries(updates)) update(current, id, json);
    const element = document.querySelector(slot.endsWith("-headline") ? "#page" : `[data-slot="${slot}"]`);
    element?.toggleAttribute("data-pending", pending);
    element?.toggleAttribute("data-failed", Boolean(error));
    element?.toggleAttribute("data-painted", element.hasAttribute("data-painted") || !pending);
    if (element?.dataset.slot) element.lastElementChild.dataset.error = error;
  }
})();
