// Real VS Code: code-server on loopback, in a headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { TestContext } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";

import { Scratch } from "../test/scratch";

/** Tall, because lists and editors render only what is in view. */
export const WINDOW = { width: 1200, height: 1100 };

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "always",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function required(variable: string): string {
  return process.env[variable] ?? assert.fail(`${variable} is not set; run \`./dev editor --e2e\``);
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or set CHROMIUM");
}

async function addressIn(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (address) return address;
  }
  assert.fail(`${required("CODE_SERVER")} did not start`);
}

export class Workbench {
  private constructor(readonly page: Page) {}

  /** Installs the packaged extension into a new profile, and opens the folder. `bin` beside that is on PATH. */
  static async open(context: TestContext, folder: string): Promise<Workbench> {
    const stops: (() => Promise<unknown>)[] = [];
    context.after(async () => {
      for (const stop of stops.reverse()) await stop();
    });
    const home = new Scratch(context);
    home.write("data/code-server/User/settings.json", JSON.stringify(SETTINGS));
    const password = randomUUID();
    const env = {
      ...process.env,
      XDG_CONFIG_HOME: home.path("config"),
      XDG_DATA_HOME: home.path("data"),
      EXTENSIONS_GALLERY: "{}",
      PASSWORD: password,
      // Otherwise a login shell decides PATH.
      VSCODE_CLI: "1",
      PATH: [path.resolve(folder, "../bin"), process.env.PATH].join(path.delimiter),
    };
    const program = required("CODE_SERVER");
    execFileSync(program, ["--install-extension", required("ONNXLINT_VSIX")], { env, stdio: "pipe" });
    const flags = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(program, flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(server, "exit");
    stops.push(() => {
      if (server.pid !== undefined && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
      return ended;
    });
    const address = await addressIn(server.stdout);
    server.stdout.resume();

    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    });
    stops.push(() => browser.close());
    const page = await browser.newPage({ viewport: WINDOW });
    page.setDefaultTimeout(60_000);
    await page.route(
      (url) => url.origin !== address,
      (route) => route.abort(),
    );
    await page.request.post(`${address}/login`, { form: { password }, maxRedirects: 0 });
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    return new Workbench(page);
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async pick(label: string | RegExp): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async openFromExplorer(name: string): Promise<void> {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
  }

  async openByPath(file: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(file);
    await this.pick(path.basename(file));
  }

  /** Puts the cursor on a problem. */
  async goTo(text: string): Promise<void> {
    await this.problem(text).getByText(text).first().dblclick();
  }

  async hover(word: string): Promise<void> {
    await this.page.locator(".editor-instance .view-line").getByText(word, { exact: true }).hover();
  }

  /** Takes one of the actions that are offered at the cursor. */
  async quickFix(title: string): Promise<void> {
    await this.page.locator(".lightBulbWidget, .glyph-margin-widgets [class*=lightbulb]").first().waitFor();
    await this.page.keyboard.press("Control+.");
    // The list takes no click until the mouse has moved.
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await action.hover({ force: true });
    await action.click();
  }

  async quickFixInDump(title: string): Promise<void> {
    await this.page.locator(".editor-instance .monaco-editor.focused[data-uri^='onnxlint:']").waitFor();
    await this.page.keyboard.press("Control+.");
    await this.pick(title);
  }

  problem(text: string): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  }

  status(text: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** Waits until a line that holds `text` is underlined. */
  async underlined(text: string): Promise<void> {
    const line = this.page.locator(".editor-instance .view-line", { hasText: text }).first();
    const top = /top: ?(\d+px)/.exec((await line.getAttribute("style")) ?? "")?.[1] ?? "";
    const overlay = `.editor-instance .view-overlays > div:is([style*="top:${top}"], [style*="top: ${top}"])`;
    await this.page.locator(`${overlay} [class*=squiggly]`).first().waitFor({ state: "attached" });
  }
}
