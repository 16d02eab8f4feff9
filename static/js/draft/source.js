// The source beside the outline: it shows the selected claim's passage, and lets a sentence be picked.

import { passageIn } from "../selection.js";

// The length of a part of a long text: see pages/views/drafts/text.py.
const PART = 100_000;
const pane = document.getElementById("draft-source");
export const text = document.getElementById("source-text");
export const bar = document.getElementById("sentence-bar");
const fetched = new Map();
let shown = {}, wanted, picked;

const sentences = () => [...text.querySelectorAll("[data-from]")];
const overlaps = (sentence, { start, end }) => +sentence.dataset.from < +end && +start < +sentence.dataset.to;

export const pickedWords = () => picked && { document: shown.document, start: picked.start, end: picked.end };

async function load(id, part) {
  const address = `${pane.dataset.url.replace(/0\/$/, `${id}/`)}?part=${part}`;
  if (!fetched.has(address)) {
    const response = await fetch(address).catch(() => null);
    if (!response?.ok) return "<p class='meta'>The text could not be loaded.</p>";
    fetched.set(address, await response.text());
  }
  return fetched.get(address);
}

/** Show where the row is quoted from. A row with no passage leaves the last text in place. */
export async function show(row, rows, { scroll = true } = {}) {
  const request = (wanted = {});
  const { document: id, start } = row?.dataset ?? {};
  const part = Math.floor(start / PART);
  if (id && (id !== shown.document || part !== shown.part)) {
    const html = await load(id, part);
    if (wanted !== request) return;
    text.innerHTML = html;
    shown = { document: id, part };
    pick(null);
  }
  const quoted = rows.map((one) => one.dataset).filter((one) => one.document === shown.document);
  for (const sentence of sentences()) {
    sentence.classList.toggle("drafted", quoted.some((span) => overlaps(sentence, span)));
    sentence.classList.toggle("current", Boolean(id) && overlaps(sentence, row.dataset));
  }
  bar.querySelector("[data-thesis]").hidden = !(id && row.matches(".position"));
  const current = text.querySelector(".current");
  if (current && scroll) text.scrollTop = current.offsetTop - text.clientHeight / 3;
}

export function pick(span) {
  picked = span;
  bar.hidden = !span;
  for (const sentence of sentences()) sentence.classList.toggle("picked", Boolean(span?.whole) && overlaps(sentence, span));
}

function pickSentence(sentence) {
  pick({ start: sentence.dataset.from, end: sentence.dataset.to, whole: true });
  const top = sentence.offsetTop - text.scrollTop;
  if (top < 0 || top + sentence.offsetHeight > text.clientHeight) text.scrollTop = sentence.offsetTop - text.clientHeight / 2;
}

/** Pick the sentence so many after the picked one, or else after the selected claim's. */
export function step(by) {
  const all = sentences();
  const from = all.indexOf(text.querySelector(".picked") ?? text.querySelector(".current"));
  const next = all[Math.max(0, Math.min(all.length - 1, from + by))];
  if (next) pickSentence(next);
}

text.addEventListener("click", ({ target }) => {
  const selection = getSelection();
  const words = !selection.isCollapsed && passageIn(text, selection.getRangeAt(0));
  const sentence = target.closest("[data-from]");
  if (words) pick(words);
  else if (sentence && !sentence.matches(".picked")) pickSentence(sentence);
  else pick(null);
});
