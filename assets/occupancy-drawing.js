// The floor as it is being drawn: every change to it, and the way back. A change that cannot be made throws why.
wattloom.FloorDrawing = class {
  constructor(stored) {
    this.stored = JSON.stringify(stored);
    this.discard();
  }

  get json() {
    return JSON.stringify({ areas: this.areas, doors: this.doors, sensors: this.sensors });
  }

  get changed() {
    return this.json !== this.stored;
  }

  get rooms() {
    return this.areas.filter((area) => area.kind.toLowerCase() !== "outside");
  }

  get drawn() {
    return this.rooms.filter((room) => room.polygon);
  }

  get placeable() {
    return this.sensors.filter((sensor) => sensor.type !== "robot");
  }

  area = (id) => this.areas.find((area) => area.id === id);
  nameOf = (id) => this.area(id).name ?? id;
  door = (between) => this.doors.find((door) => between.every((id) => door.between.includes(id)));
  roomAt = (point) => this.drawn.findLast((room) => wattloom.floorShapes.contains(room.polygon, point));

  // Call it before a change.
  remember() {
    if (this.history.at(-1) !== this.json) this.history.push(this.json);
  }

  undo() {
    const now = this.json;
    while (this.history.length && this.json === now) Object.assign(this, JSON.parse(this.history.pop()));
  }

  discard() {
    Object.assign(this, JSON.parse(this.stored), { history: [] });
  }

  // Neither an id nor a name that is taken, by anything.
  addArea(word, fields) {
    const taken = [...this.areas, ...this.sensors].flatMap(({ id, name }) =>
      [id, name ?? id].map((text) => text.toLowerCase()),
    );
    let number = 1;
    while (taken.includes(`${word} ${number}`.toLowerCase())) number += 1;
    const area = { id: `${word} ${number}`, name: null, kind: "room", light: null, polygon: null, ...fields };
    this.areas.push(area);
    return area;
  }

  outside() {
    return (this.areas.find((area) => !this.rooms.includes(area)) ?? this.addArea("Outside", { kind: "outside" })).id;
  }

  // Gives the outline to that room, or else to a new one.
  draw(polygon, id) {
    const room = this.area(id) ?? this.addArea("Room", { light: true });
    room.polygon = polygon;
    for (const sensor of this.sensors)
      if (sensor.area === room.id && sensor.at && this.roomAt(sensor.at) !== room) sensor.at = null;
    return room.id;
  }

  // A new outline that gets the name of a room without one becomes that room's. Gives the room's id.
  rename(id, typed) {
    const [room, name] = [this.area(id), typed.trim()];
    if (!name) throw new Error("A room needs a name.");
    const namesake = this.areas.find(
      (area) => area !== room && this.nameOf(area.id).toLowerCase() === name.toLowerCase(),
    );
    if (!namesake) return Object.assign(room, { name }).id;
    const isNew = !JSON.parse(this.stored).areas.some((area) => area.id === id);
    if (!isNew || namesake.polygon || !this.rooms.includes(namesake)) throw new Error(`There is a “${name}” already.`);
    for (const sensor of this.sensors) if (sensor.area === id) sensor.area = namesake.id;
    for (const part of [...this.doors, ...this.sensors])
      part.between &&= part.between.map((end) => (end === id ? namesake.id : end));
    this.doors = this.doors.filter(({ between: [one, other] }) => one !== other);
    this.areas = this.areas.filter((area) => area !== room);
    return this.draw(room.polygon, namesake.id);
  }

  move(id, [dx, dy]) {
    const moved = ([x, y]) => [x + dx, y + dy];
    this.area(id).polygon = this.area(id).polygon.map(moved);
    for (const sensor of this.sensors) if (sensor.area === id && sensor.at) sensor.at = moved(sensor.at);
  }

  removeRoom(id) {
    const sensor = this.sensors.find(({ area, between }) => area === id || between?.includes(id));
    if (sensor) throw new Error(`“${sensor.id}” stands in this room. Move it first.`);
    this.doors = this.doors.filter((door) => !door.between.includes(id));
    this.areas = this.areas.filter((area) => area.id !== id);
  }

  addDoor(between, at = null) {
    if (between[0] === between[1]) throw new Error("A door joins two different places.");
    const door = this.door(between);
    if (door) door.at = at ?? door.at;
    else this.doors.push({ between, at, kind: "door" });
  }

  // In the nearest wall: to the room beyond it, or else to the outside.
  doorAt(point, reach) {
    const { nearestOnWall, distance } = wattloom.floorShapes;
    const near = this.drawn
      .map((room) => ({ id: room.id, at: nearestOnWall(room.polygon, point) }))
      .filter(({ at }) => distance(at, point) <= reach)
      .sort((a, b) => distance(a.at, point) - distance(b.at, point));
    if (!near.length) throw new Error("Click on the wall of a room that is drawn.");
    this.addDoor([near[0].id, near[1]?.id ?? this.outside()], near[0].at);
  }

  removeDoor(between) {
    const counter = this.sensors.find((sensor) => between.every((id) => sensor.between?.includes(id)));
    if (counter) throw new Error(`“${counter.id}” counts at this door. Move it first.`);
    const door = this.door(between);
    this.doors = this.doors.filter((each) => each !== door);
  }

  placeSensor(id, point) {
    const { distance } = wattloom.floorShapes;
    const sensor = this.sensors.find((each) => each.id === id);
    if (sensor.type === "door_counter") {
      const [door] = this.doors.filter(({ at }) => at).sort((a, b) => distance(a.at, point) - distance(b.at, point));
      if (!door) throw new Error("Place a door first.");
      return Object.assign(sensor, { between: door.between, at: door.at });
    }
    const room = this.roomAt(point);
    if (!room) throw new Error("A sensor goes inside a room that is drawn.");
    Object.assign(sensor, { area: room.id, at: point });
  }
};
