// What `onnxlint view --format json` writes, in reporters/viewer. Parts refer to each other by their index.

export type Severity = "error" | "warning" | "note";

export interface Source {
  path: string;
  line: number;
  function?: string;
  code?: string;
  in_workspace: boolean;
  changed?: boolean;
}

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  notes: string[];
  help?: string;
  location: { value?: string; line?: number };
  source?: Source;
  fix?: { safety: "safe" | "unsafe"; title: string };
}

export interface Pointers {
  graph?: number;
  node?: number;
  value?: number;
  trail: number[];
}

export interface Graph {
  name: string;
  is_function?: boolean;
  /** The node that holds this subgraph. */
  owner?: number;
  inputs: number[];
  outputs: number[];
}

export interface Node {
  op: string;
  name?: string;
  /** Absent for the main graph, which is the first. */
  graph?: number;
  module?: string;
  inputs: (number | null)[];
  outputs: (number | null)[];
  /** The body of the function that it calls. */
  calls?: number;
  attributes?: string[];
  cost?: string;
  /** With those of the graphs that it runs. */
  flops?: number | null;
  source?: Source;
}

export interface Statistics {
  count: number;
  zeros: number;
  nans: number;
  infinities: number;
  min?: number | null;
  max?: number | null;
  mean?: number | null;
  deviation?: number | null;
}

export interface Value {
  name: string;
  graph?: number;
  type?: string;
  is_initializer?: boolean;
  tensor?: { text: string; size: string; file?: string; statistics?: Statistics };
  source?: Source;
}

export interface Target {
  title: string;
  /** A letter for each node; see `PLACES`. */
  places: string;
}

export interface Model {
  overview: Record<string, string>;
  flops: number | null;
  /** The size that stands in for free dimensions in `flops`, if there are any. */
  assumed_size?: number;
  graphs: Graph[];
  nodes: Node[];
  values: Value[];
  targets: Target[];
}

export interface ViewDocument {
  path: string;
  summary: string;
  remarks: string[];
  findings: Finding[];
  /** One for each finding. */
  pointers: Pointers[];
  rules: { id: string; why: string }[];
  /** Null if the file is no model. */
  model: Model | null;
}

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

/** The entry at an index that is known to be valid. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const entry = list[index];
  if (entry === undefined) throw new Error(`there is no entry ${index} among ${list.length}`);
  return entry;
}
