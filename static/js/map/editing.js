// The outline's moves in the map's panel. `reload(claim, unfolded)` shows the map as it then stands.

import { inTurn, isTyping, press, start } from "../draft/moves.js";

const byId = (id) => document.getElementById(id);

function tell({ error, message, undo }) {
  const notice = Object.assign(document.createElement("p"), { className: `notice${error ? " error" : ""}`, textContent: error ?? message });
  if (undo) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Undo", title: `Undo ${undo.label}` });
    button.setAttribute("aria-label", button.title);
    Object.assign(button.dataset, { move: "undo", action: undo.id, key: "u" });
    notice.append(" ", button);
  }
  (byId("panel-notices") ?? byId("map-notices")).replaceChildren(notice);
}

export function allowEditing(reload) {
  async function moved(outcome, move) {
    if (!outcome.error) await reload(move === "undo" ? byId("map-panel").dataset.claim : outcome.claim, move === "more");
    tell(outcome);
  }
  start({ moved, extra: () => ({ on_map: "1" }) });
  document.addEventListener("keydown", (event) => {
    const buttons = document.querySelectorAll("button:is([data-move], [data-dialog])[data-key]:not(dialog *)");
    const button = [...buttons].find((one) => one.dataset.key === event.key);
    if (!button || event.repeat || isTyping(event)) return;
    event.preventDefault();
    inTurn(() => button.isConnected && press(button));
  });
}
