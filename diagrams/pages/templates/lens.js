// A window on a picture: it zooms about what is lit, and is dragged or scrolled to pan.

const ZOOM = { step: 1.3, least: 0.1, most: 5, readable: 1.25 };
const MARGIN = 12;
const DRAG = 5;

class Lens {
  /** `scale` is in pixels to the point. `buttons` holds those with a `data-zoom`. */
  constructor(frame, buttons, scale) {
    Object.assign(this, { frame, lit: [] });
    this.zoomTo(scale);
    buttons.addEventListener("click", ({ target }) => {
      const by = target.closest("[data-zoom]")?.dataset.zoom;
      if (by) this.zoomTo(Number(by) ? this.scale * ZOOM.step ** Number(by) : this.fitting());
    });
    frame.addEventListener("pointerdown", (down) => this.drag(down));
    frame.addEventListener("click", (click) => this.wasDragged && click.stopPropagation(), true);
    const pinch = (wheel) => {
      if (!wheel.ctrlKey) return;
      wheel.preventDefault();
      this.zoomTo(this.scale * ZOOM.step ** -Math.sign(wheel.deltaY));
    };
    frame.addEventListener("wheel", pinch, { passive: false });
  }

  get svg() {
    return this.frame.querySelector("svg");
  }

  fitting() {
    const { width, height } = this.svg.viewBox.baseVal;
    return Math.min(this.frame.clientWidth / width, this.frame.clientHeight / height);
  }

  zoomTo(scale) {
    const { frame, svg } = this;
    const [x, y] = [frame.clientWidth / 2, frame.clientHeight / 2];
    const [left, top, before] = [frame.scrollLeft, frame.scrollTop, this.scale ?? scale];
    this.scale = Math.min(Math.max(scale, ZOOM.least), ZOOM.most);
    svg.style.width = `${svg.viewBox.baseVal.width * this.scale}px`;
    frame.scrollTo(((left + x) * this.scale) / before - x, ((top + y) * this.scale) / before - y);
    this.follow(this.lit, true);
  }

  /** Scrolls the frame, and never the page, until the shapes are in sight: or else the first. */
  follow(shapes, toMiddle = false) {
    this.lit = shapes;
    if (!shapes.length) return;
    const outer = this.frame.getBoundingClientRect();
    const all = shapes.map((shape) => shape.getBoundingClientRect());
    const shift = (near, far, room) => {
      let [low, high] = [Math.min(...all.map((box) => box[near])), Math.max(...all.map((box) => box[far]))];
      if (high - low > room) [low, high] = [all[0][near], Math.min(all[0][far], all[0][near] + room)];
      const isInSight = low >= outer[near] + MARGIN && high <= outer[near] + room - MARGIN;
      return isInSight && !toMiddle ? 0 : (low + high - room) / 2 - outer[near];
    };
    this.frame.scrollBy(shift("left", "right", this.frame.clientWidth), shift("top", "bottom", this.frame.clientHeight));
  }

  /** A finger scrolls the frame by itself. */
  drag(down) {
    this.wasDragged = false;
    if (down.pointerType !== "mouse" || down.button || down.target === this.frame) return;
    const { scrollLeft, scrollTop } = this.frame;
    const held = new AbortController();
    const move = ({ clientX, clientY }) => {
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      this.wasDragged ||= Math.hypot(x, y) > DRAG;
      this.frame.scrollTo(scrollLeft - x, scrollTop - y);
    };
    addEventListener("pointermove", move, { signal: held.signal });
    addEventListener("pointerup", () => held.abort(), { signal: held.signal });
  }
}
