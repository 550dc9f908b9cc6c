// Puts the nodes of one graph into a box for each module.

import { at } from "./document.ts";
import { Item } from "./items.ts";
import { foldIntoParts } from "./parts.ts";
import { runsOf } from "./runs.ts";

type Path = readonly string[];

const DEEPEST = 16;
const MOST_LOOSE = 12;

/** An absent path agrees with any. */
function common(a: Path | undefined, b: Path | undefined): Path | undefined {
  if (!a || !b || a === b) return a ?? b;
  const length = a.findIndex((name, index) => name !== b[index]);
  return length < 0 ? a : a.slice(0, length);
}

/** Optimizers add nodes that name no module. Each joins the one that its neighbours on both sides share. */
function pathsOf(items: readonly Item[], moduleOf: (item: Item) => string | undefined): Map<Item, Path> {
  const spread = (order: readonly Item[], side: "before" | "after") => {
    const paths = new Map<Item, Path | undefined>();
    const pathOf = (item: Item) => (paths.has(item) ? paths.get(item) : []);
    for (const item of order) {
      paths.set(item, moduleOf(item)?.split(".", DEEPEST) ?? item[side].map(pathOf).reduce(common, undefined));
    }
    return paths;
  };
  const above = spread(items, "before");
  const below = spread(items.toReversed(), "after");
  return new Map(items.map((item) => [item, common(above.get(item), below.get(item)) ?? []]));
}

/** Where modules do most of the work, the nodes between them, such as those that make a mask, would hide the design. */
function withoutClutter(children: readonly Item[], total: number): readonly Item[] {
  const isLoose = (item: Item) => item.kind !== "module";
  if (2 * children.filter(isLoose).length > total) return children;
  const stretches: Item[][] = [];
  for (const child of children) {
    const last = stretches.at(-1);
    if (last && isLoose(child) && isLoose(at(last, 0))) last.push(child);
    else stretches.push([child]);
  }
  return stretches.flatMap((items) =>
    items.length > MOST_LOOSE ? new Item("part", "Other nodes", at(items, 0).graph).adopt(foldIntoParts(items)) : items,
  );
}

function nest(items: readonly Item[], paths: Map<Item, Path>, depth: number): readonly Item[] {
  const children = runsOf(items, (item) => paths.get(item)?.[depth]).map((run) => {
    const first = at(run, 0);
    if (run.length === 1) return first;
    const path = run.map((item) => paths.get(item)).reduce(common) ?? [];
    // A bare `0` says less than `layer.0`.
    const start = depth > 0 && /^\d+$/.test(at(path, depth)) ? depth - 1 : depth;
    const box = new Item("module", path.slice(start).join("."), first.graph);
    box.module = path.join(".");
    return box.adopt(nest(run, paths, path.length));
  });
  return foldIntoParts(withoutClutter(children, items.length));
}

export function foldIntoModules(items: readonly Item[], moduleOf: (item: Item) => string | undefined): readonly Item[] {
  const sorted = runsOf(items, () => undefined).flat();
  return sorted.some(moduleOf) ? nest(sorted, pathsOf(sorted, moduleOf), 0) : foldIntoParts(sorted);
}
