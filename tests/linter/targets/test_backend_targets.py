"""The profiles of OpenVINO and ncnn agree with what the real packages were recorded to do, and TensorRT's is sound."""

import json
import re
import tomllib

import onnx
import pytest
from checkout import ROOT
from targets.backends import probes

PROFILES = ROOT / "linter" / "targets" / "profiles"
RECORDED = probes.read_probes()
FILES = {
    "openvino": ["_openvino-written"],
    "ncnn": ["_ncnn-written", "_ncnn-layers"],
    "ncnn-legacy": ["_ncnn-legacy-written"],
}

NEARLY_PIXEL_SHUFFLE = "a = Reshape(X, {1,2,2,2,3,8}); b = Transpose<perm=[0,1,4,2,5,3]>(a); Reshape(b, {1,2,6,16})"
ONLY_THE_STATE = (
    "@11 t = Transpose<perm=[1,0,2]>(in[1,5,4]); a, h = LSTM<hidden_size=3>(t, w[1,12,4], w[1,12,3], w[1,24]); Relu(h)"
)
# The target gets these wrong, and the profile has no way to say so.
MISSED = {
    "openvino": set(),
    # Five axes fit only if pnnx takes one for the batch, which depends on the layers around.
    "ncnn": {"Reshape(X, {1,2,2,6,8})", NEARLY_PIXEL_SHUFFLE},
    "ncnn-legacy": {NEARLY_PIXEL_SHUFFLE, ONLY_THE_STATE},
}
# The target gets these right, and the profile warns because it cannot tell them from others.
DOUBTED = {
    "openvino": {"a = SplitToSequence<axis=1>(X, in:int64[2]); SequenceLength(a)"},
    "ncnn": {
        "@18 m = ReduceMean(X, {-1}); a = Sub(X, m); p = Pow(a, #2.0); v = ReduceMean(p, {-1}); e = Add(v, #0.001); "
        "d = Sqrt(e); Div(a, d)"
    },
    "ncnn-legacy": set(),
}


@pytest.fixture(scope="module")
def findings(module_project):
    """By target and probe: the warnings and errors of the target rules."""
    project = module_project
    probe_in = {path.name: probe for probe, path in probes.save_all(project.folder).items()}
    rules = "unsupported-version,unsupported-operator,unsupported-usage"
    return {
        target: {
            probe_in[file["path"]]: [each for each in file["findings"] if each["severity"] != "note"]
            for file in project.check("--isolated", "--select", rules, "--target", target, *probe_in).files
        }
        for target in probes.TARGETS
    }


def probes_that(target, *, work):
    assert all(target in stages for stages in RECORDED.values()), "record the new probes: see docs/maintaining.md"
    tried = {probe: stages[target] for probe, stages in RECORDED.items() if stages[target] != "skipped"}
    return [probe for probe, stage in tried.items() if (stage == "ok") == work]


@pytest.mark.parametrize("target", probes.TARGETS)
def test_what_really_works_gets_no_error(findings, target):
    found = {probe: findings[target][probe] for probe in probes_that(target, work=True)}
    assert [probe for probe, said in found.items() if any(each["severity"] == "error" for each in said)] == []
    assert {probe for probe, said in found.items() if said} == DOUBTED[target]


@pytest.mark.parametrize("target", probes.TARGETS)
def test_what_really_goes_wrong_is_reported(findings, target):
    assert {probe for probe in probes_that(target, work=False) if not findings[target][probe]} == MISSED[target]


@pytest.mark.parametrize("target", probes.TARGETS)
def test_every_restriction_has_a_probe_that_really_goes_wrong(findings, target):
    said = [each["message"] for probe in probes_that(target, work=False) for each in findings[target][probe]]
    restrictions = [
        restriction
        for name in FILES[target]
        for restriction in tomllib.loads((PROFILES / f"{name}.toml").read_text())["restriction"]
        if not re.search("external|position", restriction.get("when", ""))  # No line can say these: see below.
    ]
    assert [each["message"] for each in restrictions if not any(each["message"] in text for text in said)] == []


@pytest.mark.parametrize(("release", "rules"), [("2025.0", ["unsupported-operator"]), ("2026.5", [])])
def test_an_older_openvino_lacks_what_came_later(project, release, rules):
    project.write("m.onnx", probes.build("@23 RMSNormalization(X, w[8])").SerializeToString())
    found = project.check("--select", "target", "--target", f"openvino:{release}", "m.onnx").findings
    assert [each["rule"] for each in found] == rules


def test_onnx2ncnn_does_not_read_external_data(project):
    model = probes.build("Conv<kernel_shape=[3,3]>(X, w[2,4,3,3])")
    onnx.save(model, project.folder / "m.onnx", save_as_external_data=True, location="m.data", size_threshold=0)
    (finding,) = project.check("--select", "target", "--target", "ncnn-legacy", "m.onnx").findings
    assert (finding["severity"], "external data" in finding["message"]) == ("error", True)


@pytest.mark.parametrize(("position", "count"), [(0, 1), (1, 0)])
def test_pnnx_needs_the_input_before_the_weights(project, position, count):
    model = probes.build("Conv<kernel_shape=[3,3]>(X, w[2,4,3,3])")
    model.graph.input.insert(position, onnx.helper.make_tensor_value_info("c0", onnx.TensorProto.FLOAT, [2, 4, 3, 3]))
    project.write("m.onnx", model.SerializeToString())
    found = project.check("--select", "target", "--target", "ncnn", "m.onnx").findings
    assert ["listed before the first input" in each["message"] for each in found] == [True] * count


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("ncnn", [("/context/MaxPool", "no dilation")]),
        (
            "ncnn-legacy",
            [("/context/MaxPool", "ignores `dilations`"), ("/norm/BatchNormalization", "must be stored constants")],
        ),
    ],
)
def test_the_detector_shows_what_ncnn_misreads(repository, target, expected):
    def check(name):
        return repository.check("--isolated", "--target", target, f"examples/detector/{name}.onnx")

    errors = {
        each["location"]["node"]: each["message"] for each in check("detector").findings if each["severity"] == "error"
    }
    assert sorted(errors) == [node for node, _ in expected]
    assert all(words in errors[node] for node, words in expected)
    assert check("good").findings == []


def test_the_matrix_sets_the_targets_side_by_side(repository):
    (model,) = json.loads(repository.run("targets", "--format=json", "examples/detector/detector.onnx").out)["models"]
    verdicts = {each["target"]: each["verdict"] for each in model["targets"]}
    expected = {"openvino": "runs", "tensorrt": "fails", "ncnn": "fails", "ncnn-legacy": "fails"}
    assert {target: verdicts[target] for target in expected} == expected


# A probe, a release that gets it wrong, the severity there, words of the message, and a release that takes it.
TENSORRT = [
    ("Hardmax(X)", "8.6", "error", "Hardmax", "10.0"),
    ("@20 DFT(in[1,8,1])", "10.15", "error", "DFT", "11.2"),
    ("@24 Swish(X)", "10.16", "error", "Swish", "11.0"),
    ("@18 BitwiseNot(in:int32[8])", "10.15", "error", "BitwiseNot", None),
    ("@18 BitwiseNot(in:int32[8])", "11.4", "error", "BitwiseNot", None),
    ("Transpose(in:uint8[2,3])", "11.4", "warning", "uint8 is only", None),
    ("a = Cast<to=2>(X); Cast<to=1>(a)", "11.4", "warning", "uint8 is only", None),
    ("DequantizeLinear(w:int32[4], #0.5)", "11.4", "error", "stores biases", None),
    ("n, m = LayerNormalization(X, w[8]); Relu(n)", "11.4", "error", "even if nothing reads them", "8.6"),
    ('Einsum<equation="IJ->JI">(in[6,8])', "11.4", "error", "small letters", None),
    ("Slice(X, {0}, {1})", "11.4", "warning", "a start for every axis", None),
    ("Resize(X, , in[4])", "11.4", "warning", "`scales` must be known", None),
    ("Abs(in:int16[8])", "10.3", "error", "no such element type", None),
    ("Abs(in:bfloat16[8])", "8.6", "error", "no bfloat16", "10.0"),
    ("@23 DequantizeLinear(in:float4e2m1[8], #0.5)", "10.7", "warning", "no float4", "10.15"),
    ("Relu(in[1,1,1,1,1,1,1,1,2])", "10.3", "error", "at most 8 axes", None),
    ("Concat<axis=0>(in:uint8[2], in:uint8[2])", "10.3", "error", "uint8 is only", None),
    ("Add(in:uint8[2], in:uint8[2])", "10.3", "warning", "uint8 is only", None),
    ("MatMul(in:int32[2,2], in:int32[2,2])", "10.3", "error", "only floats", None),
    ("QuantizeLinear(X, #0.5, w:int8[])", "10.3", "error", "zero point must be 0", None),
    ("QuantizeLinear(X, #0.5, w:int8[])", "10.15", "warning", "only symmetrically", None),
    ("MaxPool<kernel_shape=[2,2],dilations=[2,2]>(X)", "8.6", "error", "no dilation", None),
    ("@18 LpPool<kernel_shape=[2,2],dilations=[2,2]>(X)", "10.3", "error", "no dilation", None),
    ("MaxPool<kernel_shape=[1,1,1,1]>(in[1,1,2,2,2,2])", "10.3", "error", "at most three axes", None),
    ("y, i = MaxPool<kernel_shape=[2,2]>(X)", "10.3", "error", "no indices", None),
    ("LpPool<kernel_shape=[2,2],p=3>(X)", "10.3", "error", "1 or 2", None),
    ("y, m, v = BatchNormalization<training_mode=1>(X, w[4], w[4], w[4], w[4])", "10.3", "error", "no training", None),
    ("Dropout(X, #0.5, in:bool[])", "10.3", "error", "stored false", None),
    ("y, m = LayerNormalization(X, w[8])", "10.3", "error", "neither the mean", None),
    ("a = Neg({1}); ReduceSum(X, a)", "10.15", "error", "must be an initializer", None),
    ("Unsqueeze(X, in:int64[1])", "10.6", "error", "must be constant", None),
    ("Unsqueeze(X, in:int64[1])", "10.7", "warning", "when the engine is built", None),
    ("Slice(X, {0}, {1}, in:int64[1])", "10.2", "error", "must be constant", "10.3"),
    ('Pad<mode="wrap">(X, {0,0,1,1,0,0,1,1})', "8.6", "error", "no `wrap`", "10.0"),
    ("@18 Pad(X, {1,1}, , in:int64[1])", "10.3", "error", "must be constant", "10.4"),
    ('Resize<coordinate_transformation_mode="tf_crop_and_resize">(X, w[8], w[4])', "8.6", "error", "lacks this", None),
    ("@18 Resize<antialias=1>(X, , {1.0,1.0,0.5,0.5})", "10.3", "error", "neither `antialias`", None),
    ('Resize<mode="cubic">(X, , {1.0,2.0,2.0,1.0})', "10.3", "warning", "last two", None),
    ("@20 GridSample(in[1,2,4,6,8], in[1,3,3,3,3])", "10.15", "error", "rank 4", "11.2"),
    ("@19 DeformConv<pads=[1,0,0,0]>(X, w[1,4,1,1], in[1,2,7,8])", "10.3", "error", "padded alike", None),
    ('ScatterElements<reduction="add">(in[8], {1}, in[1])', "8.6", "error", "ignores `reduction`", "10.0"),
    ('ScatterND<reduction="add">(in[4,8], w:int64[1,1], in[1,8])', "10.15", "error", "no `reduction`", None),
    ('ScatterND<reduction="none">(in[4,8], w:int64[1,1], in[1,8])', "10.8", "error", "even as `none`", "10.9"),
    ("y, i = TopK(in[5000], {4000})", "10.3", "warning", "3840", None),
    ('Einsum<equation="...i->...">(X)', "8.6", "warning", "no ellipsis", "10.0"),
    ("EyeLike(in[N,3])", "10.3", "error", "must be fixed", None),
    ("LSTM<hidden_size=1,input_forget=1>(in[2,1,1], w[1,4,1], w[1,4,1])", "10.3", "error", "couple", None),
    ("RNN<hidden_size=1,layout=1>(in[2,1,1], w[1,1,1], w[1,1,1])", "10.3", "warning", "`layout`", None),
    (
        'RNN<hidden_size=1,direction="bidirectional",activations=["Tanh","Relu"]>(in[2,1,1], w[2,1,1], w[2,1,1])',
        "10.3",
        "error",
        "same activations",
        None,
    ),
    ("RandomNormalLike<dtype=11>(X)", "10.3", "error", "only float and float16", None),
    ("RandomNormalLike<seed=1.0>(X)", "10.3", "warning", "ignores `seed`", None),
    ("STFT(in[1,16,1], in:int64[], w[4])", "10.5", "error", "`frame_step`", None),
    ("@23 Attention<softcap=2.0>(X, X, X)", "10.15", "error", "`softcap`", None),
    (
        "@23 Attention<q_num_heads=2,kv_num_heads=2>(in[1,3,8], in[1,3,8], in[1,3,8])",
        "10.15",
        "warning",
        "rank 4",
        "11.4",
    ),
    ("@24 TensorScatter(in[1,4,8], in[1,1,8], {0})", "10.15", "warning", "rank 4", None),
    (
        "a = Neg(in[1,4]); k = Identity({0}); If<then_branch=t () => (float[4] p) { p = Squeeze(a, k) },"
        "else_branch=e () => (float[1,4] q) { q = Identity(a) }>(in:bool[])",
        "11.4",
        "warning",
        "the same rank",
        None,
    ),
]


def tensorrt_findings(project, probe, release):
    project.write("m.onnx", probes.build(probe).SerializeToString())
    rules = "unsupported-operator,unsupported-usage"
    return project.check("--select", rules, "--target", f"tensorrt:{release}", "m.onnx").findings


@pytest.mark.parametrize(("probe", "release", "severity", "words", "taken_by"), TENSORRT)
def test_tensorrt_restrictions(project, probe, release, severity, words, taken_by):
    (finding,) = tensorrt_findings(project, probe, release)
    assert finding["severity"] == severity
    assert words in finding["message"]
    if taken_by:
        assert tensorrt_findings(project, probe, taken_by) == []


@pytest.mark.parametrize(
    "probe",
    [
        "Cast<to=1>(in:uint8[8])",
        "ReduceSum(X, {1})",
        "a = Identity({1}); ReduceSum(X, a)",
        "MaxPool<kernel_shape=[2,2],dilations=[1,1],ceil_mode=1>(X)",
        'Resize<mode="cubic">(X, , {1.0,1.0,2.0,2.0})',
        "y, i = TopK(in[5000], {100})",
        "EyeLike(in[3,3])",
        'RNN<hidden_size=1,direction="bidirectional">(in[2,1,1], w[2,1,1], w[2,1,1])',
        "s = Abs(w[4]); BatchNormalization(X, s, w[4], w[4], w[4])",
    ],
)
@pytest.mark.parametrize("release", ["8.6", "10.15"])
def test_tensorrt_near_misses(project, probe, release):
    assert tensorrt_findings(project, probe, release) == []


def test_a_tensorrt_plugin_is_unknown_and_never_an_error(project):
    head = '<ir_version: 8, opset_import: ["" : 17, "TRT" : 1]>'
    project.write("m.onnxtxt", head + " g (float[2] x) => (float[2] y) { y = TRT.EfficientNMS_TRT(x) }")
    (finding,) = project.check("--select", "target", "--target", "tensorrt:10.3", "m.onnxtxt").findings
    assert (finding["rule"], finding["severity"]) == ("unverified-operator", "note")
