import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { api, chain, example, execute, folderWith, native, root, rulesOf, withExternalNaN } from "./installed.mjs";

const { check, dump, inspect, run, OnnxlintError } = api;
const folded = example("fusion/folded.onnx");
const good = example("fusion/good.onnx");
const natively = (...args) =>
  native([...args, "--isolated", "model.onnx"], { cwd: folderWith({ "model.onnx": folded }) }).stdout;

test("check, inspect and dump give what the native program prints", async () => {
  const report = JSON.parse(natively("check", "--format=json", "--target=ncnn", "--dim=batch=2"));
  assert.deepEqual(await check(folded, { targets: ["ncnn"], dims: { batch: 2 } }), { passed: false, ...report });
  assert.deepEqual(await inspect(folded), JSON.parse(natively("inspect", "--format=json")));
  assert.equal(await dump(folded, { cost: true }), natively("dump", "--cost"));
  assert.deepEqual(await dump(folded, { format: "json" }), JSON.parse(natively("dump", "--format=json")));
});

test("every kind of data is taken, and calls may overlap", async () => {
  const padded = Buffer.concat([Buffer.from("abc"), good]);
  const kinds = [padded.subarray(3), new Uint8Array(good).buffer, new Blob([good]), new File([good], "-ü.onnx")];
  const reports = await Promise.all(kinds.map((model) => check(model)));
  assert.ok(reports.every((report) => report.passed));
  assert.equal(reports[3].files[0].path, "./-ü.onnx");
});

test("only the configuration that is given counts", async () => {
  const config = 'fail-on = "never"';
  assert.equal((await check(folded, { config })).passed, true);
  assert.equal((await check(folded, { files: { ".onnxlint.toml": config } })).passed, false);
});

test("a file that is no model is a finding for check, and an error for inspect", async () => {
  const page = Buffer.from("<!DOCTYPE html><html></html>");
  assert.deepEqual(rulesOf(await check(page)), ["unreadable-model"]);
  await assert.rejects(inspect(page), { name: "OnnxlintError", message: /HTML/ });
});

test("mistakes in a call are named", async () => {
  await assert.rejects(check(good, { target: ["ncnn"] }), /unknown option `target`/);
  await assert.rejects(check(good, { select: ["unused-inptu"] }), /did you mean `unused-input`/);
  await assert.rejects(check(good, { config: "fail_on = 1" }), OnnxlintError);
  await assert.rejects(check("model.onnx"), /not a string/);
  await assert.rejects(check(good, { files: { "../w.bin": good } }), /plain relative path/);
});

test("weights are read in pieces, and only if they are needed", async () => {
  const [model, weights] = withExternalNaN(4 << 20);
  const lengths = [];
  const blob = new Blob([weights]);
  blob.slice = (start, end) => (lengths.push(end - start), Blob.prototype.slice.call(blob, start, end));
  const options = { name: "model.onnxtxt", files: { "w.bin": blob } };
  assert.equal((await check(model, { ...options, skipWeights: true })).passed, true);
  assert.deepEqual(lengths, []);
  assert.deepEqual(rulesOf(await check(model, options)), ["non-finite-weight"]);
  assert.ok(Math.max(...lengths) <= 1 << 20);
});

test("a Blob that cannot be read is an error that says why", async () => {
  const blob = new Blob([good]);
  blob.slice = () => ({ arrayBuffer: () => Promise.reject(new Error("the disk has gone")) });
  await assert.rejects(check(blob), /cannot read `model.onnx`: the disk has gone/);
  assert.equal((await check(good)).passed, true);
});

for (const [limit, words] of [
  [{ timeLimit: 0.01 }, /reached the time limit of 0.01 s/],
  [{ memoryLimit: 2 }, /ran out of memory under the limit of 2 MiB/],
]) {
  test(`${Object.keys(limit)} gives incomplete-analysis, and the next call works`, async () => {
    const report = await check(chain(100_000), { name: "chain.onnxtxt", failOn: "never", ...limit });
    assert.deepEqual([report.passed, rulesOf(report)], [false, ["incomplete-analysis"]]);
    assert.match(report.files[0].findings[0].message, words);
    assert.equal((await check(good)).passed, true);
  });
}

test("a call can be aborted, and the next one works", async () => {
  const slow = check(chain(200_000), { name: "chain.onnxtxt", signal: AbortSignal.timeout(20) });
  const next = check(good);
  await assert.rejects(slow, { name: "TimeoutError" });
  assert.equal((await next).passed, true);
});

test("run gives back the files that a command wrote", async () => {
  const files = { "a/pruned.onnx": example("pruned/pruned.onnx"), "good.onnx": good, "old.json": "" };
  const fixed = await run([".", "--fix", "--unsafe-fixes", "--report", "json=old.json"], { files });
  assert.deepEqual(Object.keys(fixed.files).sort(), ["a/pruned.onnx", "old.json"]);
  assert.deepEqual(rulesOf(await check(fixed.files["a/pruned.onnx"])), []);
});

test("the types describe the API", () => {
  const source = `import { check, dump, inspect, type Finding } from "onnxlint";
    const model = new Uint8Array();
    export const findings: Finding[] | undefined = (await check(model, { failOn: "error" })).files[0]?.findings;
    export const nodes: number = (await inspect(model)).nodes + (await dump(model, { format: "json" })).graphs.length;
    export const text: string = await dump(model);
    // @ts-expect-error
    await check(model, { failOn: "fatal" });
    // @ts-expect-error
    findings?.[0]?.mesage;`;
  const compiler = join(root, "npm", "node_modules", ".bin", "tsc");
  const args = ["--noEmit", "--strict", "--module", "nodenext", "use.mts"];
  assert.deepEqual(execute(compiler, args, { cwd: folderWith({ "use.mts": source }) }), {
    status: 0,
    stdout: "",
    stderr: "",
  });
});
