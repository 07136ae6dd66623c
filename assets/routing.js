// Opens the page that the address names, and follows links without reloading. See server/routing.py.
(() => {
  const RETRY_MS = 300;
  const REVEAL_MS = 100;
  let visit = 0;

  const pageAt = (url) => url.pathname.slice(wattloom.root.length).replace(/\/$/, "") || "overview";

  wattloom.reopen = () => {
    wattloom.current = null;
    document.body.dataset.painting = "busy";
    const route = {
      page: pageAt(location),
      query: location.search.slice(1),
      recent: wattloom.recall("datasets", []),
      units: wattloom.preferences().units,
      visit: ++visit,
    };
    wattloom.setProps("route", { data: route });
  };

  function leaveFor(address) {
    history.replaceState({ scroll: scrollY, tables: wattloom.tableStates() }, ""); // for the Back button
    history.pushState(null, "", address);
  }

  // A link that starts with "?" changes those settings on the open page, and keeps the others.
  wattloom.follow = (link) => {
    if (link.startsWith("?")) {
      const values = Object.fromEntries(new URLSearchParams(link));
      if (values.tab && values.tab !== wattloom.current?.view.tab) leaveFor(location.href);
      wattloom.set(values);
      return void (values.tab && wattloom.revealTabs());
    }
    leaveFor(link);
    scrollTo(0, 0);
    wattloom.reopen();
  };

  wattloom.showAddress = (query) => {
    const { page } = wattloom.current;
    const address = wattloom.root + (page === "overview" ? "" : page) + (query && `?${query}`);
    if (address !== location.pathname + location.search) history.replaceState(null, "", address);
    dispatchEvent(new Event("wattloom:address"));
  };

  dash_clientside.wattloom.opened = (opened) => {
    if (!opened) return void wattloom.reopen();
    if (opened.retry) return void setTimeout(() => wattloom.current || wattloom.reopen(), RETRY_MS);
    if (opened.visit !== visit) return;
    for (const link of document.querySelectorAll(".side-nav a")) {
      link.ariaCurrent = link.dataset.page === opened.page ? "page" : null;
    }
    document.title = opened.label ? `${opened.label} · Wattloom` : "Wattloom";
    wattloom.setProps("job", { children: null });
    if (!opened.view) {
      dispatchEvent(new Event("wattloom:address"));
      document.body.dataset.painting = "ready";
      return;
    }
    if (opened.view.dataset) {
      wattloom.keep("datasets", [...new Set([opened.view.dataset, ...opened.recent])].slice(0, 20));
    }
    const { page, view, layout, slots, ids, datasetId } = opened;
    const { scroll, tables = {} } = history.state ?? {};
    wattloom.current = { page, view: { ...view }, layout, slots, ids, datasetId, tables, shown: {} };
    wattloom.repaint();
    history.replaceState(null, "");
    if (scroll !== undefined) setTimeout(() => scrollTo({ top: scroll, behavior: "instant" }), REVEAL_MS);
    else if (new URLSearchParams(opened.query).has("tab")) setTimeout(wattloom.revealTabs, REVEAL_MS);
  };

  wattloom.actions.addDemos = () => fetch(`${wattloom.root}demos`, { method: "POST" }).then(wattloom.reopen);

  addEventListener("popstate", () => location.hash || wattloom.reopen());

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download], [target], [href^='#'])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || link.origin !== location.origin) return;
    if (!document.querySelector(`.side-nav [data-page="${CSS.escape(pageAt(link))}"]`)) return;
    event.preventDefault();
    wattloom.follow(link.getAttribute("href"));
  });
})();
