"""Advice is in the terms of the exporter that made the model, in every rule."""

import json
import re

import onnx
import pytest
from checkout import ROOT
from text_models import parse

PYTORCH_WORDS = re.compile(
    r"torch|dynamo|`forward`|\.eval\(\)|dynamic_axes|dynamic_shapes|(input|output)_names|do_constant_folding|"
    r"keep_initializers_as_inputs|export_params|track_running_stats|masked_fill|return_indices|`F\.|`nn\.|`dim`|"
    r"x\.squeeze|\.item\(\)|Pixel(Un)?shuffle",
    re.IGNORECASE,
)
# What these report can only have come from PyTorch, whatever name the file bears.
PROOF_OF_PYTORCH = re.compile(r"ATen|aten|swapped-input-names")
# These judge a run, not a model's graph.
WITHOUT_FIXTURES = {"breaking-change", "incomplete-analysis", "unmatched-model", "unreadable-model", "unused-allow"}


def signed(text, producer):
    """A text model that names this producer."""
    text = re.sub(r'producer_name: "[^"]*",?', "", text)
    if re.search(r"^<", text, re.MULTILINE):
        return re.sub(r"^<", f'<producer_name: "{producer}", ', text, count=1, flags=re.MULTILINE)
    return f'{text}\nproducer_name: "{producer}"\n'


def advice_in(finding):
    """Without ONNX's own `pytorch_half_pixel`."""
    return (finding.get("help") or "").replace("pytorch_half_pixel", "")


def findings_on_fixtures(project, producer):
    project.write(
        ".onnxlint.toml", "[rules.duplicate-weights]\nmin-bytes = 24\n[[model]]\npath = '**'\nbudget.flops = 0"
    )
    names = []
    for path in sorted((ROOT / "tests" / "rules").glob("[a-z]*/*")):
        if path.suffix in (".onnxtxt", ".txtpb"):
            names.append(f"{path.parent.name}/{path.name}")
            project.write(names[-1], signed(path.read_text(), producer))
    targets = [f"--target={name}" for name in ("onnxruntime", "tensorrt", "openvino", "ncnn")]
    contract = ["--expect-inputs=absent", "--expect-outputs=absent"]
    return project.check("--select=all", *targets, *contract, *names).findings


def misfits(findings):
    return {
        (finding["rule"], finding["help"])
        for finding in findings
        if PYTORCH_WORDS.search(advice_in(finding)) and not PROOF_OF_PYTORCH.search(finding["rule"] + finding["help"])
    }


@pytest.mark.unsanitized
def test_no_rule_gives_pytorch_advice_for_another_exporter(project):
    findings = findings_on_fixtures(project, "tf2onnx")
    every_rule = {rule["id"] for rule in json.loads(project.run("rules", "--format=json").out)}
    assert every_rule - {finding["rule"] for finding in findings} - WITHOUT_FIXTURES == set()
    assert misfits(findings) == set()


def test_no_target_profile_gives_pytorch_advice():
    """A profile's help is the same for every model."""
    profiles = (ROOT / "linter" / "targets" / "profiles").glob("*.toml")
    helps = [text for path in profiles for text in re.findall(r'help = "(.*?)"', path.read_text())]
    assert len(helps) > 50
    assert [text for text in helps if PYTORCH_WORDS.search(text.replace("pytorch_half_pixel", ""))] == []


def dropout(graph="g", output="y", producer=""):
    model = parse(
        f'g (float[N,3] x) => (float[N,3] "{output}") <bool on = {{1}}> {{ "{output}" = Dropout(x, "", on) }}'
    )
    model.producer_name = producer
    model.graph.name = graph
    return model


def help_for(project, model):
    project.write("m.onnx", model.SerializeToString())
    (finding,) = project.check("m.onnx").findings
    return finding["help"]


@pytest.mark.parametrize(
    ("marks", "advice"),
    [
        ({"producer": "pytorch"}, "`model.eval()`"),
        ({"producer": "tf2onnx"}, "`training=False`"),
        ({"producer": "onnx.quantize", "graph": "torch_jit"}, "`model.eval()`"),
        ({"producer": "onnx.quantize", "graph": "tf2onnx"}, "`training=False`"),
        ({"producer": "onnx.quantize", "output": "/head/Dropout_output_0"}, "`model.eval()`"),
        ({"producer": "onnx.quantize"}, "inference mode"),
        ({"producer": "PaddlePaddle"}, "inference mode"),
    ],
)
def test_the_exporter_is_known_also_after_another_tool_signed_the_file(project, marks, advice):
    assert advice in help_for(project, dropout(**marks))


def test_dynamo_is_known_by_its_metadata(project):
    model = dropout()
    model.graph.node[0].metadata_props.append(onnx.StringStringEntryProto(key="pkg.torch.onnx.fx_node", value="%drop"))
    assert "`model.eval()`" in help_for(project, model)


def test_a_diff_advises_in_the_terms_of_the_new_model(project):
    old = parse("g (float[N,3] x, float[N,3] z) => (float[N,3] y, float[N,3] w) { y = Relu(x)  w = Neg(z) }")
    new = parse("g (float[1,3] x) => (float[1,3] y) { y = Relu(x) }")
    project.write("old.onnx", old.SerializeToString())
    for producer in ("pytorch", "tf2onnx"):
        new.producer_name = producer
        project.write("new.onnx", new.SerializeToString())
        helps = re.findall(r"help: .*", project.run("diff", "old.onnx", "new.onnx").out)
        assert helps
        assert any(PYTORCH_WORDS.search(each) for each in helps) == (producer == "pytorch")
