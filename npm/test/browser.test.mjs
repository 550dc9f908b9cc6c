import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { api, chain, example, execute, folderWith, installed, rulesOf, withExternalNaN } from "./installed.mjs";

const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'";

async function serveLibrary() {
  const library = join(installed, "lib");
  const files = new Map(readdirSync(library).map((name) => [`/${name}`, readFileSync(join(library, name))]));
  const server = createServer(({ url }, response) => {
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "Content-Type": type, "Content-Security-Policy": policy });
    response.end(files.get(url) ?? "<!DOCTYPE html><input type=file multiple>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

test("Chromium checks the files that a user picks", async (context) => {
  const server = await serveLibrary();
  context.after(() => server.close());
  const executablePath = execute("sh", ["-c", "command -v chromium"]).stdout.trim();
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const [model, weights] = withExternalNaN(1 << 20);
  const folded = example("fusion/folded.onnx");
  const files = { "chain.onnxtxt": chain(100_000), "model.onnx": folded, "m.onnxtxt": model, "w.bin": weights };
  const folder = folderWith(files);
  await page.setInputFiles(
    "input",
    Object.keys(files).map((name) => join(folder, name)),
  );
  const [stopped, ordinary, external] = await page.evaluate(async () => {
    const { check } = await import("/browser.js");
    const [long, binary, text, data] = document.querySelector("input").files;
    return [
      await check(long, { memoryLimit: 2 }),
      await check(await binary.arrayBuffer()),
      await check(text, { files: { [data.name]: data } }),
    ];
  });
  assert.deepEqual(rulesOf(stopped), ["incomplete-analysis"]);
  assert.deepEqual(ordinary, await api.check(folded));
  assert.deepEqual(rulesOf(external), ["non-finite-weight"]);
});
