// The namespace that the other scripts add to, and the reader's preferences. Scripts load in name order.
window.wattloom = {
  root: document.body.dataset.root,
  actions: {}, // what a click on [data-action=name] does
  consequences: {}, // by a control's id: what else its move does, and the settings that change with it
  painters: {}, // by id: what shows a slot whose content is not a component's properties
  current: null, // the open page: its name, its view and a digest of what each slot shows

  setProps: (id, properties) => window.dash_clientside.set_props(id, properties),
  recall: (name, fallback) => JSON.parse(localStorage.getItem(`wattloom-${name}`)) ?? fallback,
  keep: (name, value) => localStorage.setItem(`wattloom-${name}`, JSON.stringify(value)),

  preferences: () => ({
    theme: document.documentElement.dataset.bsTheme,
    units: document.documentElement.dataset.units,
    presenting: document.documentElement.classList.contains("presenting"),
  }),
};

window.dash_clientside = { ...window.dash_clientside, wattloom: {} };

(() => {
  const chosen = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  chosen.bsTheme = wattloom.recall("theme", system);
  chosen.units = wattloom.recall("units", "metric");

  wattloom.actions.toggleTheme = () => {
    chosen.bsTheme = chosen.bsTheme === "dark" ? "light" : "dark";
    wattloom.keep("theme", chosen.bsTheme);
    wattloom.repaint();
  };

  wattloom.actions.toggleUnits = () => {
    chosen.units = chosen.units === "imperial" ? "metric" : "imperial";
    wattloom.keep("units", chosen.units);
    wattloom.reopen(); // controls carry units too
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    if (button) wattloom.actions[button.dataset.action](button);
  });
})();

// With this rule of Bootstrap's, adding or removing any element restyles everything in the one after it.
for (const sheet of document.styleSheets) {
  const place = [...sheet.cssRules].findIndex((rule) => rule.selectorText === "legend + *");
  if (place >= 0) sheet.deleteRule(place);
}
