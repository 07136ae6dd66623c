// The reader's saved views: a list to name, reorder, remove and share. They are kept in the browser.
(() => {
  const SHARED = "#views=";
  const dialog = () => document.getElementById("saved-views");
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const isOurs = (view) => typeof view?.name === "string" && /^(\.\/|\w+)(\?|$)/.test(view.address);

  // The first release kept bare paths.
  const named = (view) => (typeof view === "string" ? fromPath(view) : view);
  const fromPath = (path) => ({ name: path, address: path.slice(wattloom.root.length).replace(/^(?=\?|$)/, "./") });

  wattloom.savedViews = () => wattloom.recall("views", []).map(named);

  const sharingLink = () =>
    new URL(wattloom.root + SHARED + encodeURIComponent(JSON.stringify(wattloom.savedViews())), location);

  // The open view, with its dataset's id in place of its name, so that it outlasts a rename.
  wattloom.lastingAddress = () => {
    const query = new URLSearchParams(location.search);
    if (wattloom.current?.datasetId) query.set("dataset", wattloom.current.datasetId);
    return (location.pathname.slice(wattloom.root.length) || "./") + (query.size ? `?${query}` : "");
  };

  function change(edit) {
    const views = wattloom.savedViews();
    edit(views);
    wattloom.keep("views", views);
    refresh();
  }

  function refresh() {
    const button = document.querySelector("[data-action=toggleSavedView]");
    const isSaved = wattloom.savedViews().some(({ address }) => address === wattloom.lastingAddress());
    button.ariaPressed = isSaved;
    button.className = `icon-button bi bi-bookmark${isSaved ? "-fill" : ""}`;
    if (dialog().open) list();
  }

  function list() {
    const views = wattloom.savedViews();
    const link = make("input", {
      value: sharingLink(),
      readOnly: true,
      className: "form-control form-control-sm",
      onfocus: () => link.select(),
    });
    const empty = make(
      "p",
      { className: "weak" },
      "None yet. The bookmark in the top bar saves the view that you see.",
    );
    const filled = [make("ol", {}, ...views.map(row)), make("label", {}, "A link that shares this list", link)];
    dialog()
      .querySelector(".saved-list")
      .replaceChildren(...(views.length ? filled : [empty]));
  }

  function row({ name }, place, views) {
    const button = (symbol, label, onclick, disabled = false) =>
      make("button", { className: `icon-button bi bi-${symbol}`, title: label, ariaLabel: label, onclick, disabled });
    const move = (by) => () => change((all) => all.splice(place + by, 0, ...all.splice(place, 1)));
    const oninput = ({ target }) => rename(place, target.value);
    const show = () => {
      dialog().close();
      wattloom.present(place);
    };
    return make(
      "li",
      {},
      make("input", { value: name, ariaLabel: "Name", className: "form-control form-control-sm", oninput }),
      button("play", "Present from here", show),
      button("arrow-up", "Move up", move(-1), place === 0),
      button("arrow-down", "Move down", move(1), place === views.length - 1),
      button("x-lg", "Remove", () => change((all) => all.splice(place, 1))),
    );
  }

  function rename(place, name) {
    const views = wattloom.savedViews();
    wattloom.keep("views", views.with(place, { ...views[place], name }));
    dialog().querySelector("label input").value = sharingLink();
  }

  wattloom.actions.toggleSavedView = () =>
    change((views) => {
      const address = wattloom.lastingAddress();
      const place = views.findIndex((view) => view.address === address);
      const name = [document.querySelector("h1")?.textContent, wattloom.current?.view.dataset]
        .filter(Boolean)
        .join(", ");
      place < 0 ? views.push({ name, address }) : views.splice(place, 1);
    });

  wattloom.actions.listSavedViews = () => {
    dialog().showModal();
    list();
  };
  wattloom.actions.closeSavedViews = () => dialog().close();

  // A shared list joins the reader's own.
  function receive(text) {
    try {
      const received = JSON.parse(decodeURIComponent(text)).filter(isOurs);
      change((views) =>
        views.push(...received.filter((view) => views.every(({ address }) => address !== view.address))),
      );
      wattloom.actions.listSavedViews();
    } catch {
      wattloom.say("This link to saved views is cut short. Ask for it again.", "bad");
    }
  }

  const { hash } = location;
  addEventListener("wattloom:address", refresh);
  addEventListener("hashchange", () => location.hash.startsWith(SHARED) && receive(location.hash.slice(SHARED.length)));
  if (hash.startsWith(SHARED))
    addEventListener("wattloom:address", () => receive(hash.slice(SHARED.length)), { once: true });
})();
