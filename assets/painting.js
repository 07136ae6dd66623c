// Keeps the open page painted for its view; see server/painting.py. One request is in flight at a time, so a
// quick drag skips the positions in between and ends on the right picture. Cards off screen wait for a pause.
(() => {
  const PAUSE_MS = 150;
  const JOB_POLL_MS = 200;
  const RETRY_MS = 3000;
  const WATCH_MS = 10000; // how often an idle page asks whether its data has changed

  let timer;

  // No style may select on this attribute, or each change restyles the whole page.
  const enter = (state) => (document.body.dataset.painting = state);
  const later = (extra, delay) => (timer = setTimeout(() => ask(extra), delay));
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const partOf = (slot) => document.getElementById(slot.replace(/-headline$/, "-tiles"));

  wattloom.repaint = (extra = {}) => {
    if (wattloom.current) enter("busy");
    ask(extra);
  };
  // What lies outside the tabs can wait, unless it is still being painted.
  wattloom.repaintTab = () => {
    const canWait = (slot) => isOffScreen(slot) || !partOf(slot)?.closest(".tab-panel");
    wattloom.repaint(
      document.body.dataset.painting === "ready" ? { skip: wattloom.current.slots.filter(canWait) } : {},
    );
  };
  wattloom.actions.cancelJob = (button) => wattloom.repaint({ cancel: button.dataset.job });
  wattloom.actions.retryJob = (button) => wattloom.repaint({ retry: button.dataset.job });

  async function ask(extra) {
    clearTimeout(timer);
    const { current } = wattloom;
    if (!current) return;
    if (current.asking) {
      current.queued = { ...current.queued, ...extra };
      return;
    }
    Object.assign(current, { asking: true, queued: null });
    const reply = await request(current, extra).catch(() => null);
    if (current !== wattloom.current) return;
    if (reply?.reopen) return wattloom.reopen();
    if (reply?.slots) {
      current.version = reply.version;
      if (current.job !== reply.job) update("job", reply.job);
      current.job = reply.job;
      await Promise.all(reply.slots.map((slot) => show(current, slot)));
      await nextFrame();
    }
    current.asking = false;
    if (current === wattloom.current) current.queued ? ask(current.queued) : carryOn(reply);
  }

  async function request({ page, view, layout, version, slots, shown }, extra) {
    const asked = { page, view, layout, version, shown, skip: slots.filter(isOffScreen), ...wattloom.preferences() };
    const response = await fetch(`${wattloom.root}paint`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...asked, ...extra }),
    });
    return response.ok ? response.json() : null;
  }

  function isOffScreen(slot) {
    const part = partOf(slot);
    if (!part || part.closest(".tab-panel.closed, .control-bar")) return false;
    const box = (part.closest(".card-content") ?? part).getBoundingClientRect();
    const barEnds = document.querySelector(".control-bar")?.getBoundingClientRect().bottom ?? 0;
    return box.height > 0 && (box.top > innerHeight || box.bottom < barEnds);
  }

  function carryOn(reply) {
    document.body.classList.toggle("unreachable", !reply);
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
      wattloom.warmUp();
      later({ watching: true }, WATCH_MS);
    }
  }

  function update(id, json, kind = "properties") {
    if (!wattloom.inLayout(id)) return;
    const box = document.getElementById(id);
    if (kind === "chart") return wattloom.showChart(box, json);
    if (kind === "table") return wattloom.showTable(box, json);
    if (kind === "headline") return wattloom.showHeadline(box, json);
    if (id in wattloom.painters) return wattloom.painters[id](box, JSON.parse(json));
    wattloom.setProps(id, JSON.parse(json));
  }

  function show(current, { slot, kind, updates, digests, error, pending }) {
    const card = document.querySelector(slot.endsWith("-headline") ? "#page" : `[data-slot="${slot}"]`);
    card?.toggleAttribute("data-pending", pending);
    card?.toggleAttribute("data-failed", Boolean(error));
    if (card?.dataset.slot && (error || card.lastElementChild.dataset.error))
      card.lastElementChild.dataset.error = error;
    for (const id in updates) current.shown[id] = digests[id];
    return Promise.all(Object.entries(updates).map(([id, json]) => update(id, json, kind)));
  }
})();
