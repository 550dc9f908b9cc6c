import * as path from "node:path";

/** Whether `file` is `folder` or lies below it. */
export function liesIn(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}
