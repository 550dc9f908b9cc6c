"""How a target with a fallback cuts a model, and the budget for its share."""

import json

import pytest

NPU = """format = 1
name = "npu"
fallback = "onnxruntime"
[operators]
MatMul = true
Relu = true
Add = true
If = true
"""
HEAD = '<ir_version: 8, opset_import: ["" : 17, "local" : 1]>\n'
# The products take 16, 16 and 96 MACs for each row.
CHAIN = """g (float[ROWS,4] x, float[4,4] w, float[4,24] v) => (float[ROWS,24] y) {
  [first] a = MatMul(x, w)
  [erf1] b = Erf(a)
  [second] c = MatMul(b, w)
  [erf2] d = Erf(c)
  [act] e = Relu(d)
  [last] y = Gemm(e, v)
}"""


def partition(project, graph, *flags):
    project.write("npu.toml", NPU)
    project.write("m.onnxtxt", HEAD + graph.replace("ROWS", "2"))
    (model,) = json.loads(project.run("targets", "--format=json", "--target=npu.toml", *flags, "m.onnxtxt").out)[
        "models"
    ]
    return model["targets"][0]["partition"]


def test_pieces_shares_and_causes(project):
    found = partition(project, CHAIN)
    causes = [(each["node"], each["nodes"], each["pieces_saved"], each["macs_share"]) for each in found.pop("causes")]
    assert causes == [("last", 1, 0, 0.75), ("erf1", 2, 2, 0)]
    assert found == {
        "pieces": 3,
        "nodes": 6,
        "accelerated_nodes": 3,
        "accelerated_macs_share": 0.25,
        "estimated": False,
        "fallback_nodes": ["erf1", "erf2", "last"],
    }
    text = project.run("targets", "--target=npu.toml", "m.onnxtxt").out
    assert "npu takes 3 of 6 nodes and 25% of the MACs, in 3 pieces\n    1. 1 node and 75% of the MACs: " in text
    assert "    2. 2 nodes and 2 cuts: " in text


def test_branches_side_by_side_share_their_cuts(project):
    graph = "g (float[4] x) => (float[4] y) { a = Relu(x) b = Erf(a) c = Relu(b) d = Relu(x) e = Sin(d) y = Add(c, e) }"
    found = partition(project, graph)
    assert (found["pieces"], [each["pieces_saved"] for each in found["causes"]]) == (2, [0, 0])
    assert "accelerated_macs_share" not in found


def test_constants_shapes_and_dead_nodes_do_not_count(project):
    graph = """g (float[N] x) => (float[N] y) <float k = {1}> {
      s = Shape(x) f = Cast<to = 1>(s) e = Erf(k) dead = Erf(x) a = Add(x, f) y = Add(a, e) }"""
    found = partition(project, graph)
    assert (found["pieces"], found["nodes"], found["fallback_nodes"]) == (1, 2, [])


def test_subgraphs_and_functions_are_looked_into(project):
    graph = """g (float[4] x, bool c) => (float[4] y) {
      a = If(c) <then_branch = t () => (float[4] p) { [inner] p = Erf(x) },
                 else_branch = e () => (float[4] q) { q = Relu(x) }>
      [call] y = local.F(a)
    }
    <domain: "local", opset_import: ["" : 17]> F (u) => (v) { v = Sin(u) }"""
    assert partition(project, graph)["fallback_nodes"] == ["inner", "call"]


@pytest.mark.parametrize(
    ("share", "rows", "target", "expected"),
    [
        (0.25, "2", "npu.toml", []),
        (0.9, "2", "npu.toml", [("error", "npu takes 25% of the MACs, and the budget demands 90%")]),
        (0.9, "N", "npu.toml", [("warning", "npu takes 25% of the MACs, and the budget demands 90%")]),
        (0.9, "2", "onnxruntime", [("warning", "the budget for `accelerated` cannot be checked")]),
    ],
)
def test_a_budget_demands_a_share(project, share, rows, target, expected):
    project.write("npu.toml", NPU)
    project.write("m.onnxtxt", HEAD + CHAIN.replace("ROWS", rows))
    project.write(".onnxlint.toml", f'[[model]]\npath = "m.onnxtxt"\nbudget = {{ accelerated = {share} }}')
    findings = project.check("--target", target, "m.onnxtxt").findings
    assert [(each["severity"], each["message"]) for each in findings if each["rule"] == "over-budget"] == expected


def test_a_share_is_no_percentage(project):
    project.write(".onnxlint.toml", '[[model]]\npath = "m.onnx"\nbudget = { accelerated = 95 }')
    result = project.run(project.model("m.onnx").name)
    assert (result.code, "a share from 0 to 1" in result.err) == (2, True)
