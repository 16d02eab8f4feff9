// The review pages' keys. Each works the control that lists it in `data-keys`.

let leaving = false;
// A second key before the next page arrives would settle the same item again.
addEventListener("submit", () => { leaving = true; });
addEventListener("pageshow", () => { leaving = false; });

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.closest("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    // These hold one sentence or one choice, so Enter sends the form as it does from an input.
    if (event.key === "Enter" && event.target.matches("textarea[data-keys], select[data-keys]")) {
      event.preventDefault();
      if (!leaving) event.target.form.querySelector("button").click();
    }
    return;
  }
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const control = [...document.querySelectorAll("[data-keys]")]
    .find((one) => one.dataset.keys.split(" ").includes(event.key));
  if (!control) return;
  event.preventDefault();
  if (event.repeat || leaving) return;
  const field = control.matches("button, a") ? control : control.querySelector("input") ?? control;
  if (field.matches("input:not([type=checkbox]), textarea, select")) {
    field.focus();
    if (field.matches("input")) field.select();
  } else {
    control.click();
  }
});
