// Dash opens a list with the focus on its chosen option. Typing should search it all the same.
document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (/^\S$/u.test(key) && !ctrlKey && !metaKey) {
    target.closest(".dash-dropdown-content")?.querySelector("input[type=search]")?.focus();
  }
});
