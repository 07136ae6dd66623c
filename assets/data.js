// The data page: sending files (see server/upload.py), and corrections (see pages/data/importing/edits.py).
(() => {
  const byId = (id) => document.getElementById(id);
  const isOpen = () => wattloom.current?.page === "data";
  const canUpload = () => isOpen() && byId("data-drop");
  const element = (type, props) => ({ type, namespace: "dash_html_components", props });
  const say = (...children) => wattloom.setProps("data-message", { children });
  const complain = (text) => say(element("Div", { children: text, className: "notice tag-bad", role: "alert" }));
  let sending = null;

  // The name goes along, since a new one is not sent by itself.
  const correct = (name, value) =>
    wattloom.edit("correct", { ...(byId("data-name") && { name: byId("data-name").value }), [name]: value });

  function showProgress(share) {
    const bar = element("Progress", { value: String(share), max: "1", "aria-label": "Upload" });
    const cancel = { children: "Cancel", className: "btn btn-sm btn-outline-secondary", "data-action": "cancelUpload" };
    const parts = [
      element("Span", { children: `Uploading, ${Math.round(share * 100)}%` }),
      bar,
      element("Button", cancel),
    ];
    say(element("Div", { children: parts, className: "job data-upload" }));
  }

  // `files` holds [path, File] pairs. `use` names the option that they are for; `dataset` the one to add to.
  function send(files, { use, dataset = "" } = {}) {
    const limit = Number(byId("data-message").dataset.limit);
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > limit) {
      return complain(`An upload may hold ${limit / 2 ** 30} GB at most. Zip the files, or upload them in parts.`);
    }
    const path = use ? `upload/${wattloom.current.view.upload}/${use}` : `upload?${new URLSearchParams({ dataset })}`;
    const request = new XMLHttpRequest();
    sending = request;
    request.open("POST", wattloom.root + path);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => isOpen() && showProgress(loaded / total);
    request.onabort = () => say();
    request.onerror = () => complain("The upload broke off. Check the connection, and try again.");
    request.onload = () => isOpen() && received(request);
    showProgress(0);
    const listing = JSON.stringify(files.map(([name, file]) => [name, file.size]));
    request.send(new Blob([`${listing}\n`, ...files.map(([, file]) => file)]));
  }

  function received({ status, responseText }) {
    if (status === 401) return location.reload(); // the login has ended
    if (status === 400) return complain(responseText);
    if (status === 413) return complain("The server, or a proxy in front of it, takes no upload of this size.");
    if (status !== 200) return complain(`The server refused the upload (error ${status}). Reload the page.`);
    say();
    wattloom.set({ upload: JSON.parse(responseText).token, tab: "files" });
  }

  async function filesIn(entry) {
    if (entry.isFile) return [[entry.fullPath, await new Promise((done, fail) => entry.file(done, fail))]];
    const reader = entry.createReader();
    const found = [];
    const more = () => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let some = await more(); some.length; some = await more()) {
      found.push(...(await Promise.all(some.map(filesIn))).flat());
    }
    return found;
  }

  document.addEventListener("dragover", (event) => {
    if (!canUpload()) return;
    event.preventDefault();
    byId("data-drop").classList.add("over");
  });
  document.addEventListener("dragleave", () => byId("data-drop")?.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!canUpload()) return;
    event.preventDefault();
    byId("data-drop").classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    if (items.length) send((await Promise.all(found)).flat());
  });

  // A new name changes nothing that is shown, and must not take the Import button from under the pointer.
  const isNewName = (box) =>
    box.name === "name" && box.form && ![...box.list.options].some(({ value }) => value === box.value);
  document.addEventListener("change", ({ target }) => {
    if (!isOpen() || !target.name || !target.closest("#data-stage") || isNewName(target)) return;
    correct(target.name, target.type === "checkbox" ? (target.checked ? "yes" : "") : target.value);
  });

  document.addEventListener("focusin", ({ target: { list } }) => {
    if (list?.id !== "data-zones" || list.options.length) return;
    list.append(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option("", zone)));
  });

  Object.assign(wattloom.actions, {
    chooseFiles({ dataset: { folder, use, portfolio } }) {
      const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
      input.webkitdirectory = Boolean(folder);
      const dataset = portfolio && byId("data-portfolio").value;
      input.onchange = () =>
        send(
          [...input.files].map((file) => [file.webkitRelativePath || file.name, file]),
          { use, dataset },
        );
      input.click();
    },
    cancelUpload: () => sending.abort(),
    removeFile: ({ dataset: { use } }) => wattloom.edit("remove-file", { use }),
    correct: ({ dataset: { name, value } }) => correct(name, value),
    answerOwnZone: ({ dataset: { name } }) => correct(name, Intl.DateTimeFormat().resolvedOptions().timeZone),
  });
})();
