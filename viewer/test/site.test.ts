// The static site. `ONNXLINT_SITE` names a built one; without it, the native program stands in for the npm package,
// which takes too long to compile for every change.

import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import * as os from "node:os";
import * as path from "node:path";
import { after, beforeEach, test } from "node:test";

import { CHECKOUT, launch, onnxlint, PROGRAM } from "./browser.ts";
import { model } from "./models.ts";

const STAND_IN = `export async function run(args, { files }) {
  const read = async ([name, file]) => [name, [...new Uint8Array(await file.arrayBuffer())]];
  return runNatively(args, await Promise.all(Object.entries(files).map(read)));
}`;
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "onnxlint-site-"));
const site = process.env.ONNXLINT_SITE ?? scratch;
fs.mkdirSync(path.join(scratch, "lib"));
fs.writeFileSync(path.join(scratch, "lib/browser.js"), STAND_IN);
fs.copyFileSync(path.join(PROGRAM, "../../viewer/out/site.html"), path.join(scratch, "index.html"));

const server = http.createServer(({ url = "" }, response) => {
  const file = path.join(site, url);
  if (!fs.existsSync(file)) return void response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "text/plain" }).end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
const requests: string[] = [];
page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
await page.exposeFunction("runNatively", (args: string[], files: [string, number[]][]) => {
  const folder = fs.mkdtempSync(path.join(scratch, "run-"));
  for (const [name, bytes] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), Buffer.from(bytes));
  }
  return onnxlint(args, folder);
});

beforeEach(() => page.goto(`${origin}/index.html`));
after(async () => {
  await browser.close();
  server.close();
  fs.rmSync(scratch, { recursive: true });
});

/** As from a file manager. */
async function drop(...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 700,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

function save(name: string, content: string | Uint8Array): string {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const external = '<float[4] w = ["location": "data/w.bin"]>';
const withData = save(
  "net/net.onnxtxt",
  model("y = Add(x, w)", `(float[batch,4] x) => (float[batch,4] y) ${external}`),
);
const data = save("net/data/w.bin", new Uint8Array(new Float32Array([1, 2, 3, 7]).buffer));

async function assertWeightsAreRead(): Promise<void> {
  await page.locator(".graph:not(:has(.error))").getByRole("treeitem", { name: "Add" }).click();
  assert.match(await page.locator(".details").innerText(), /1 to 7/);
}

test("a dropped model is drawn with its findings, and only the site's own files are fetched", async () => {
  await drop(path.join(CHECKOUT, "examples/fusion/folded.onnx"));
  await page.getByRole("button", { name: "pinned-dimension" }).waitFor();
  await page.getByLabel("Target").selectOption("onnxruntime");
  await page.getByLabel("Colour").selectOption({ index: 2 });
  await page.locator(".item.runs").first().waitFor();
  assert.ok(requests.length >= 2);
  for (const request of requests) assert.match(request.replace(origin, ""), /^GET \/(index\.html|lib\/[\w.-]+)$/);
});

test("a dropped folder brings the data files", async () => {
  await drop(path.dirname(withData));
  await assertWeightsAreRead();
});

test("a data file may follow its model", async () => {
  await page.locator("input[type=file]").setInputFiles(withData);
  await page.getByRole("button", { name: "missing-external-data" }).waitFor();
  await drop(data);
  await assertWeightsAreRead();
});

test("a file that is no model gets the diagnosis of the command line", async () => {
  const file = save("page.bin", "<!DOCTYPE html><html><body>Not found</body></html>");
  const [{ message }] = JSON.parse(onnxlint(["--isolated", "--format=json", file]).stdout).files[0].findings;
  await drop(file);
  await page.getByText(message.replaceAll("`", "")).waitFor();
});
