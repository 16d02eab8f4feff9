// The map's controls are plain links. This follows them in place, so the reader keeps their
// bearings, and keeps the camera with each entry of the history.

import { Camera } from "./camera.js";
import { fitLines, glide, markTwins, places } from "./cards.js";
import { steer } from "./gestures.js";

const stage = document.getElementById("map-stage");
const camera = new Camera(stage, rememberSoon);
let remembering, loading;

function remember() {
  clearTimeout(remembering);
  if (!loading) history.replaceState({ place: camera.place }, "");
}

// Browsers limit how often the history may be written.
function rememberSoon() {
  clearTimeout(remembering);
  remembering = setTimeout(remember, 200);
}

// The page at this address, or nothing if a later request overtook it or it could not be had.
async function load(address) {
  loading?.abort();
  const request = (loading = new AbortController());
  stage.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(address, { signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.getElementById("map")) return page;
    // Signed out, or nothing left to map: the page itself says which.
    location.assign(address);
  } catch {
    if (!request.signal.aborted) warn("Cruxmap did not answer. Check that it is running, and try again.");
  } finally {
    if (loading === request) {
      loading = null;
      stage.removeAttribute("aria-busy");
    }
  }
  return null;
}

function warn(textContent) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent });
  document.getElementById("map-notices").replaceChildren(notice);
}

function show(page) {
  for (const id of ["map-stage", "map-summary", "map-notices"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  fitLines(stage);
  camera.moveTo(camera.place);
}

function restore() {
  if (history.state?.place) camera.moveTo(history.state.place);
  else camera.open();
}

async function follow(control, byKeyboard) {
  const { action, branch } = control.dataset;
  const address = new URL(control.getAttribute("href"), location.href).href.replace(/\?$/, "");
  const key = control.closest(".tag")?.dataset.card ?? control.closest(".map-card")?.id;
  const page = await load(address);
  if (!page) return;
  remember();
  const before = places(stage);
  history.pushState(null, "", address);
  show(page);
  const card = action === "focus" ? null : document.getElementById(key);
  if (action === "focus") camera.open();
  else holdStill(card ?? stage.querySelector(".middle"), before);
  const controls = `[data-branch="${branch}"]`;
  const same = card && (stage.querySelector(`${controls}.${action}`) ?? stage.querySelector(controls));
  (byKeyboard && same ? same : stage).focus({ preventScroll: true });
  glide(stage, before, camera.place.scale);
  remember();
}

// The card stays where it was, unless the cards that it unfolded would be out of sight.
function holdStill(card, before) {
  const [was, now] = [before.get(card.id), card.getBoundingClientRect()];
  if (was) camera.pan(was.x - now.x, was.y - now.y);
  const added = [...stage.querySelectorAll(".map-card")].filter(({ id }) => !before.has(id));
  camera.reveal(...added);
}

function onClick(event) {
  const control = event.target.closest("a[data-action]");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!control) {
    if (event.target.closest("a")) remember();
    return;
  }
  event.preventDefault();
  if (control.dataset.action === "repeat") {
    const home = stage.querySelector(control.getAttribute("href"));
    camera.reveal(home);
    home.querySelector("a").focus({ preventScroll: true, focusVisible: true });
  } else follow(control, event.detail === 0);
}

if (stage) {
  const buttons = document.getElementById("map-zoom");
  buttons.hidden = false;
  stage.classList.add("steered");
  steer(stage, buttons, camera);
  fitLines(stage);
  restore();
  document.addEventListener("click", onClick);
  stage.addEventListener("pointerover", ({ target }) => markTwins(stage, target.closest(".map-card")));
  window.addEventListener("popstate", async () => {
    const page = await load(location.href);
    if (!page) return;
    show(page);
    restore();
  });
}
