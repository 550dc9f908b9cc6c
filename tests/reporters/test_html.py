"""The HTML report, as a parser and as a browser see it."""

from html.parser import HTMLParser

import pytest
from browser import evaluate, needs_chromium
from hostile import MARKUP, NAMES, PATHS, save_chain, save_model

RULES = ("--select", "unused-input,random-operator,file")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.texts = set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.add(data)


def hostile_page(project, *arguments):
    save_chain(project, "chain.onnx")
    for path in PATHS:
        save_model(project.folder / path, NAMES)
    project.model("clean.onnx")
    return project.run(*RULES, "--format", "html", ".", *arguments).out


def test_names_stay_text_and_the_page_needs_no_other_file(project):
    page = Page(hostile_page(project, "--no-fold"))
    names = [tag for tag, _ in page.tags]
    assert (names.count("script"), names.count("style"), names.count("img")) == (1, 1, 0)
    assert not [name for _, attributes in page.tags for name in attributes if name.startswith("on") or name == "src"]
    targets = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert {attributes["href"] for _, attributes in page.tags if "href" in attributes} <= {*targets, "data:,"}
    assert {*MARKUP, './<b>|`&".onnx'} <= page.texts


def test_only_a_complete_run_gets_a_good_verdict(project):
    def verdict(*arguments):
        return project.run("--format", "html", *arguments).out.split("<h1>")[1].split("</h1>")[0]

    project.model("clean.onnx")
    project.model("unused.onnx", ["mask"])
    project.write("empty.onnx", b"")
    assert verdict("clean.onnx") == "No error or warning"
    assert verdict("clean.onnx", "--skip-weights") == "No error or warning in what was checked"
    assert verdict("unused.onnx") == "Warnings to review"
    assert verdict(".") == "Errors found"
    assert verdict("clean.onnx", "gone.onnx") == "The check is incomplete"


def test_a_cycle_can_be_drawn(project):
    header = '<ir_version: 8, opset_import: ["" : 17]>'
    project.write("m.onnxtxt", header + "g (float[N] x) => (float[N] y) { a = Add(x, y) b = Add(b, a) y = Relu(b) }")
    result = project.run("--select", "graph-cycle", "--format", "html", "m.onnxtxt")
    assert result.code == 1
    assert [tag for tag, _ in Page(result.out).tags].count("rect") >= 4


@pytest.mark.unsanitized
@needs_chromium
def test_in_a_browser_the_filters_work_and_no_name_runs(project, tmp_path):
    probe = """
        const fields = document.getElementById("filters").elements;
        const shown = (what) => document.querySelectorAll(what).length;
        function after(field, property, value) {
          const before = fields[field][property];
          fields[field][property] = value;
          fields[field].dispatchEvent(new Event("input", { bubbles: true }));
          const seen = [shown(".model:not([hidden])"), shown(".model:not([hidden]) article:not([hidden])")];
          fields[field][property] = before;
          return seen;
        }
        const steps = {
          rule: after("rule", "value", "random-operator"),
          notes: after("note", "checked", false),
          name: after("text", "value", "VSO no effect"),
          path: after("text", "value", "clean.onnx"),
          inventory: after("text", "value", "RandomNormalLike ("),
          nothing: after("text", "value", "no such words here"),
          all: after("text", "value", ""),
        };
        for (const details of document.querySelectorAll("details")) details.open = true;
        const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const crowded = [...document.querySelectorAll("svg")].filter((svg) => {
          const boxes = [...svg.querySelectorAll("rect")].map((rect) => rect.getBoundingClientRect());
          return boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b)));
        });
        const root = document.documentElement;
        return {
          steps,
          title: document.title,
          pictures: shown("svg:has(.subject)"),
          crowded: crowded.length,
          scrollsSideways: root.scrollWidth > root.clientWidth,
          requests: performance.getEntriesByType("resource").length,
        };
    """
    seen = evaluate(hostile_page(project), probe, tmp_path)
    # Among many models, a long series shows its first five.
    assert seen.pop("steps") == {
        "rule": [1, 5],
        "notes": [len(PATHS), 5 * len(PATHS)],
        "name": [len(PATHS), len(PATHS)],
        "path": [1, 0],
        "inventory": [1, 5],
        "nothing": [0, 0],
        "all": [len(PATHS) + 2, 5 * (len(PATHS) + 1)],
    }
    assert seen.pop("title").startswith("onnxlint: ")
    assert seen == {"pictures": 5, "crowded": 0, "scrollsSideways": False, "requests": 0}
