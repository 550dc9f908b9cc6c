// Each open box is laid out by dagre on its own, and is then one node in the layout of its parent. So opening a box
// costs that box and those around it, however large the model is.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

import { captionOf, labelOf, LINE_HEIGHT, widthOf } from "./captions.ts";
import { at } from "./document.ts";
import type { Item, Link } from "./items.ts";
import type { Scene } from "./scene.ts";
import { withTrunks } from "./trunks.ts";
import { type End, entryOf, isOnEdge, isPort, type Wire, type Wiring, wiringOf } from "./wiring.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

/** One drawn line. */
export interface Strand {
  points: Point[];
  links: Link[];
  hasArrow: boolean;
  label?: Point & { text: string };
}

/** The inside of an open box, measured from its top left corner. */
export interface Plan extends Size {
  places: Map<End, Rect>;
  strands: Strand[];
}

export const HEADER = 26;
const PADDING = 14;
/** Ports stay in the first and last row, and real edges stay shorter than those that only hold the rows in place. */
const WEIGHTS = { port: 10_000, trunk: 32, wire: 8, anchor: 1 };

type LayoutGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

function isLabelled({ from, to }: Wire): boolean {
  return !isPort(from) && from.value === undefined && (isPort(to) ? !isOnEdge(to) : to.value === undefined);
}

export class Layouts {
  private readonly scene: Scene;
  private readonly wirings = new Map<Item, Wiring>();
  private readonly plans = new Map<Item, Plan>();

  constructor(scene: Scene) {
    this.scene = scene;
  }

  setOpen(box: Item, isOpen: boolean): void {
    if (box.isOpen === isOpen) return;
    box.isOpen = isOpen;
    for (const outer of box.ancestors()) this.plans.delete(outer);
  }

  planOf(box: Item): Plan {
    return entryOf(this.plans, box, () => this.arrange(box));
  }

  private wiringOf(box: Item): Wiring {
    return entryOf(this.wirings, box, () => wiringOf(box));
  }

  private sizeOf(end: End): Size {
    if (isPort(end)) return isOnEdge(end) ? { width: 2, height: 2 } : { width: 0, height: 0 };
    if (end.isOpen) return this.planOf(end);
    const { title, lines } = captionOf(this.scene, end);
    const text = Math.max(
      widthOf(title, "title") + (end.isBox ? 32 : 0),
      ...lines.map((line) => widthOf(line, "small")),
    );
    return { width: Math.max(end.isBox ? 150 : 100, text + 24), height: 26 + LINE_HEIGHT * lines.length };
  }

  private arrange(box: Item): Plan {
    const wires = withTrunks(box, this.wiringOf(box).wires);
    if (!wires.some(({ to }) => isPort(to) && !isOnEdge(to))) return this.arrangeWith(box, wires);
    // Dagre's usual compromise turns the rows beside a trunk into stairs. Leaning away from the trunk does not.
    const [left, right] = [this.arrangeWith(box, wires, "UL"), this.arrangeWith(box, wires, "UR")];
    return left.width < right.width ? left : right;
  }

  private arrangeWith(box: Item, wires: readonly Wire[], align?: GraphLabel["align"]): Plan {
    const ends = [...new Set([...box.children, ...wires.flatMap(({ from, to }) => [from, to])])];
    const keys = new Map(ends.map((end, index) => [end, `n${index}`]));
    const keyOf = (end: End) => keys.get(end) ?? "";

    const graph: LayoutGraph = new Graph();
    graph.setGraph({ nodesep: 22, edgesep: 12, ranksep: 22, align });
    for (const end of ends) {
      const { width, height } = this.sizeOf(end);
      graph.setNode(keyOf(end), { width, height });
    }
    for (const wire of wires) {
      const label = isLabelled(wire) ? labelOf(this.scene, wire.links) : "";
      const room = label ? { width: widthOf(label, "small"), height: LINE_HEIGHT } : {};
      const weight = isPort(wire.from) && isPort(wire.to) ? WEIGHTS.trunk : WEIGHTS.wire;
      graph.setEdge(keyOf(wire.from), keyOf(wire.to), { ...room, labelpos: "c", weight });
    }
    anchorPorts(graph, keys);
    layout(graph, { useDynamic: false });

    const placed = ends.map((end): [End, Rect] => {
      const { x = 0, y = 0, width, height } = graph.node(keyOf(end));
      return [end, { x: x - width / 2, y: y - height / 2, width, height }];
    });
    const edges = wires.map((wire) => graph.edge(keyOf(wire.from), keyOf(wire.to)));
    const plan = this.framed(box, new Map(placed), edges);
    const rows = new Rows(plan.places);
    plan.strands = wires.flatMap((wire, index) => this.strandsOf(wire, at(edges, index), plan, rows));
    return plan;
  }

  /** Moves everything into a frame that fits it. */
  private framed(box: Item, places: Map<End, Rect>, edges: EdgeLabel[]): Plan {
    const rects = [...places.values()];
    const bends = edges.flatMap(({ points = [] }) => points.map((point) => ({ ...point, width: 0, height: 0 })));
    const labels = edges.flatMap(({ x, y, width = 0 }) =>
      x === undefined || y === undefined ? [] : [{ x: x - width / 2, y, width, height: 0 }],
    );
    const content = union([...rects, ...bends, ...labels]);
    const has = (side: string) => [...places.keys()].some((end) => isPort(end) && end.side === side);
    const { title, lines } = captionOf(this.scene, box);
    const width = Math.max(content.width + 2 * PADDING, widthOf(title, "title") + widthOf(at(lines, 0), "small") + 64);
    const top = has("top") ? HEADER - 8 : HEADER + 6;
    for (const point of [...rects, ...edges.flatMap(({ points = [] }) => points)]) {
      point.x += (width - content.width) / 2 - content.x;
      point.y += top - content.y;
    }
    return { width, height: top + content.height + (has("bottom") ? -4 : PADDING), places, strands: [] };
  }

  /** Where a link meets an open child, if it goes on inside. */
  private portOf(end: End, link: Link, plan: Plan): number | undefined {
    if (isPort(end) || !end.isOpen) return undefined;
    const port = this.wiringOf(end).ports.get(link);
    return port && placeIn(plan, end).x + centreOf(placeIn(this.planOf(end), port)).x;
  }

  private strandsOf(wire: Wire, edge: EdgeLabel, plan: Plan, rows: Rows): Strand[] {
    const from = placeIn(plan, wire.from);
    const to = placeIn(plan, wire.to);
    const bends = (edge.points ?? []).slice(1, -1);
    // Dagre aims at the middle of a box, so its bends between two rows would be detours on the way to a port.
    const meetsPort = [wire.from, wire.to].some((end) => isPort(end) || end.isOpen);
    const way = bends.flatMap((bend) => rows.through(bend, to.y > from.y) ?? (meetsPort ? [] : [bend]));

    const strands = new Map<string, Strand>();
    for (const link of wire.links) {
      const exit = this.portOf(wire.from, link, plan);
      const entry = this.portOf(wire.to, link, plan);
      const strand = entryOf(strands, `${exit} ${entry}`, (): Strand => {
        const start = exit ?? facing(from, way[0]?.x ?? entry ?? centreOf(to).x);
        const end = entry ?? facing(to, way.at(-1)?.x ?? start);
        const points = [
          { x: start, y: isOnEdge(wire.from) ? 0 : from.y + from.height },
          { x: start, y: rows.around(from).bottom },
          ...way,
          { x: end, y: rows.around(to).top - (entry === undefined && !isPort(wire.to) ? 6 : 0) },
          { x: end, y: isOnEdge(wire.to) ? plan.height : to.y },
        ];
        return { points, links: [], hasArrow: !isPort(wire.to) && entry === undefined };
      });
      strand.links.push(link);
    }

    const [first] = strands.values();
    const middle = bends[bends.length >> 1];
    if (first && middle && isLabelled(wire)) {
      const above = first.points.findLast((point) => point.y <= middle.y) ?? middle;
      const below = first.points.find((point) => point.y >= middle.y) ?? middle;
      first.label = { x: (above.x + below.x) / 2, y: middle.y, text: labelOf(this.scene, wire.links) };
    }
    return [...strands.values()];
  }
}

/** Dagre cannot be told a node's row, so unseen nodes above and below everything pull the ports there. */
function anchorPorts(graph: LayoutGraph, keys: Map<End, string>): void {
  const loose = { top: new Set(graph.sources()), bottom: new Set(graph.sinks()) };
  for (const side of ["top", "bottom"] as const) {
    if (![...keys.keys()].some((end) => isPort(end) && end.side === side)) continue;
    graph.setNode(side, { width: 0, height: 0 });
    for (const [end, key] of keys) {
      if (!loose[side].has(key)) continue;
      const edge = isPort(end) ? { weight: WEIGHTS.port } : { weight: WEIGHTS.anchor, minlen: 2 };
      if (side === "top") graph.setEdge(side, key, edge);
      else graph.setEdge(key, side, edge);
    }
  }
}

/** The bands that the items of a plan stand in. Lines cross them straight, and so never cut through a tall box. */
class Rows {
  private readonly heights = new Map<number, number>();

  constructor(places: Map<End, Rect>) {
    for (const rect of places.values()) {
      const middle = Rows.keyOf(centreOf(rect).y);
      this.heights.set(middle, Math.max(rect.height, this.heights.get(middle) ?? 0));
    }
  }

  private static keyOf(y: number): number {
    return Math.round(y * 8);
  }

  around(rect: Rect): { top: number; bottom: number } {
    const { y } = centreOf(rect);
    const half = (this.heights.get(Rows.keyOf(y)) ?? rect.height) / 2;
    return { top: y - half, bottom: y + half };
  }

  /** Where a line enters and leaves the row that `bend` lies in, if it lies in one. */
  through({ x, y }: Point, isDownwards: boolean): Point[] | undefined {
    const height = this.heights.get(Rows.keyOf(y));
    if (height === undefined) return undefined;
    const half = (isDownwards ? height : -height) / 2;
    return [
      { x, y: y - half },
      { x, y: y + half },
    ];
  }
}

function placeIn(plan: Plan, end: End): Rect {
  const rect = plan.places.get(end);
  if (!rect) throw new Error("an item is missing from the layout of its box");
  return rect;
}

/** A point along a rectangle's width that leans towards `x`, so that several lines do not meet in one. */
function facing(rect: Rect, x: number): number {
  const middle = centreOf(rect).x;
  const reach = rect.width / 3;
  return Math.abs(x - middle) <= reach ? x : middle + Math.sign(x - middle) * reach;
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function union(rects: readonly Rect[]): Rect {
  if (rects.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  return rects.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    return {
      x,
      y,
      width: Math.max(a.x + a.width, b.x + b.width) - x,
      height: Math.max(a.y + a.height, b.y + b.height) - y,
    };
  });
}
