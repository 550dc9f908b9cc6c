// VS Code offers no code actions in a read-only editor, so the dump has a list of its own under the same key.

import * as vscode from "vscode";

export async function pickActionAtCursor(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    editor.document.uri,
    editor.selection,
  );
  const items = actions.map((action) => ({ label: action.title, action }));
  const placeHolder = items.length > 0 ? "Quick fix" : "There is no finding on this line";
  const { edit, command } = (await vscode.window.showQuickPick(items, { placeHolder }))?.action ?? {};
  if (edit && !(await vscode.workspace.applyEdit(edit))) return;
  if (command) await vscode.commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
}
