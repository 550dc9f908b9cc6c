// Orders items so that data flows forwards and those of one module stay together.

import { at } from "./document.ts";
import type { Item } from "./items.ts";

/** Hands out the least of the numbers in it. */
class Heap {
  private readonly numbers: number[] = [];

  push(number: number): void {
    let place = this.numbers.length;
    for (let up = (place - 1) >> 1; place > 0 && at(this.numbers, up) > number; up = (place - 1) >> 1) {
      this.numbers[place] = at(this.numbers, up);
      place = up;
    }
    this.numbers[place] = number;
  }

  pop(): number | undefined {
    const { numbers } = this;
    const least = numbers[0];
    const last = numbers.pop();
    if (last === undefined || numbers.length === 0) return least;
    let place = 0;
    for (let down = 1; down < numbers.length; down = 2 * place + 1) {
      if ((numbers[down + 1] ?? Infinity) < at(numbers, down)) down++;
      if (at(numbers, down) >= last) break;
      numbers[place] = at(numbers, down);
      place = down;
    }
    numbers[place] = last;
    return least;
  }
}

interface Unit {
  /** How many links from other units it still waits for. */
  waits: number;
  ready: Heap;
}

interface Entry {
  item: Item;
  place: number;
  /** Absent for an item without a key, which is a run of its own. */
  unit: Unit | undefined;
  waits: number;
  isDone: boolean;
}

/**
 * Cuts the items into runs of one key each, in an order in which they can run. A key is split only where data leaves
 * its items and comes back, as when a module is called twice. Otherwise the given order is kept as far as it can be.
 */
export function runsOf(items: readonly Item[], keyOf: (item: Item) => string | undefined): Item[][] {
  const units = new Map<string, Unit>();
  const entries = items.map((item, place): Entry => {
    const key = keyOf(item);
    if (key !== undefined && !units.has(key)) units.set(key, { waits: 0, ready: new Heap() });
    return { item, place, unit: key === undefined ? undefined : units.get(key), waits: 0, isDone: false };
  });
  const byItem = new Map(entries.map((entry) => [entry.item, entry]));
  const forEachNext = (entry: Entry, visit: (next: Entry, crosses: boolean) => void) => {
    for (const item of entry.item.after) {
      const next = byItem.get(item);
      if (next) visit(next, next.unit !== entry.unit);
    }
  };
  for (const entry of entries) {
    forEachNext(entry, (next, crosses) => {
      next.waits++;
      if (crosses && next.unit) next.unit.waits++;
    });
  }

  // Those whose whole unit can run go first.
  const whole = new Heap();
  const partial = new Heap();
  const offer = ({ unit, place }: Entry) => {
    unit?.ready.push(place);
    (unit?.waits ? partial : whole).push(place);
  };
  const finish = (entry: Entry, run: Item[]) => {
    if (entry.isDone) return;
    entry.isDone = true;
    run.push(entry.item);
    forEachNext(entry, (next, crosses) => {
      if (crosses && next.unit && --next.unit.waits === 0) {
        const first = next.unit.ready.pop();
        if (first !== undefined) offer(at(entries, first));
      }
      if (--next.waits === 0) offer(next);
    });
  };
  for (const entry of entries) if (entry.waits === 0) offer(entry);

  const runs: Item[][] = [];
  // Where a cycle leaves nothing ready, the next in the given order goes.
  for (let forced = 0; forced < entries.length;) {
    const entry = at(entries, whole.pop() ?? partial.pop() ?? forced++);
    if (entry.isDone) continue;
    const run: Item[] = [];
    for (let place: number | undefined = entry.place; place !== undefined; place = entry.unit?.ready.pop()) {
      finish(at(entries, place), run);
    }
    runs.push(run);
  }
  return runs;
}
