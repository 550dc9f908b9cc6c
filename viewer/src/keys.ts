// The keyboard. One table both binds the keys and explains them.

import type { FindingList } from "./finding_list.ts";
import type { GraphView } from "./graph_view.ts";

export interface Controls {
  graph: GraphView;
  findings: FindingList;
  search: HTMLInputElement;
}

interface Binding {
  label: string;
  does: string;
  /** Keys that mean something on buttons and lists too are taken only while the graph has the focus. */
  needsFocus?: boolean;
  actions: Record<string, (controls: Controls) => void>;
}

const STEP = 120;

export const KEYS: readonly Binding[] = [
  { label: "/", does: "Search", actions: { "/": ({ search }) => search.select() } },
  {
    label: "n p",
    does: "Next or previous finding",
    actions: { n: ({ findings }) => findings.step(1), p: ({ findings }) => findings.step(-1) },
  },
  {
    label: "↓ ↑",
    does: "Follow the data",
    needsFocus: true,
    actions: {
      ArrowDown: ({ graph }) => graph.stepByData("outgoing"),
      ArrowUp: ({ graph }) => graph.stepByData("incoming"),
    },
  },
  {
    label: "→ ←",
    does: "Next or previous node",
    needsFocus: true,
    actions: { ArrowRight: ({ graph }) => graph.stepAlong(1), ArrowLeft: ({ graph }) => graph.stepAlong(-1) },
  },
  {
    label: "Enter",
    does: "Open or close a box, or enter a function",
    needsFocus: true,
    actions: { Enter: ({ graph }) => graph.selected && graph.activate(graph.selected) },
  },
  {
    label: "Backspace",
    does: "Close the box around a node",
    needsFocus: true,
    actions: { Backspace: ({ graph }) => graph.stepOut() },
  },
  {
    label: "Shift+arrow",
    does: "Move the view",
    needsFocus: true,
    actions: {
      "Shift+ArrowDown": ({ graph }) => graph.camera.pan(0, -STEP),
      "Shift+ArrowUp": ({ graph }) => graph.camera.pan(0, STEP),
      "Shift+ArrowRight": ({ graph }) => graph.camera.pan(-STEP, 0),
      "Shift+ArrowLeft": ({ graph }) => graph.camera.pan(STEP, 0),
    },
  },
  {
    label: "+ − 0",
    does: "Zoom in, out, or to fit; also Ctrl with the wheel",
    actions: {
      "+": ({ graph }) => graph.camera.zoom(1.25),
      "=": ({ graph }) => graph.camera.zoom(1.25),
      "-": ({ graph }) => graph.camera.zoom(0.8),
      "0": ({ graph }) => graph.fitAll(),
    },
  },
  {
    label: "Esc",
    does: "Select nothing",
    actions: {
      Escape: ({ graph, findings }) => {
        findings.choose(undefined);
        graph.select(undefined);
      },
    },
  },
];

export function onKey(event: KeyboardEvent, controls: Controls): void {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
  const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
  const binding = KEYS.find(({ actions }) => Object.hasOwn(actions, key));
  if (!binding || (binding.needsFocus && target !== controls.graph.element)) return;
  event.preventDefault();
  binding.actions[key]?.(controls);
}
