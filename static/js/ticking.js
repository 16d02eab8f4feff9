// The papers that are ticked stay so on the list's other pages and under other filters, in this tab.

const KEY = "ticked-papers";
const form = document.querySelector("form.ticking");
const boxes = [...form.querySelectorAll(".entries input[name=citekeys]")];
const [elsewhere, tally, clear] = ["ticked-elsewhere", "ticked-tally", "untick"].map((id) => document.getElementById(id));
const stored = () => new Set(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));

function show(ticked) {
  sessionStorage.setItem(KEY, JSON.stringify([...ticked]));
  const others = new Set(ticked);
  for (const box of boxes) box.checked = others.delete(box.value);
  const carried = (value) =>
    Object.assign(document.createElement("input"), { type: "checkbox", name: "citekeys", checked: true, value });
  elsewhere.replaceChildren(...[...others].map(carried));
  tally.textContent = `${ticked.size} ticked${others.size ? `, ${others.size} not on this page` : ""}`;
  clear.hidden = false;
}

form.addEventListener("change", ({ target }) => {
  if (!boxes.includes(target)) return;
  const ticked = stored();
  if (target.checked) ticked.add(target.value);
  else ticked.delete(target.value);
  show(ticked);
});
clear.addEventListener("click", () => show(new Set()));
// Back brings a page as it was left, with the ticks of that time.
addEventListener("pageshow", () => show(stored()));
show(new Set([...stored(), ...boxes.filter((box) => box.checked).map((box) => box.value)]));
