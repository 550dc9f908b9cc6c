// Uses the packaged extension as a person would. Pictures of each step go to build/editor/.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { GOOD, ONNXLINT, PRUNED, ROOT, Scratch, TEXT_MODEL } from "../test/scratch";
import { WINDOW, Workbench } from "./workbench";

test("the extension in VS Code", async (context) => {
  const scratch = new Scratch(context);
  const folder = scratch.path("project");
  scratch.copy(PRUNED, "project/pruned.onnx");
  scratch.write("project/.onnxlint.toml", 'select = ["stale-shape", "unused-input", "training-mode-operator"]\n');
  scratch.write("project/.vscode/settings.json", JSON.stringify({ "onnxlint.path": "tools/onnxlint" }));
  scratch.write("project/tools/onnxlint", `#!/bin/sh\ntouch ../ran\nexec '${ONNXLINT}' "$@"\n`, 0o755);

  const code = await Workbench.open(context, folder);
  const { page } = code;
  const gone = { state: "detached" } as const;
  const picture = (name: string, clip = { x: 0, y: 0, ...WINDOW }) =>
    page.screenshot({ path: path.join(ROOT, "build/editor", `${name}.png`), clip });
  const step = async (name: string, act: () => Promise<void>) => {
    try {
      await page.mouse.move(0, 0); // A tooltip would take the next click.
      await act();
      console.log(`passed: ${name}`);
    } finally {
      await picture(name.replace(/\W+/g, "-"));
    }
  };

  await step(
    "without trust, the bundled program runs, and the folder's configuration and program are not used",
    async () => {
      await page.getByRole("button", { name: /No, I don't trust/ }).click();
      await code.status("onnxlint: 1 model").waitFor();
      await code.command("Problems: Focus on Problems View");
      await code.problem("reaches no output").waitFor();
      assert.ok(!fs.existsSync(scratch.path("ran")));
    },
  );

  await step("a model opens as its dump, with findings on their lines", async () => {
    await code.openFromExplorer("pruned.onnx");
    await code.underlined('initializer "classify.weight"');
    await page.locator(".tabs-container .tab").nth(1).waitFor(gone);
    await code.problem("is declared as").click();
    await code.status("Ln 22, Col").waitFor();
    await code.underlined("# declared float[batch,10]");
  });

  await step("the dump is read-only", async () => {
    await page.locator(".editor-instance .view-line", { hasText: "# declared" }).click();
    await page.keyboard.type("x");
    await page.getByText("read-only").first().waitFor();
  });

  await step("with trust, they are used", async () => {
    await code.command("Workspaces: Manage Workspace Trust");
    await page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await code.status("Restricted Mode").waitFor(gone);
    await page.keyboard.press("Escape");
    await code.problem("reaches no output").waitFor(gone);
    await code.problem("is declared as").waitFor();
    assert.ok(fs.existsSync(scratch.path("ran")));
  });

  await step("a new export refreshes the dump and the findings", async () => {
    await code.command("View: Close All Editors");
    await code.openFromExplorer("pruned.onnx");
    await code.problem("is declared as").click();
    await code.underlined("# declared");
    scratch.copy(GOOD, "project/pruned.onnx");
    await code.problem("is declared as").waitFor(gone);
    await page.locator(".view-line", { hasText: "# declared" }).waitFor(gone);
    await page.locator(".view-line", { hasText: "output float" }).waitFor();
  });

  await step("a text model is underlined in place, and a rule explains itself", async () => {
    scratch.write("project/tiny.onnxtxt", TEXT_MODEL);
    await code.problem("`mask`").click();
    await code.underlined("mask");
    await code.problem("`mask`").getByText("unused-input").click();
    await page.locator(".tab", { hasText: "unused-input" }).waitFor();
    await page.locator(".view-line", { hasText: "unused-input" }).first().waitFor();
    fs.rmSync(scratch.path("project/tiny.onnxtxt"));
    await code.problem("`mask`").waitFor(gone);
  });

  await step("a text model has hovers and quick fixes, and is linted as it is typed", async () => {
    scratch.write("project/typed.onnxtxt", TEXT_MODEL);
    await code.goTo("`mask`");
    await code.hover("Relu");
    await page.locator(".monaco-hover", { hasText: "Range: " }).waitFor();
    await picture("hover");
    await code.goTo("`mask`");
    await code.quickFix("Unsafe fix");
    await code.problem("`mask`").waitFor(gone);
    assert.equal(fs.readFileSync(scratch.path("project/typed.onnxtxt"), "utf8"), TEXT_MODEL);
    await code.command("View: Revert and Close Editor");
    await code.goTo("`mask`");
    await code.quickFix("Allow `unused-input`");
    await page.locator(".view-line", { hasText: "say why this is fine" }).waitFor();
    await page.keyboard.type("Kept.");
    await page.keyboard.press("Control+s");
    await code.problem("`mask`").waitFor(gone);
    assert.match(fs.readFileSync(scratch.path("project/.onnxlint.toml"), "utf8"), /reason = "Kept."/);
    await code.command("View: Close All Editors");
    fs.rmSync(scratch.path("project/typed.onnxtxt"));
  });

  await step("a quick fix rewrites a binary model", async () => {
    scratch.copy(PRUNED, "project/pruned.onnx");
    await code.goTo("is declared as");
    await code.quickFixInDump("(rewrites pruned.onnx)");
    await code.problem("is declared as").waitFor(gone);
    await page.locator(".view-line", { hasText: "# declared" }).waitFor(gone);
    scratch.copy(GOOD, "project/pruned.onnx");
  });

  await step("a mistake in the configuration is shown on its line", async () => {
    scratch.write("project/.onnxlint.toml", 'fail_on = "note"\n');
    await code.status("onnxlint: incomplete").waitFor();
    await code.command("Notifications: Clear All Notifications");
    await code.problem("did you mean `fail-on`").click();
    await code.underlined("fail_on");
    scratch.write("project/.onnxlint.toml", 'select = ["training-mode-operator", "orphan-initializer"]\n');
    await code.status("onnxlint: 1 model").waitFor();
  });

  await step("a finding is on the Python line that made its node", async () => {
    await code.command("View: Close All Editors");
    scratch.addTracedModel("project");
    await page.setViewportSize({ width: 1280, height: 860 });
    await code.command("View: Two Rows Editor Layout");
    await code.command("View: Focus First Editor Group");
    await code.problem("(in fusion.onnx)").click();
    await code.underlined("F.dropout(fused, 0.5)");
    await page.locator(".editor-group-container").nth(1).click();
    await code.problem("the node in the model").click();
    await code.underlined("= Dropout");
    await picture("vscode", { x: 0, y: 34, width: 1280, height: 700 });
    await page.setViewportSize(WINDOW);
  });

  await step("a model opens as a graph", async () => {
    await code.command("View: Close All Editor Groups");
    await code.openFromExplorer("fusion.onnx");
    await page.locator(".view-line", { hasText: "graph main" }).waitFor();
    await code.command("onnxlint: Show Graph");
    const graph = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await graph.getByText("training-mode-operator").first().waitFor();
  });

  await step("a file from outside the workspace says what it is", async () => {
    await code.command("View: Close All Editor Groups");
    await code.openByPath(scratch.write("downloads/page.onnx", "<!DOCTYPE html><html></html>"));
    await code.underlined("HTML");
    await code.problem("unreadable-model").waitFor();
    await code.command("View: Close All Editors");
    await code.problem("unreadable-model").waitFor(gone);
  });

  // The two orphans share a rule and a file, so VS Code would merge them if they shared a column too.
  const runTask = async (label: string | RegExp) => {
    scratch.copy(PRUNED, "project/pruned.onnx");
    await code.command("Tasks: Run Test Task");
    await code.pick(label);
    await page.locator(".xterm-rows", { hasText: "[orphan-initializer]" }).waitFor();
    await code.command("Problems: Focus on Problems View");
    await code.problem("`classify.weight`").waitFor();
    await code.problem("`classify.bias`").waitFor();
  };

  await step("the task fills the Problems panel", async () => {
    scratch.write("project/.vscode/settings.json", JSON.stringify({ "onnxlint.lint": "opened" }));
    await code.status("onnxlint: 0 models").waitFor();
    await runTask("onnxlint: check");
  });

  await step("so does the plain task", async () => {
    scratch.write("bin/onnxlint", `#!/bin/sh\nexec '${ONNXLINT}' "$@"\n`, 0o755);
    scratch.copy("editors/matchers/tasks.json", "project/.vscode/tasks.json");
    await code.command("Terminal: Kill All Terminals");
    await page.reload();
    await code.status("onnxlint: 0 models").waitFor();
    await runTask(/^onnxlint(?!:)/);
  });

  await step("each folder of a workspace has its own configuration and server", async () => {
    scratch.write("project/.vscode/settings.json", "{}");
    scratch.write("project/.onnxlint.toml", 'select = ["unused-input", "dead-node"]\n');
    scratch.write("project/inner/.onnxlint.toml", 'select = ["stale-shape"]\n');
    scratch.copy(GOOD, "project/pruned.onnx");
    scratch.copy(PRUNED, "project/inner/nested.onnx");
    scratch.write("project/outer.onnxtxt", TEXT_MODEL);
    const folders = JSON.stringify({ folders: [{ path: "." }, { path: "inner" }] });
    const workspace = scratch.write("project/both.code-workspace", folders);
    await page.goto(`${new URL(page.url()).origin}/?workspace=${encodeURIComponent(workspace)}`);
    await code.status(" models").waitFor();
    await code.command("Problems: Focus on Problems View");
    await code.problem("`mask`").waitFor();
    await code.goTo("is declared as");
    assert.equal(await code.problem("reaches no output").count(), 0);
    await code.quickFixInDump("(rewrites nested.onnx)");
    await code.problem("is declared as").waitFor(gone);
  });
});
