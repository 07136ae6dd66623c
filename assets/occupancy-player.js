// Plays a day in the browser. The server sends the whole day once: see pages/occupancy/player.py.
(() => {
  const MINUTES_A_SECOND = [1, 5, 15, 60];
  const TEMPLATE = `
    <div class="player-stages"></div>
    <div class="legend player-legend">
      <span><i class="key key-occupied"></i>Likely occupied</span><span><i class="key key-lamp"></i>Light on</span>
      <span class="needs-truth"><i class="key key-wasted"></i>Lit and empty</span>
      <span class="needs-truth"><i class="key key-dark"></i>Dark and occupied</span>
      <span><i class="key key-sensor"></i>Sensor firing</span>
      <span class="needs-fault"><i class="key key-fault"></i>Faulty</span><span class="needs-robot"><i class="key key-robot"></i>Robot</span>
    </div>
    <div class="player-transport">
      <button class="btn btn-sm btn-primary" data-action="togglePlay" aria-label="Play"><i class="bi bi-play-fill"></i></button>
      <span class="player-clock"> </span>
      <input type="range" name="step" min="0" aria-label="Time of day">
      <select name="speed" class="form-select form-select-sm" aria-label="Speed">
        ${MINUTES_A_SECOND.map((speed) => `<option value="${speed}">${speed} min/s</option>`).join("")}
      </select>
      <label class="needs-truth"><input type="checkbox" class="form-check-input" name="truth" checked> True counts</label>
      <label class="needs-truth"><input type="checkbox" class="form-check-input" name="mistakes" checked> Mistakes</label>
    </div>`;

  let player = null;

  const unpacked = new Map(); // the latest arrays, by their text
  const MOST_UNPACKED = 16;

  async function unpack(text, Type = Uint8Array) {
    if (!text) return new Type();
    let array = unpacked.get(text);
    if (!array) {
      const letters = atob(text);
      const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
      array = await new Response(
        new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")),
      ).arrayBuffer();
    }
    unpacked.delete(text);
    unpacked.set(text, array);
    if (unpacked.size > MOST_UNPACKED) unpacked.delete(unpacked.keys().next().value);
    return new Type(array);
  }

  const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19);
  const amount = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).format;

  class Player {
    constructor(root) {
      root.innerHTML = TEMPLATE;
      const find = (selector) => root.querySelector(selector);
      Object.assign(this, { root, find, scrubber: find("[name=step]"), speed: find("[name=speed]"), playing: false });
      this.seconds = Date.parse(`1970-01-01T${wattloom.current.view.at || "10:30:00"}Z`) / 1000 || 0;
      this.clock = find(".player-clock").firstChild;
      this.speed.value = 5;
      for (const box of root.querySelectorAll("[type=checkbox]")) {
        box.addEventListener("change", () => root.classList.toggle(`without-${box.name}`, !box.checked));
      }
      this.scrubber.addEventListener("input", () =>
        this.seek(this.scene.start + this.scrubber.value * this.scene.step),
      );
      this.scrubber.addEventListener("change", () => this.bookmark());
    }

    get end() {
      return this.scene.start + (this.scene.steps - 1) * this.scene.step;
    }

    load(scene, replay, policies, picture) {
      const floor = JSON.stringify([scene.areas, scene.doors, scene.sensors, policies.length]);
      if (floor !== this.floor || picture !== this.picture) {
        Object.assign(this, { floor, picture });
        this.stages = policies.map(() => this.stage(scene));
        this.find(".player-stages").replaceChildren(...this.stages.map(({ figure }) => figure));
      }
      Object.assign(this, { scene, replay, policies, step: null });
      const has = {
        truth: scene.counted,
        robot: scene.sensors.some(({ type }) => type === "robot"),
        fault: scene.sensors.some(({ fault }) => fault),
      };
      for (const [what, shown] of Object.entries(has)) {
        for (const element of this.root.querySelectorAll(`.needs-${what}`)) element.hidden = !shown;
      }
      this.scrubber.max = scene.steps - 1;
      this.seek(this.seconds);
    }

    stage(scene) {
      const plan = wattloom.floorPlan(scene, this.picture);
      const figure = document.createElement("figure");
      figure.innerHTML = "<figcaption><b> </b><span> </span></figcaption>";
      figure.append(plan.element);
      return {
        figure,
        plan,
        title: figure.querySelector("b").firstChild,
        cost: figure.querySelector("span").firstChild,
      };
    }

    seek(seconds) {
      const { scene, replay } = this;
      this.seconds = Math.min(Math.max(seconds, scene.start), this.end);
      const step = Math.floor((this.seconds - scene.start) / scene.step);
      if (step === this.step) return;
      this.moveCursor();
      this.step = this.scrubber.value = step;
      this.scrubber.ariaValueText = this.clock.data = clock(scene.start + step * scene.step);
      this.stages.forEach(({ plan, title, cost }, index) => {
        const policy = this.policies[index];
        const [electricity, discomfort] = [0, scene.steps].map(
          (offset) => replay.currency + amount(policy.cost[offset + step] / 100),
        );
        plan.show(scene, step, policy, replay.shades);
        if (title.data !== policy.title) title.data = policy.title;
        cost.data = `${replay.expected ? "About " : ""}${electricity} electricity, ${discomfort} discomfort`;
      });
    }

    moveCursor() {
      const layout = document.querySelector("#occupancy-running .js-plotly-plot")?._fullLayout;
      const cursor = document.querySelector(".player-cursor");
      if (layout?.xaxis?.type !== "date") return;
      const { l, t, w, h } = layout._size;
      const x = layout.xaxis.l2p(this.seconds * 1000);
      cursor.style.cssText =
        x < 0 || x > w ? "" : `top: ${t + h * 0.05}px; height: ${h * 0.95}px; transform: translateX(${l + x}px)`;
    }

    toggle() {
      this.playing = !this.playing;
      const button = this.find("[data-action=togglePlay]");
      button.ariaLabel = this.playing ? "Pause" : "Play";
      button.firstChild.className = `bi bi-${this.playing ? "pause" : "play"}-fill`;
      cancelAnimationFrame(this.frame);
      if (!this.playing) return this.bookmark();
      if (this.seconds >= this.end) this.seek(0);
      let before;
      const tick = (now) => {
        if (!this.root.isConnected) return;
        this.seek(this.seconds + (Math.min(now - (before ?? now), 250) / 1000) * 60 * this.speed.value);
        before = now;
        if (this.seconds >= this.end) this.toggle();
        else this.frame = requestAnimationFrame(tick);
      };
      this.frame = requestAnimationFrame(tick);
    }

    // Put the moment in the address, without asking the server.
    bookmark() {
      const query = new URLSearchParams(location.search);
      wattloom.current.view.at = this.clock.data;
      query.set("at", this.clock.data);
      wattloom.showAddress(query.toString());
    }
  }

  let latest = {};

  async function receive(part, content) {
    const root = document.getElementById("occupancy-player");
    latest = { ...(latest.root === root && latest), root, [part]: content };
    const { scene: sent, replay } = latest;
    if (!sent || sent.day !== replay?.day) return; // one of the two is still being computed
    const [truth, firing, places, ...policies] = await Promise.all([
      unpack(sent.truth),
      unpack(sent.firing),
      unpack(sent.places, Int16Array),
      ...replay.policies.map(unpackPolicy),
    ]);
    if (!root.isConnected || !wattloom.current || latest.scene !== sent || latest.replay !== replay) return;
    if (player?.root !== root) player = new Player(root);
    player.load({ ...sent, truth, firing, places }, replay, policies, latest.picture);
  }

  async function unpackPolicy({ title, ...packed }) {
    const [shade, lights, cost] = await Promise.all([
      unpack(packed.shade),
      unpack(packed.lights),
      unpack(packed.cost, Float32Array),
    ]);
    return { title, shade, lights, cost };
  }

  wattloom.painters["occupancy-scene"] = (_box, scene) => receive("scene", scene);
  wattloom.painters["occupancy-picture"] = (_box, { picture }) => {
    wattloom.showEditorPicture(picture);
    return receive("picture", picture);
  };
  wattloom.painters["occupancy-player"] = (_box, replay) => receive("replay", replay);

  wattloom.actions.togglePlay = () => player.toggle();

  wattloom.actions.openRoom = ({ dataset: { room } }) =>
    wattloom.follow(`?${new URLSearchParams({ room, tab: "room" })}`);

  // The first plan as a file, with its styles written into it.
  wattloom.actions.downloadPlan = () => {
    const plan = document.querySelector("#occupancy-player .plan");
    if (!plan) return;
    const copy = plan.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    const names =
      "opacity fill fill-opacity stroke stroke-width stroke-dasharray vector-effect paint-order display text-anchor dominant-baseline font-family font-weight";
    plan.querySelectorAll("*").forEach((element, index) => {
      const style = getComputedStyle(element);
      for (const name of names.split(" ")) copies[index].style.setProperty(name, style.getPropertyValue(name));
    });
    wattloom.save(
      new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }),
      "wattloom-occupancy-plan.svg",
    );
  };

  document.addEventListener(
    "keydown",
    ({ key, target }) => key === "Enter" && target.dataset?.room && wattloom.actions.openRoom(target),
  );
  for (const event of ["wattloom:address", "resize"]) {
    addEventListener(event, () => setTimeout(() => player?.root.isConnected && player.moveCursor(), 300));
  }
})();
