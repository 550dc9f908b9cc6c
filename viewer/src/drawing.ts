// Draws the open part of a tree of items as SVG.

import { captionOf, LINE_HEIGHT, widthOf } from "./captions.ts";
import type { Colouring } from "./colourings.ts";
import { at } from "./document.ts";
import { svg } from "./dom.ts";
import type { Item, Link } from "./items.ts";
import { HEADER, type Layouts, type Point, type Rect, type Strand } from "./layout.ts";
import type { Marks } from "./marks.ts";
import type { Scene } from "./scene.ts";
import { countOf } from "./words.ts";

export interface Sources {
  scene: Scene;
  layouts: Layouts;
  marks: Marks;
}

function curveThrough(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const previous = points[index - 1];
    if (!previous) return `M${x},${y}`;
    const middle = (previous.y + y) / 2;
    return previous.x === x ? `V${y}` : `C${previous.x},${middle} ${x},${middle} ${x},${y}`;
  });
  return steps.join("");
}

/** It keeps lines from striking through a label. */
function backingOf({ x, y, text }: Point & { text: string }): Record<string, number> {
  const width = widthOf(text, "small");
  return { x: x - width / 2, y: y - LINE_HEIGHT / 2, width, height: LINE_HEIGHT - 1, rx: 3 };
}

export class Drawing {
  readonly element = svg("g");
  /** In the order of reading: a box, then what is in it. */
  readonly shapes = new Map<Item, { rect: Rect; element: SVGGElement }>();
  readonly lines: { links: readonly Link[]; element: SVGGElement }[] = [];

  private readonly items = new Map<Element, Item>();
  private readonly layers = { frames: svg("g"), lines: svg("g"), faces: svg("g") };
  private readonly sources: Sources;
  private readonly colouring: Colouring | undefined;

  constructor(sources: Sources, root: Item, colouring: Colouring | undefined) {
    this.sources = sources;
    this.colouring = colouring;
    this.element.append(...Object.values(this.layers));
    this.drawInside(root, { x: 0, y: 0 });
  }

  itemAt(target: EventTarget | null): Item | undefined {
    const element = target instanceof Element && target.closest(".item");
    return element ? this.items.get(element) : undefined;
  }

  private drawInside(box: Item, origin: Point): void {
    const { places, strands } = this.sources.layouts.planOf(box);
    const group = svg("g", { transform: `translate(${origin.x},${origin.y})` });
    for (const strand of strands) group.append(this.lineOf(strand));
    this.layers.lines.append(group);
    for (const child of box.children) {
      const place = places.get(child);
      if (!place) continue;
      const rect = { ...place, x: origin.x + place.x, y: origin.y + place.y };
      this.drawItem(child, rect);
      if (child.isOpen) this.drawInside(child, rect);
    }
  }

  private lineOf({ points, links, hasArrow, label }: Strand): SVGGElement {
    const { name, type = "" } = at(this.sources.scene.model.values, at(links, 0).value);
    const end = at(points, points.length - 1);
    const element = svg(
      "g",
      { class: "line" },
      svg(
        "title",
        {},
        links.every((link) => link.value === links[0]?.value) ? `${type} ${name}` : `${name} and others`,
      ),
      svg("path", { d: curveThrough(points) }),
      hasArrow && svg("path", { class: "arrow", d: `M${end.x},${end.y}l-3.5,-6h7z` }),
      label && svg("rect", backingOf(label)),
      label && svg("text", { x: label.x, y: label.y + 3 }, label.text),
    );
    this.lines.push({ links, element });
    return element;
  }

  private drawItem(item: Item, rect: Rect): void {
    const { x, y, width, height } = rect;
    const { title, lines } = captionOf(this.sources.scene, item);
    const tint = item.isOpen ? undefined : this.colouring?.tintOf(item);
    if (tint) lines[0] = tint.words;
    const badge = this.sources.marks.badgeOf(item);
    const state = item.isOpen ? "open" : item.isBox && "closed";
    const transform = `translate(${x},${y})`;
    const element = svg("g", {
      id: `item-${this.shapes.size}`,
      class: ["item", `is-${item.kind}`, state, tint?.tone, badge?.severity].filter(Boolean).join(" "),
      transform,
      role: "treeitem",
      "aria-level": item.ancestors().length,
      "aria-expanded": item.isBox ? String(item.isOpen) : undefined,
      "aria-label": [title, lines[0], badge && countOf(badge.count, "finding")].filter(Boolean).join(", "),
    });
    const sign = item.isBox && svg("path", { class: "sign", d: item.isOpen ? "M10,10l4,5l4,-5" : "M12,9l5,4l-5,4" });

    if (item.isOpen) {
      // The filling lies under the lines, and the heading over them.
      const tone = item.ancestors().length % 2 ? "frame" : "frame even";
      this.layers.frames.append(svg("rect", { class: tone, transform, width, height, rx: 8 }));
      element.append(
        svg("rect", { class: "outline", width, height, rx: 8 }),
        svg("rect", { class: "heading", width, height: HEADER }),
        svg("text", { x: 24, y: 17 }, svg("tspan", { class: "title" }, title), svg("tspan", { dx: 8 }, lines[0])),
      );
    } else {
      const rx = item.kind === "input" || item.kind === "output" ? 18 : 6;
      if (item.isBox) element.append(svg("rect", { class: "stack", x: 3, y: 3, width, height, rx }));
      element.append(
        svg("rect", { class: "outline", width, height, rx }),
        svg("text", { class: "title", x: width / 2, y: 18 }, title),
        ...lines.map((line, index) =>
          svg("text", { class: index ? "stored" : undefined, x: width / 2, y: 32 + index * LINE_HEIGHT }, line),
        ),
      );
    }
    if (sign) element.append(sign);
    if (badge) {
      const count = svg("text", { y: 4 }, badge.count > 99 ? "99+" : badge.count > 1 ? String(badge.count) : "!");
      element.append(
        svg("g", { class: "badge", transform: `translate(${width - 2},2)` }, svg("circle", { r: 10 }), count),
      );
    }
    this.layers.faces.append(element);
    this.shapes.set(item, { rect, element });
    this.items.set(element, item);
  }
}
