// Which part of the drawing is on the screen, and the gestures that move it.

import { centreOf, type Point, type Rect } from "./layout.ts";

const MARGIN = 28;
const SMALLEST = 0.02;
const LARGEST = 3;
/** Below this, names cannot be read. */
export const LEGIBLE = 0.7;
/** A press that moves further is no click. */
const SLACK = 4;

export class Camera {
  private x = 0;
  private y = 0;
  private scale = 1;
  private readonly screen: SVGSVGElement;
  private readonly world: SVGGElement;

  constructor(screen: SVGSVGElement, world: SVGGElement) {
    this.screen = screen;
    this.world = world;
    screen.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.followPointers();
  }

  pan(dx: number, dy: number): void {
    this.x += dx;
    this.y += dy;
    this.world.setAttribute("transform", `translate(${this.x},${this.y}) scale(${this.scale})`);
  }

  zoom(factor: number, around: Point = centreOf(this.view())): void {
    const change = Math.min(LARGEST, Math.max(SMALLEST, this.scale * factor)) / this.scale;
    this.scale *= change;
    this.pan((around.x - this.x) * (1 - change), (around.y - this.y) * (1 - change));
  }

  /** Keeps a point of the drawing where it is on the screen, although a new layout has moved it. */
  follow(from: Point, to: Point): void {
    this.pan((from.x - to.x) * this.scale, (from.y - to.y) * this.scale);
  }

  /** Shows all of `rect` if that takes no less than the scale `least`, and in any case shows `focus`. */
  fit(rect: Rect, least = SMALLEST, focus?: Rect): void {
    const view = this.view();
    this.scale = Math.max(least, Math.min(1.1, view.width / rect.width, view.height / rect.height));
    this.x = centreOf(view).x - centreOf(rect).x * this.scale;
    this.y = centreOf(view).y - centreOf(rect).y * this.scale;
    this.reveal(focus ?? rect);
  }

  /** Trades empty margin for more of the drawing. Nothing of it leaves the screen. */
  fillWith(all: Rect): void {
    const view = this.view();
    const shift = (start: number, length: number, low: number, room: number) =>
      length <= room
        ? low + (room - length) / 2 - start
        : Math.min(low - start, Math.max(0, low + room - start - length));
    this.pan(
      shift(this.x + all.x * this.scale, all.width * this.scale, view.x, view.width),
      shift(this.y + all.y * this.scale, all.height * this.scale, view.y, view.height),
    );
  }

  /** Moves no more than it takes. Of what is too large, the middle of the top is shown. */
  reveal(rect: Rect): void {
    const view = this.view();
    const [width, height] = [rect.width * this.scale, rect.height * this.scale];
    const [x, y] = [this.x + rect.x * this.scale, this.y + rect.y * this.scale];
    const into = (start: number, length: number, low: number, room: number) =>
      Math.max(low - start, Math.min(0, low + room - start - length));
    const dx = width > view.width ? centreOf(view).x - x - width / 2 : into(x, width, view.x, view.width);
    this.pan(dx, into(y, height, view.y, view.height));
  }

  private view(): Rect {
    const { width, height } = this.screen.getBoundingClientRect();
    return { x: MARGIN, y: MARGIN, width: Math.max(1, width - 2 * MARGIN), height: Math.max(1, height - 2 * MARGIN) };
  }

  private pointOf({ clientX, clientY }: MouseEvent): Point {
    const { x, y } = this.screen.getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }

  // A pinch on a touchpad arrives as the wheel with Ctrl.
  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(-Math.max(-25, Math.min(25, dy)) / 100), this.pointOf(event));
    else if (event.shiftKey) this.pan(-dx - dy, 0);
    else this.pan(-dx, -dy);
  }

  private followPointers(): void {
    const pressed = new Map<number, Point>();
    this.screen.addEventListener("pointerdown", (event) => {
      if (event.button === 0) pressed.set(event.pointerId, this.pointOf(event));
    });
    this.screen.addEventListener("pointermove", (event) => {
      const last = pressed.get(event.pointerId);
      if (!last) return;
      const now = this.pointOf(event);
      const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
      if (!this.screen.hasPointerCapture(event.pointerId) && distance(last, now) < SLACK) return;
      // The click that ends a drag then goes to the screen, and not to the item under the pointer.
      this.screen.setPointerCapture(event.pointerId);
      const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
      if (other) this.zoom(distance(other, now) / Math.max(1, distance(other, last)), other);
      else this.pan(now.x - last.x, now.y - last.y);
      pressed.set(event.pointerId, now);
    });
    for (const name of ["pointerup", "pointercancel"] as const) {
      addEventListener(name, (event) => pressed.delete(event.pointerId));
    }
  }
}
