// What the server cannot do for the cards: fit them to real fonts, and show how they have moved.

const MOTION = { duration: 260, easing: "ease-out" };

const cards = (stage) => [...stage.querySelectorAll(".map-card")];

// Lines were broken on estimated widths. Condense any that the reader's font makes too long.
export function fitLines(stage) {
  const lines = [...stage.querySelectorAll("[data-measure]")];
  for (const line of lines.filter((line) => line.getComputedTextLength() > line.dataset.measure)) {
    line.setAttribute("textLength", line.dataset.measure);
    line.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

export function markTwins(stage, card) {
  for (const other of cards(stage)) {
    other.classList.toggle("twin", other !== card && other.dataset.claim === card?.dataset.claim);
  }
}

export function places(stage) {
  return new Map(cards(stage).map((card) => [card.id, card.getBoundingClientRect()]));
}

// Slide each card from where it was on the screen, and fade in the rest.
export function glide(stage, before, scale) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const after = places(stage);
  for (const card of cards(stage)) {
    const [was, now] = [before.get(card.id), after.get(card.id)];
    const from = was && `${(was.x - now.x) / scale}px ${(was.y - now.y) / scale}px`;
    card.animate(was ? { translate: [from, "0 0"] } : { opacity: [0, 1] }, MOTION);
  }
  for (const part of stage.querySelectorAll(".wires, .tag")) part.animate({ opacity: [0, 0, 1] }, MOTION);
}
