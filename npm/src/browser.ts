import { type Reply, type Run, runOn, type Thread } from "./client.js";
import { commandsOf } from "./commands.js";
import { OnnxlintError } from "./error.js";

export type * from "./types.js";
export { OnnxlintError };

export interface BrowserCall {
  args: string[];
  files: [string, Blob][];
}

function startThread(): Thread {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  return {
    call: (args, contents) =>
      new Promise<Reply>((resolve, reject) => {
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = (event) => reject(new OnnxlintError(event.message || "the worker's script did not load"));
        // Only a Blob can be read from a worker that must not wait for the page.
        const files = contents.map(([path, data]): [string, Blob] => [path, new Blob([data as BlobPart])]);
        worker.postMessage({ args, files } satisfies BrowserCall);
      }),
    end: () => worker.terminate(),
  };
}

/** Runs any command of the program in a folder that holds only `files`. */
export const run: Run = runOn(startThread);
export const { check, inspect, dump } = commandsOf(run);
