// Shows tables in AG Grid, which is fetched only for a page that has one. See components/table.py.
(() => {
  const NO_VALUE = "–";
  const RETRY_MS = 3000;
  const SCROLL_BAR_PX = 16;
  const OPTIONS = {
    rowHeight: 36,
    rowBuffer: 1,
    animateRows: false,
    enableCellTextSelection: true,
    enableBrowserTooltips: true,
    stopEditingWhenCellsLoseFocus: true,
    localeText: { noMatchingRows: "Nothing matches. Try a shorter search.", noRowsToShow: "There is nothing to list." },
    suppressAnimationFrame: true, // all rows at once, so that a table never shows half filled
    defaultColDef: { wrapHeaderText: true, autoHeaderHeight: true, cellDataType: false },
    getRowId: ({ data }) => data.position, // so that a repaint redraws only the cells that changed
  };
  const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
  const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare; // b2 before b10
  const grids = new Map();
  let library;

  function loadLibrary(onload) {
    const src = `${wattloom.root}assets/vendor/ag-grid/ag-grid-community.min.js`;
    const onerror = () => setTimeout(loadLibrary, RETRY_MS, onload);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }

  async function gridIn(box) {
    library ??= new Promise(loadLibrary);
    await library;
    for (const [old, { api }] of grids) if (!old.isConnected && grids.delete(old)) api.destroy();
    if (!grids.has(box)) {
      const onCellValueChanged = ({ data, colDef: { field }, newValue }) => {
        const detail = { row: data[grids.get(box).key], field, value: String(newValue ?? "") };
        grids.get(box).waiting = null; // it is older than this edit
        box.dispatchEvent(new CustomEvent("wattloom:edit", { detail, bubbles: true }));
      };
      const onCellEditingStopped = () =>
        setTimeout(() => grids.get(box)?.waiting && wattloom.showTable(box, grids.get(box).waiting));
      const onGridSizeChanged = ({ api }) =>
        grids.get(box)?.columns.some(({ minor }) => minor) && api.updateGridOptions(fitted(box));
      grids.set(box, {
        columns: [],
        api: agGrid.createGrid(box, { ...OPTIONS, onCellValueChanged, onCellEditingStopped, onGridSizeChanged }),
      });
    }
    return grids.get(box);
  }

  // An empty grid takes longer to make than to fill, so it is a chore for assets/warm-up.js.
  wattloom.unmadeTable = () => {
    const box = [...document.querySelectorAll(".grid")].find((each) => !grids.has(each));
    return box && (() => gridIn(box));
  };

  wattloom.showTable = async (box, table) => {
    const grid = await gridIn(box);
    grid.waiting = grid.api.getEditingCells().length ? table : null; // a repaint must not take the cell from a typist
    if (grid.waiting) return;
    const { columns, cells, key } = JSON.parse(table);
    const rowData = (Object.values(cells)[0] ?? []).map((_, position) => ({ position: String(position) }));
    for (const [field, values] of Object.entries(cells)) {
      for (let row = 0; row < values.length; row++) rowData[row][field] = values[row];
    }
    const before = outline(grid.columns);
    Object.assign(grid, { columns, key });
    search(box);
    grid.api.updateGridOptions(before === outline(columns) ? { rowData } : { rowData, ...fitted(box) });
    restore(box);
  };

  const searchBoxOf = (box) => box.closest("[data-slot]")?.querySelector(".table-search input");

  // Each table's search and sorting, which the Back button brings back.
  wattloom.tableStates = () => {
    const sorting = (api) =>
      (api.getColumnState() ?? [])
        .filter(({ sort }) => sort)
        .map(({ colId, sort, sortIndex }) => ({ colId, sort, sortIndex }));
    const shown = [...grids].filter(([box]) => box.isConnected);
    return Object.fromEntries(
      shown.map(([box, { api }]) => [box.id, { text: searchBoxOf(box)?.value, state: sorting(api) }]),
    );
  };

  function restore(box) {
    const { text, state } = wattloom.current?.tables[box.id] ?? {};
    if (!state) return;
    delete wattloom.current.tables[box.id];
    grids.get(box).api.applyColumnState({ state });
    if (!text) return;
    wattloom.setProps(`${box.id}-search`, { value: text });
    grids.get(box).api.setGridOption("quickFilterText", text);
  }

  // The positions of the rows that a table shows, in its order.
  wattloom.rowsShown = (box) => {
    const rows = [];
    grids.get(box)?.api.forEachNodeAfterFilterAndSort(({ data }) => rows.push(Number(data.position)));
    return grids.get(box)?.columns.length ? rows : null;
  };

  // Setting columns is slow, so a bar looks its parts up as it is drawn.
  const outline = (columns) => JSON.stringify(columns.map((column) => ({ ...column, parts: column.parts.length > 0 })));

  function fitted(box) {
    const { columns } = grids.get(box);
    const fit = (some) => some.reduce((sum, { width }) => sum + width, 0) <= box.clientWidth - SCROLL_BAR_PX;
    const kept = fit(columns) ? columns : columns.filter(({ minor }) => !minor);
    const [first, ...others] = kept.map((column) => definition(column, box));
    return { columnDefs: [{ ...first, pinned: fit(kept) ? null : "left", width: kept[0].width }, ...others] };
  }

  function definition({ field, title, width, number, link, swatch, wrap, editable, choices, parts }, box) {
    const column = { field, headerName: title, minWidth: width, flex: width, editable };
    if (choices.length)
      Object.assign(column, { cellEditor: "agSelectCellEditor", cellEditorParams: { values: choices } });
    if (parts.length) {
      const cellRenderer = ({ data }) => bar(data, grids.get(box).columns.find((each) => each.field === field).parts);
      return { ...column, equals: () => false, getQuickFilterText: () => "", cellRenderer };
    }
    if (number) {
      const { format } = new Intl.NumberFormat("en", number);
      const valueFormatter = ({ value }) =>
        typeof value === "number" ? format(value).replace("-", "−") : (value ?? NO_VALUE);
      return { ...column, type: "rightAligned", valueFormatter };
    }
    Object.assign(column, {
      autoHeight: wrap,
      comparator: (one, other) => inNaturalOrder(one ?? "", other ?? ""),
      wrapText: wrap,
      tooltipField: field,
      valueFormatter: ({ value }) => value ?? NO_VALUE,
    });
    if (!link && !swatch) return column;
    // The same text may have a new link or colour.
    return {
      ...column,
      equals: () => false,
      cellRenderer: ({ value, data }) => marked(value, data[link], data[swatch]),
    };
  }

  function marked(text, link, colour) {
    const cell = link ? Object.assign(document.createElement("a"), { href: link }) : document.createElement("span");
    if (colour)
      cell.append(
        Object.assign(document.createElement("span"), { className: "swatch", style: `background: ${colour}` }),
      );
    cell.append(text ?? NO_VALUE);
    return cell;
  }

  function bar(row, parts) {
    const title = parts.map((part) => `${part.title}: ${percent(row[part.field])}`).join("\n");
    let end = 0;
    const stops = parts.map(({ field, colour }) => {
      end += 100 * row[field];
      return `${colour} 0 ${end}%`;
    });
    const style = `background: linear-gradient(to right, ${stops})`;
    return Object.assign(document.createElement("span"), {
      className: "share-bar",
      role: "img",
      ariaLabel: title,
      title,
      style,
    });
  }

  function search(box) {
    grids.get(box)?.api.setGridOption("quickFilterText", searchBoxOf(box)?.value);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.closest(".table-search")) search(target.closest("[data-slot]").querySelector(".grid"));
  });
})();
