import * as vscode from "vscode";

import { DUMP_SCHEME, dumpUri } from "./documents";

/** A binary model's diagnostics belong to its dump, so the Explorer would not mark the file by itself. */
export class Badges implements vscode.FileDecorationProvider {
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly registration: vscode.Disposable;

  readonly onDidChangeFileDecorations = this.changed.event;

  constructor() {
    this.registration = vscode.Disposable.from(
      vscode.window.registerFileDecorationProvider(this),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some(({ scheme }) => scheme === DUMP_SCHEME)) this.changed.fire(undefined);
      }),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    if (uri.scheme !== "file") return undefined;
    const counted = vscode.languages
      .getDiagnostics(dumpUri(uri.fsPath))
      .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    if (counted.length === 0) return undefined;
    const hasError = counted.some(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
    const colour = new vscode.ThemeColor(hasError ? "list.errorForeground" : "list.warningForeground");
    return new vscode.FileDecoration(counted.length > 9 ? "9+" : `${counted.length}`, "onnxlint has findings", colour);
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
