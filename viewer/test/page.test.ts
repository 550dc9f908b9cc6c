// The page that `onnxlint view` writes, used as a person would use it.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { CHECKOUT, launch, onnxlint } from "./browser.ts";
import { chain, LAYERED, model, NESTED } from "./models.ts";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "onnxlint-viewer-"));
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
const mishaps: string[] = [];
page.on("pageerror", (error) => mishaps.push(String(error)));
page.on("console", (message) => mishaps.push(message.text()));
page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));

afterEach(() => assert.deepEqual(mishaps.splice(0), []));
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

async function open(file: string, ...options: string[]): Promise<void> {
  const output = path.join(folder, "page.html");
  fs.rmSync(output, { force: true });
  onnxlint(["view", "--isolated", file, "-o", output, ...options]);
  await page.goto(pathToFileURL(output).href);
}

function save(text: string, name = "model.onnxtxt"): string {
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

const titles = (selector: string) => page.locator(`${selector} .title`).allTextContents();
const selected = () => page.locator('.item[aria-selected="true"]');
const selectedName = () => selected().getAttribute("aria-label");
const details = () => page.locator(".details").innerText();

async function search(words: string): Promise<void> {
  await page.keyboard.press("/");
  await page.keyboard.insertText(words);
  await page.keyboard.press("Enter");
}

async function assertSelectedIsInView(): Promise<void> {
  const [item, view] = [await selected().boundingBox(), await page.locator(".graph").boundingBox()];
  assert.ok(item && view);
  assert.ok(item.x >= view.x && item.x + item.width <= view.x + view.width);
  assert.ok(item.y >= view.y && item.y + item.height <= view.y + view.height);
}

test("a finding is marked, and choosing it lights the way of the batch axis", async () => {
  await open("examples/fusion/folded.onnx");
  assert.deepEqual((await titles(".item.warning")).sort(), ["Concat", "Constant"]);
  assert.ok((await page.locator(".line text").allTextContents()).includes("float[batch,8,16,16]"));
  await page.getByRole("button", { name: "pinned-dimension" }).click();
  assert.match((await selectedName()) ?? "", /^Concat/);
  assert.deepEqual(await titles(".item.lit"), ["image", "Conv", "Concat"]);
  assert.equal(await page.locator(".line.lit").count(), 2);
  assert.match(await page.locator(".findings .body").innerText(), /make that an input again/);
});

test("the panel gives attributes and the statistics of weights", async () => {
  const weights = "<float[4,4] w = {-2,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,6}>";
  await open(save(model("[fc] y = Gemm<transB = 1>(x, w)", `(float[batch,4] x) => (float[batch,4] y) ${weights}`)));
  await page.getByRole("treeitem", { name: "Gemm" }).click();
  assert.match(await details(), /transB = 1[^]*Range\s+-2 to 6\s+Mean\s+0.25[^]*Zeros\s+14 \(87.5%\)/);
});

test("modules are boxes that open and close, and a finding opens those around it", async () => {
  await open(save(LAYERED));
  assert.equal(await page.locator(".item.is-node").count(), 0);
  assert.deepEqual(await titles(".item.warning"), ["attention"]);
  const box = page.locator(".item.closed").first();
  await box.click();
  assert.equal(await page.locator(".item.is-node").count(), 10);
  await selected().locator(".heading").click();
  assert.equal(await page.locator(".item.is-node").count(), 0);

  await page.keyboard.press("n");
  assert.match((await selectedName()) ?? "", /^Softmax/);
  await assertSelectedIsInView();
  assert.equal(await page.locator(".item.lit").count(), 47); // The input, and all up to the fault.
});

test("no two items overlap, and each lies in its box", async () => {
  await open(save(NESTED));
  const faults = await page.locator(".item").evaluateAll((items) => {
    const shapes = items.map((item) => ({
      level: Number(item.ariaLevel),
      rect: item.querySelector(".outline")?.getBoundingClientRect() ?? new DOMRect(),
    }));
    return shapes.filter(({ level, rect: a }, index) => {
      const meets = (b: DOMRect) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      const box = shapes.slice(0, index).findLast((other) => other.level < level)?.rect ?? a;
      const isInside = box.left <= a.left && a.right <= box.right && box.top <= a.top && a.bottom <= box.bottom;
      return !isInside || shapes.slice(0, index).some((other) => other.level === level && meets(other.rect));
    }).length;
  });
  assert.equal(faults, 0);
});

test("a value that every row reads is one trunk, which reaches them all", async () => {
  const steps = Array.from({ length: 10 }, (_, step) => `v${step + 1} = Add(v${step}, mask)`);
  await open(save(model(["mask = Abs(x)", "v0 = Neg(x)", ...steps, "y = Neg(v10)"].join("\n"))));
  await search("Abs");
  const [crossings, arrows] = await page.locator(".line.near").evaluateAll((lines) => {
    const rects = lines.map((line) => line.getBoundingClientRect());
    const middle = (Math.min(...rects.map(({ top }) => top)) + Math.max(...rects.map(({ bottom }) => bottom))) / 2;
    return [
      rects.filter(({ top, bottom }) => top < middle && middle < bottom).length,
      lines.filter((line) => line.querySelector(".arrow")).length,
    ];
  });
  assert.ok(crossings === 1 || crossings === 2, `${crossings} lines side by side`);
  assert.equal(arrows, 11); // Its own input, and the ten readers.
});

test("the keyboard follows the data into subgraphs and functions", async () => {
  await open(save(NESTED));
  assert.deepEqual(await titles(".item.open"), ["If", "then_branch", "else_branch"]);
  await search("inner");
  await page.keyboard.press("ArrowUp");
  assert.equal(await selectedName(), "Neg, first");
  await search("inner");
  await page.keyboard.press("Backspace");
  assert.equal(await selectedName(), "then_branch, 1 node");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowRight");
  assert.equal(await selectedName(), "Sin, inner");

  await search("call");
  await page.keyboard.press("Enter");
  assert.deepEqual(await titles(".item"), ["p", "Add", "q"]);
  await page.getByRole("button", { name: "my.Twice call" }).click();
  assert.equal(await selectedName(), "my.Twice, call");
});

test("a large graph without modules is folded, and search reaches any node", async () => {
  await open(save(chain(5000, (place) => `n${place}`)));
  assert.equal(await page.locator(".item").count(), 14);
  await search("n4321");
  assert.equal(await selectedName(), "Tanh, n4321");
  await assertSelectedIsInView();
  assert.ok((await page.locator(".item").count()) < 200);
});

test("nodes are coloured by cost and by where a target runs them", async () => {
  const profile = save('format = 1\nname = "npu"\nfallback = "onnxruntime"\n[operators]\nMatMul = true\n', "npu.toml");
  await open(save(model("a = MatMul(x, x)\ny = Tanh(a)", "(float[64,64] x) => (float[64,64] y)")), "--target", profile);
  await page.getByLabel("Colour").selectOption("Cost");
  assert.deepEqual(await titles(".item.heat-5"), ["MatMul"]);
  await page.getByLabel("Colour").selectOption("npu");
  assert.deepEqual([await titles(".item.runs"), await titles(".item.falls-back")], [["MatMul"], ["Tanh"]]);
});

test("a graph with a cycle and an undefined value is drawn whole", async () => {
  await open(save(model('["/m/a"] a = Add(b, x)\n["/k/b"] b = Add(a, nowhere)\n["/m/c"] y = Neg(b)')));
  assert.deepEqual((await titles(".item:not(.open)")).sort(), ["Add", "Add", "Neg", "nowhere", "x", "y"]);
  assert.ok((await page.locator(".item.error").count()) > 0);
});

test("names from the model stay text", async () => {
  const names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "__proto__", "$& @DOCUMENT@ `a`"];
  await open(
    save(
      chain(
        names.length,
        (place) => names[place] ?? "",
        () => "Softmax<axis = 0>",
      ),
    ),
  );
  for (const name of names) {
    await search(name);
    assert.ok((await details()).includes(name), name);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("the page may fetch nothing, not even from its own folder", async () => {
  await open(save(NESTED));
  const refusal = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("model.onnxtxt").catch(() => undefined);
      }),
  );
  assert.equal(refusal, "connect-src");
  await page.goto("about:blank");
  mishaps.length = 0;
});

test("it follows the system's light or dark, and can be switched", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await open(save(NESTED));
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByRole("button", { name: "light and dark" }).click();
  assert.equal(await background(), light);
});

test("a file that is no model gets the diagnosis of the command line", async () => {
  const file = save(`version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`, "lfs.onnx");
  const [{ message, help }] = JSON.parse(onnxlint(["--isolated", "--format=json", file]).stdout).files[0].findings;
  await open(file);
  const shown = await page.locator(".findings").innerText();
  for (const text of [message, help]) assert.ok(shown.includes(text.replaceAll("`", "")), shown);
});

test("in an editor, a node's source line is a link", async () => {
  const traced = path.join(CHECKOUT, "editors/vscode/test/traced");
  fs.copyFileSync(path.join(traced, "fusion.py.txt"), path.join(folder, "fusion.py"));
  const requests: { open: string; path: string }[] = [];
  await page.exposeFunction("toEditor", (request: (typeof requests)[0]) => requests.push(request));
  await page.addInitScript("acquireVsCodeApi = () => ({ postMessage: toEditor })");
  onnxlint(["view", path.join(traced, "fusion.onnx"), "--source-root=.", "-o", "traced.html"], folder);
  await page.goto(pathToFileURL(path.join(folder, "traced.html")).href);
  await search("Concat");
  assert.match(await page.locator(".details .source").innerText(), /fusion.py:\d+ in forward[^]*torch.cat/);
  await page.locator(".details .source button").click();
  await page.getByRole("button", { name: "Open as text" }).click();
  await page.evaluate("toEditor({ open: 'end' })");
  assert.deepEqual(
    requests.map((request) => request.path ?? request.open),
    ["fusion.py", "text", "end"],
  );
});
