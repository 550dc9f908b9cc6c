import * as vscode from "vscode";

import type { ServerStatus } from "./client";

/** Tells an empty Problems panel that means "clean" from one that means "not checked". */
export class Status {
  private readonly item = vscode.window.createStatusBarItem("onnxlint", vscode.StatusBarAlignment.Left);
  private told = new Set<string>();

  constructor() {
    this.item.name = "onnxlint";
    this.item.command = "onnxlint.showLog";
  }

  show(servers: readonly ServerStatus[]): void {
    this.item.show();
    if (servers.some(({ busy }) => busy)) {
      this.item.text = "$(sync~spin) onnxlint";
      return;
    }
    const failures = servers.flatMap((server) => server.failures);
    const count = servers.reduce((sum, server) => sum + server.models, 0);
    const models = `${count} ${count === 1 ? "model" : "models"}`;
    const restricted = vscode.workspace.isTrusted ? "" : " with the default rules, as the workspace is not trusted";
    const failed = failures.length > 0;
    this.item.text = failed ? "$(error) onnxlint: incomplete" : `onnxlint: ${models}`;
    this.item.tooltip = failed ? failures.join("\n") : `Linted ${models}${restricted}`;
    this.item.backgroundColor = failed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;

    const fresh = failures.find((failure) => !this.told.has(failure));
    this.told = new Set(failures);
    if (fresh) void showFailure(fresh);
  }

  dispose(): void {
    this.item.dispose();
  }
}

export async function showFailure(failure: string): Promise<void> {
  const isAboutSettings = failure.includes("`onnxlint.path`") || failure.includes("--trust-plugins");
  // A notification makes a link of `[text](command:...)`, and a failure quotes file names.
  const text = `onnxlint: ${failure.replaceAll("](", "] (")}`;
  if (!(await vscode.window.showErrorMessage(text, isAboutSettings ? "Open Settings" : "Show Log"))) return;
  if (isAboutSettings) await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:onnxlint.onnxlint");
  else await vscode.commands.executeCommand("onnxlint.showLog");
}
