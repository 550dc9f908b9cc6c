import type { Run } from "./client.js";
import { OnnxlintError } from "./error.js";
import type {
  CheckOptions,
  CheckReport,
  Data,
  Dump,
  DumpOptions,
  Inspection,
  ModelOptions,
  RunResult,
} from "./types.js";

export interface Commands {
  /** Lints a model. A file that is no model, or an analysis that does not finish, gives a finding. */
  check(model: Data, options?: CheckOptions): Promise<CheckReport>;
  /** A model's interface, cost, operators and largest tensors. */
  inspect(model: Data, options?: ModelOptions): Promise<Inspection>;
  dump: {
    /** Every graph with its inferred shapes, as data. */
    (model: Data, options: DumpOptions & { format: "json" }): Promise<Dump>;
    /** The same as text, a node a line. */
    (model: Data, options?: DumpOptions & { format?: "text" }): Promise<string>;
  };
}

/** For each option, the flags that a value of it stands for. */
type Flags<Options> = { [Name in keyof Options]-?: (value: NonNullable<Options[Name]>) => string[] };

const configName = ".onnxlint.toml";

const none = () => [];
const flag = (name: string) => (isSet: boolean) => (isSet ? [name] : []);
const single = (name: string) => (value: string | number) => [name, String(value)];
const repeated = (name: string) => (values: readonly string[]) => [values].flat().flatMap(single(name));
const assigned = (name: string) => (values: object) =>
  Object.entries(values).flatMap(([key, value]) => [name, `${key}=${value}`]);

const modelFlags: Flags<ModelOptions> = {
  name: none,
  files: none,
  signal: none,
  config: () => ["--config", configName],
  shapes: assigned("--shape"),
  dims: assigned("--dim"),
  timeLimit: single("--time-limit"),
  memoryLimit: single("--memory-limit"),
};

const checkFlags: Flags<CheckOptions> = {
  ...modelFlags,
  select: repeated("--select"),
  ignore: repeated("--ignore"),
  targets: repeated("--target"),
  failOn: single("--fail-on"),
  skipWeights: flag("--skip-weights"),
};

const dumpFlags: Flags<DumpOptions> = {
  ...modelFlags,
  format: single("--format"),
  cost: flag("--cost"),
  ranges: flag("--ranges"),
};

function flagsFor<Options extends ModelOptions>(options: Options, known: Flags<Options>): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    // A misspelt option must not pass a model that was never checked for it.
    if (!Object.hasOwn(known, name)) {
      throw new TypeError(`unknown option \`${name}\`; the options are ${Object.keys(known).join(", ")}`);
    }
    return value == null ? [] : known[name as keyof Options](value);
  });
}

function failureOf({ stdout, stderr }: RunResult): OnnxlintError {
  return new OnnxlintError((stderr || stdout).replaceAll(/^onnxlint: error: /gm, "").trim());
}

function outputOf(result: RunResult): string {
  if (result.exitCode !== 0) throw failureOf(result);
  return result.stdout;
}

export function commandsOf(run: Run): Commands {
  function runOnModel(args: string[], model: Data, options: ModelOptions): Promise<RunResult> {
    if (typeof model === "string") throw new TypeError("the model must be its bytes or a Blob, not a string");
    const { name = (model as File | undefined)?.name || "model.onnx", config, signal } = options;
    // A configuration that merely lies among the files must not switch checks off.
    const isolation = config == null ? ["--isolated"] : [];
    const files = { ...options.files, ...(config == null ? {} : { [configName]: config }), [name]: model };
    return run([...args, ...isolation, name.startsWith("-") ? `./${name}` : name], { files, signal });
  }

  return {
    async check(model, options = {}) {
      const result = await runOnModel(["check", "--format", "json", ...flagsFor(options, checkFlags)], model, options);
      const report = result.stdout && JSON.parse(result.stdout);
      if (!report || report.failures) throw failureOf(result);
      return { passed: result.exitCode === 0, ...report };
    },
    async inspect(model, options = {}) {
      const args = ["inspect", "--format", "json", ...flagsFor(options, modelFlags)];
      return JSON.parse(outputOf(await runOnModel(args, model, options)));
    },
    async dump(model: Data, options: DumpOptions = {}) {
      const text = outputOf(await runOnModel(["dump", ...flagsFor(options, dumpFlags)], model, options));
      return options.format === "json" ? JSON.parse(text) : text;
    },
  };
}
