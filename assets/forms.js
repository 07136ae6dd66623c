// Sends forms, edit buttons and edited cells to the server. See components/form.py and server/editing.py.
(() => {
  const SAVED_MS = 4000;
  const UNREACHABLE = "Not saved: the server is not answering. Try again.";
  let queue = Promise.resolve(); // edits are made in the order in which they were asked for
  let timer;

  // A refusal stays until the next edit or a click on it.
  wattloom.say = (text, tone = "good") => {
    const toast = document.getElementById("toast");
    clearTimeout(timer);
    toast.textContent = text;
    toast.className = text ? `notice tag-${tone}` : "";
    if (tone === "good") timer = setTimeout(() => wattloom.say("", "none"), SAVED_MS);
  };
  wattloom.actions.dismissToast = () => getSelection().isCollapsed && wattloom.say("", "none");

  async function post(asked) {
    const response = await fetch(`${wattloom.root}edit`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "text/plain" },
      body: JSON.stringify(asked),
    });
    if (response.ok) return response.json();
    const ours = response.headers.get("Content-Type")?.startsWith("text/plain");
    return { error: ours ? `Not saved. ${await response.text()}` : UNREACHABLE };
  }

  // Resolves to whether it was saved. `refuse` shows why not.
  wattloom.edit = (edit, fields, refuse = ({ error }) => wattloom.say(error, "bad")) => {
    const { current } = wattloom;
    const asked = { page: current.page, view: { ...current.view }, edit, fields, units: wattloom.preferences().units };
    document.body.dataset.painting = "busy";
    queue = queue.then(async () => {
      const reply = await post(asked).catch(() => ({ error: UNREACHABLE }));
      wattloom.say(reply.message ?? "", reply.lasting ? "neutral" : "good");
      if (reply.error) refuse(reply);
      if (current === wattloom.current) reply.link ? wattloom.follow(reply.link) : wattloom.set(reply.view ?? {});
      return !reply.error;
    });
    return queue;
  };

  // Not through `dataset`, which a field of that name would hide.
  const stated = (form, name) => form.getAttribute(`data-${name}`);

  function fieldsOf(form) {
    const boxes = [...form.querySelectorAll("[name]")];
    const typed = boxes.map((box) => [box.name, box.type === "checkbox" ? (box.checked ? "yes" : "") : box.value]);
    return { ...JSON.parse(stated(form, "about")), ...Object.fromEntries(typed) };
  }

  function refuseIn(form, { error, field }) {
    const place = [...form.querySelectorAll("[data-field]")].find((each) => each.dataset.field === field);
    if (!form.isConnected || form.matches(".edit-button") || error === UNREACHABLE) return wattloom.say(error, "bad");
    (place?.querySelector(".field-error") ?? form.querySelector("fieldset > .field-error")).textContent = error;
    const box = place?.querySelector("[name]");
    box?.setAttribute("aria-invalid", "true");
    box?.focus();
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!stated(form, "edit")) return;
    event.preventDefault();
    if (form.ariaBusy || (stated(form, "confirm") && !confirm(stated(form, "confirm")))) return;
    for (const line of form.querySelectorAll(".field-error")) line.textContent = "";
    for (const box of form.querySelectorAll("[aria-invalid]")) box.removeAttribute("aria-invalid");
    // A date that is half typed has no value, and must not pass for an empty one.
    const unfinished = [...form.elements].find((box) => box.validity?.badInput);
    if (unfinished) return refuseIn(form, { error: "This is not a whole date.", field: unfinished.name });
    form.ariaBusy = "true";
    await wattloom.edit(stated(form, "edit"), fieldsOf(form), (reply) => refuseIn(form, reply));
    form.ariaBusy = null;
  });

  // The second click of a double-click is no second wish.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[data-edit] button")) event.preventDefault();
  });

  document.addEventListener("wattloom:edit", ({ target, detail }) => {
    // The grid now differs from what was painted, and must be painted again even if the edit is refused.
    delete wattloom.current.shown[target.id];
    wattloom.edit(target.id.slice(wattloom.current.page.length + 1), detail);
  });
})();
