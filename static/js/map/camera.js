// Which part of the drawing the stage shows. Points are in pixels from the stage's top left.

const MARGIN = 14;
const [FARTHEST, NEAREST] = [0.04, 3];
// The cards' 14 px text is 13 px high at this scale.
const READABLE = 13 / 14;
const LARGEST_OPENING = 1.15;
// So much of the drawing always stays on the stage.
const KEPT = 80;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  place = { x: 0, y: 0, scale: 1 };

  constructor(stage, onMove) {
    this.stage = stage;
    this.onMove = onMove;
  }

  get #drawing() {
    return this.stage.querySelector("svg");
  }

  get #size() {
    return [this.#drawing.width.baseVal.value, this.#drawing.height.baseVal.value];
  }

  get #fitting() {
    const [width, height] = this.#size;
    const { clientWidth, clientHeight } = this.stage;
    return Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
  }

  moveTo({ x, y, scale }) {
    const [width, height] = this.#size;
    x = clamp(x, KEPT - width * scale, this.stage.clientWidth - KEPT);
    y = clamp(y, KEPT - height * scale, this.stage.clientHeight - KEPT);
    this.place = { x, y, scale };
    this.#drawing.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    this.onMove();
  }

  pan(dx, dy) {
    this.moveTo({ ...this.place, x: this.place.x + dx, y: this.place.y + dy });
  }

  zoom(factor, atX = this.stage.clientWidth / 2, atY = this.stage.clientHeight / 2) {
    const { x, y, scale } = this.place;
    const by = clamp(scale * factor, Math.min(FARTHEST, scale), NEAREST) / scale;
    this.moveTo({ x: atX - (atX - x) * by, y: atY - (atY - y) * by, scale: scale * by });
  }

  fit() {
    this.#centre(Math.min(this.#fitting, LARGEST_OPENING));
  }

  // As much as fits while the text can still be read; otherwise, start from the first position.
  open() {
    this.#centre(clamp(this.#fitting, READABLE, LARGEST_OPENING));
    const first = this.stage.querySelector(".middle");
    const { left, width } = this.#onStage(first);
    const tooWide = this.#size[0] * this.place.scale > this.stage.clientWidth;
    const dx = tooWide ? (this.stage.clientWidth - width) / 2 - left : 0;
    const alone = this.stage.querySelectorAll(".middle").length === 1;
    this.pan(dx, alone ? 0 : Math.max(0, MARGIN - this.place.y));
    this.reveal(first);
  }

  // Move no further than it takes to see these. Where they do not all fit, the first wins.
  reveal(...elements) {
    const shift = (start, length, room) =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
    for (const element of elements.reverse()) {
      const { left, top, width, height } = this.#onStage(element);
      this.pan(shift(left, width, this.stage.clientWidth), shift(top, height, this.stage.clientHeight));
    }
  }

  // Put the element in the middle of the stage, and then see its neighbour too if there is room.
  centreOn(element, neighbour) {
    const { left, top, width, height } = this.#onStage(element);
    this.pan((this.stage.clientWidth - width) / 2 - left, (this.stage.clientHeight - height) / 2 - top);
    if (neighbour) this.reveal(element, neighbour);
  }

  #centre(scale) {
    const [width, height] = this.#size;
    const x = (this.stage.clientWidth - width * scale) / 2;
    this.moveTo({ x, y: (this.stage.clientHeight - height * scale) / 2, scale });
  }

  #onStage(element) {
    const [box, stage] = [element.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    return new DOMRect(box.left - stage.left, box.top - stage.top, box.width, box.height);
  }
}
