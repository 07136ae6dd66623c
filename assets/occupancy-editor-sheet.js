// The floor editor's sheet: it shows the drawing, and turns the pointer's moves into changes to it.
wattloom.FloorSheet = (() => {
  const { svg, drawPicture, bounds, distance, middle, labelSize } = wattloom.floorShapes;
  const BLANK = { width: 1000, height: 640 };
  const [SNAP_PX, DRAG_PX, WALL_PX] = [8, 5, 16];

  return class {
    corners = []; // of a room that is being clicked out

    constructor(editor, element) {
      Object.assign(this, {
        editor,
        element,
        paper: svg(element, "g"),
        ink: svg(element, "g"),
        sketch: svg(element, "polygon", { class: "sketch" }),
      });
      element.addEventListener("pointerdown", (event) => editor.editable && event.button === 0 && this.press(event));
      element.addEventListener("pointermove", (event) => this.drag(event));
      element.addEventListener("pointerup", (event) => this.pressed && this.release(event));
      element.addEventListener("dblclick", () => this.closeOutline());
      new ResizeObserver(() => element.isConnected && editor.drawing && this.show()).observe(element);
    }

    // The length of a pixel on the screen, in the drawing's units.
    get pixel() {
      return 1 / (this.element.getScreenCTM()?.a || 1);
    }

    frame(picture) {
      const corners = this.editor.drawing.drawn.flatMap((room) => room.polygon);
      const { left, right, top, bottom } = bounds(corners, picture ?? (corners.length ? null : BLANK));
      const margin = Math.max(right - left, bottom - top) * (picture || !corners.length ? 0.02 : 0.08) || 1;
      this.element.setAttribute(
        "viewBox",
        [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin].join(" "),
      );
      this.paper.replaceChildren();
      if (picture) drawPicture(this.paper, picture);
    }

    show() {
      const { drawing, selected } = this.editor;
      const { ink, pixel } = this;
      const dot = ([cx, cy], radius, attributes) => svg(ink, "circle", { cx, cy, r: radius * pixel, ...attributes });
      ink.replaceChildren();
      for (const { id, polygon, light } of drawing.drawn) {
        const [x, y] = middle(polygon);
        svg(ink, "polygon", {
          points: polygon.join(" "),
          class: `room ${light ? "" : "unlit"} ${id === selected ? "selected" : ""}`,
          "data-id": id,
        });
        svg(
          ink,
          "text",
          { x, y, "font-size": labelSize(drawing.nameOf(id), polygon, [x, y], 14 * pixel) },
          drawing.nameOf(id),
        );
      }
      for (const [index, corner] of (drawing.area(selected)?.polygon ?? []).entries()) {
        dot(corner, 6, { class: "corner", "data-corner": index });
      }
      for (const [index, { at, between }] of drawing.doors.entries()) {
        if (at)
          svg(dot(at, 5, { class: "door", "data-door": index }), "title", {}, between.map(drawing.nameOf).join(" – "));
      }
      for (const { id, at } of drawing.placeable.filter(({ at }) => at)) {
        const d = `M${at}m0 ${-8 * pixel}l${7 * pixel} ${13 * pixel}h${-14 * pixel}z`;
        svg(svg(ink, "path", { d, class: "sensor", "data-sensor": id }), "title", {}, id);
      }
    }

    point({ clientX, clientY }) {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
      return [x, y].map((value) => Number(value.toPrecision(6)));
    }

    // In line with other corners, so that walls meet and stay straight.
    snapped(point, except) {
      const corners = [...this.editor.drawing.drawn.flatMap((room) => room.polygon), ...this.corners].filter(
        (corner) => corner !== except,
      );
      return point.map(
        (value, axis) =>
          corners.find((corner) => Math.abs(corner[axis] - value) < SNAP_PX * this.pixel)?.[axis] ?? value,
      );
    }

    press(event) {
      const point = this.point(event);
      this.pressed = { point, last: point, on: { ...event.target.dataset }, moved: false };
      this.element.setPointerCapture(event.pointerId);
      this.editor.drawing.remember();
      if (this.editor.tool === "select" && !this.pressed.on.corner) this.editor.select(this.pressed.on.id);
    }

    drag(event) {
      const { pressed, editor } = this;
      const point = this.point(event);
      if (pressed) pressed.moved ||= distance(point, pressed.point) > DRAG_PX * this.pixel;
      if (editor.tool === "room") return this.sketch.setAttribute("points", this.outlineTo(point).join(" "));
      if (editor.tool !== "select" || !pressed?.moved) return;
      const { drawing, selected } = editor;
      const { id, corner, door, sensor } = pressed.on;
      if (id)
        drawing.move(
          id,
          point.map((value, axis) => value - pressed.last[axis]),
        );
      if (corner) drawing.area(selected).polygon[corner] = this.snapped(point, drawing.area(selected).polygon[corner]);
      if (door) drawing.doors[door].at = point;
      if (sensor && drawing.roomAt(point)) editor.change(() => drawing.placeSensor(sensor, point), false);
      pressed.last = point;
      this.show();
    }

    // A drag spans a rectangle; clicks make corners.
    outlineTo(point) {
      const [x, y] = this.snapped(point);
      if (this.corners.length || !this.pressed?.moved) return [...this.corners, [x, y]];
      const [u, v] = this.snapped(this.pressed.point);
      return [
        [u, v],
        [x, v],
        [x, y],
        [u, y],
      ];
    }

    release(event) {
      const { editor, corners } = this;
      const point = this.point(event);
      const outline = this.outlineTo(point);
      const isNear = (corner) => corner && distance(corner, point) < SNAP_PX * this.pixel;
      this.pressed = null;
      if (editor.tool === "door") editor.change(() => editor.drawing.doorAt(point, WALL_PX * this.pixel));
      else if (editor.tool === "sensor") editor.placeSensor(point);
      else if (editor.tool === "select") editor.show();
      else if (isNear(corners[0])) this.closeOutline();
      else if (!isNear(corners.at(-1))) {
        this.corners = outline;
        if (!corners.length && outline.length > 1) this.closeOutline();
      }
    }

    closeOutline() {
      const { corners } = this;
      if (corners.length < 3) return;
      const { left, right, top, bottom } = bounds(corners);
      this.abandon();
      if (Math.min(right - left, bottom - top) > DRAG_PX * this.pixel) this.editor.addRoom(corners);
    }

    abandon() {
      this.corners = [];
      this.sketch.removeAttribute("points");
    }
  };
})();
