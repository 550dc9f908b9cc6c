import * as vscode from "vscode";

import { Badges } from "./badges";
import { Clients } from "./clients";
import { registerDocuments } from "./documents";
import { pickActionAtCursor } from "./dump-actions";
import { checkOptions, findProgram } from "./program";
import { folderOf, settingsOf } from "./settings";
import { showFailure } from "./status";
import { taskProvider } from "./tasks";
import { registerViewer } from "./viewer";

let running: Clients | undefined;

/** A command that the server's code actions name. Its argument says which server made it. */
function registerServerCommand(clients: Clients, command: string): vscode.Disposable {
  return vscode.commands.registerCommand(command, (argument: { root: string }) =>
    clients
      .request(argument.root, "workspace/executeCommand", { command, arguments: [argument] })
      .catch((error: unknown) => showFailure((error as Error).message)),
  );
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("onnxlint", { log: true });
  const clients = (running = new Clients(log));
  const contentOf = async (uri: vscode.Uri, file: string) =>
    (await clients.request<{ text: string }>(file, "workspace/textDocumentContent", { uri: uri.toString() })).text;
  context.subscriptions.push(
    log,
    new Badges(),
    registerDocuments(contentOf, clients.onDidChangeDump),
    registerViewer((model) => {
      const settings = settingsOf(folderOf(model));
      return { program: findProgram(settings), options: checkOptions(settings), folder: settings.folder };
    }),
    vscode.tasks.registerTaskProvider("onnxlint", taskProvider),
    registerServerCommand(clients, "onnxlint.applyFix"),
    registerServerCommand(clients, "onnxlint.showDocument"),
    vscode.commands.registerCommand("onnxlint.quickFix", pickActionAtCursor),
    // New servers also mend one that has ended, and find a program that was installed meanwhile.
    vscode.commands.registerCommand("onnxlint.lintAll", () => clients.restart()),
    vscode.commands.registerCommand("onnxlint.showLog", () => log.show()),
  );
}

export async function deactivate(): Promise<void> {
  await running?.dispose();
}
