import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chain, example, execute, folderWith, native, program, root, rulesOf } from "./installed.mjs";
import { installed, withExternalNaN } from "./installed.mjs";

const good = example("fusion/good.onnx");

test("npx finds the program", () => {
  const result = execute("npx", ["--offline", "--no", "--", "onnxlint", "m.onnx"], {
    cwd: folderWith({ "m.onnx": good }),
  });
  assert.equal(result.status, 0, result.stderr);
});

test("a damaged package ends in an error, and not in a verdict", () => {
  const copy = folderWith({});
  cpSync(installed, copy, { recursive: true });
  truncateSync(join(copy, "lib", "onnxlint.wasm"), 100_000);
  const result = execute(process.execPath, [join(copy, "bin", "cli.js"), "--version"]);
  assert.equal(result.status, 2);
  assert.match(result.stderr, /^onnxlint: error: WebAssembly/);
});

for (const command of [
  "examples --format json",
  "audit examples --format json",
  "examples --format sarif --plugin examples/plugins/toml/npu.toml",
  "diff examples/fusion/good.onnx examples/fusion/folded.onnx",
  "targets examples/detector/detector.onnx",
  "test tests/rules",
  "absent.onnx",
]) {
  test(`\`${command}\` prints what the native program does`, () => {
    assert.deepEqual(execute(program, command.split(" "), { cwd: root }), native(command.split(" "), { cwd: root }));
  });
}

for (const folder of JSON.parse(process.env.ONNXLINT_MODELS)) {
  test(`the models in ${folder} get the native program's reports`, () => {
    const args = [".", "--isolated", "--format=json", "--time-limit=0"];
    const [ours, theirs] = [execute(program, args, { cwd: folder }), native(args, { cwd: folder })];
    assert.deepEqual(JSON.parse(ours.stdout), JSON.parse(theirs.stdout));
    assert.equal(ours.status, theirs.status);
  });
}

test("a model comes from a pipe, and much text goes into one", () => {
  const options = { cwd: folderWith({}), input: chain(50_000) };
  const args = ["dump", "-", "--stdin-filename", "chain.onnxtxt"];
  const result = execute(program, args, options);
  assert.ok(result.stdout.length > 1e6, result.stderr);
  assert.deepEqual(result, native(args, options));
});

test("--fix writes the native program's bytes, and nothing else", () => {
  const [ours, theirs] = [0, 1].map(() => folderWith({ "m.onnx": example("pruned/pruned.onnx") }));
  const args = ["m.onnx", "--fix", "--unsafe-fixes"];
  assert.deepEqual(execute(program, args, { cwd: ours }), native(args, { cwd: theirs }));
  assert.deepEqual(readFileSync(join(ours, "m.onnx")), readFileSync(join(theirs, "m.onnx")));
  assert.notDeepEqual(readFileSync(join(ours, "m.onnx")), example("pruned/pruned.onnx"));
  assert.deepEqual(readdirSync(ours), ["m.onnx"]);
});

test("a report does not overwrite a model under another name", () => {
  const cwd = folderWith({ "m.onnx": good });
  symlinkSync("m.onnx", join(cwd, "report.json"));
  assert.equal(execute(program, ["m.onnx", "-o", "report.json"], { cwd }).status, 2);
  assert.deepEqual(readFileSync(join(cwd, "m.onnx")), good);
});

test("external data is not read through a link that leaves the folder", () => {
  const [model, weights] = withExternalNaN(4);
  const cwd = folderWith({ "m.onnxtxt": model });
  symlinkSync(join(folderWith({ "w.bin": weights }), "w.bin"), join(cwd, "w.bin"));
  const args = ["m.onnxtxt", "--format", "json"];
  const result = execute(program, args, { cwd });
  assert.deepEqual(result, native(args, { cwd }));
  assert.ok(!result.stdout.includes("non-finite-weight"));
});

test("a pipe that nobody writes to does not hold a search up", () => {
  const cwd = folderWith({ "m.onnx": good });
  assert.equal(execute("mkfifo", ["pipe.onnx"], { cwd }).status, 0);
  assert.equal(execute(program, ["."], { cwd, timeout: 60_000 }).status, native(["."], { cwd }).status);
});

// No model is known to crash the program, so this one is given too small a stack.
test("a crash costs one model, and the others are still checked", () => {
  const imports = 'opset_import: ["" : 18, "local" : 1]';
  let text = `<ir_version: 9, ${imports}> g (float[N] x, bool c) => (float[N] y) { y = local.f0(x, c) }`;
  for (let call = 0; call < 8; call++) {
    let body = call < 7 ? `y = local.f${call + 1}(x, c)` : "y = Neg(x)";
    for (let depth = 0; depth < 25; depth++) {
      body = `y = If<then_branch = t () => (float[N] y) { ${body} }, else_branch = e () => (float[N] y) { y = Abs(x) }>(c)`;
    }
    text += `\n<domain: "local", ${imports}> f${call} (x, c) => (y) { ${body} }`;
  }
  const deep = Buffer.from(text);
  const cwd = folderWith({ "a.onnx": good, "b.onnxtxt": deep, "c.onnx": example("fusion/training.onnx") });
  const result = execute(process.execPath, ["--stack-size=75", program, ".", "--format=json"], { cwd });
  const { files } = JSON.parse(result.stdout);
  assert.deepEqual([result.status, ...files.map((file) => file.complete)], [2, true, false, true]);
  assert.deepEqual(rulesOf({ files: [files[1]] }), ["incomplete-analysis"]);
  assert.deepEqual(files[2], JSON.parse(native([".", "--format=json"], { cwd }).stdout).files[2]);
});

test("the language server is said to be missing", () => {
  const result = execute(program, ["server"], { input: "" });
  assert.equal(result.status, 2);
  assert.match(result.stderr, /npm package has no language server/);
});

for (const args of [
  ["--changed-since", "HEAD"],
  ["--plugin", "rules.py"],
  ["--plugin", "rules.so"],
]) {
  test(`${args.join(" ")} says what the package lacks`, () => {
    const cwd = folderWith({ "m.onnx": good, "rules.py": "", "rules.so": "" });
    const result = execute(program, ["m.onnx", ...args], { cwd });
    assert.equal(result.status, 2);
    assert.match(result.stderr, /npm package cannot .*native program/);
  });
}
