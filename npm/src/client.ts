import { OnnxlintError } from "./error.js";
import type { Data, Files, RunOptions, RunResult } from "./types.js";

export type Reply = { result: RunResult } | { error: string };
export type Content = Blob | Uint8Array;

/** A worker, which does one call at a time. */
export interface Thread {
  call(args: string[], files: [path: string, content: Content][]): Promise<Reply>;
  end(): void;
}

export type Run = (args: readonly string[], options?: RunOptions) => Promise<RunResult>;

/** Queues calls for one thread, which is started when it is needed and replaced after any failure. */
export function runOn(startThread: () => Thread): Run {
  let thread: Thread | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function call(args: string[], files: [string, Content][], signal?: AbortSignal): Promise<RunResult> {
    signal?.throwIfAborted();
    thread ??= startThread();
    try {
      const reply = await unlessAborted(thread.call(args, files), signal);
      if ("error" in reply) throw new OnnxlintError(reply.error);
      return reply.result;
    } catch (error) {
      thread.end();
      thread = undefined;
      throw error;
    }
  }

  return async (args, { files = {}, signal } = {}) => {
    if (!Array.isArray(args) || !args.every((word) => typeof word === "string" && !word.includes("\0"))) {
      throw new TypeError("the arguments must be an array of strings without zero bytes");
    }
    const [words, contents] = [[...args], contentsOf(files)];
    const turn = queue.then(() => call(words, contents, signal));
    queue = turn.catch(() => {});
    return unlessAborted(turn, signal);
  };
}

function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

function contentsOf(files: Files): [string, Content][] {
  return Object.entries(files).map(([path, data]) => {
    if (path.includes("\0") || path.split("/").some((part) => ["", ".", ".."].includes(part))) {
      throw new TypeError(`${JSON.stringify(path)} must be a plain relative path, such as "data/weights.bin"`);
    }
    return [path, typeof data === "string" ? new TextEncoder().encode(data) : contentOf(path, data)];
  });
}

function contentOf(path: string, data: Data): Content {
  if (data instanceof Blob) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  // `instanceof` would refuse the buffers of other realms, such as a test runner's.
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError(`${JSON.stringify(path)} must be a Blob, a Uint8Array or an ArrayBuffer`);
}
