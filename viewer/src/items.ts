// What is drawn: a tree of boxes whose leaves are nodes and values, and the links between those.

export type Kind = "node" | "input" | "output" | "constant" | "undefined" | "module" | "part" | "graph";

export interface Link {
  value: number;
  from: Item;
  to: Item;
}

export class Item {
  readonly kind: Kind;
  readonly title: string;
  /** The graph that it lies in or, for the kind `graph`, stands for. */
  readonly graph: number;
  node: number | undefined;
  value: number | undefined;
  /** Of a module: its whole name. */
  module: string | undefined;
  parent: Item | undefined;
  /** A node has children if it holds subgraphs. */
  children: readonly Item[] = NONE;
  isOpen = false;
  readonly incoming: Link[] = [];
  readonly outgoing: Link[] = [];
  /** The items that it needs and that need it. For a node, what its subgraphs read counts too. */
  readonly before: Item[] = [];
  readonly after: Item[] = [];
  /** The nodes that it stands for and that have no item: the `Constant` nodes that it is the first to read. */
  absorbed = 0;

  constructor(kind: Kind, title: string, graph: number) {
    this.kind = kind;
    this.title = title;
    this.graph = graph;
  }

  get isBox(): boolean {
    return this.children.length > 0;
  }

  adopt(children: readonly Item[]): this {
    this.children = children;
    for (const child of children) child.parent = this;
    return this;
  }

  /** From its parent outwards. */
  ancestors(): Item[] {
    const boxes = [];
    for (let box = this.parent; box; box = box.parent) boxes.push(box);
    return boxes;
  }

  /** The child that is `item` or holds it. */
  childWith(item: Item): Item | undefined {
    let child: Item | undefined = item;
    while (child && child.parent !== this) child = child.parent;
    return child;
  }

  /** The outermost closed box around it, or else itself. */
  standIn(): Item {
    return this.ancestors().findLast((box) => !box.isOpen) ?? this;
  }

  /** Visits itself and all within it. */
  walk(visit: (item: Item) => void): void {
    visit(this);
    for (const child of this.children) child.walk(visit);
  }

  /** Visits the nodes and values in it, without entering subgraphs. */
  members(visit: (item: Item) => void): void {
    if (this.kind === "node" || !this.isBox) visit(this);
    else for (const child of this.children) child.members(visit);
  }
}

const NONE: readonly Item[] = [];

/** A figure of each item that includes all within it, computed when it is first asked for. */
export function totals(own: (item: Item) => number, combine = (a: number, b: number) => a + b): (item: Item) => number {
  const known = new Map<Item, number>();
  return function total(item: Item): number {
    if (!item.isBox) return own(item);
    const sum = known.get(item) ?? item.children.reduce((sum, child) => combine(sum, total(child)), own(item));
    known.set(item, sum);
    return sum;
  };
}
