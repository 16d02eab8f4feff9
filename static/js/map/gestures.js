// Steering the camera by mouse, wheel, touch and keyboard.

// A press that moves less than this is still a click.
const SLACK = 5;
const STEP = 80;
const LINE = 16;

const KEYS = {
  ArrowLeft: (camera) => camera.pan(STEP, 0),
  ArrowRight: (camera) => camera.pan(-STEP, 0),
  ArrowUp: (camera) => camera.pan(0, STEP),
  ArrowDown: (camera) => camera.pan(0, -STEP),
  "+": (camera) => camera.zoom(1.25),
  "=": (camera) => camera.zoom(1.25),
  "-": (camera) => camera.zoom(0.8),
  0: (camera) => camera.fit(),
};

export function steer(stage, buttons, camera) {
  const point = (event) => {
    const { left, top } = stage.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  followPointers(stage, camera, point);

  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    // A pinch on a trackpad arrives as the wheel with Ctrl held.
    if (event.ctrlKey || event.metaKey) {
      const { x, y } = point(event);
      camera.zoom(Math.exp(-Math.max(-25, Math.min(25, dy)) / 100), x, y);
    } else if (event.shiftKey && !dx) camera.pan(-dy, 0);
    else camera.pan(-dx, -dy);
  }, { passive: false });

  document.addEventListener("keydown", (event) => {
    const onMap = event.target === document.body || event.target.closest("#map-stage, #map-zoom");
    if (!onMap || !KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key](camera);
  });
  buttons.addEventListener("click", (event) => KEYS[event.target.dataset.key]?.(camera));

  // On the document, because Chromium makes an SVG element with a focus listener a tab stop.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches("#map a:focus-visible")) camera.reveal(target.closest(".map-card, .tag"));
  });
}

function followPointers(stage, camera, point) {
  const pointers = new Map();
  let dragged = false;

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (!pointers.size) dragged = false;
    pointers.set(event.pointerId, point(event));
  });

  stage.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), point(event)];
    if (!was || (!dragged && distance(was, now) < SLACK)) return;
    dragged = true;
    stage.setPointerCapture(event.pointerId);
    stage.classList.add("dragging");
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    camera.pan((now.x - was.x) / pointers.size, (now.y - was.y) / pointers.size);
    if (other && distance(was, other) && distance(now, other)) {
      const factor = distance(now, other) / distance(was, other);
      camera.zoom(factor, (now.x + other.x) / 2, (now.y + other.y) / 2);
    }
  });

  for (const ending of ["pointerup", "pointercancel"]) {
    window.addEventListener(ending, (event) => {
      pointers.delete(event.pointerId);
      if (!pointers.size) stage.classList.remove("dragging");
    });
  }

  // A drag that began on a card does not open it. A click from the keyboard has no detail.
  stage.addEventListener("click", (event) => {
    if (dragged && event.detail) event.preventDefault();
  }, { capture: true });
  stage.addEventListener("dragstart", (event) => event.preventDefault());
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
