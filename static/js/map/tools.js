// The find box and the filters are plain forms. This sends them as soon as a choice is made.

export function sendAtOnce(find, filters) {
  const [box, picked] = [find.elements.find_text, find.elements.find];
  // These run after the picker's own listeners, which have by then recorded any choice.
  find.addEventListener("click", ({ target }) => {
    if (target.closest("[role=option]")) find.requestSubmit();
  });
  find.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.defaultPrevented && picked.value) find.requestSubmit();
  });
  // The list lies over the map, so it must go when the box is left.
  box.addEventListener("blur", () => box.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true })));
  filters.addEventListener("change", () => filters.requestSubmit());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
