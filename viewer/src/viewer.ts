// Puts the parts of the page together.

import { type Colouring, colouringsOf } from "./colourings.ts";
import { type Context, detailsOf } from "./details.ts";
import { at, type Model, type ViewDocument } from "./document.ts";
import { button, type Content, html } from "./dom.ts";
import { FindingList } from "./finding_list.ts";
import { GraphView } from "./graph_view.ts";
import { editor } from "./host.ts";
import { onKey } from "./keys.ts";
import { Marks } from "./marks.ts";
import { Scene } from "./scene.ts";
import { Search } from "./search.ts";

export function chooser(label: string, names: readonly string[], onChoose: (index: number) => void) {
  const select = html("select", {}, ...names.map((name) => html("option", {}, name)));
  select.addEventListener("change", () => onChoose(select.selectedIndex));
  return { select, element: html("label", {}, html("span", {}, label), select) };
}

function themeButton(): HTMLElement {
  return button(
    { "aria-label": "Switch between light and dark", title: "Light or dark" },
    () => {
      document.body.dataset.theme = getComputedStyle(document.body).colorScheme === "dark" ? "light" : "dark";
    },
    "◐",
  );
}

function header(path: string, controls: Content[]): HTMLElement {
  return html(
    "header",
    {},
    html("h1", { title: path }, html("span", {}, "onnxlint "), path.replace(/.*[/\\]/, "")),
    ...controls,
    editor ? button({}, () => editor?.postMessage({ open: "text" }), "Open as text") : themeButton(),
  );
}

function legendOf(colouring: Colouring | undefined): (HTMLElement | string)[] {
  if (!colouring) return [];
  const keys = colouring.legend.map(({ tone, words }) => html("span", {}, html("i", { class: tone }), words));
  return [...keys, colouring.remark ?? ""];
}

function showModel(into: HTMLElement, view: ViewDocument, model: Model, extra: Content[]): void {
  const scene = new Scene(model, view);
  const marks = new Marks(view.findings, scene.subjects);
  const colourings = colouringsOf(scene);
  const { roots } = scene;
  const details = html("section", { class: "details", "aria-label": "Details", tabindex: 0 });
  const legend = html("div", { class: "legend" });
  const notice = html("p", { class: "notice", role: "status" });

  const graph = new GraphView(scene, marks, (item) => {
    details.replaceChildren(detailsOf(context, item, graph.root));
    details.scrollTop = 0;
    graphs.select.selectedIndex = roots.indexOf(graph.root);
    notice.textContent = "";
  });
  const findings = new FindingList(view, (index) => {
    const subject = index === undefined ? undefined : scene.subjects[index];
    const path = index === undefined ? [] : scene.pathOf(at(view.pointers, index).trail);
    const goal = subject ?? path.at(-1);
    if (goal) graph.goTo(goal, path);
    else graph.unlight();
  });
  const context: Context = {
    scene,
    marks,
    colourings,
    findings: view.findings,
    choose: (index) => findings.choose(index),
    goTo: (item) => {
      graph.goTo(item);
      graph.element.focus();
    },
  };
  const search = new Search(scene, (item) => (item ? context.goTo(item) : graph.element.focus()));
  const graphs = chooser(
    "Graph",
    roots.map((root) => root.title),
    (index) => graph.showRoot(at(roots, index)),
  );
  const colours = chooser("Colour", ["None", ...colourings.map(({ name }) => name)], (index) => {
    graph.colourBy(colourings[index - 1]);
    legend.replaceChildren(...legendOf(colourings[index - 1]));
  });
  const openAll = () => {
    notice.textContent = graph.openAll() ? "" : "That is too much to open at once. Select a box to open all of it.";
  };
  const tools = html(
    "div",
    { class: "tools" },
    button({}, openAll, "Open all"),
    button({}, () => graph.closeAll(), "Close all"),
    button({ "aria-label": "Zoom out" }, () => graph.camera.zoom(0.8), "−"),
    button({ "aria-label": "Zoom in" }, () => graph.camera.zoom(1.25), "+"),
    button({}, () => graph.fitAll(), "Fit"),
  );

  into.className = "viewer";
  into.replaceChildren(
    header(view.path, [search.element, roots.length > 1 && graphs.element, colours.element, ...extra]),
    findings.element,
    html("main", {}, legend, graph.element, notice, tools),
    details,
  );
  document.body.onkeydown = (event) => onKey(event, { graph, findings, search: search.input });
  graph.showRoot(at(roots, 0));
  graph.element.focus({ focusVisible: false });
}

/** Replaces what `into` holds. `extra` are further controls for the header. */
export function show(into: HTMLElement, view: ViewDocument, extra: Content[] = []): void {
  document.title = `${view.path} - onnxlint`;
  if (view.model) return showModel(into, view, view.model, extra);
  const findings = new FindingList(view, () => undefined);
  into.className = "viewer without-graph";
  into.replaceChildren(header(view.path, extra), findings.element);
  document.body.onkeydown = null;
  findings.step(1);
}
