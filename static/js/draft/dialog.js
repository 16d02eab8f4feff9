// What a move's dialog does by itself: its keys, its filter, and keeping what was typed.

const dialog = document.getElementById("move-dialog");
const targets = () => [...dialog.querySelectorAll(".targets li:not([hidden]) button")];
const kept = () => [...dialog.querySelectorAll("[data-kept]")];
let storageKey;

/** Words that were typed and not saved come back after a reload or Escape, but not Cancel. */
export function prepare(key) {
  storageKey = key;
  const typed = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  for (const field of kept()) field.value = typed[field.name] ?? field.value;
  const first = dialog.querySelector("[autofocus]") ?? dialog.querySelector("h2");
  first.focus();
  if (first.matches("textarea")) first.setSelectionRange(first.value.length, first.value.length);
}

export function forgetTyped() {
  sessionStorage.removeItem(storageKey);
}

function filter(words) {
  const wanted = words.toLowerCase().split(/\s+/);
  for (const item of dialog.querySelectorAll(".targets li")) {
    const text = item.textContent.toLowerCase();
    item.hidden = !wanted.every((word) => text.includes(word));
  }
}

dialog.addEventListener("input", ({ target }) => {
  if (target.matches("[data-filter]")) filter(target.value);
  if (target.matches("[name=offer]")) dialog.querySelector("[name=text]").value = target.dataset.text;
  sessionStorage.setItem(storageKey, JSON.stringify(Object.fromEntries(kept().map((one) => [one.name, one.value]))));
});

dialog.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-replace]")) target.select();
});

dialog.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-close]")) return;
  forgetTyped();
  dialog.close();
});

dialog.addEventListener("keydown", (event) => {
  // The page's own keys are off while it is open.
  event.stopPropagation();
  const { key, target } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  let next;
  if (key === "Enter" && target.matches("textarea")) next = () => target.form.requestSubmit();
  else if (key === "Enter" && target.matches("input") && dialog.querySelector("[data-filter]")) next = () => targets()[0]?.click();
  else if ((key === "ArrowDown" || key === "ArrowUp") && !target.matches("textarea, [type=radio]") && targets().length) {
    const all = targets();
    const place = all.indexOf(target) + (key === "ArrowDown" ? 1 : -1);
    next = () => (all[Math.min(place, all.length - 1)] ?? dialog.querySelector("[data-filter]"))?.focus();
  } else if (!target.matches("textarea, input:not([type=radio], [type=checkbox])") && !event.repeat) {
    const button = [...dialog.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    if (button) next = () => button.click();
  }
  if (!next) return;
  event.preventDefault();
  next();
});
