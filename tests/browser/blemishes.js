// What a designer would wince at in the open cards: clipped or overlapping labels, and tables that scroll sideways.
() => {
  const SLACK = 2;
  const found = [];
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2 * SLACK;
  const outside = (a, b) => a.left < b.left - SLACK || a.right > b.right + SLACK || a.top < b.top - SLACK || a.bottom > b.bottom + SLACK;
  const shown = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }));

  for (const chart of shown(".chart")) {
    const frame = chart.getBoundingClientRect();
    const labels = shown("text", chart)
      .filter((text) => text.textContent.trim() && !/rotate\((?!-?(0|90)[,)])/.test(text.getAttribute("transform")))
      .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
    labels.forEach(({ text, box }, place) => {
      if (outside(box, frame)) found.push(`${chart.id}: “${text}” is clipped`);
      const other = labels.slice(place + 1).find((each) => overlap(box, each.box));
      if (other) found.push(`${chart.id}: “${text}” overlaps “${other.text}”`);
    });
    const legend = chart.querySelector(".legend .bg")?.getBoundingClientRect();
    const plots = [...chart.querySelectorAll(".nsewdrag")].map((plot) => plot.getBoundingClientRect());
    if (legend && plots.some((plot) => overlap(legend, plot))) found.push(`${chart.id}: the legend covers the plot`);
  }
  for (const table of shown(".grid")) {
    const needed = shown(".ag-header-cell", table).reduce((sum, cell) => sum + cell.offsetWidth, 0);
    if (needed > table.clientWidth + SLACK) found.push(`${table.id} scrolls sideways, by ${needed - table.clientWidth} px`);
    const cut = shown(".ag-header-cell-text, .ag-right-aligned-cell", table).find((cell) => cell.scrollWidth > cell.clientWidth + 1 && cell.clientWidth);
    if (cut) found.push(`${table.id}: “${cut.textContent}” is cut short`);
  }
  return found;
}
