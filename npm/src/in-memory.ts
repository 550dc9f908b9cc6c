import type { Reply } from "./client.js";
import { type LazyFile, LazyFolder } from "./lazy-folder.js";
import glue from "./memory-glue.js";
import { instantiate } from "./program.js";

const folder = "/work";

/** Runs one command in a folder that holds only `files`. Gives the reply, and the buffers to hand over with it. */
export async function runInMemory(
  code: Promise<WebAssembly.Module>,
  args: string[],
  files: LazyFile[],
): Promise<[Reply, ArrayBuffer[]]> {
  try {
    const runtime = await instantiate(glue, await code, { noFSInit: true });
    const { FS } = runtime;
    // In this order they become the three standard streams.
    FS.open("/dev/null", "r");
    FS.open("/stdout", "w");
    FS.open("/stderr", "w");
    const work = new LazyFolder(FS, folder, files);
    FS.chdir(folder);
    const exitCode = runtime.callMain(args);
    if (work.failure) throw work.failure;
    const text = (path: string) => new TextDecoder().decode(FS.readFile(path));
    const written = [...work.written()];
    const result = { exitCode, stdout: text("/stdout"), stderr: text("/stderr"), files: Object.fromEntries(written) };
    return [{ result }, written.map(([, bytes]) => bytes.buffer)];
  } catch (error) {
    return [{ error: error instanceof Error ? error.message : "the files do not fit into one folder" }, []];
  }
}
