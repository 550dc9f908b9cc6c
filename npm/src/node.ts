import { Worker } from "node:worker_threads";
import { type Content, type Reply, type Run, runOn, type Thread } from "./client.js";
import { commandsOf } from "./commands.js";
import { OnnxlintError } from "./error.js";
import { Pieces, type WantedPiece } from "./pieces.js";

export type * from "./types.js";
export { OnnxlintError };

function startThread(): Thread {
  const pieces = new Pieces();
  // The host's own flags, such as `--input-type`, do not suit this script.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { workerData: pieces.memory, execArgv: [] });
  let current: { contents: Content[]; resolve(reply: Reply): void } | undefined;
  const finish = (reply: Reply) => {
    worker.unref(); // An idle worker must not keep the process alive.
    current?.resolve(reply);
    current = undefined;
  };
  worker.on("message", (message: Reply | WantedPiece) => {
    if ("offset" in message) void pieces.give(current?.contents[message.file] ?? new Uint8Array(), message);
    else finish(message);
  });
  worker.on("error", (error: Error) => finish({ error: error.message }));
  return {
    call: (args, files) =>
      new Promise((resolve) => {
        current = { contents: files.map(([, content]) => content), resolve };
        worker.ref();
        const sizes = files.map(([path, content]) => [path, content instanceof Blob ? content.size : content.length]);
        worker.postMessage({ args, sizes });
      }),
    end: () => void worker.terminate(),
  };
}

/** Runs any command of the program in a folder that holds only `files`. */
export const run: Run = runOn(startThread);
export const { check, inspect, dump } = commandsOf(run);
