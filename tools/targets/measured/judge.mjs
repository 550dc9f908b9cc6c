// As judge.py, for one build of onnxruntime-web. The arguments are the package's `dist` folder and the build's name.

import { readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [folder, build] = process.argv.slice(2);
const BUILDS = { wasm: ["ort.wasm.min.mjs", ""], asyncify: ["ort.webgpu.min.mjs", ".asyncify"] };
const [script, suffix] = BUILDS[build];
const runtime = await import(pathToFileURL(`${folder}/${script}`));
runtime.env.logLevel = "fatal";
runtime.env.wasm.numThreads = 1;
runtime.env.wasm.wasmPaths = { mjs: pathToFileURL(`${folder}/ort-wasm-simd-threaded${suffix}.mjs`).href };
runtime.env.wasm.wasmBinary = readFileSync(`${folder}/ort-wasm-simd-threaded${suffix}.wasm`);
console.log = console.error;

for await (const path of createInterface({ input: process.stdin })) {
  let answer = ["ok", "", []];
  try {
    const options = { executionProviders: ["wasm"], logSeverityLevel: 4 };
    await (await runtime.InferenceSession.create(readFileSync(path), options)).release();
  } catch (error) {
    // After a trap the module's memory cannot be trusted.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    answer = ["load", String(error?.message ?? error), []];
  }
  writeSync(1, `${JSON.stringify(answer)}\n`);
}
