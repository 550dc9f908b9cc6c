// The panel that says all that is known of the selected item.

import type { Colouring } from "./colourings.ts";
import { at, type Finding, type Node, type Statistics } from "./document.ts";
import { breakable, button, type Content, html, prose } from "./dom.ts";
import { sourceBlock } from "./host.ts";
import type { Item } from "./items.ts";
import { KEYS } from "./keys.ts";
import type { Marks } from "./marks.ts";
import type { Scene } from "./scene.ts";
import { countOf, grouped, percent } from "./words.ts";

const MOST_LISTED = 40;

export interface Context {
  scene: Scene;
  marks: Marks;
  findings: readonly Finding[];
  colourings: readonly Colouring[];
  goTo: (item: Item) => void;
  choose: (finding: number) => void;
}

function table(rows: [Content, Content][]): HTMLElement {
  const cells = rows.flatMap(([name, value]) => (value ? [html("dt", {}, name), html("dd", {}, value)] : []));
  return html("dl", {}, ...cells);
}

function section<Entry>(title: string, entries: readonly Entry[], show: (entry: Entry) => Content[]): Content[] {
  if (entries.length === 0) return [];
  const list = html("ul");
  const more = button({ class: "more" }, () => extend());
  const extend = () => {
    const next = entries.slice(list.children.length, list.children.length + MOST_LISTED);
    list.append(...next.map((entry) => html("li", {}, ...show(entry))));
    more.hidden = list.children.length === entries.length;
    more.textContent = `Show more (${grouped(entries.length - list.children.length)} left)`;
  };
  extend();
  return [html("h3", {}, title), list, more];
}

function statisticsRows({
  count,
  zeros,
  nans,
  infinities,
  min,
  max,
  mean,
  deviation,
}: Statistics): [string, Content][] {
  const real = (number: number | null | undefined) =>
    typeof number === "number" && String(Number.isSafeInteger(number) ? number : Number(number.toPrecision(4)));
  const share = (part: number) => part > 0 && `${grouped(part)} (${percent(part / count)})`;
  return [
    ["Range", real(min) && `${real(min)} to ${real(max)}`],
    ["Mean", real(mean)],
    ["Deviation", real(deviation)],
    ["Zeros", share(zeros)],
    ["NaN", share(nans)],
    ["Infinite", share(infinities)],
  ];
}

function link({ goTo }: Context, item: Item | undefined, text: string): Content {
  return item ? button({ class: "link" }, () => goTo(item), breakable(text)) : breakable(text);
}

function tensorFacts({ scene }: Context, id: number): Content {
  const { tensor } = at(scene.model.values, id);
  // The type's text already lists the elements of a small tensor.
  if (!tensor || tensor.text.endsWith("}")) return false;
  const rows = tensor.statistics ? statisticsRows(tensor.statistics) : [["Values", "not read"] as [string, Content]];
  return table([["Size", tensor.size], ["File", tensor.file], ...rows]);
}

function valueEntry(context: Context, id: number | null, from?: Item): Content[] {
  if (id === null) return [html("span", { class: "muted" }, "left out")];
  const { name, type, tensor } = at(context.scene.model.values, id);
  return [
    link(context, from, name),
    html("code", {}, tensor?.text ?? type ?? "unknown type"),
    tensorFacts(context, id),
  ];
}

function nodeName(node: Node): string {
  return node.name ? `${node.op} ${node.name}` : node.op;
}

function readerSection(context: Context, values: readonly (number | null)[]): Content[] {
  const { scene } = context;
  const readers = new Set(values.flatMap((value) => scene.readers[value ?? -1] ?? []));
  return section("Read by", [...readers], (id) => [
    link(context, scene.itemOfNode(id), nodeName(at(scene.model.nodes, id))),
  ]);
}

function nodeDetails(context: Context, item: Item, node: Node): Content[] {
  const { graphs } = context.scene;
  const origins = new Map(item.incoming.map(({ value, from }) => [value, from]));
  return [
    table([
      ["Name", node.name && breakable(node.name)],
      ["Module", node.module && breakable(node.module)],
      ["Function", node.calls !== undefined && link(context, graphs[node.calls], at(graphs, node.calls).title)],
      ["Work", node.cost],
      ...tintRows(context, item),
    ]),
    node.source && sourceBlock(node.source),
    ...section("Attributes", node.attributes ?? [], (text) => [html("code", {}, text)]),
    ...section("Inputs", node.inputs, (id) => valueEntry(context, id, origins.get(id ?? -1))),
    ...section("Outputs", node.outputs, (id) => valueEntry(context, id)),
    ...readerSection(context, node.outputs),
  ];
}

function valueDetails(context: Context, item: Item, id: number): Content[] {
  const { type, tensor, source } = at(context.scene.model.values, id);
  const from = item.incoming[0]?.from;
  const roles: Partial<Record<Item["kind"], string>> = { constant: "initializer", undefined: "read, but not defined" };
  return [
    table([
      ["Role", roles[item.kind] ?? item.kind],
      ["Type", html("code", {}, tensor?.text ?? type ?? "unknown")],
      ["From", from && link(context, from, from.title)],
    ]),
    tensorFacts(context, id),
    source && sourceBlock(source),
    ...readerSection(context, [id]),
  ];
}

function tintRows({ colourings }: Context, item: Item): [string, Content][] {
  return colourings.map((colouring) => [colouring.name, colouring.tintOf(item)?.words]);
}

function boxDetails(context: Context, box: Item): Content[] {
  const counts = new Map<string, number>();
  box.walk(({ kind, title }) => kind === "node" && counts.set(title, (counts.get(title) ?? 0) + 1));
  const operators = [...counts].sort((a, b) => b[1] - a[1]);
  return [
    table([["Module", box.module], ["Holds", countOf(context.scene.nodesIn(box), "node")], ...tintRows(context, box)]),
    ...section("Operators", operators, ([op, count]) => [`${grouped(count)} × ${op}`]),
  ];
}

function rootDetails(context: Context, root: Item): Content[] {
  const { scene } = context;
  const callers = [...scene.model.nodes.entries()].filter(([, node]) => node.calls === root.graph);
  return [
    html("h2", {}, root.graph === 0 ? "Model" : root.title),
    root.graph === 0 && table(Object.entries(scene.model.overview)),
    ...section("Called by", callers, ([id, node]) => [link(context, scene.itemOfNode(id), nodeName(node))]),
    html("h3", {}, "Keys"),
    table(KEYS.map(({ label, does }) => [html("kbd", {}, label), does])),
  ];
}

/** Without an item, those of the graph that is shown. */
export function detailsOf(context: Context, item: Item | undefined, root: Item): HTMLElement {
  if (!item) return html("div", {}, ...rootDetails(context, root));
  const node = context.scene.model.nodes[item.node ?? -1];
  const findings = section("Findings", context.marks.findingsIn(item), (index) => {
    const { severity, rule } = at(context.findings, index);
    return [button({ class: `link ${severity}` }, () => context.choose(index), ...prose(`${severity}: ${rule}`))];
  });
  const facts = node
    ? nodeDetails(context, item, node)
    : item.value === undefined
      ? boxDetails(context, item)
      : valueDetails(context, item, item.value);
  const boxes = item.ancestors().slice(0, -1).reverse();
  const crumbs = html("nav", { "aria-label": "Boxes around it" }, ...boxes.map((box) => link(context, box, box.title)));
  return html("div", {}, boxes.length > 0 && crumbs, html("h2", {}, item.title), ...facts, ...findings);
}
