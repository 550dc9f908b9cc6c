"""What a native plugin sees, and that what it adds works like what is built in."""

import csv
import io
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from native_plugins import LAYOUT, NPU, POLICY, SURVEY

HEADER = '<ir_version: 8, opset_import: ["" : 17]>\n'
MODEL = """<ir_version: 8, opset_import: ["" : 17, "own" : 1], producer_name: "hand", producer_version: "2",
  metadata_props: ["k" : "v", "l" : "w"]>
g (float[N,3] x, bool c) => (float[N,3] y, int64[2] dims) <int64[2] k = {4, 5}> {
  [soft] a = Softmax(x)
  [dead] b = Transpose<perm = [1, 0]>(a)
  dims = Shape(a)
  sum = Add(k, k)
  list = SequenceConstruct(x)
  [gate] i = If(c) <then_branch = yes () => (float[N,3] t) { t = Relu(a) }, else_branch = no () => (float[N,3] e) {
    e = Neg(a) }>
  [call] y = own.Block<slope = 0.5>(i)
}
<domain: "own", opset_import: ["" : 17]>
Block <slope> (p) => (q) { [leaky] q = LeakyRelu<alpha: float = @slope>(p) }
"""


def survey(project, *arguments):
    """The notes of each finding, by its message."""
    result = project.check("--plugin", SURVEY, "--select", "survey/all", *arguments)
    assert (result.code, result.err) == (1, "")
    return {finding["message"]: set(finding["notes"]) for finding in result.findings}


def test_the_host_fills_the_pinned_table(project):
    project.model("m.onnx")
    assert [each["message"] for each in project.check("--plugin", LAYOUT, "m.onnx").findings] == [
        "every slot is filled"
    ]


def test_a_rule_sees_the_model_and_the_analyses(project):
    project.write("m.onnxtxt", MODEL)
    seen = survey(project, "m.onnxtxt")
    expected = {
        "model": {"ir 8 by hand 2 in m.onnxtxt", "opset `own` 1", "metadata k=v;l=w;", "absent ? [] {?}"},
        "the main graph": {"g role 1 owner () nodes 7", "from [`x`,`c`] to [`y`,`dims`]"},
        "`then_branch` of `If` node `gate`": {"yes role 2 owner (`If` node `gate`) nodes 1"},
        "`Softmax` node `soft`": {
            "`` Softmax version 13 of 17",
            "axis -1 alpha none mode none",
            "live true runs true calls false",
        },
        "`Transpose` node `dead`": {"given perm [1,0] none none ()", "live false runs false calls false"},
        "`If` node `gate`": {"from [`c`] to [`i`] captures [`a`]"},
        "`own.Block` node `call`": {"live true runs true calls true"},
        "`LeakyRelu` node `leaky`": {"axis none alpha none mode none"},  # Not the default: the caller decides.
        "`x`": {
            "is float[N,3]",
            "first size 2*N+1 dynamic true above 0 true",
            "input true output false initializer false",
        },
        "`a`": {"from (`Softmax` node `soft`)", "input 0 of the `Relu` node that writes `t`"},
        "`b`": {
            "is float[3,N]",
            "first size 7 dynamic false above 0 true",
            "live false constant false varies true true",
        },
        "`dims`": {"elements none none N", "live true constant false varies true false"},
        "`sum`": {"elements [8,10] [8,10] 8", "live false constant true varies false false"},
        "`k`": {"first [4,5] [4,5]", "elements [4,5] [4,5] 4"},
        "`list`": {"holds float[N,3]"},
    }
    assert {part: notes - seen[part] for part, notes in expected.items() if notes - seen[part]} == {}


def test_tensors_read_alike_however_they_are_stored(project):
    weights = np.random.default_rng(0).normal(size=50_000).astype("float32")  # More than one piece.
    weights[:4] = [np.nan, np.inf, 0, 0]
    model = onnx.parser.parse_model(HEADER + "g (float[N] x) => (float[N] y) { y = Relu(x) }")
    typed = onnx.helper.make_tensor("typed", onnx.TensorProto.FLOAT, weights.shape, weights)
    raw, outside, gone = (onnx.numpy_helper.from_array(weights, name) for name in ("raw", "outside", "gone"))
    for tensor in (outside, gone):
        onnx.external_data_helper.set_external_data(tensor, f"{tensor.name}.bin")
        tensor.ClearField("raw_data")
    model.graph.initializer.extend([typed, raw, outside, gone])
    project.write("outside.bin", weights.tobytes())
    project.write("m.onnx", model.SerializeToString())

    def notes(seen, name, *starts):
        return sorted(note for note in seen[f"`{name}`"] if note.startswith(starts))

    seen = survey(project, "--select", "missing-external-data", "m.onnx")
    checksum = sum(place * byte for place, byte in enumerate(weights.tobytes(), 1))
    finite = weights[2:].astype("float64")
    figures = [50_000, 1, 1, 2, finite.min(), finite.max(), finite.mean(), finite.std()]
    for name in ("typed", "raw", "outside"):
        read, stats = notes(seen, name, "read", "stats")
        assert read == f"read true 200000 {checksum}"
        assert [float(word) for word in stats.split()[1:]] == pytest.approx(figures, abs=1e-5)
        assert notes(seen, name, "hash") == notes(seen, "raw", "hash") != []
    assert notes(seen, "outside", "tensor") == ["tensor outside float[50000] of 200000 bytes, external true"]
    assert notes(seen, "gone", "read", "stats") == ["read false 0 0"]
    assert notes(survey(project, "--skip-weights", "m.onnx"), "raw", "stats") == []


def test_options_are_typed_and_configured(project):
    project.model("m.onnx")
    assert "options true 3 0.5 plain [a,b]" in survey(project, "m.onnx")["model"]
    table = '[rules."survey/all"]\n'
    project.write(".onnxlint.toml", table + 'flag = false\ncount = 9\nratio = 1.5\nword = "é"\nwords = []')
    assert "options false 9 1.5 é []" in survey(project, "m.onnx")["model"]
    project.write(".onnxlint.toml", table + 'count = "many"')
    result = project.run("--plugin", SURVEY, "m.onnx")
    assert result.code == 2
    assert "count" in result.err


def test_a_rule_is_listed_explained_and_allowed(project):
    assert "npu/idle-lanes" in project.run("rules", "--plugin", NPU).out
    page = project.run("explain", "--plugin", NPU, "npu/idle-lanes").out
    assert "How many channels the accelerator computes at once." in page

    project.write("m.onnxtxt", HEADER + "g (float[N] x) => (double[N] y) { [widen] y = Cast<to = 11>(x) }")
    assert project.check("--plugin", POLICY, "m.onnxtxt").rules == ["policy/wide-output"]
    assert project.check("--plugin", POLICY, "--ignore", "policy/wide-output", "m.onnxtxt").rules == []
    project.write(".onnxlint.toml", '[[allow]]\nrule = "policy/wide-output"\nsubject = "y"\nreason = "wanted"')
    assert project.check("--plugin", POLICY, "m.onnxtxt").code == 0


@pytest.mark.parametrize(
    ("version", "nodes", "rule", "text"),
    [
        (1, "y = whole.Repeat<times = 2>(x)", None, ""),
        (1, "y = whole.Repeat<times = 3>(x)", "stale-shape", "[12]"),
        (1, "a = whole.Repeat<times = 2>(x)  y = Add(a, x)", "shape-mismatch", "[8]"),
        (2, "n = Size(x)  a = whole.Repeat(x, n)  y = Add(a, x)", "shape-mismatch", "[16]"),
        (1, "y = whole.Repeat(x)", "invalid-attribute", "lacks its required attribute `times`"),
        (1, 'y = whole.Repeat<times = 2, mdoe = "a">(x)', "invalid-attribute", "did you mean `mode`?"),
        (1, "y, z = whole.Repeat<times = 2>(x)", "wrong-arity", "has 2 outputs"),
        (2, "y = whole.Repeat<times = 2>(x)", "opset-mismatch", "belongs to opset 1"),
        (2, "y = whole.Repeat(x, x)", "type-mismatch", "as its `times`, which must be int64"),
        (3, "a = whole.Stack(x, x, x)  y = Add(a, x)", "type-mismatch", "`a` is int32"),
        (
            3,
            "a = Concat<axis = 0>(x, x)  b = whole.Stack(a)  y = Identity(a)",
            "shape-mismatch",
            "the number of corners",
        ),
        (1, "y = whole.Stack(x)", "opset-mismatch", "needs opset 3"),
        (3, "y = whole.Repaet(x)", "unknown-operator", "did you mean `Repeat`?"),
        # What the plugin cannot know is no error.
        (3, "y = part.Repaet(x)", None, ""),
        (1, "y = part.Stack(x)", None, ""),
        (4, "y = whole.Repaet(x)", None, ""),
        (4, "y = whole.Repeat(x, x, x)", None, ""),
    ],
)
def test_validity_checks_and_inference_go_through_a_declared_domain(project, version, nodes, rule, text):
    imports = f'"" : 17, "whole" : {version}, "part" : {version}'
    project.write(
        "m.onnxtxt", f"<ir_version: 8, opset_import: [{imports}]> g (float[4] x) => (float[8] y) {{ {nodes} }}"
    )
    arguments = ["--select", "validity,opset", "m.onnxtxt"]
    result = project.check("--plugin", SURVEY, *arguments)
    assert result.rules == ([rule] if rule else [])
    assert text in result.out
    assert project.check(*arguments).rules == []


def test_a_shape_function_computes_symbols_and_gets_a_functions_attributes(project):
    project.write(
        "m.onnxtxt",
        """<ir_version: 8, opset_import: ["" : 17, "whole" : 1, "own" : 1]>
        g (float[N] x) => (float[] y) { y = own.Block<n = 3>(x) }
        <domain: "own", opset_import: ["whole" : 1]>
        Block <n> (p) => (q) { [inner] q = whole.Repeat<times: int = @n>(p) }""",
    )
    seen = survey(project, "m.onnxtxt")
    assert "is float[3*N]" in seen["`y`"]
    assert "axis none alpha none mode tile" in seen["`whole.Repeat` node `inner`"]


def test_a_declared_operator_is_not_taken_for_deterministic(project):
    imports = '<ir_version: 8, opset_import: ["" : 17, "whole" : 1]>'
    project.write("m.onnxtxt", imports + "g () => (float[2] y) <float[1] k = {1}> { y = whole.Repeat<times = 2>(k) }")
    assert "live true constant false varies false false" in survey(project, "m.onnxtxt")["`y`"]


def test_a_reporter_sees_the_whole_run(project):
    project.write("m.onnxtxt", HEADER + "g (float[N] x) => (float[N] y) { y = Relu(x)  [idle] z = Neg(x) }")
    built_in = project.check("m.onnxtxt", "gone.onnx")
    assert project.run("--plugin", SURVEY, "--format", "survey/json", "m.onnxtxt", "gone.onnx") == built_in

    [finding] = built_in.findings
    row, failures = project.run("--plugin", SURVEY, "--format=survey/fields", "m.onnxtxt", "gone.onnx").out.splitlines()
    assert row.split("|") == [
        *("m.onnxtxt", "true", "dead-node", "waste", finding["severity"], finding["message"]),
        *(f"[{','.join(finding.get('notes', []))}]", finding["help"], "main", "idle", "Neg", "z", "z"),
        *("float[N] z = Neg(float[N] x)", finding["fingerprint"]),
    ]
    assert "gone.onnx" in failures


def test_the_example_passes_its_fixtures(repository):
    result = repository.run("test", "--plugin", NPU, "examples/plugins/cpp/tests")
    assert result.code == 0, result.out + result.err


def test_the_examples_table_holds_any_name(project):
    project.write("m.onnxtxt", HEADER + 'g (float[N] x) => (float[N] y) { y = Relu(x)  ["=1,\\"2"] z = Neg(x) }')
    project.run("--plugin", NPU, "--report", "npu/csv=out.csv", "m.onnxtxt")
    [row] = csv.DictReader(io.StringIO((project.folder / "out.csv").read_text()))
    assert (row["rule"], row["node"]) == ("dead-node", "'=1,\"2")


def test_one_policy_written_three_ways_gives_the_same_findings(repository, project):
    sequence = project.write("m.onnxtxt", HEADER + "g (double[2] x) => (seq(double[2]) y) { y = SequenceConstruct(x) }")

    def findings(plugin):
        arguments = ["--isolated", "--plugin", plugin, "--select", "policy/*", "examples", "tests/rules", sequence]
        result = repository.check(*arguments)
        assert result.err == ""
        assert all(file["complete"] for file in result.files)
        return [(file["path"], finding) for file in result.files for finding in file["findings"]]

    native = findings(POLICY)
    assert {finding["rule"] for _, finding in native} >= {
        f"policy/{n}" for n in ("wide-output", "grouped-conv", "computed-reshape")
    }
    assert findings("bench/policy/policy.toml") == native
    assert findings("bench/policy/policy.py") == native


def test_cmake_dir_holds_the_package(project):
    result = project.run("cmake-dir")
    assert (Path(result.out.rstrip("\n")) / "onnxlintConfig.cmake").is_file()


def test_a_new_python_plugin_passes_its_tests(project):
    result = project.run("new-plugin", "teams/My_Team", "--language", "python")
    assert "`my-team/grouped-conv`" in result.out
    steps = "set -e\n" + result.out.split("\n\n")[1].replace("onnxlint ", f"'{project.binary}' ")
    subprocess.run(["sh", "-c", steps], cwd=project.folder, check=True, timeout=120)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "name the plugin"),
        (["taken"], "`taken` already exists"),
        (["taken/file"], "`taken/file` already exists"),
        (["9lives"], "`9lives` cannot name a plugin"),
        (["a b"], "`a b` cannot name a plugin"),
        (["acme", "--language", "rust"], "unknown language `rust`"),
    ],
)
def test_new_plugin_refuses(project, arguments, complaint):
    project.write("taken/file", "mine")
    result = project.run("new-plugin", *arguments)
    assert result.code == 2
    assert complaint in result.err
    assert sorted(path.name for path in project.folder.rglob("*")) == ["file", "taken"]
