// Keeps a server running for each workspace folder, with the present settings and trust.

import * as vscode from "vscode";

import { Client, type Host } from "./client";
import { DUMP_SCHEME } from "./documents";
import { Status } from "./status";

export class Clients implements Host {
  private clients: Client[] = [];
  private readonly status = new Status();
  private readonly staleDumps = new vscode.EventEmitter<vscode.Uri>();
  private readonly listeners: vscode.Disposable[];

  readonly onDidChangeDump = this.staleDumps.event;

  constructor(readonly log: vscode.LogOutputChannel) {
    this.listeners = [
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("onnxlint")) this.restart();
      }),
    ];
    this.restart();
  }

  restart(): void {
    void this.stopAll();
    const folders = vscode.workspace.workspaceFolders ?? [];
    this.clients = (folders.length > 0 ? folders : [undefined]).map((folder) => new Client(folder, this));
    this.onStatus();
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === DUMP_SCHEME) this.staleDumps.fire(uri);
    }
  }

  /** The first server also takes what lies in no folder, and lints it with the default rules. */
  ownerOf(file: string): string | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
    return (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath;
  }

  async request<Result>(file: string, method: string, params: object): Promise<Result> {
    const owner = this.ownerOf(file);
    const client = this.clients.find(({ root }) => root === owner);
    if (!client) throw new Error("no server is running");
    return client.request(method, params);
  }

  onStatus(): void {
    this.status.show(this.clients.map(({ status }) => status));
  }

  onStaleDump(uri: vscode.Uri): void {
    this.staleDumps.fire(uri);
  }

  async dispose(): Promise<void> {
    vscode.Disposable.from(...this.listeners).dispose();
    await this.stopAll();
    vscode.Disposable.from(this.status, this.staleDumps).dispose();
  }

  private async stopAll(): Promise<void> {
    await Promise.allSettled(this.clients.splice(0).map((client) => client.stop()));
  }
}
