// Times the page on the given models: node bench/speed.ts MODEL...

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import { at, type ViewDocument } from "../src/document.ts";
import { launch, onnxlint } from "../test/browser.ts";

const ROUNDS = 5;

const models = process.argv.slice(2).map((name) => path.resolve(name));
if (models.length === 0) throw new Error("name the models to time");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "onnxlint-bench-"));
const file = path.join(folder, "page.html");
const browser = await launch();
const system = await browser.newBrowserCDPSession();

/** Of all the browser's processes. Unlike the clock, it hardly depends on what else the machine does. */
async function processorTime(): Promise<number> {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

/** Up to the end of the frame that shows the result. */
async function timed(page: Page, action: () => Promise<unknown>): Promise<[number, number]> {
  const [used, start] = [await processorTime(), performance.now()];
  await action();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  return [performance.now() - start, (await processorTime()) - used];
}

function median(numbers: number[]): string {
  return at(
    numbers.toSorted((a, b) => a - b),
    numbers.length >> 1,
  ).toFixed(0);
}

console.log("Medians in ms, by the clock and (in brackets) of processor time.\n");
console.log("| Model | Nodes | Page | First picture | Search | Go to a node | Close its box | Open it again |");
console.log("|---|---|---|---|---|---|---|---|");
for (const model of models) {
  const { exitCode, stderr } = onnxlint(["view", "--isolated", model, "-o", file]);
  if (exitCode !== 0) throw new Error(stderr);
  const json = /id="document">(.*?)<\/script>/s.exec(fs.readFileSync(file, "utf8"))?.[1] ?? "";
  const nodes = (JSON.parse(json) as ViewDocument).model?.nodes ?? [];
  const middle = nodes.slice(nodes.length >> 1).find(({ name, op }) => name && op !== "Constant")?.name;
  if (!middle) throw new Error(`${model} has no named node to search for`);

  const rounds: [number, number][][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const steps = [
      () => page.goto(pathToFileURL(file).href),
      () => page.keyboard.press("/").then(() => page.keyboard.insertText(middle)),
      ...["Enter", "Backspace", "Enter"].map((key) => () => page.keyboard.press(key)),
    ];
    const times = [];
    for (const step of steps) times.push(await timed(page, step));
    if ((await page.locator('.item.open[aria-selected="true"]').count()) !== 1) throw new Error("no box was opened");
    rounds.push(times);
    await page.close();
  }
  const cells = at(rounds, 0).map((_, step) => {
    const times = rounds.map((each) => at(each, step));
    return `${median(times.map(([clock]) => clock))} (${median(times.map(([, processor]) => processor))})`;
  });
  const size = `${(fs.statSync(file).size / 1e6).toFixed(1)} MB`;
  console.log(`| ${[path.basename(model), nodes.length.toLocaleString("en-US"), size, ...cells].join(" | ")} |`);
}
await browser.close();
fs.rmSync(folder, { recursive: true });
