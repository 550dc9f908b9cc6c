import type { Report } from "./report.js";

export type { FileReport, Finding, Inventory, Report } from "./report.js";

/** A `File` is a `Blob`. The bytes must not change until the call has ended. */
export type Data = Blob | Uint8Array | ArrayBuffer;
/** By relative path, such as `data/weights.bin`. A string is the file's text. */
export type Files = Readonly<Record<string, Data | string>>;

export interface RunOptions {
  files?: Files;
  /** Ends the call at once, wherever it is. */
  signal?: AbortSignal;
}

export interface RunResult {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** The files that the command made or changed. */
  files: Record<string, Uint8Array>;
}

export interface ModelOptions extends RunOptions {
  /** The model's path among the `files`. By default a `File`'s own name, or else `model.onnx`. */
  name?: string;
  /** What lies beside the model: its external data, target profiles, and plugins in TOML. */
  files?: Files;
  /** The text of a configuration. Without it, none is read. */
  config?: string;
  shapes?: Readonly<Record<string, readonly number[]>>;
  dims?: Readonly<Record<string, number>>;
  /** In seconds; 0 for none. */
  timeLimit?: number;
  /** In MiB; 0 for as much as WebAssembly can address. */
  memoryLimit?: number;
}

export interface CheckOptions extends ModelOptions {
  select?: readonly string[];
  ignore?: readonly string[];
  targets?: readonly string[];
  failOn?: "error" | "warning" | "note" | "never";
  skipWeights?: boolean;
}

export interface CheckReport extends Report {
  /** The analysis finished, and no finding is at or above `failOn`. */
  passed: boolean;
}

export interface DumpOptions extends ModelOptions {
  format?: "text" | "json";
  cost?: boolean;
  ranges?: boolean;
}

/** A number, a formula of the free dimensions, or null if it is not known. */
export type Figure = number | string | null;

export interface Value {
  name: string;
  type: string | null;
  shape: Figure[] | null;
}

export interface Dimension {
  name: string;
  text: string;
  min?: number;
  max?: number;
  step?: number;
  remainders?: number[];
  also?: number[];
}

export interface Work {
  macs: Figure;
  flops: Figure;
}

export interface Cost extends Work {
  peak_activation_bytes: Figure;
  peak_node?: string;
  complete: boolean;
  uncounted: { name: string; op_type?: string; reason: string; missing_from: string[] }[];
  worst_cases: string[];
  heaviest_nodes: (Work & { name: string; op_type: string; share: number })[];
  heaviest_modules: (Work & { name: string; remainder?: boolean; share: number })[];
}

export interface Inspection {
  version: 1;
  producer: { name: string; version: string };
  ir_version: number | null;
  opsets: { domain: string; version: number }[];
  inputs: (Value & { declared?: string })[];
  outputs: (Value & { declared?: string })[];
  dimensions: Dimension[];
  relations: string[];
  batching: "independent" | "mixed" | "unknown";
  nodes: number;
  functions: number;
  operators: Record<string, number>;
  parameters: number;
  tensors: number;
  tensor_bytes: number;
  external_bytes: number;
  largest_tensors: { name: string; type: string; shape: number[]; bytes: number }[];
  cost: Cost;
}

export interface DumpedValue extends Value {
  /** Only with `ranges`. An end that has no bound is null. */
  range?: { min: number | null; max: number | null; zero: boolean; infinite: boolean; nan: boolean };
}

export interface DumpedNode extends Partial<Work> {
  name?: string;
  op_type: string;
  domain?: string;
  /** An input that is left out has an empty name. */
  inputs: string[];
  outputs: (DumpedValue | null)[];
  uncounted?: string;
}

export interface Dump {
  version: 1;
  graphs: {
    path: string;
    inputs: DumpedValue[];
    initializers: DumpedValue[];
    nodes: DumpedNode[];
    outputs: DumpedValue[];
  }[];
}
