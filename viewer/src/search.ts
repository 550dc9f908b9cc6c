// Finds modules, nodes and values by any words of their names, in all graphs.

import { at } from "./document.ts";
import { html } from "./dom.ts";
import type { Item } from "./items.ts";
import type { Scene } from "./scene.ts";
import { grouped, tail } from "./words.ts";

const MOST_SHOWN = 50;

interface Entry {
  kind: string;
  name: string;
  /** In lower case. */
  text: string;
  item: Item;
}

function entriesOf(scene: Scene): Entry[] {
  const entries: Entry[] = [];
  const add = (kind: string, name: string, item: Item | undefined, further = "") => {
    if (item) entries.push({ kind, name, item, text: `${name} ${further}`.toLowerCase() });
  };
  const { graphs, nodes, values } = scene.model;
  for (const root of scene.roots) {
    if (at(graphs, root.graph).is_function) add("function", root.title, root);
    root.walk((item) => {
      if (item.module) add("module", item.module, item);
      if (item.kind === "output") add("output", item.title, item);
    });
  }
  nodes.forEach(({ op, name, module = "", outputs }, id) => {
    add(op, name ?? values[outputs[0] ?? -1]?.name ?? "", scene.itemOfNode(id), `${op} ${module}`);
  });
  values.forEach(({ name, is_initializer }, id) => {
    const item = scene.itemOfValue(id);
    add(is_initializer ? "initializer" : item?.kind === "input" ? "input" : "value", name, item);
  });
  return entries;
}

export class Search {
  readonly input = html("input", {
    type: "search",
    placeholder: "Search nodes, values and modules",
    "aria-label": "Search",
    role: "combobox",
    "aria-controls": "results",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
  });
  readonly element: HTMLElement;

  private readonly list = html("ul", { id: "results", role: "listbox", "aria-label": "Results" });
  private readonly count = html("p", { role: "status" });
  private readonly popup = html("div", { class: "results", hidden: "" }, this.list, this.count);
  private readonly onLeave: (found: Item | undefined) => void;
  private shown: Entry[] = [];
  private active = 0;

  constructor(scene: Scene, onLeave: (found: Item | undefined) => void) {
    this.onLeave = onLeave;
    this.element = html("div", { class: "search" }, this.input, this.popup);
    let entries: Entry[] | undefined;
    for (const name of ["input", "focus"])
      this.input.addEventListener(name, () => this.find((entries ??= entriesOf(scene))));
    this.input.addEventListener("blur", () => this.setOpen(false));
    this.input.addEventListener("keydown", (event) => this.onKey(event));
    // The field must keep the focus until the click has arrived.
    this.popup.addEventListener("mousedown", (event) => event.preventDefault());
  }

  private find(entries: readonly Entry[]): void {
    const query = this.input.value.trim().toLowerCase();
    this.setOpen(query !== "");
    const words = query.split(/\s+/);
    const found = query ? entries.filter(({ text }) => words.every((word) => text.includes(word))) : [];
    const isExact = ({ name, kind }: Entry) => name.toLowerCase() === query || kind.toLowerCase() === query;
    this.shown = [...found.filter(isExact), ...found.filter((entry) => !isExact(entry))].slice(0, MOST_SHOWN);
    this.list.replaceChildren(
      ...this.shown.map(({ kind, name, item }, index) => {
        const row = html("li", { id: `result-${index}`, role: "option" }, html("b", {}, kind), ` ${tail(name, 70)}`);
        row.addEventListener("click", () => this.onLeave(item));
        return row;
      }),
    );
    const rest = found.length > MOST_SHOWN ? `, of which the first ${MOST_SHOWN} are listed` : "";
    this.count.textContent = found.length > 0 ? `${grouped(found.length)} found${rest}` : "Nothing found";
    this.activate(0);
  }

  private setOpen(isOpen: boolean): void {
    this.popup.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", String(isOpen));
  }

  private activate(index: number): void {
    const row = this.list.children[index];
    if (!row) return;
    this.list.children[this.active]?.removeAttribute("aria-selected");
    this.active = index;
    row.setAttribute("aria-selected", "true");
    row.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", row.id);
  }

  private onKey(event: KeyboardEvent): void {
    const chosen = this.shown[this.active];
    if (event.key === "ArrowDown") this.activate(this.active + 1);
    else if (event.key === "ArrowUp") this.activate(this.active - 1);
    else if (event.key === "Enter" && chosen) this.onLeave(chosen.item);
    else if (event.key === "Escape") this.onLeave(undefined);
    else return;
    event.preventDefault();
  }
}
