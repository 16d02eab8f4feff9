// The outline's stand-in for the camera: the same moves, made by scrolling the window.

export class Scroller {
  get place() {
    return { y: scrollY };
  }

  moveTo({ y }) {
    scrollTo(0, y);
  }

  pan(_, dy) {
    scrollBy(0, -dy);
  }

  open() {
    scrollTo(0, 0);
  }

  reveal(first) {
    first?.scrollIntoView({ block: "nearest" });
  }
}
