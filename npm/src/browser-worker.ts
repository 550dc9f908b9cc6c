import type { BrowserCall } from "./browser.js";
import { runInMemory } from "./in-memory.js";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

// Compiling as a stream would need the server to know the file's type.
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("./onnxlint.wasm", import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

const code = compile();
const reader = new FileReaderSync();

self.onmessage = async ({ data: call }: MessageEvent<BrowserCall>) => {
  const files = call.files.map(([path, blob]) => ({
    path,
    size: blob.size,
    read: (offset: number, length: number) =>
      new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + length))),
  }));
  const [reply, transfer] = await runInMemory(code, call.args, files);
  self.postMessage(reply, { transfer });
};
