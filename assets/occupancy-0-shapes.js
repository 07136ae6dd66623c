// Geometry and SVG that the replay and the floor editor share. Points are [x, y], with y downwards.
wattloom.floorShapes = (() => {
  const LETTER_WIDTH = 0.6; // of the font's size

  function svg(parent, tag, attributes = {}, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    parent?.append(element);
    return element;
  }

  const drawPicture = (parent, { source, width, height }) =>
    svg(parent, "image", { href: source, width, height, class: "floor-picture" });

  function bounds(points, picture) {
    const all = picture ? [...points, [0, 0], [picture.width, picture.height]] : points;
    const [xs, ys] = [0, 1].map((axis) => all.map((point) => point[axis]).sort((a, b) => a - b));
    return { left: xs[0], right: xs.at(-1), top: ys[0], bottom: ys.at(-1) };
  }

  const walls = (outline) => outline.map((corner, index) => [corner, outline.at(index - 1)]);
  const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

  // Where the walls cross the horizontal line at y, from left to right.
  const crossings = (outline, y) =>
    walls(outline)
      .filter(([[, y1], [, y2]]) => y1 > y !== y2 > y)
      .map(([[x1, y1], [x2, y2]]) => x1 + ((y - y1) * (x2 - x1)) / (y2 - y1))
      .sort((a, b) => a - b);

  const contains = (outline, [x, y]) => crossings(outline, y).filter((wall) => wall < x).length % 2 === 1;

  function nearestOnWall(outline, point) {
    const feet = walls(outline).map(([[x1, y1], [x2, y2]]) => {
      const along =
        ((point[0] - x1) * (x2 - x1) + (point[1] - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1);
      const share = Math.min(Math.max(along, 0), 1);
      return [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];
    });
    return feet.sort((a, b) => distance(a, point) - distance(b, point))[0];
  }

  // A point well inside: the middle of the first stretch of floor at half height.
  function middle(outline) {
    const { top, bottom } = bounds(outline);
    const [left = outline[0][0], right = left] = crossings(outline, (top + bottom) / 2);
    return [(left + right) / 2, (top + bottom) / 2];
  }

  // The largest size, up to `most`, at which a name centred on the point stays between the walls.
  function labelSize(name, outline, [x, y], most) {
    const room = Math.min(...crossings(outline, y).map((wall) => Math.abs(wall - x)));
    return Math.min(most, (1.9 * room) / (LETTER_WIDTH * name.length));
  }

  return { svg, drawPicture, bounds, distance, contains, nearestOnWall, middle, labelSize };
})();
