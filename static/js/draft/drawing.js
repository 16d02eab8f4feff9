// The map under the source: the selected row's position, with all that bears on it.

import { Camera } from "../map/camera.js";
import { fitLines } from "../map/cards.js";
import { steer } from "../map/gestures.js";

// Smaller than on the map's own page: the outline is for reading, and this is for the shape.
const SCALE = 0.72;
export const stage = document.getElementById("map-stage");
const camera = new Camera(stage, () => {});
let drawn, wanted, steered;

/** `tree` names the rows that are drawn together, and changes whenever they do. */
export async function show(row, tree) {
  const request = (wanted = {});
  if (tree !== drawn) {
    const response = await fetch(`${stage.dataset.url}?row=${row.dataset.row}`).catch(() => null);
    const html = response?.ok && (await response.text());
    if (wanted !== request || !html) return;
    stage.innerHTML = html;
    fitLines(stage);
    if (!steered) steer(stage, document.getElementById("map-zoom"), camera);
    [drawn, steered] = [tree, true];
    camera.moveTo({ ...camera.place, scale: camera.place.scale === 1 ? SCALE : camera.place.scale });
  }
  const cards = [...stage.querySelectorAll(".map-card")];
  const chosen = cards.find((card) => card.dataset.row === row.dataset.row) ?? cards.find((card) => card.dataset.claim === row.dataset.node);
  for (const card of cards) card.classList.toggle("chosen", card === chosen);
  if (chosen) camera.centreOn(chosen, document.getElementById(chosen.dataset.parent));
}
