// The ways to colour items. Each also puts its verdict into words, so that colour is never the only sign.

import { at, type Target } from "./document.ts";
import { type Item, totals } from "./items.ts";
import type { Scene } from "./scene.ts";
import { grouped, percent } from "./words.ts";

export interface Tint {
  /** A class in style.css. */
  tone: string;
  words: string;
}

export interface Colouring {
  name: string;
  legend: Tint[];
  remark?: string;
  tintOf(item: Item): Tint | undefined;
}

const HEATS = [
  { tone: "heat-1", from: 0, words: "under 0.1%" },
  { tone: "heat-2", from: 0.001, words: "to 1%" },
  { tone: "heat-3", from: 0.01, words: "to 5%" },
  { tone: "heat-4", from: 0.05, words: "to 25%" },
  { tone: "heat-5", from: 0.25, words: "more" },
];

/** From the best to the worst, which is what a closed box shows. */
const PLACES = [
  { letter: "f", tone: "folded", words: "optimized away" },
  { letter: "r", tone: "runs", words: "runs" },
  { letter: "u", tone: "unknown", words: "not known" },
  { letter: "c", tone: "falls-back", words: "falls back" },
  { letter: "n", tone: "refused", words: "not supported" },
];

function byCost({ model }: Scene): Colouring {
  // A node's figure already holds that of its subgraphs.
  const flopsOf = (item: Item) => {
    let sum = 0;
    item.members((member) => (sum += model.nodes[member.node ?? -1]?.flops ?? 0));
    return sum;
  };
  return {
    name: "Cost",
    legend: HEATS,
    remark: `of all FLOPs${model.assumed_size ? `, with each free dimension at ${model.assumed_size}` : ""}`,
    tintOf(item) {
      if (model.nodes[item.node ?? -1]?.cost?.includes("not counted")) return { tone: "unknown", words: "not counted" };
      const share = model.flops ? flopsOf(item) / model.flops : 0;
      const heat = HEATS.findLast(({ from }) => share > from);
      return heat && { tone: heat.tone, words: `${percent(share)} of FLOPs` };
    },
  };
}

function byPlace({ title, places }: Target): Colouring {
  const counts = PLACES.map(({ letter }) => totals((item) => (places[item.node ?? -1] === letter ? 1 : 0)));
  return {
    name: title,
    legend: PLACES,
    tintOf(item) {
      const worst = counts.findLastIndex((countIn) => countIn(item) > 0);
      if (worst < 0) return undefined;
      const { tone, words } = at(PLACES, worst);
      return { tone, words: item.isBox ? `${words}: ${grouped(at(counts, worst)(item))}` : words };
    },
  };
}

export function colouringsOf(scene: Scene): Colouring[] {
  return [byCost(scene), ...scene.model.targets.map(byPlace)];
}
