// The words on an item or a link, and the room that they take.

import { at } from "./document.ts";
import type { Item, Link } from "./items.ts";
import type { Scene } from "./scene.ts";
import { countOf, head, tail } from "./words.ts";

/** These agree with style.css. */
const FONTS = { title: "600 13px system-ui, sans-serif", small: "11px system-ui, sans-serif" };
export const LINE_HEIGHT = 14;
const LONGEST = 36;
const MOST_CONSTANTS = 3;

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text: string, font: keyof typeof FONTS): number {
  if (!ruler) throw new Error("the browser cannot measure text");
  ruler.font = FONTS[font];
  return Math.ceil(ruler.measureText(text).width);
}

export interface Caption {
  title: string;
  /** A colouring may put its own words in place of the first. */
  lines: string[];
}

function constantText(scene: Scene, id: number): string {
  const { tensor, type, name } = at(scene.model.values, id);
  return head(tensor?.text ?? type ?? name, LONGEST);
}

/** Without what the box around the item already says. */
function localName(name: string, item: Item): string {
  const module = item.ancestors().find((box) => box.module)?.module;
  const path = name.replace(/^\//, "");
  return module && path.replaceAll("/", ".").startsWith(`${module}.`) ? path.slice(module.length + 1) : name;
}

export function captionOf(scene: Scene, item: Item): Caption {
  if (item.value !== undefined) {
    const words = item.kind === "undefined" ? "not defined" : (at(scene.model.values, item.value).type ?? item.kind);
    return { title: tail(item.title, LONGEST), lines: [head(words, LONGEST)] };
  }
  const title = tail(item.title, LONGEST);
  if (item.node === undefined) {
    const nodes = scene.nodesIn(item);
    return { title, lines: [nodes > 0 ? countOf(nodes, "node") : "no nodes"] };
  }
  const node = at(scene.model.nodes, item.node);
  const name = node.name ?? scene.model.values[node.outputs[0] ?? -1]?.name ?? "";
  const constants = scene.constantsOf(item);
  const shown = constants.length > MOST_CONSTANTS ? constants.slice(0, MOST_CONSTANTS - 1) : constants;
  const lines = [tail(localName(name, item), 26), ...shown.map((id) => constantText(scene, id))];
  if (shown.length < constants.length) lines.push(countOf(constants.length - shown.length, "more constant"));
  if (node.calls !== undefined)
    lines.push(`function of ${countOf(scene.nodesIn(at(scene.graphs, node.calls)), "node")}`);
  return { title, lines };
}

/** For links that are drawn as one. */
export function labelOf(scene: Scene, links: readonly Link[]): string {
  const values = new Set(links.map((link) => link.value));
  return values.size > 1
    ? countOf(values.size, "value")
    : head(at(scene.model.values, at(links, 0).value).type ?? "", 44);
}
