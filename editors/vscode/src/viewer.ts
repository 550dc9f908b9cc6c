// The editor that shows a model's graph: the page of `onnxlint view`, in a webview.

import { execFile } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";

const VIEW_TYPE = "onnxlint.viewer";
const DUMP_VIEW_TYPE = "onnxlint.model";
/** An exporter writes a model in many pieces. */
const SETTLING_MS = 400;

export interface ViewerCommand {
  program: string;
  /** Of `onnxlint check`. All that depends on the workspace's trust is decided by whoever makes them. */
  options: readonly string[];
  folder: string;
}

type CommandFor = (model: string) => ViewerCommand;

/** What viewer/src/host.ts sends. */
type Request = { open: "source"; path: string; line: number } | { open: "text" };

function plainPage(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${escaped}</p>`;
}

/** A file that is no model has a page too, whatever the exit code. */
function pageOf(model: string, { program, options, folder }: ViewerCommand, signal: AbortSignal): Promise<string> {
  // A relative entry would be looked up in the model's folder.
  const PATH = (process.env.PATH ?? "").split(path.delimiter).filter((entry) => path.isAbsolute(entry));
  const env = { ...process.env, PATH: PATH.join(path.delimiter) };
  return new Promise((resolve, reject) => {
    const args = ["view", ...options, "--", model];
    execFile(program, args, { cwd: folder, env, signal, maxBuffer: Infinity }, (error, page, complaint) => {
      if (page.trimEnd().endsWith("</html>")) resolve(page);
      else reject(new Error(complaint.trim() || error?.message));
    });
  });
}

async function answer(request: Request, model: vscode.Uri, folder: string): Promise<void> {
  if (request.open === "text") {
    const editor = model.path.endsWith(".onnx") ? DUMP_VIEW_TYPE : "default";
    await vscode.commands.executeCommand("vscode.openWith", model, editor);
    return;
  }
  // The path stems from the model's stack traces, which anyone may have written.
  const file = vscode.Uri.file(path.resolve(folder, request.path));
  if (!vscode.workspace.getWorkspaceFolder(file)) {
    void vscode.window.showWarningMessage("onnxlint opens no source file outside the workspace.");
    return;
  }
  const selection = new vscode.Range(request.line - 1, 0, request.line - 1, 0);
  await vscode.window.showTextDocument(file, { selection, viewColumn: vscode.ViewColumn.Beside });
}

function fill(panel: vscode.WebviewPanel, model: vscode.Uri, commandFor: CommandFor): void {
  const { webview } = panel;
  let running = new AbortController();
  let folder = path.dirname(model.fsPath);
  let timer: NodeJS.Timeout | undefined;

  const refresh = async () => {
    running.abort();
    const { signal } = (running = new AbortController());
    let page: string;
    try {
      const command = commandFor(model.fsPath);
      folder = command.folder;
      page = await pageOf(model.fsPath, command, signal);
    } catch (error) {
      page = plainPage(`The graph cannot be shown: ${(error as Error).message}`);
    }
    // An unchanged page is not loaded again, so it keeps what the user has opened.
    if (!signal.aborted) webview.html = page;
  };
  const refreshSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), SETTLING_MS);
  };
  // Data files are mostly named after their model.
  const stem = path.parse(model.fsPath).name;
  const onFile = ({ fsPath }: vscode.Uri) => {
    const name = path.basename(fsPath);
    if (name.startsWith(stem) || name === ".onnxlint.toml") refreshSoon();
  };
  const watchers = [new vscode.RelativePattern(vscode.Uri.file(folder), "*"), "**/.onnxlint.toml"].map((pattern) =>
    vscode.workspace.createFileSystemWatcher(pattern),
  );
  const listeners = vscode.Disposable.from(
    ...watchers.flatMap((each) => [each, each.onDidChange(onFile), each.onDidCreate(onFile), each.onDidDelete(onFile)]),
    vscode.workspace.onDidGrantWorkspaceTrust(refreshSoon),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("onnxlint")) refreshSoon();
    }),
    webview.onDidReceiveMessage((request: Request) => answer(request, model, folder)),
  );
  panel.onDidDispose(() => {
    clearTimeout(timer);
    running.abort();
    listeners.dispose();
  });

  webview.options = { enableScripts: true, localResourceRoots: [] };
  webview.html = plainPage("Reading the model…");
  void refresh();
}

export function registerViewer(commandFor: CommandFor): vscode.Disposable {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: ({ uri }, panel) => fill(panel, uri, commandFor),
  };
  return vscode.Disposable.from(
    vscode.window.registerCustomEditorProvider(VIEW_TYPE, provider, {
      webviewOptions: { retainContextWhenHidden: true },
      supportsMultipleEditorsPerDocument: true,
    }),
    // A dump has the path of its model, under another scheme.
    vscode.commands.registerCommand("onnxlint.showGraph", (uri = vscode.window.activeTextEditor?.document.uri) =>
      uri instanceof vscode.Uri
        ? vscode.commands.executeCommand("vscode.openWith", vscode.Uri.file(uri.fsPath), VIEW_TYPE)
        : vscode.window.showInformationMessage("Open a model first."),
    ),
  );
}
