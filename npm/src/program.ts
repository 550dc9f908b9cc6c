import type { Glue, Runtime, Settings } from "./emscripten.js";
import { Jobs } from "./jobs.js";

/** A new instance of the program. Each runs one command, so no call sees what another has left. */
export async function instantiate(
  glue: Glue,
  code: WebAssembly.Module,
  settings: Settings,
  systemCalls: WebAssembly.ModuleImports = {},
): Promise<Runtime> {
  const runtime = await new Promise<Runtime>((resolve, reject) => {
    glue({
      ...settings,
      // Emscripten would print that a job aborted, which the report says better.
      printErr: () => {},
      instantiateWasm: (imports, ready) => {
        Object.assign(imports.wasi_snapshot_preview1 ?? {}, systemCalls);
        WebAssembly.instantiate(code, imports).then(ready).catch(reject);
      },
    }).then(resolve, reject);
  });
  runtime.jobs = new Jobs(runtime);
  return runtime;
}
