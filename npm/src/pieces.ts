import type { Content } from "./client.js";
import { largestPiece } from "./lazy-folder.js";

export interface WantedPiece {
  file: number;
  offset: number;
  length: number;
}

const headerBytes = 8;
const [stateAt, lengthAt] = [0, 1];
const [waiting, filled, failed] = [0, 1, 2];

/** Memory through which Node's main thread hands its worker one piece of a file at a time. */
export class Pieces {
  readonly memory: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #bytes: Uint8Array;

  constructor(memory = new SharedArrayBuffer(headerBytes + largestPiece)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 2);
    this.#bytes = new Uint8Array(memory, headerBytes);
  }

  /** In the worker. `ask` must lead to `give` in the main thread. */
  take(ask: () => void): Uint8Array {
    Atomics.store(this.#header, stateAt, waiting);
    ask();
    // The notice for the piece before may come late.
    while (Atomics.load(this.#header, stateAt) === waiting) Atomics.wait(this.#header, stateAt, waiting);
    const bytes = this.#bytes.subarray(0, this.#header[lengthAt]);
    if (this.#header[stateAt] === failed) throw new Error(new TextDecoder().decode(bytes));
    return bytes;
  }

  async give(content: Content, { offset, length }: WantedPiece): Promise<void> {
    try {
      const end = offset + length;
      const isBlob = content instanceof Blob;
      this.#put(
        filled,
        isBlob ? new Uint8Array(await content.slice(offset, end).arrayBuffer()) : content.subarray(offset, end),
      );
    } catch (error) {
      this.#put(failed, new TextEncoder().encode((error as Error).message));
    }
  }

  #put(state: number, bytes: Uint8Array): void {
    this.#bytes.set(bytes);
    this.#header[lengthAt] = bytes.length;
    Atomics.store(this.#header, stateAt, state);
    Atomics.notify(this.#header, stateAt);
  }
}
