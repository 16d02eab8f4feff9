// The review page's keys. Each works the control that lists it in `data-keys`.

let leaving = false;
// A second key before the next page arrives would settle the same citation again.
addEventListener("submit", () => { leaving = true; });
addEventListener("pageshow", () => { leaving = false; });

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.closest("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const control = [...document.querySelectorAll("[data-keys]")]
    .find((one) => one.dataset.keys.split(" ").includes(event.key));
  if (!control) return;
  event.preventDefault();
  if (event.repeat || leaving) return;
  if (control.matches("input")) {
    control.focus();
    control.select();
  } else {
    control.click();
  }
});
