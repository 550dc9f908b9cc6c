// The graph on the screen: what is open, what is selected and what is lit.

import { Camera, LEGIBLE } from "./camera.ts";
import type { Colouring } from "./colourings.ts";
import { at } from "./document.ts";
import { svg } from "./dom.ts";
import { Drawing, type Sources } from "./drawing.ts";
import type { Item } from "./items.ts";
import { centreOf, HEADER, Layouts, type Rect, union } from "./layout.ts";
import type { Marks } from "./marks.ts";
import type { Scene } from "./scene.ts";

/** How many items may come into view: at first, to show a finding's path, and when the user opens all. */
const ROOM = { outline: 45, path: 250, all: 1200 };

export class GraphView {
  readonly element: SVGSVGElement;
  readonly camera: Camera;
  root: Item;
  selected: Item | undefined;

  private readonly sources: Sources;
  private readonly world = svg("g");
  private readonly onSelect: (item: Item | undefined) => void;
  private drawing: Drawing | undefined;
  private colouring: Colouring | undefined;
  private lit = new Set<Item>();

  constructor(scene: Scene, marks: Marks, onSelect: (item: Item | undefined) => void) {
    this.sources = { scene, marks, layouts: new Layouts(scene) };
    this.onSelect = onSelect;
    this.root = at(scene.graphs, 0);
    this.element = svg("svg", { class: "graph", tabindex: 0, role: "tree", "aria-label": "Graph" }, this.world);
    this.camera = new Camera(this.element, this.world);
    this.element.addEventListener("click", (event) => {
      const item = this.drawing?.itemAt(event.target);
      if (!item) return;
      // The first click of a double one has opened the box, and put something else under the pointer.
      if (event.detail > 1) return item === this.selected && !item.isBox ? this.activate(item) : undefined;
      this.select(item);
      if (item.isBox) this.activate(item);
    });
  }

  /** Shows the main graph or a function from its top. */
  showRoot(root: Item): void {
    this.enter(root);
    this.redraw();
    const all = this.bounds();
    const first = root.children.find((child) => child.kind === "input") ?? root.children[0];
    this.camera.fit(all, LEGIBLE);
    if (first) this.camera.reveal(this.handleOf(first));
    this.select(undefined);
  }

  colourBy(colouring: Colouring | undefined): void {
    this.colouring = colouring;
    this.redraw();
  }

  select(item: Item | undefined): void {
    this.selected = item;
    this.emphasise();
    this.onSelect(item);
  }

  /** Opens the boxes around an item, and shows it with as much of `path` as can be read. The path is lit. */
  goTo(item: Item, path: readonly Item[] = []): void {
    if (!item.parent) return this.showRoot(item);
    const isElsewhere = !this.drawing?.shapes.has(item);
    const around = item.ancestors();
    this.enter(at(around, around.length - 1));
    for (const box of around) this.sources.layouts.setOpen(box, true);
    const closed = new Set(path.flatMap((step) => step.ancestors().filter((box) => !box.isOpen)));
    if (childrenIn([...closed]) <= ROOM.path) for (const box of closed) this.sources.layouts.setOpen(box, true);
    this.lit = new Set(path.length > 0 ? [item, ...path] : []);
    this.redraw();
    const handle = this.handleOf(item);
    const shown = [...new Set(path.map((step) => step.standIn()))].flatMap((step) => this.rectOf(step) ?? []);
    if (isElsewhere || path.length > 0) this.camera.fit(union([handle, ...shown]), LEGIBLE, padded(handle));
    else this.camera.reveal(padded(handle));
    this.camera.fillWith(this.bounds());
    this.select(item);
  }

  unlight(): void {
    this.lit = new Set();
    this.emphasise();
  }

  /** Opens or closes a box, or enters the function that a node calls. */
  activate(item: Item): void {
    const { scene, layouts } = this.sources;
    const callee = scene.model.nodes[item.node ?? -1]?.calls;
    if (!item.isBox) return callee === undefined ? undefined : this.showRoot(at(scene.graphs, callee));
    this.keepingInPlace(item, () => {
      layouts.setOpen(item, !item.isOpen);
      // Nobody opens an `If` to see that it has branches.
      if (item.isOpen && item.kind === "node") this.openAtFirst(item);
    });
  }

  /** Within the selected box, or else everywhere. Returns whether there was room for all. */
  openAll(): boolean {
    const box = this.selected?.isBox ? this.selected : this.root;
    let isWhole = true;
    this.keepingInPlace(this.selected ?? this.root.children[0], () => (isWhole = this.openWithin(box, ROOM.all)));
    return isWhole;
  }

  closeAll(): void {
    this.root.walk((item) => item.parent && this.sources.layouts.setOpen(item, false));
    this.redraw();
    this.camera.fit(this.bounds(), LEGIBLE);
    this.select(this.selected?.standIn());
  }

  fitAll(): void {
    this.camera.fit(this.bounds());
  }

  /** Selects the next or the previous item in the order of reading, which reaches all that are drawn. */
  stepAlong(step: 1 | -1): void {
    const items = [...(this.drawing?.shapes.keys() ?? [])];
    this.moveTo(this.selected ? items[items.indexOf(this.selected) + step] : items[0]);
  }

  /** Selects the nearest item that the selected one feeds, or is fed by. */
  stepByData(side: "incoming" | "outgoing"): void {
    const from = this.selected;
    if (!from || (from.isOpen && side === "outgoing")) return this.stepAlong(1);
    const linked = new Set<Item>();
    from.walk((item) => item[side].forEach((link) => linked.add(link[side === "incoming" ? "from" : "to"].standIn())));
    const here = centreOf(this.handleOf(from));
    const distance = (item: Item) => {
      const { x, y } = centreOf(this.handleOf(item));
      return Math.hypot(x - here.x, y - here.y);
    };
    const others = [...linked].filter((item) => item !== from && !from.childWith(item));
    this.moveTo(others.sort((a, b) => distance(a) - distance(b))[0]);
  }

  /** Closes the box around the selected item. */
  stepOut(): void {
    const box = this.selected?.parent;
    if (!box?.parent) return;
    this.activate(box);
    this.moveTo(box);
  }

  private moveTo(item: Item | undefined): void {
    if (!item) return;
    this.camera.reveal(padded(this.handleOf(item)));
    this.select(item);
  }

  private enter(root: Item): void {
    if (!root.isOpen) this.openAtFirst(root);
    if (root !== this.root) this.lit = new Set();
    this.root = root;
  }

  /** Opens level by level while there is room. Of a level that is too large, it opens the box that holds most nodes. */
  private openWithin(box: Item, room: number): boolean {
    const { scene, layouts } = this.sources;
    let left = room;
    let isWhole = true;
    for (let level = [box]; level.length > 0;) {
      for (const each of level) layouts.setOpen(each, true);
      left -= childrenIn(level);
      level = level.flatMap(({ children }) => children.filter((child) => child.isBox));
      if (level.length === 0 || childrenIn(level) <= left) continue;
      isWhole = false;
      level = level.filter((each) => 2 * scene.nodesIn(each) > scene.nodesIn(box) && each.children.length <= left);
    }
    return isWhole;
  }

  /** All of a small graph, and an outline of a larger one. */
  private openAtFirst(box: Item): void {
    this.openWithin(box, this.sources.scene.nodesIn(box) <= ROOM.outline ? ROOM.path : ROOM.outline);
  }

  private keepingInPlace(item: Item | undefined, change: () => void): void {
    const before = item && this.handleOf(item);
    change();
    this.redraw();
    if (!item || !before) return;
    const after = this.handleOf(item);
    this.camera.follow({ x: centreOf(before).x, y: before.y }, { x: centreOf(after).x, y: after.y });
  }

  private rectOf(item: Item): Rect | undefined {
    return this.drawing?.shapes.get(item)?.rect;
  }

  /** The part by which an item is recognised: of an open box, its heading. */
  private handleOf(item: Item): Rect {
    const rect = this.rectOf(item) ?? this.bounds();
    return item.isOpen ? { ...rect, height: HEADER } : rect;
  }

  private bounds(): Rect {
    const { width, height } = this.sources.layouts.planOf(this.root);
    return { x: 0, y: HEADER, width, height: Math.max(1, height - HEADER) };
  }

  private redraw(): void {
    this.drawing = new Drawing(this.sources, this.root, this.colouring);
    this.world.replaceChildren(this.drawing.element);
    this.emphasise();
  }

  private emphasise(): void {
    if (!this.drawing) return;
    const { lit, selected } = this;
    const litShapes = new Set([...lit].map((item) => item.standIn()));
    this.element.classList.toggle("has-path", lit.size > 0);
    this.element.removeAttribute("aria-activedescendant");
    for (const [item, { element }] of this.drawing.shapes) {
      element.classList.toggle("lit", litShapes.has(item));
      element.setAttribute("aria-selected", String(item === selected));
      if (item === selected) this.element.setAttribute("aria-activedescendant", element.id);
    }
    for (const { links, element } of this.drawing.lines) {
      const isLit = links.some(({ from, to }) => lit.has(from) && lit.has(to));
      const isNear = links.some(({ from, to }) => from === selected || to === selected);
      element.setAttribute("class", `line${isLit ? " lit" : isNear ? " near" : ""}`);
    }
  }
}

function childrenIn(boxes: readonly Item[]): number {
  return boxes.reduce((sum, box) => sum + box.children.length, 0);
}

/** With room for a glimpse of its neighbours. */
function padded({ x, y, width, height }: Rect): Rect {
  return { x: x - 40, y: y - 90, width: width + 80, height: height + 180 };
}
