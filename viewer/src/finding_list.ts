// The findings beside the graph, the gravest first. The chosen one shows all that it says.

import { at, type Finding, SEVERITIES, type ViewDocument } from "./document.ts";
import { button, html, prose } from "./dom.ts";
import { sourceBlock } from "./host.ts";
import { grouped } from "./words.ts";

const AT_A_TIME = 100;

export class FindingList {
  readonly element: HTMLElement;

  private readonly view: ViewDocument;
  private readonly onChoose: (finding: number | undefined) => void;
  private readonly order: number[];
  private readonly list = html("ol");
  private readonly more = button({ class: "more" }, () => this.extend(this.list.children.length));
  private chosen: number | undefined;

  constructor(view: ViewDocument, onChoose: (finding: number | undefined) => void) {
    this.view = view;
    this.onChoose = onChoose;
    const rank = (index: number) => SEVERITIES.indexOf(at(view.findings, index).severity);
    this.order = [...view.findings.keys()].sort((a, b) => rank(a) - rank(b));
    this.element = html(
      "section",
      { class: "findings", "aria-label": "Findings" },
      html(
        "h2",
        {},
        view.summary.replace(/^./, (letter) => letter.toUpperCase()),
      ),
      ...view.remarks.map((remark) => html("p", { class: "remark" }, ...prose(remark))),
      this.list,
      this.more,
    );
    this.extend(0);
  }

  choose(finding: number | undefined): void {
    if (this.chosen !== undefined) {
      const row = this.rowOf(this.chosen);
      row.querySelector(".body")?.remove();
      row.firstElementChild?.setAttribute("aria-expanded", "false");
    }
    this.chosen = finding;
    if (finding !== undefined) {
      const row = this.rowOf(finding);
      row.firstElementChild?.setAttribute("aria-expanded", "true");
      row.append(this.bodyOf(at(this.view.findings, finding)));
      row.scrollIntoView({ block: "nearest" });
    }
    this.onChoose(finding);
  }

  /** Stops at either end. */
  step(by: 1 | -1): void {
    const next = this.order[this.chosen === undefined ? 0 : this.order.indexOf(this.chosen) + by];
    if (next !== undefined) this.choose(next);
  }

  private rowOf(finding: number): Element {
    const place = this.order.indexOf(finding);
    if (place >= this.list.children.length) this.extend(place);
    return at(this.list.children, place);
  }

  /** Lists a further batch, from `place` on. */
  private extend(place: number): void {
    for (const index of this.order.slice(this.list.children.length, place + AT_A_TIME)) {
      const { severity, rule, message } = at(this.view.findings, index);
      const heading = button(
        { "aria-expanded": "false" },
        () => this.choose(this.chosen === index ? undefined : index),
        html("span", { class: "kind" }, html("b", {}, severity), ` ${rule}`),
        html("span", {}, ...prose(message)),
      );
      this.list.append(html("li", { class: severity }, heading));
    }
    const left = this.order.length - this.list.children.length;
    this.more.hidden = left === 0;
    this.more.textContent = `Show more (${grouped(left)} left)`;
  }

  private bodyOf({ rule, notes, help, source, fix, location }: Finding): HTMLElement {
    const labelled = (label: string, text: string) => html("p", {}, html("b", {}, `${label} `), ...prose(text));
    const why = this.view.rules.find(({ id }) => id === rule)?.why;
    return html(
      "div",
      { class: "body" },
      location.line !== undefined && labelled("Line", String(location.line)),
      ...notes.map((note) => labelled("Note", note)),
      help && labelled("Help", help),
      fix && labelled("Fix", `${fix.title}, with \`--fix${fix.safety === "safe" ? "" : " --unsafe-fixes"}\``),
      source && sourceBlock(source),
      why && html("details", {}, html("summary", {}, "Why it matters"), html("p", {}, ...prose(why))),
    );
  }
}
