// Brings a change's evidence into view when it is chosen from far down the page.
document.addEventListener("click", ({ target }) => {
  if (!target.closest?.("a[href^='?change=']")) return;
  document.querySelector("[data-slot='changes-evidence']")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
});
