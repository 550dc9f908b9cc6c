import { readFileSync } from "node:fs";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { runInMemory } from "./in-memory.js";
import { Pieces, type WantedPiece } from "./pieces.js";

const port = parentPort as MessagePort;
const pieces = new Pieces(workerData);
const code = WebAssembly.compile(readFileSync(new URL("./onnxlint.wasm", import.meta.url)));

port.on("message", async (call: { args: string[]; sizes: [string, number][] }) => {
  const files = call.sizes.map(([path, size], file) => ({
    path,
    size,
    read: (offset: number, length: number) =>
      pieces.take(() => port.postMessage({ file, offset, length } satisfies WantedPiece)),
  }));
  port.postMessage(...(await runInMemory(code, call.args, files)));
});
