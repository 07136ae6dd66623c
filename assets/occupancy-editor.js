// The floor editor: its tools, and saving. The server's side is pages/occupancy/editor.py.
(() => {
  const TOOLS = {
    select: ["cursor", "Select"],
    room: ["bounding-box", "Room"],
    door: ["door-open", "Door"],
    sensor: ["broadcast", "Sensor"],
  };
  const button = (task, text, tone = "outline-secondary") =>
    `<button type="button" class="btn btn-sm btn-${tone}" data-task="${task}">${text}</button>`;
  const TEMPLATE = `
    <div class="editor-tools">
      <div class="btn-group" role="group" aria-label="Tool">
        ${Object.entries(TOOLS)
          .map(([tool, [icon, label]]) => button(tool, `<i class="bi bi-${icon}" aria-hidden="true"></i> ${label}`))
          .join("")}
      </div>
      ${button("choosePicture", "")}${button("removePicture", "Remove the picture")}
      <input type="file" accept="image/*" aria-label="A picture of the plan" hidden>
      <span class="editor-gap"></span>${button("undo", "Undo")}${button("discard", "Discard")}${button("save", "Save the plan", "primary")}
    </div>
    <p class="editor-hint" aria-live="polite"></p>
    <svg class="editor-sheet" role="img" aria-label="The floor as drawn" tabindex="0"></svg>
    <fieldset class="editor-lists" tabindex="0" aria-label="Rooms, sensors and doors"></fieldset>`;

  const drawings = new Map(); // by dataset, so that an unsaved one outlives a look at another page
  let editor, picture;

  class Editor {
    tool = "select";

    constructor(root) {
      root.innerHTML = TEMPLATE;
      Object.assign(this, { root, find: (selector) => root.querySelector(selector) });
      this.sheet = new wattloom.FloorSheet(this, this.find("svg"));
      for (const each of root.querySelectorAll("[data-task]")) {
        const { task } = each.dataset;
        each.addEventListener("click", () => (task in TOOLS ? this.take(task) : this[task]()));
      }
      this.find("[type=file]").addEventListener("change", ({ target }) => this.upload(target));
      root.addEventListener("keydown", (event) => this.key(event));
    }

    load({ dataset, drawing, ...settings }) {
      const draft = drawings.get(dataset);
      this.drawing = draft?.changed ? draft : new wattloom.FloorDrawing(drawing);
      drawings.set(dataset, this.drawing);
      Object.assign(this, settings);
      this.reframe();
    }

    reframe() {
      this.sheet.frame(picture);
      this.show();
    }

    show() {
      const { drawing, find, tool } = this;
      const task = (name) => find(`[data-task=${name}]`);
      this.root.dataset.tool = tool;
      for (const name in TOOLS) {
        task(name).ariaPressed = name === tool;
        task(name).classList.toggle("active", name === tool);
      }
      for (const name of ["undo", "discard", "save"]) task(name).disabled = !drawing.changed;
      task("sensor").disabled = !drawing.placeable.length;
      task("choosePicture").textContent = picture ? "Replace the picture" : "Add a picture";
      task("removePicture").hidden = !picture;
      find(".editor-tools").hidden = find("fieldset").disabled = !this.editable;
      find(".editor-hint").textContent = this.hint();
      this.sheet.show();
      this.showLists();
    }

    // Only once the click or key that caused a change has landed, and with the focus where it was.
    showLists() {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        if (this.root.matches(":has(fieldset :active)")) return this.showLists();
        const lists = this.find("fieldset");
        const controls = () => [...lists.querySelectorAll("input, select, button")];
        const focused = controls().indexOf(document.activeElement);
        lists.replaceChildren(...wattloom.floorLists(this));
        const name = this.naming && lists.querySelector(".selected input");
        (name || controls()[focused])?.focus({ preventScroll: !name });
        if (name) name.select();
        const row = this.selected !== this.listed && lists.querySelector(".selected");
        if (row)
          lists.scrollTop +=
            row.getBoundingClientRect().top - lists.getBoundingClientRect().top - lists.clientHeight / 2;
        Object.assign(this, { naming: false, listed: this.selected });
      });
    }

    hint() {
      if (!this.editable) return "Only an editor can change the plan.";
      const { drawing, target } = this;
      const hints = {
        select: drawing.drawn.length
          ? "Drag a room, its corners, a door or a sensor."
          : "Add a picture of the plan if you have one. Then choose “Draw” beside each room.",
        room: `Drag a rectangle for ${drawing.area(target) ? `“${drawing.nameOf(target)}”` : "a new room"}, or click each corner and then the first again.`,
        door: "Click on a wall. The door leads to the room beyond it, or else outside.",
        sensor: `Click where “${target}” is.`,
      };
      return hints[this.tool] + (drawing.changed ? " The plan is not saved yet." : "");
    }

    // `target` is the room to draw, or the sensor to place.
    take(tool, target) {
      const { placeable } = this.drawing;
      if (tool === "sensor") target ??= (placeable.find(({ at }) => !at) ?? placeable[0]).id;
      Object.assign(this, { tool, target });
      this.sheet.abandon();
      this.show();
    }

    select(id) {
      this.selected = id;
      this.show();
    }

    // Gives whether the change could be made.
    change(make, undoable = true) {
      if (undoable) this.drawing.remember();
      try {
        make();
        wattloom.actions.dismissToast();
        return true;
      } catch ({ message }) {
        wattloom.say(message, "bad");
        return false;
      } finally {
        this.show();
      }
    }

    addRoom(polygon) {
      this.naming = !this.target;
      this.change(() => (this.selected = this.drawing.draw(polygon, this.target)));
      if (this.target) this.take("select");
    }

    placeSensor(point) {
      if (!this.change(() => this.drawing.placeSensor(this.target, point))) return;
      this.take(this.drawing.placeable.some(({ at }) => !at) ? "sensor" : "select");
    }

    key({ key, target, ctrlKey, metaKey }) {
      if (!this.editable || target.matches("input, select")) return;
      if (key === "Escape") this.take("select");
      if (key === "Enter") this.sheet.closeOutline();
      if (key === "z" && (ctrlKey || metaKey)) this.undo();
      if (key === "Delete" && this.drawing.area(this.selected))
        this.change(() => this.drawing.removeRoom(this.selected));
    }

    undo() {
      this.change(() => this.drawing.undo(), false);
    }

    discard() {
      drawings.clear();
      this.drawing.discard();
      this.take("select");
      delete wattloom.current.shown[this.root.id]; // it may have been changed by someone else
      wattloom.repaint();
    }

    async save() {
      const { drawing } = this;
      const sent = drawing.json;
      if (!(await wattloom.edit("drawing", { drawing: sent }))) return;
      drawing.stored = sent;
      this.take("select");
    }

    choosePicture() {
      this.find("[type=file]").click();
    }

    removePicture() {
      wattloom.edit("picture", {});
    }

    upload(input) {
      const [file] = input.files;
      input.value = "";
      if (!file) return;
      if (file.size > this.largestPicture)
        return wattloom.say(`A picture may hold ${this.largestPicture >> 20} MB at most. Save it smaller.`, "bad");
      const reader = new FileReader();
      reader.onload = () => wattloom.edit("picture", { source: reader.result, file: file.name });
      reader.readAsDataURL(file);
    }
  }

  wattloom.painters["occupancy-editor"] = (root, content) => {
    if (editor?.root !== root) editor = new Editor(root);
    editor.load(content);
  };

  wattloom.showEditorPicture = (shown) => {
    picture = shown;
    if (editor?.root.isConnected) editor.reframe();
  };

  addEventListener(
    "beforeunload",
    (event) => [...drawings.values()].some(({ changed }) => changed) && event.preventDefault(),
  );
})();
