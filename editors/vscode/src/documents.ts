// The read-only documents: a binary model's dump, and a rule's page.

import * as vscode from "vscode";

export const DUMP_SCHEME = "onnxlint";
const RULE_SCHEME = "onnxlint-rule";

export function dumpUri(model: string): vscode.Uri {
  return vscode.Uri.file(model).with({ scheme: DUMP_SCHEME });
}

function asComment(error: unknown): string {
  return `${(error as Error).message.replace(/^/gm, "# ")}\n`;
}

// Only a custom editor can claim a binary file, but only a text editor has diagnostics, search and folding.
// So this one gives way to the dump as soon as it opens.
const redirectToDump: vscode.CustomReadonlyEditorProvider = {
  openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
  async resolveCustomEditor({ uri }, panel) {
    const group = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn === panel.viewColumn);
    // `showTextDocument` would keep the document open for minutes after its tab, and so its findings too.
    await vscode.commands.executeCommand("vscode.open", dumpUri(uri.fsPath), {
      viewColumn: panel.viewColumn ?? vscode.ViewColumn.Active,
      preview: group?.activeTab?.isPreview ?? false,
    });
    // VS Code reports an error if the panel is gone before this function has returned.
    setTimeout(() => void panel.dispose());
  },
};

/** `contentOf` asks the server that `file` belongs to. `onDidChange` tells which dumps are out of date. */
export function registerDocuments(
  contentOf: (uri: vscode.Uri, file: string) => Promise<string>,
  onDidChange: vscode.Event<vscode.Uri>,
): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.registerCustomEditorProvider("onnxlint.model", redirectToDump),
    vscode.workspace.registerTextDocumentContentProvider(DUMP_SCHEME, {
      onDidChange,
      provideTextDocumentContent: (uri) => contentOf(uri, uri.fsPath).catch(asComment),
    }),
    vscode.workspace.registerTextDocumentContentProvider(RULE_SCHEME, {
      provideTextDocumentContent: (uri) => contentOf(uri, uri.query).catch(asComment),
    }),
  );
}
