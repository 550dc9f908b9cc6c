// The package as `./dev npm --test` has installed it, outside the checkout, and the native program to compare with.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const project = process.env.ONNXLINT_NPM_PROJECT;
export const installed = join(project, "node_modules", "onnxlint");
export const program = join(project, "node_modules", ".bin", "onnxlint");
export const api = await import(pathToFileURL(join(installed, "lib", "node.js")));

export const example = (name) => readFileSync(join(root, "examples", name));
export const rulesOf = (report) => report.files.flatMap((file) => file.findings.map((finding) => finding.rule));

export function folderWith(files) {
  const folder = mkdtempSync(join(project, "földer "));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export function execute(file, args, options) {
  const { status, stdout, stderr } = spawnSync(file, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  return { status, stdout, stderr };
}

export const native = (args, options) => execute(process.env.ONNXLINT, args, options);
export const textModel = (graph) => Buffer.from(`<ir_version: 9, opset_import: ["" : 18]>\n${graph}`);

export function chain(length) {
  const nodes = Array.from({ length }, (_, index) => `v${index + 1} = Neg(v${index})`);
  return textModel(`g (float[N] v0) => (float[N] v${length}) {\n${nodes.join("\n")}\n}`);
}

/** A model whose weight `w` lies in `w.bin`, and those bytes. Only the last element is NaN. */
export function withExternalNaN(count) {
  const weights = Float32Array.from({ length: count }, (_, index) => (index === count - 1 ? NaN : index % 7));
  const head = `g (float[${count}] x) => (float[${count}] y) <float[${count}] w = ["location": "w.bin"]>`;
  return [textModel(`${head} { y = Add(x, w) }`), new Uint8Array(weights.buffer)];
}
