// Writes the finding and the tiles, which change with nearly every control. Each update through Dash would wake all
// of the page's components. See components/headline.py.
(() => {
  function build(part) {
    if (typeof part === "string") return part;
    const { children, ...properties } = part.props;
    return fill(Object.assign(document.createElement(part.type), properties), children);
  }

  function fill(element, children) {
    element.replaceChildren(...[children].flat().map(build));
    return element;
  }

  wattloom.showHeadline = (box, json) => void fill(box, JSON.parse(json).children);
})();
