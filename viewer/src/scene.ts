// Turns a model into items: one tree for the main graph, and one for each function.

import { at, type Model, type Node, type Pointers, type ViewDocument } from "./document.ts";
import { Item, type Kind, totals } from "./items.ts";
import { foldIntoModules } from "./modules.ts";
import { foldIntoParts } from "./parts.ts";
import { countOf } from "./words.ts";

const MOST_LOOSE_VALUES = 12;

function present(values: Node["inputs"]): number[] {
  return values.filter((value) => value !== null);
}

export class Scene {
  readonly model: Model;
  /** By graph. */
  readonly graphs: Item[];
  /** By value. */
  readonly producers: (number | undefined)[];
  readonly readers: number[][];
  /** By finding: the item that it is about, if any. */
  readonly subjects: (Item | undefined)[];
  readonly nodesIn = totals((item) => item.absorbed + (item.node === undefined ? 0 : 1));

  private readonly nodes: (Item | undefined)[];
  /** By value: where its links start. A constant that is only listed in its readers has no such item. */
  private readonly origins: (Item | undefined)[];
  private readonly outputs = new Map<number, Item>();

  constructor(model: Model, { findings, pointers }: ViewDocument) {
    this.model = model;
    this.graphs = model.graphs.map((graph, id) => new Item("graph", graph.name, id));
    this.nodes = model.nodes.map(() => undefined);
    this.origins = model.values.map(() => undefined);
    this.producers = model.values.map(() => undefined);
    this.readers = model.values.map(() => []);
    model.nodes.forEach((node, id) => {
      for (const value of present(node.outputs)) this.producers[value] = id;
      for (const value of present(node.inputs)) at(this.readers, value).push(id);
    });
    const pointed = this.withInitializers(pointers, (index) => at(findings, index).location.value);
    this.build(pointed);
    this.subjects = pointed.map((each) => this.subjectOf(each));
  }

  get roots(): Item[] {
    return this.graphs.filter((graph) => !graph.parent);
  }

  /** Its own item or, for a constant, that of its first reader. */
  itemOfNode(id: number): Item | undefined {
    return this.nodes[id] ?? this.itemOfValue(at(present(at(this.model.nodes, id).outputs), 0));
  }

  itemOfValue(id: number): Item | undefined {
    return this.origins[id] ?? this.nodes[at(this.readers, id)[0] ?? -1];
  }

  /** The constants that the item lists in place of links. */
  constantsOf(item: Item): number[] {
    if (item.node === undefined) return [];
    return present(at(this.model.nodes, item.node).inputs).filter((value) => !this.origins[value]);
  }

  /** The nodes of a trail, with the inputs that it starts from and the outputs that it ends in. */
  pathOf(trail: readonly number[]): Item[] {
    const nodes = trail.flatMap((id) => this.nodes[id] ?? []);
    const starts = nodes[0]?.incoming.map((link) => link.from).filter((item) => item.kind === "input") ?? [];
    const ends = nodes.at(-1)?.outgoing.map((link) => link.to) ?? [];
    return [...starts, ...nodes, ...ends.filter((item) => item.kind === "output")];
  }

  /** A finding about an initializer's data knows only its name. */
  private withInitializers(pointers: Pointers[], nameOf: (finding: number) => string | undefined): Pointers[] {
    const byName = new Map<string, number>();
    this.model.values.forEach(
      (value, id) => value.is_initializer && byName.set(`${value.graph ?? 0} ${value.name}`, id),
    );
    return pointers.map((each, index) => ({ value: byName.get(`${each.graph} ${nameOf(index)}`), ...each }));
  }

  private subjectOf({ graph, node, value }: Pointers): Item | undefined {
    if (node !== undefined) return this.nodes[node];
    if (value === undefined) return graph ? this.graphs[graph] : undefined;
    const origin = this.origins[value];
    return origin?.kind === "node" ? (this.outputs.get(value) ?? origin) : origin;
  }

  private valueItem(kind: Kind, id: number, graph = at(this.model.values, id).graph ?? 0): Item {
    const item = new Item(kind, at(this.model.values, id).name, graph);
    item.value = id;
    return item;
  }

  private build(pointed: Pointers[]): void {
    const { graphs, nodes, values } = this.model;
    const pointedNodes = new Set(pointed.flatMap(({ node, trail }) => [node, ...trail]));
    const singledOut = new Set([...pointed.map(({ value }) => value), ...graphs.flatMap(({ outputs }) => outputs)]);
    const isListed = (value: number) => at(this.readers, value).length > 0 && !singledOut.has(value);
    const owners = new Set(graphs.map(({ owner }) => owner));

    const inputs = graphs.map((graph) =>
      [...new Set(graph.inputs)]
        .filter((id) => !at(values, id).is_initializer)
        .map((id) => (this.origins[id] = this.valueItem("input", id))),
    );
    const bodies = graphs.map((): Item[] => []);
    const unread = graphs.map((): Item[] => []);
    const addStored = (id: number, lists: Item[][]) => {
      const isStored = at(values, id).is_initializer;
      if (this.origins[id] || this.producers[id] !== undefined || (isStored && isListed(id))) return;
      const item = (this.origins[id] = this.valueItem(isStored ? "constant" : "undefined", id));
      at(lists, item.graph).push(item);
    };
    const absorbed: number[] = [];
    nodes.forEach((node, id) => {
      const written = present(node.outputs);
      const isConstant = node.op === "Constant" && node.inputs.length === 0 && written.length === 1;
      if (isConstant && written.every(isListed) && !pointedNodes.has(id) && !owners.has(id)) {
        absorbed.push(id);
        return;
      }
      for (const value of present(node.inputs)) addStored(value, bodies);
      const item = (this.nodes[id] = new Item("node", node.op, node.graph ?? 0));
      item.node = id;
      for (const value of written) this.origins[value] = item;
      at(bodies, item.graph).push(item);
    });
    values.forEach((_, id) => addStored(id, unread));
    for (const reader of absorbed.map((id) => this.itemOfNode(id))) if (reader) reader.absorbed++;

    for (const item of this.nodes) {
      if (item?.node === undefined) continue;
      for (const value of new Set(present(at(nodes, item.node).inputs))) this.link(value, item);
    }
    graphs.forEach((graph, id) => {
      const outputs = graph.outputs.map((value) => {
        const item = this.valueItem("output", value, id);
        this.outputs.set(value, item);
        this.link(value, item);
        return item;
      });
      at(this.graphs, id).adopt([
        ...boxed(at(inputs, id), "input"),
        ...boxed(at(unread, id), "unread value"),
        ...foldIntoModules(at(bodies, id), (item) => nodes[item.node ?? -1]?.module),
        ...boxed(outputs, "output"),
      ]);
      const owner = this.ownerOf(id);
      owner?.adopt([...owner.children, at(this.graphs, id)]);
    });
  }

  private ownerOf(graph: number): Item | undefined {
    return this.nodes[at(this.model.graphs, graph).owner ?? -1];
  }

  private link(value: number, to: Item): void {
    const from = this.origins[value];
    if (!from) return;
    const readers = [to];
    for (let reader: Item | undefined = to; reader.graph !== from.graph; readers.push(reader)) {
      reader = this.ownerOf(reader.graph);
      if (!reader) return; // A training graph reads the main one, which is drawn apart.
    }
    const link = { value, from, to };
    from.outgoing.push(link);
    to.incoming.push(link);
    for (const reader of readers) reader.before.push(from);
    from.after.push(at(readers, readers.length - 1));
  }
}

function boxed(items: readonly Item[], noun: string): readonly Item[] {
  if (items.length <= MOST_LOOSE_VALUES) return items;
  return [new Item("part", countOf(items.length, noun), at(items, 0).graph).adopt(foldIntoParts(items))];
}
