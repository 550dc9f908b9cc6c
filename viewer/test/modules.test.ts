import assert from "node:assert/strict";
import { test } from "node:test";

import { at } from "../src/document.ts";
import { Item } from "../src/items.ts";
import { foldIntoModules } from "../src/modules.ts";

/** Each entry is a module, or nothing, and the places of the nodes that the node reads. */
function folded(...nodes: [string | undefined, ...number[]][]): string {
  const items = nodes.map((_, place) => new Item("node", String(place), 0));
  nodes.forEach(([, ...sources], place) => {
    for (const source of sources) {
      at(items, place).before.push(at(items, source));
      at(items, source).after.push(at(items, place));
    }
  });
  const text = (item: Item): string =>
    item.isBox ? `${item.title}(${item.children.map(text).join(" ")})` : item.title;
  return foldIntoModules(items, (item) => at(nodes, Number(item.title))[0])
    .map(text)
    .join(" ");
}

test("modules that the file interleaves are whole", () => {
  assert.equal(folded(["a"], ["b"], ["a", 0], ["b", 1]), "a(0 2) b(1 3)");
});

test("a module waits for all that it reads", () => {
  assert.equal(folded(["a"], ["b"], ["b", 1], ["a", 0, 2]), "b(1 2) a(0 3)");
});

test("a module that is called twice has two boxes", () => {
  assert.equal(folded(["a"], ["a", 0], ["b", 1], ["a", 2], ["a", 3]), "a(0 1) 2 a(3 4)");
});

test("a node without a module joins the one around it", () => {
  assert.equal(folded(["m.a"], [undefined, 0], ["m.a", 1], [undefined, 2], ["m.b", 3]), "m(a(0 1 2) 3 4)");
});

test("many loose nodes beside a large module get a box, but not beside a small one", () => {
  const loose = (count: number) => Array.from({ length: count }, (): [string] => ["m"]);
  const inner = (count: number) => Array.from({ length: count }, (): [string] => ["m.a"]);
  assert.match(folded(...loose(13), ...inner(20)), /^m\(Other nodes\(0 .* 12\) a\(13 /);
  assert.match(folded(...loose(13), ...inner(2)), /^m\(0 .* 12 a\(13 14\)\)$/);
});

test("a cycle loses no node", () => {
  assert.equal(folded([undefined, 1], [undefined, 0], [undefined, 2]), "0 1 2");
});
