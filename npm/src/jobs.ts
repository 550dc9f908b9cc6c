import type { Runtime, Stream } from "./emscripten.js";

/** What `PendingFile` calls a file until it is whole. */
const unfinishedFile = /\/\.onnxlint-[0-9a-f]+\.tmp$/;

/**
 * Does for npm/wasm/jobs.cpp what worker processes do for the native program. Jobs run on memory that is put back
 * afterwards, so only the bytes that they ask to keep outlive them, and one that crashes harms no other.
 */
export class Jobs {
  readonly #runtime: Runtime;
  readonly #kept: Uint8Array[] = [];

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  run(batch: number, count: number, heapEnd: number): void {
    const runtime = this.#runtime;
    // The stack comes first and grows downwards, so all that is in use lies between these two.
    const stackEnd = runtime.stackSave();
    const saved = runtime.HEAPU8.slice(stackEnd, heapEnd);
    const ownStreams = new Set(runtime.FS.streams);
    const restore = () => {
      runtime.HEAPU8.set(saved, stackEnd);
      for (const stream of runtime.FS.streams) if (stream && !ownStreams.has(stream)) this.#abandon(stream);
    };
    for (let index = 0; index < count; index++) {
      try {
        runtime._onnxlint_do_job(batch, index);
      } catch (trap) {
        // The engine has a stack too. Firefox calls its overflow an `InternalError`.
        const { name, message } = trap as Error;
        const overflowed = name === "RangeError" || name === "InternalError" || runtime.stackSave() < 0;
        runtime.stackRestore(stackEnd);
        runtime._onnxlint_keep_last_words(batch, overflowed);
        this.#kept.push(new TextEncoder().encode(message));
        restore();
      }
    }
    restore();
  }

  keep(address: number, size: number): void {
    this.#kept.push(this.#runtime.HEAPU8.slice(address, address + size));
  }

  sizeOfKept(): number {
    return this.#kept[0]?.length ?? 0;
  }

  giveBack(address: number): void {
    this.#runtime.HEAPU8.set(this.#kept.shift() ?? [], address);
  }

  #abandon(stream: Stream): void {
    const { FS } = this.#runtime;
    FS.close(stream);
    try {
      if (unfinishedFile.test(stream.path)) FS.unlink(stream.path);
    } catch {
      // It has its true name by now.
    }
  }
}
