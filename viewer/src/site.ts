// The start of the static site, which lints what is dropped on it with the npm package.

import type { ViewDocument } from "./document.ts";
import { button, html } from "./dom.ts";
import { droppedFiles, type Files, pickedFiles } from "./dropped.ts";
import { chooser, show } from "./viewer.ts";

const MODEL = /\.(onnx|onnxtxt|onnxtext|txtpb|textproto|prototxt|pbtxt|onnxjson)$/i;

const page = document.body.appendChild(html("div"));
const picker = document.body.appendChild(html("input", { type: "file", multiple: "", hidden: "" }));

let files: Files = new Map();
let model = "";
let target = "";
let targets: string[] | undefined;
/** The data files that the model on the screen names. */
let wanted: string[] = [];
let running = new AbortController();

function showStart(status: string, isFailure = false): void {
  page.className = "start";
  document.body.onkeydown = null;
  page.replaceChildren(
    html("h1", {}, "onnxlint"),
    html("p", {}, "Drop an ONNX model here, with its data files or as a folder, to see its graph and its findings."),
    button({ class: "primary" }, () => picker.click(), "Choose files"),
    html("p", { class: "muted" }, "The model is checked in this browser. Nothing is uploaded."),
    html("p", { role: "status", class: isFailure ? "failure" : undefined }, status),
  );
}

function controls(): HTMLElement[] {
  const choice = (label: string, names: string[], chosen: string, set: (index: number) => void) => {
    const { select, element } = chooser(label, names, (index) => {
      set(index);
      void lint();
    });
    select.selectedIndex = Math.max(0, names.indexOf(chosen));
    return element;
  };
  const models = [...files.keys()].filter((name) => MODEL.test(name));
  return [
    ...(models.length > 1 ? [choice("Model", models, model, (index) => (model = models[index] ?? model))] : []),
    choice("Target", ["None", ...(targets ?? [])], target, (index) => (target = targets?.[index - 1] ?? "")),
    button({}, () => picker.click(), "Choose files"),
  ];
}

async function lint(): Promise<void> {
  running.abort();
  const { signal } = (running = new AbortController());
  showStart(`Checking ${model}…`);
  try {
    const { run } = await import("./lib/browser.js");
    const json = async (args: string[]): Promise<unknown> => {
      const { stdout, stderr } = await run(args, { files: Object.fromEntries(files), signal });
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    };
    targets ??= ((await json(["targets", "--format=json"])) as { targets: { name: string }[] }).targets.map(
      ({ name }) => name,
    );
    const options = ["--isolated", "--format=json", ...(target ? [`--target=${target}`] : [])];
    const view = (await json(["view", ...options, "--", model])) as ViewDocument;
    if (signal.aborted) return;
    wanted = [...new Set(view.model?.values.flatMap(({ tensor }) => tensor?.file ?? []))];
    show(page, view, controls());
  } catch (error) {
    if (!signal.aborted) showStart(error instanceof Error ? error.message : String(error), true);
  }
}

/** Files that the shown model names as its data are added to it. Any others take its place. */
async function take(dropped: Files): Promise<void> {
  const names = [...dropped.keys()];
  const [first] = names;
  if (first === undefined) return;
  const placeOf = (name: string) => wanted.find((path) => path === name || path.endsWith(`/${name}`));
  const named = names.find((name) => MODEL.test(name));
  if (!named && names.some(placeOf)) {
    const folder = model.slice(0, model.lastIndexOf("/") + 1);
    for (const [name, file] of dropped) files.set(folder + (placeOf(name) ?? name), file);
  } else {
    [files, model] = [dropped, named ?? first];
  }
  await lint();
}

picker.addEventListener("change", () => {
  void take(pickedFiles(picker.files ?? []));
  picker.value = ""; // So that the same file can be chosen again, once it has changed.
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (!event.dataTransfer) return;
  droppedFiles(event.dataTransfer).then(take, (error: unknown) =>
    showStart(`The files cannot be read: ${error}`, true),
  );
});
showStart("");
