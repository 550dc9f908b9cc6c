"""The examples get the findings that their README promises, and their corrected twins none."""

import onnx
import pytest

EXPECTED = {
    "fusion/folded.onnx": ["broken-contract", "constant-folded-input", "pinned-dimension"],
    "fusion/fixed-batch.onnx": ["broken-contract", "broken-contract", "fixed-batch-dimension"],
    "fusion/training.onnx": ["training-mode-operator", "training-mode-operator"],
    "fusion/good.onnx": [],
    "pruned/pruned.onnx": ["dead-node", "orphan-initializer", "orphan-initializer", "stale-shape"],
    "pruned/good.onnx": [],
    "detector/detector.onnx": ["ambiguous-pooling"],  # Only a note: it is valid ONNX, and its traps are ncnn's.
    "detector/good.onnx": [],
}


@pytest.mark.parametrize("model", EXPECTED)
def test_findings(repository, model):
    result = repository.check(f"examples/{model}")
    assert sorted(result.rules) == EXPECTED[model]
    assert result.code == (1 if any(finding["severity"] != "note" for finding in result.findings) else 0)


def test_every_example_is_listed_and_holds_no_local_path(repository):
    examples = repository.folder / "examples"
    models = {path.relative_to(examples).as_posix(): path.read_bytes() for path in examples.glob("*/*.onnx")}
    assert sorted(models) == sorted(EXPECTED)
    assert [name for name, content in models.items() if b".py" in content or b"site-packages" in content] == []


def test_the_baked_input_is_named_without_a_contract(repository):
    result = repository.check("--isolated", "--select", "constant-folded-input", "examples/fusion/folded.onnx")
    (finding,) = result.findings
    assert finding["severity"] == "warning"
    assert "`lidar` branch was baked into the graph" in finding["message"]
    assert "`.numpy()`" in finding["help"]


@pytest.mark.parametrize("model", [name for name, rules in EXPECTED.items() if rules])
def test_fingerprints_survive_another_node_order(repository, project, model):
    def fingerprints(proto):
        project.write("model.onnx", proto.SerializeToString())
        findings = project.check("--ignore", "unsorted-nodes", "model.onnx").findings
        return sorted((finding["rule"], finding["fingerprint"]) for finding in findings)

    original = onnx.load(repository.folder / "examples" / model)
    reordered = onnx.load(repository.folder / "examples" / model)
    reordered.graph.ClearField("node")
    reordered.graph.node.extend(reversed(original.graph.node))
    assert fingerprints(reordered) == fingerprints(original) != []
