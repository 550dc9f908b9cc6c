// Which findings each item has.

import { at, type Finding, SEVERITIES, type Severity } from "./document.ts";
import type { Item } from "./items.ts";
import { entryOf } from "./wiring.ts";

export class Marks {
  private readonly findings: readonly Finding[];
  private readonly own = new Map<Item, number[]>();
  private readonly within = new Map<Item, number[]>();

  constructor(findings: readonly Finding[], subjects: readonly (Item | undefined)[]) {
    this.findings = findings;
    subjects.forEach((subject, finding) => {
      if (!subject) return;
      entryOf(this.own, subject, () => []).push(finding);
      for (const item of [subject, ...subject.ancestors()]) entryOf(this.within, item, () => []).push(finding);
    });
  }

  /** Its own and, in a box, those of all within it. */
  findingsIn(item: Item): readonly number[] {
    return this.within.get(item) ?? [];
  }

  /** An open box leaves the findings of its children to those. */
  badgeOf(item: Item): { severity: Severity; count: number } | undefined {
    const shown = (item.isOpen ? this.own : this.within).get(item) ?? [];
    const severity = SEVERITIES.find((level) => shown.some((index) => at(this.findings, index).severity === level));
    return severity && { severity, count: shown.length };
  }
}
