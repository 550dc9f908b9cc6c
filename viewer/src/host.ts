// What the page can ask of the editor that shows it. editors/vscode/src/viewer.ts answers.

import type { Source } from "./document.ts";
import { button, html } from "./dom.ts";

type Request = { open: "source"; path: string; line: number } | { open: "text" };

declare const acquireVsCodeApi: (() => { postMessage(request: Request): void }) | undefined;

export const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

/** In an editor, a line of the workspace is a link. */
export function sourceBlock(source: Source): HTMLElement {
  const { path, line } = source;
  const place =
    editor && source.in_workspace
      ? button({ class: "link" }, () => editor?.postMessage({ open: "source", path, line }), `${path}:${line}`)
      : `${path}:${line}`;
  return html(
    "div",
    { class: "source" },
    html("p", {}, place, source.function && ` in ${source.function}`, source.changed && " (changed since the export)"),
    source.code && html("pre", {}, source.code),
  );
}
