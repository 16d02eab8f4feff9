// A citation's preview, fetched when it is pointed at, focused or tapped. A second tap follows it.

const PAUSE_MS = 250;
const GAP = 6;
const text = document.getElementById("text");
const card = document.getElementById("preview");
const loaded = new Map();
let current = null;
let touched = false;
let timer;

const citation = (event) => event.target.closest("a[data-preview]");

async function load(url) {
  if (!loaded.has(url)) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(response.statusText);
    loaded.set(url, await response.text());
  }
  return loaded.get(url);
}

async function open(link) {
  close();
  current = link;
  // The browser's own tooltip would cover the card.
  link.removeAttribute("title");
  const html = await load(link.dataset.preview).catch(() => "<p>The preview could not be loaded.</p>");
  if (current !== link) return;
  card.innerHTML = html;
  card.hidden = false;
  link.setAttribute("aria-describedby", card.id);
  place(link.getBoundingClientRect());
}

function place(words) {
  const room = document.documentElement.clientWidth - card.offsetWidth - GAP;
  const above = words.top - card.offsetHeight - GAP;
  const fitsBelow = words.bottom + GAP + card.offsetHeight <= innerHeight;
  card.style.left = `${scrollX + Math.max(GAP, Math.min(words.left, room))}px`;
  card.style.top = `${scrollY + (fitsBelow || above < 0 ? words.bottom + GAP : above)}px`;
}

function close() {
  clearTimeout(timer);
  current?.removeAttribute("aria-describedby");
  current = null;
  card.hidden = true;
}

document.addEventListener("pointerover", (event) => {
  if (event.pointerType === "touch") return;
  clearTimeout(timer);
  const link = citation(event);
  // With a button down, the pointer is selecting a passage.
  if (link && link !== current && !event.buttons) timer = setTimeout(() => open(link), PAUSE_MS);
  else if (!link && !card.contains(event.target) && current !== document.activeElement) {
    timer = setTimeout(close, PAUSE_MS);
  }
});
document.addEventListener("pointerdown", (event) => {
  touched = event.pointerType === "touch";
  if (!card.contains(event.target) && citation(event) !== current) close();
});
document.addEventListener("focusin", (event) => {
  const link = citation(event);
  if (link?.matches(":focus-visible")) open(link);
  else if (!link && !card.contains(event.target)) close();
});
text.addEventListener("click", (event) => {
  const link = citation(event);
  if (!link || !touched || link === current) return;
  event.preventDefault();
  open(link);
});
document.addEventListener("keydown", (event) => {
  touched = false;
  if (event.key === "Escape") close();
});
