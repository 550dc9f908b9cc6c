"""`dump --format listing`, by which an editor puts a finding on its line."""

import json

import onnx.parser

NESTED = """
<ir_version: 8, opset_import: ["" : 17, "spare" : 1, "local" : 1]>
g (float[N,3] x, float[N] mask, bool flag) => (float[N,3] y) <float[2] orphan = {1, 2}, float[N,4] a> {
  a = Relu(x)
  y = If<then_branch = t () => (p) { dead = Neg(a) p = Abs(a) },
         else_branch = e () => (q) { dead = Exp(a) q = Sin(a) }>(flag)
}
<domain: "local", opset_import: ["" : 17]>
Unused (v) => (w) { w = Add(v, v) }
"""


def listing(project, name):
    return json.loads(project.run("dump", "--format", "listing", name).out)["lines"]


def test_each_finding_has_the_bytes_of_its_line(project):
    project.write("m.onnx", onnx.parser.parse_model(NESTED).SerializeToString())
    lines = listing(project, "m.onnx")
    assert [line["text"] for line in lines] == project.run("dump", "m.onnx").out.splitlines()
    texts = {tuple(part): line["text"].strip() for line in lines for part in line.get("bytes", [])}
    placed = {
        (finding["rule"], texts[finding["location"]["byte_offset"], finding["location"]["byte_length"]])
        for finding in project.check("--select", "all", "m.onnx").findings
        if "byte_offset" in finding["location"]
    }
    assert placed >= {
        ("unused-input", "input float[N] mask"),
        ("orphan-initializer", "initializer orphan = float[2] {1, 2}"),
        ("stale-shape", "float[N,3] a = Relu(x)"),
        ("dead-node", "float[N,3] dead = Neg(a)"),
        ("dead-node", "float[N,3] dead = Exp(a)"),
        ("unused-opset-import", "opset spare 1"),
        ("unused-function", "function local.Unused {"),
    }


def test_a_text_model_has_no_bytes(project):
    project.write("m.onnxtxt", NESTED)
    assert {key for line in listing(project, "m.onnxtxt") for key in line} == {"text"}
