// The floor editor's lists of rooms, sensors and doors. All but the outlines can be changed here, from the keyboard.
wattloom.floorLists = (editor) => {
  const { drawing, types } = editor;
  const change = (make) => editor.change(make);

  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  const button = (text, ariaLabel, onclick) =>
    make("button", { type: "button", className: "btn btn-sm btn-outline-secondary", ariaLabel, onclick }, text);
  const remove = (ariaLabel, onclick) =>
    make("button", { type: "button", className: "icon-button bi bi-x-lg", ariaLabel, title: ariaLabel, onclick });
  const section = (title, rows) => make("section", {}, make("h3", {}, title), make("ul", {}, ...rows));
  const doorName = (between) => between.map(drawing.nameOf).join(" – ");

  // A large floor would have thousands of options, so a list is filled when it is opened.
  function select(ariaLabel, shown, options, onchange) {
    const list = make("select", { className: "form-select form-select-sm", ariaLabel }, new Option(shown));
    const fill = () =>
      list.length === 1 &&
      list.replaceChildren(...options().map((text) => new Option(text, text, false, text === shown)));
    return Object.assign(list, { onfocus: fill, onpointerdown: fill, onchange: () => onchange(list.selectedIndex) });
  }

  const areaNames = () => drawing.areas.map(({ id }) => drawing.nameOf(id));

  function roomRow(room) {
    const name = drawing.nameOf(room.id);
    const box = make("input", {
      className: "form-control form-control-sm",
      value: name,
      maxLength: 100,
      ariaLabel: `Name of ${name}`,
    });
    box.onchange = () => change(() => (editor.selected = drawing.rename(room.id, box.value)));
    box.dataset.id = room.id;
    if (room.polygon) box.setAttribute("list", "undrawn-rooms");
    const light = make("input", {
      type: "checkbox",
      className: "form-check-input",
      checked: Boolean(room.light),
      ariaLabel: `Switch the light of ${name}`,
    });
    light.onchange = () => change(() => (room.light = light.checked || null));
    return make(
      "li",
      { className: room.id === editor.selected ? "selected" : "" },
      box,
      make("label", {}, light, " Light"),
      button(room.polygon ? "Redraw" : "Draw", `Draw ${name}`, () => editor.take("room", room.id)),
      remove(`Remove ${name}`, () => change(() => drawing.removeRoom(room.id))),
    );
  }

  function sensorRow(sensor) {
    const label = `Where ${sensor.id} stands`;
    const moveTo = (place) => change(() => Object.assign(sensor, place, { at: null }));
    const where =
      sensor.type === "door_counter"
        ? select(
            label,
            doorName(sensor.between),
            () => drawing.doors.map(({ between }) => doorName(between)),
            (n) => moveTo({ between: drawing.doors[n].between }),
          )
        : select(label, drawing.nameOf(sensor.area), areaNames, (n) => moveTo({ area: drawing.areas[n].id }));
    const name = make(
      "span",
      { title: `${sensor.id} (${types[sensor.type]})` },
      sensor.id.replace(/^(binary_)?sensor\./, ""),
    );
    return make(
      "li",
      {},
      name,
      where,
      button(sensor.at ? "Move" : "Place", `Place ${sensor.id}`, () => editor.take("sensor", sensor.id)),
    );
  }

  function doorRow({ between }) {
    return make(
      "li",
      {},
      make("span", {}, doorName(between)),
      remove(`Remove the door ${doorName(between)}`, () => change(() => drawing.removeDoor(between))),
    );
  }

  function newDoorRow() {
    const ends = [drawing.areas[0].id, drawing.areas.at(-1).id];
    const lists = ["A new door from", "A new door to"].map((label, end) =>
      select(label, drawing.nameOf(ends[end]), areaNames, (n) => (ends[end] = drawing.areas[n].id)),
    );
    return make(
      "li",
      {},
      ...lists,
      button("Add", "Add the door", () => change(() => drawing.addDoor(ends))),
    );
  }

  const undrawn = drawing.rooms.filter((room) => !room.polygon).map(({ id }) => new Option(drawing.nameOf(id)));
  return [
    section(`Rooms: ${drawing.drawn.length} of ${drawing.rooms.length} drawn`, drawing.rooms.map(roomRow)),
    section("Sensors", drawing.placeable.map(sensorRow)),
    section("Doors", [...drawing.doors.map(doorRow), ...(drawing.areas.length ? [newDoorRow()] : [])]),
    make("datalist", { id: "undrawn-rooms" }, ...undrawn),
  ];
};
