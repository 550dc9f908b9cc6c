import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { checkOptions, findProgram, ProgramNotFound } from "../src/program";
import { Scratch } from "./scratch";

function setPath(context: TestContext, value: string): void {
  const before = process.env.PATH;
  process.env.PATH = value;
  context.after(() => (process.env.PATH = before));
}

test("a program in the folder is used only with trust", (context) => {
  const [scratch, system] = [new Scratch(context), new Scratch(context)];
  const local = scratch.write(".venv/bin/onnxlint", "", 0o755);
  const installed = system.write("onnxlint", "", 0o755);
  setPath(context, system.folder);
  for (const path of ["", ".venv/bin/onnxlint", "${workspaceFolder}/.venv/bin/onnxlint"]) {
    assert.equal(findProgram(scratch.setup({ path })), local);
    assert.equal(findProgram(scratch.setup({ path, trusted: false })), installed);
  }
});

test("a relative entry of PATH finds nothing", (context) => {
  const scratch = new Scratch(context);
  scratch.write("onnxlint", "", 0o755);
  setPath(context, ".:");
  const before = process.cwd();
  process.chdir(scratch.folder);
  try {
    assert.throws(
      () => findProgram(scratch.setup({ path: "", trusted: false }), scratch.path("none")),
      ProgramNotFound,
    );
  } finally {
    process.chdir(before);
  }
});

test("a wrong setting is named, and not replaced by another program", (context) => {
  const setup = new Scratch(context).setup({ path: "/nowhere/onnxlint" });
  assert.throws(() => findProgram(setup), /`onnxlint.path` is `\/nowhere\/onnxlint`/);
});

test("the bundled program is the last resort", (context) => {
  const [scratch, system] = [new Scratch(context), new Scratch(context)];
  const bundled = system.write("bundled/onnxlint", "", 0o755);
  setPath(context, system.folder);
  assert.equal(findProgram(scratch.setup({ path: "" }), bundled), bundled);
  assert.equal(findProgram(scratch.setup({ path: "tools/onnxlint", trusted: false }), bundled), bundled);
  assert.throws(() => findProgram(scratch.setup({ path: "tools/onnxlint" }), bundled), ProgramNotFound);
  const installed = system.write("onnxlint", "", 0o755);
  assert.equal(findProgram(scratch.setup({ path: "" }), bundled), installed);
});

test("without trust, no configuration, argument or plugin applies", (context) => {
  const setup = new Scratch(context).setup({ arguments: ["--config", "lint.toml"], trustPlugins: true });
  assert.deepEqual(checkOptions(setup), ["--trust-plugins", "--config", "lint.toml"]);
  assert.deepEqual(checkOptions({ ...setup, trusted: false }), ["--isolated"]);
});
