// A value that many rows read, such as a mask in each layer, is drawn as one trunk with branches, not as a sheaf.

import { at } from "./document.ts";
import type { Item } from "./items.ts";
import type { End, Port, Wire } from "./wiring.ts";

const FEWEST_ROWS = 4;

/** How far down each child must stand. The children are in an order in which they can run. */
function rowsOf(box: Item, wiresFrom: Map<End, Wire[]>): Map<End, number> {
  const rows = new Map<End, number>(box.children.map((child) => [child, 0]));
  for (const child of box.children) {
    for (const { to } of wiresFrom.get(child) ?? []) {
      const row = rows.get(to);
      if (row !== undefined) rows.set(to, Math.max(row, (rows.get(child) ?? 0) + 1));
    }
  }
  return rows;
}

/** The wires have one source. Each row but the last gets a fork. */
function trunkOf(wires: readonly Wire[], rows: Map<End, number>): readonly Wire[] {
  const byRow = [...Map.groupBy(wires, ({ to }) => rows.get(to) ?? rows.size)].sort(([a], [b]) => a - b);
  if (byRow.length < FEWEST_ROWS) return wires;
  let from = at(wires, 0).from;
  return byRow.flatMap(([, branches], index) => {
    const stem: Wire[] = [];
    if (index < byRow.length - 1) {
      const fork: Port = { side: "within" };
      const links = byRow.slice(index).flatMap(([, rest]) => rest.flatMap((wire) => wire.links));
      stem.push({ from, to: fork, links });
      from = fork;
    }
    return [...stem, ...branches.map((wire) => ({ ...wire, from }))];
  });
}

export function withTrunks(box: Item, wires: readonly Wire[]): Wire[] {
  const wiresFrom = Map.groupBy(wires, ({ from }) => from);
  const rows = rowsOf(box, wiresFrom);
  const valueOf = (wire: Wire) => {
    const { value } = at(wire.links, 0);
    return wire.links.every((link) => link.value === value) ? value : wire;
  };
  return [...wiresFrom.values()].flatMap((outgoing) =>
    [...Map.groupBy(outgoing, valueOf).values()].flatMap((sheaf) => trunkOf(sheaf, rows)),
  );
}
