// One floor plan as SVG. `show` touches only what changed since the last step, which keeps a large floor smooth.
wattloom.floorPlan = (() => {
  const UNKNOWN = 255; // see pages/occupancy/player.py
  const { svg, bounds, labelSize, drawPicture } = wattloom.floorShapes;
  const placed = (point) => point?.[0] != null;
  const isLit = (area) => area.light !== null;
  const letterSize = (area, unit) => Math.min(unit * 1.7, area.room * 0.8);

  // Calls `change` only when the value differs from the one before.
  function watcher(change) {
    let last;
    return (value) => {
      if (value !== last) change(value);
      last = value;
    };
  }

  function frame(scene, picture) {
    const { left, right, top, bottom } = bounds(
      scene.areas.flatMap((area) => area.outline ?? []),
      picture,
    );
    const extent = Math.max(right - left, bottom - top) || 1;
    const unit = extent / Math.max(32, 8.5 * Math.sqrt(scene.areas.length)); // the size of a symbol
    return { unit, viewBox: [left - unit, top - unit, right - left + 2 * unit, bottom - top + 2 * unit].join(" ") };
  }

  function drawArea(layers, area, unit, labelled) {
    const shape = svg(layers.areas, "polygon", {
      points: area.outline.join(" "),
      class: "area",
      tabindex: 0,
      role: "button",
    });
    Object.assign(shape.dataset, { room: area.id, action: "openRoom" });
    svg(shape, "title", {}, area.name);
    const size = letterSize(area, unit);
    const [x, y] = area.centre;
    const spaced = isLit(area) ? size * 0.75 : 0;
    const lamp =
      isLit(area) && svg(layers.marks, "circle", { cx: x - spaced, cy: y + size * 0.6, r: size * 0.48, class: "lamp" });
    const count = svg(layers.marks, "text", {
      x: x + spaced * 0.8,
      y: y + size * 0.62,
      "font-size": size * 1.2,
      class: "truth",
    });
    const digits = count.appendChild(new Text());
    const fits = labelSize(area.name, area.outline, area.centre, Math.min(unit * 1.5, area.room * 1.15));
    if (labelled)
      svg(layers.marks, "text", { x, y: y - size * 0.05 - fits * 0.5, "font-size": fits, class: "name" }, area.name);
    const outline =
      isLit(area) && svg(layers.mistakes, "polygon", { points: area.outline.join(" "), class: "mistake" });
    return {
      shade: watcher((share) => shape.setAttribute("fill-opacity", share * 0.6)),
      light: watcher((on) => {
        if (lamp) lamp.classList.toggle("on", on);
      }),
      count: watcher((people) => (digits.data = people && people !== UNKNOWN ? people : "")),
      mistake: watcher((kind) => {
        if (outline) outline.dataset.kind = kind;
      }),
    };
  }

  function drawSensor(layer, sensor, scene, unit) {
    const roams = sensor.type === "robot";
    if (!roams && !placed(sensor.at)) return null;
    const r = unit * (roams ? 0.65 : 0.5);
    const square = { x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 3 };
    const triangle = { d: `M0 ${-r * 1.2}L${r * 1.1} ${r * 0.8}H${-r * 1.1}Z` };
    const mark = svg(layer, roams ? "rect" : "path", roams ? square : triangle);
    mark.setAttribute("class", roams ? "robot" : `sensor ${sensor.fault && "faulty"}`);
    svg(mark, "title", {}, [sensor.id, sensor.type.replace("_", " "), sensor.fault].filter(Boolean).join(", "));
    const move = ([x, y]) => (mark.style.transform = `translate(${x}px, ${y}px)`);
    if (!roams) move(sensor.at);
    return {
      fire: watcher((state) => (mark.dataset.reading = ["quiet", "firing"][state] ?? "silent")),
      place: watcher((index) => {
        const area = scene.areas[index];
        if (!roams) return;
        mark.style.visibility = area?.outline ? "" : "hidden";
        if (area?.outline) move(robotSpot(area, unit));
      }),
    };
  }

  // Clear of the name and the count: beside them in a room, and below them in a corridor.
  function robotSpot(area, unit) {
    const [[x, y], size] = [area.centre, letterSize(area, unit)];
    return isLit(area) ? [x + size + unit * 0.8, y - size * 0.7] : [x, y + size + unit];
  }

  function mistakeOf(people, on) {
    if (people === UNKNOWN || on === people > 0) return "";
    return on ? "wasted" : "dark";
  }

  return (scene, picture) => {
    const { unit, viewBox } = frame(scene, picture);
    const large = scene.areas.length > 120;
    const element = svg(null, "svg", {
      viewBox,
      class: large ? "plan large" : "plan",
      role: "group",
      "aria-label": "Floor plan",
    });
    if (picture) drawPicture(element, picture);
    const layers = Object.fromEntries(
      ["links", "areas", "mistakes", "doors", "sensors", "marks"].map((name) => [name, svg(element, "g")]),
    );
    for (const ends of scene.links)
      if (ends.every(placed)) svg(layers.links, "polyline", { points: ends.join(" "), class: "link" });
    for (const area of scene.areas)
      if (area.outline)
        svg(layers.links, "polygon", { points: area.outline.join(" "), class: `ground ${isLit(area) ? "" : "unlit"}` });
    for (const [cx, cy] of scene.doors.filter(placed))
      svg(layers.doors, "circle", { cx, cy, r: unit * 0.32, class: "door" });
    const areas = scene.areas.map((area) => area.outline && drawArea(layers, area, unit, !large));
    const sensors = scene.sensors.map((sensor) => drawSensor(layers.sensors, sensor, scene, unit));

    function show(scene, step, { shade, lights }, shades) {
      const decided = step - scene.lag; // a decision may take effect later
      const isOn = (light) =>
        (lights[light * Math.ceil(scene.steps / 8) + (decided >> 3)] & (128 >> (decided % 8))) > 0;
      areas.forEach((area, index) => {
        if (!area) return;
        const cell = index * scene.steps + step;
        const on = decided >= 0 && isLit(scene.areas[index]) && isOn(scene.areas[index].light);
        area.shade((shade[cell] ?? 0) / shades);
        area.light(on);
        area.count(scene.truth[cell]);
        area.mistake(mistakeOf(scene.truth[cell], on));
      });
      sensors.forEach((sensor, index) => {
        sensor?.fire(scene.firing[index * scene.steps + step]);
        sensor?.place(scene.places[index * scene.steps + step]);
      });
    }
    return { element, show };
  };
})();
