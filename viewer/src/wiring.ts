// The links that concern one box: between its children, and through its top and bottom.

import type { Item, Link } from "./items.ts";

/** Beyond this many values on one side, those of one child share a port. */
const MOST_PORTS = 16;

/** A place on a box's edge through which links pass, or one within it where they fork. */
export interface Port {
  side: "top" | "bottom" | "within";
}

export type End = Item | Port;

/** All links between two ends. */
export interface Wire {
  from: End;
  to: End;
  links: Link[];
}

export interface Wiring {
  wires: Wire[];
  ports: Map<Link, Port>;
}

export function isPort(end: End): end is Port {
  return "side" in end;
}

export function isOnEdge(end: End): boolean {
  return isPort(end) && end.side !== "within";
}

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

export function wiringOf(box: Item): Wiring {
  const wires = new Map<End, Map<End, Wire>>();
  const connect = (from: End, to: End, link: Link) => {
    const outgoing = entryOf(wires, from, () => new Map<End, Wire>());
    entryOf(outgoing, to, (): Wire => ({ from, to, links: [] })).links.push(link);
  };
  const passing = { top: new Map<Link, Item>(), bottom: new Map<Link, Item>() };
  for (const child of box.children) {
    child.walk((item) => {
      for (const link of item.incoming) {
        const source = box.childWith(link.from);
        if (!source) passing.top.set(link, child);
        else if (source !== child) connect(source, child, link);
      }
      for (const link of item.outgoing) if (!box.childWith(link.to)) passing.bottom.set(link, child);
    });
  }

  const ports = new Map<Link, Port>();
  for (const side of ["top", "bottom"] as const) {
    const areFew = new Set([...passing[side].keys()].map((link) => link.value)).size <= MOST_PORTS;
    const shared = new Map<number | Item, Port>();
    for (const [link, child] of passing[side]) {
      const port = entryOf(shared, areFew ? link.value : child, () => ({ side }));
      ports.set(link, port);
      if (side === "top") connect(port, child, link);
      else connect(child, port, link);
    }
  }
  return { wires: [...wires.values()].flatMap((outgoing) => [...outgoing.values()]), ports };
}
