// The Datasets tab: the dialog that renames or deletes. See pages/data/datasets.py.
(() => {
  const byId = (id) => document.getElementById(id);
  let dialogEdit = null;

  function ask(request, { title, text, verb }) {
    const dialog = byId("data-dialog");
    dialogEdit = request;
    dialog.dataset.edit = request.edit;
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector("p").textContent = text;
    dialog.querySelector("[data-action=confirmDialog]").textContent = verb;
    wattloom.setProps("data-new-name", { value: request.name });
    dialog.showModal();
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.id !== "data-new-name") return;
    event.preventDefault();
    wattloom.actions.confirmDialog();
  });

  Object.assign(wattloom.actions, {
    askRename: ({ dataset: { name } }) =>
      ask({ edit: "rename", name }, { title: `Rename “${name}”`, text: "Saved links to it will need the new name.", verb: "Rename" }),
    askDelete: ({ dataset: { name } }) =>
      ask({ edit: "delete", name }, { title: `Delete “${name}”?`, text: "You can undo this until the next change.", verb: "Delete" }),
    closeDialog: () => byId("data-dialog").close(),
    confirmDialog() {
      byId("data-dialog").close();
      wattloom.edit(dialogEdit.edit, { name: dialogEdit.name, to: byId("data-new-name").value });
    },
  });
})();
