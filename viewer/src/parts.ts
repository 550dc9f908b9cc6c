// Cuts what is too much to lay out at once into consecutive parts, so that opening any box is quick.

import { at } from "./document.ts";
import { Item } from "./items.ts";

const MOST_PARTS = 12;
const MOST_CHILDREN = 160;
const USUAL_PART = 60;
/** The layout's time grows with the rows that edges cross, more than with the nodes. */
const MOST_ROWS_CROSSED = 1500;

const OUTSIDE = -1;

/** For each item, the places of the others that it is linked to on one side. */
function neighbours(items: readonly Item[]): (side: "before" | "after") => Set<number>[] {
  const places = new Map<Item, number>();
  items.forEach((item, place) => item.members((member) => places.set(member, place)));
  return (side) =>
    items.map((item, place) => {
      const found = new Set<number>();
      item.members((member) => member[side].forEach((other) => found.add(places.get(other) ?? OUTSIDE)));
      found.delete(place);
      return found;
    });
}

function rowsCrossed(before: Set<number>[], after: Set<number>[]): number {
  const rows: number[] = [];
  let crossed = 0;
  for (const sources of before) {
    const above = [...sources].map((source) => rows[source] ?? 0);
    const row = Math.max(0, ...above) + 1;
    rows.push(row);
    for (const start of above) crossed += row - start;
  }
  const bottom = Math.max(...rows);
  return after.reduce((sum, readers, place) => sum + (readers.has(OUTSIDE) ? bottom - at(rows, place) : 0), crossed);
}

/** Where each part ends: near its even share, at the place that the fewest links cross. */
function cutsOf(before: Set<number>[], parts: number): number[] {
  const lastReader = before.map((_, place) => place);
  before.forEach((sources, place) => {
    for (const source of sources) if (source !== OUTSIDE && source < place) lastReader[source] = place;
  });
  const ending = before.map(() => 0);
  for (const place of lastReader) ending[place] = at(ending, place) + 1;
  let alive = 0;
  const crossing = ending.map((ended) => (alive += 1 - ended));

  const share = before.length / parts;
  const cuts = [];
  for (let part = 1; part < parts; part++) {
    const even = Math.round(part * share);
    let best = even;
    for (let step = 1; step < share / 3; step++) {
      for (const cut of [even - step, even + step]) if (at(crossing, cut - 1) < at(crossing, best - 1)) best = cut;
    }
    cuts.push(best);
  }
  return [...cuts, before.length];
}

/** The items are in an order in which they can run. */
export function foldIntoParts(items: readonly Item[]): readonly Item[] {
  if (items.length <= MOST_PARTS) return items;
  const linked = neighbours(items);
  const before = linked("before");
  if (items.length <= MOST_CHILDREN && rowsCrossed(before, linked("after")) <= MOST_ROWS_CROSSED) return items;

  const cuts = cutsOf(before, Math.min(MOST_PARTS, Math.max(3, Math.ceil(items.length / USUAL_PART))));
  return cuts.map((end, index) => {
    const part = items.slice(cuts[index - 1] ?? 0, end);
    const modules = part.filter((item) => item.kind === "module");
    const title =
      modules.length > 1
        ? `${at(modules, 0).title} to ${at(modules, modules.length - 1).title}`
        : `Part ${index + 1} of ${cuts.length}`;
    return new Item("part", title, at(part, 0).graph).adopt(foldIntoParts(part));
  });
}
