// One `onnxlint server`, for one workspace folder.

import { type ChildProcess, spawn } from "node:child_process";
import * as os from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  type StaticFeature,
} from "vscode-languageclient/node";

import { DUMP_SCHEME } from "./documents";
import { liesIn } from "./paths";
import { checkOptions, environment, findProgram } from "./program";
import { settingsOf } from "./settings";

/** What the server sends as `onnxlint/status`. */
export interface ServerStatus {
  busy: boolean;
  models: number;
  failures: string[];
}

export interface Host {
  log: vscode.LogOutputChannel;
  /** The folder of the server that a file belongs to. */
  ownerOf(file: string): string | undefined;
  onStatus(): void;
  onStaleDump(uri: vscode.Uri): void;
}

/** Each client would register the server's commands, and VS Code takes a name only once. */
class ClientWithoutCommands extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if ("registrationType" in feature && feature.registrationType.method === ExecuteCommandRequest.method) return;
    super.registerFeature(feature);
  }
}

const DOCUMENTS = [
  { scheme: DUMP_SCHEME },
  { scheme: "file", language: "onnx" },
  { scheme: "file", pattern: "**/*.py" },
  { scheme: "file", pattern: "**/{.onnxlint,pyproject}.toml" },
];

export class Client {
  status: ServerStatus = { busy: true, models: 0, failures: [] };
  private readonly started: Promise<LanguageClient>;
  private complaint = "";

  /** Without a `folder`, it serves a window that has none. */
  constructor(
    readonly folder: vscode.WorkspaceFolder | undefined,
    private readonly host: Host,
  ) {
    this.started = this.start();
    this.started.catch((error: unknown) => this.fail((error as Error).message));
  }

  get root(): string | undefined {
    return this.folder?.uri.fsPath;
  }

  get isRunning(): Promise<boolean> {
    return this.started.then(
      (client) => client.isRunning(),
      () => false,
    );
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    return (await this.started).sendRequest(method, params);
  }

  async stop(): Promise<void> {
    if (await this.isRunning) await (await this.started).dispose();
  }

  private async start(): Promise<LanguageClient> {
    const settings = settingsOf(this.root ?? os.homedir());
    const [program, args] = [findProgram(settings), ["server", ...checkOptions(settings)]];
    this.host.log.info([program, ...args].join(" "));
    const launch = () =>
      Promise.resolve(this.follow(spawn(program, args, { cwd: settings.folder, env: environment() })));
    const client = new ClientWithoutCommands("onnxlint", launch, {
      ...this.options(),
      initializationOptions: {
        trusted: settings.trusted,
        lint: settings.search ? "workspace" : "opened",
        showInSource: settings.showInSource,
        dumps: "onRequest",
        status: true,
      },
    });
    client.onNotification("onnxlint/status", (status: ServerStatus) => this.show(status));
    client.onRequest("workspace/textDocumentContent/refresh", ({ uri }: { uri: string }) => {
      this.host.onStaleDump(vscode.Uri.parse(uri));
      return null;
    });
    await client.start();
    return client;
  }

  // A server that refuses its arguments says why only on standard error.
  private follow(server: ChildProcess): ChildProcess {
    server.stderr?.on("data", (chunk: Buffer) => {
      this.complaint = /^onnxlint: error: (.*)/m.exec(chunk.toString())?.[1] ?? this.complaint;
    });
    server.on("close", (code, signal) => {
      if (code !== 0) this.fail(`the server ended with ${signal ?? `exit code ${code ?? "unknown"}`}`);
    });
    return server;
  }

  private options(): LanguageClientOptions {
    const isForeign = (params: unknown) => {
      const uri = (params as { textDocument?: { uri: string } } | undefined)?.textDocument?.uri;
      return uri !== undefined && this.host.ownerOf(vscode.Uri.parse(uri).fsPath) !== this.root;
    };
    return {
      documentSelector: DOCUMENTS,
      ...(this.folder && { workspaceFolder: this.folder }),
      diagnosticCollectionName: "onnxlint",
      outputChannel: this.host.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      // A model cannot end the server, so what has ended it would do so again. The status bar tells of it.
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        sendRequest: (type, params, token, next) =>
          isForeign(params) ? Promise.resolve(null as never) : next(type, params, token),
        sendNotification: (type, next, params) => (isForeign(params) ? Promise.resolve() : next(type, params)),
        handleDiagnostics: (uri, diagnostics, next) => {
          if (!this.isInInnerFolder(uri.fsPath)) next(uri, diagnostics);
        },
      },
    };
  }

  // The search of a folder also finds the models of a workspace folder that lies in it.
  private isInInnerFolder(file: string): boolean {
    const [owner, root] = [this.host.ownerOf(file), this.root];
    return owner !== undefined && root !== undefined && owner !== root && liesIn(owner, root) && liesIn(file, owner);
  }

  private fail(why: string): void {
    this.show({ busy: false, models: 0, failures: [this.complaint || why] });
  }

  private show(status: ServerStatus): void {
    for (const failure of status.failures) {
      if (!this.status.failures.includes(failure)) this.host.log.error(failure);
    }
    this.status = status;
    this.host.onStatus();
  }
}
