// Finds onnxlint, and says how to run it. All that depends on workspace trust is decided here.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

import { liesIn } from "./paths";

export interface Setup {
  /** The working directory, from which onnxlint looks for its configuration. */
  folder: string;
  /** Whether the user trusts what the folder holds. */
  trusted: boolean;
  path: string;
  arguments: readonly string[];
  trustPlugins: boolean;
}

export class ProgramNotFound extends Error {}

const IS_WINDOWS = process.platform === "win32";
/** Where `./dev editor` puts the program, from the extension's compiled code. */
const BUNDLED = path.resolve(__dirname, "../../bundled/bin/onnxlint");

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

// A relative entry would be looked up in the working directory.
function searchPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((entry) => path.isAbsolute(entry));
}

export function environment(): NodeJS.ProcessEnv {
  return { ...process.env, PATH: searchPath().join(path.delimiter) };
}

function candidates({ folder, trusted, path: setting }: Setup, bundled: string): string[] {
  const onPath = (name: string) => searchPath().map((entry) => path.join(entry, name));
  const installed = [...onPath("onnxlint"), bundled];
  const chosen = setting.replace(/^~(?=[/\\])/, () => os.homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(chosen)) return [chosen];
  if (path.basename(chosen) !== chosen) return trusted ? [path.resolve(folder, chosen)] : installed;
  if (chosen) return onPath(chosen);
  const inEnvironment = (name: string) => path.join(folder, name, IS_WINDOWS ? "Scripts" : "bin", "onnxlint");
  return [...(trusted ? [".venv", "venv"].map(inEnvironment) : []), ...installed];
}

/** The project's own program comes before the bundled one, so that the editor agrees with the project's CI. */
export function findProgram(setup: Setup, bundled = BUNDLED): string {
  const files = candidates(setup, bundled).map((file) => (IS_WINDOWS ? file.replace(/(\.exe)?$/i, ".exe") : file));
  const found = files.find(isExecutable);
  if (found) return found;
  const cause = setup.path
    ? `\`onnxlint.path\` is \`${setup.path}\`, which is no program`
    : "the program is not on PATH";
  const inFolder = liesIn(path.resolve(setup.folder, setup.path), setup.folder);
  const caveat = !setup.trusted && inFolder ? " (a program in a folder that is not trusted is never run)" : "";
  throw new ProgramNotFound(`${cause}${caveat}; install it, or set \`onnxlint.path\``);
}

/** Even the user's own arguments are left out without trust: `--config lint.toml` would load the folder's plugins. */
export function checkOptions({ trusted, trustPlugins, arguments: further }: Setup): string[] {
  return trusted ? [...(trustPlugins ? ["--trust-plugins"] : []), ...further] : ["--isolated"];
}
