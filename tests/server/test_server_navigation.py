"""Hover, definition, references, symbols and inlay hints."""

import hostile
import onnx.parser
import pytest
from edited_models import HEADER, TEXT, add_traced_model
from language_client import EVERYWHERE
from markdown_it import MarkdownIt

NESTED = """<ir_version: 8, opset_import: ["" : 17, "local" : 1]>
g (bool c, float[N] x) => (float[N] y) <float[1] w = {2}> {
  y = If(c) <then_branch = a () => (float[N] t) { t = local.Twice(x) },
             else_branch = b () => (float[N] t) { t = Mul(x, w) }>
}
<domain: "local", opset_import: ["" : 17]>
Twice (x) => (z) { z = Add(x, x) }
"""


@pytest.fixture(params=["text", "dump"])
def opened(request, project, start):
    """Opens a model in each form, and gives the editor and the document."""

    def opened(text):
        editor = start(dumps="inPlace")
        if request.param == "text":
            editor.open("m.onnxtxt", text)
            return editor, "m.onnxtxt"
        project.write("m.onnx", onnx.parser.parse_model(text).SerializeToString())
        editor.open("m.onnx", project.run("dump", "m.onnx").out)
        return editor, "m.onnx"

    return opened


def test_hover_gives_type_shape_range_and_cost(opened):
    editor, name = opened(TEXT)
    layer = editor.ask("hover", name, "h = MatMul")["contents"]["value"]
    assert layer.startswith("```onnx\nfloat[N,4] h\n```")
    assert "12*N" in layer.replace("\\", "")
    assert editor.ask("hover", name, "MatMul")["contents"]["value"] == layer
    assert "Range: 0 to 1" in editor.ask("hover", name, "y = Sigmoid")["contents"]["value"]
    assert editor.ask("hover", name, "ir_version") is None


def test_definitions_and_references_keep_to_their_scope(opened):
    editor, name = opened(NESTED)

    def lines(feature, words, **params):
        found = editor.ask(feature, name, words, **params)
        assert len({editor.covered(name, each["range"]) for each in found}) == 1
        return [each["range"]["start"]["line"] for each in found]

    def line(words):
        return editor.span(name, words)["start"]["line"]

    assert lines("definition", "x, w)") == [line("float[N] x")]
    assert lines("references", "x, w)", context={"includeDeclaration": False}) == [line("Twice(x)"), line("Mul(")]
    assert len(lines("references", "x, x)", context={"includeDeclaration": True})) == 3
    assert len(lines("documentHighlight", "t = Mul")) == 2
    [function] = editor.ask("definition", name, "local.Twice(x)")
    assert "Twice" in editor.covered(name, function["range"])
    assert function["range"]["start"]["line"] > line("Mul(")


def test_symbols_nest(opened):
    editor, name = opened(NESTED)
    graph, function = editor.ask("documentSymbol", name)
    assert (graph["name"], function["name"]) == ("g", "Twice")
    assert {"float[N]", "bool", "float[1]"} < {each["detail"] for each in graph["children"]}
    [branching] = [each for each in graph["children"] if each["detail"] == "If"]
    assert [each["name"] for each in branching["children"]] == ["a", "b"]


def test_inlay_hints_follow_the_typed_text(start):
    editor = start()
    editor.open("m.onnxtxt", TEXT)
    editor.replace("m.onnxtxt", "Neg(h)", "Shape(h)")
    hints = editor.ask("inlayHint", "m.onnxtxt", range=EVERYWHERE)
    assert [each["label"] for each in hints] == [": float[N,4]", ": int64[2]", ": float[N,4]"]
    assert hints[1]["position"] == editor.span("m.onnxtxt", "dead")["end"]
    editor.replace("m.onnxtxt", HEADER, "<")
    assert editor.ask("inlayHint", "m.onnxtxt", range=EVERYWHERE) == []


def test_a_python_line_tells_the_shapes_that_it_produced(project, start):
    add_traced_model(project)
    editor = start().settled()
    name = "models/fusion.py"
    editor.open(name)
    editor.replace(name, "import torch\n", "import os\nimport torch\n")
    assert "8,1,1]  # Concat" in editor.ask("hover", name, "torch.cat")["contents"]["value"]
    assert editor.ask("hover", name, "import os") is None
    hints = {each["position"]["line"]: each["label"] for each in editor.ask("inlayHint", name, range=EVERYWHERE)}
    assert hints[editor.span(name, "self.camera(image)")["start"]["line"]].endswith(",4,1,1]")


def test_names_from_a_model_stay_text(project, start):
    hostile.save_chain(project, "m.onnx")
    editor = start(dumps="inPlace")
    editor.open("m.onnx", project.run("dump", "m.onnx").out)
    for index in range(1, len(hostile.NAMES)):
        markdown = editor.ask("hover", "m.onnx", f"v{index} = ")["contents"]["value"]
        assert all(each.isprintable() or each == "\n" for each in markdown)
        inline = {child.type for token in MarkdownIt().parse(markdown) for child in token.children or []}
        assert inline == {"text", "code_inline"}
