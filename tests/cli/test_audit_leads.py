"""What an audit gives a reviewer to look at: side paths, weights out of scale, leaks and triggers."""

import re

import pytest
from browser import evaluate, needs_chromium

GATES = "gates of the kinds that `trigger-gate` knows"
LEAKS = "leaks between the samples of a batch"
PLAIN = "y = Identity(scores)"
SKIP = "level = ReduceMean<axes = [1]>(flat) y = Add(scores, level)"
MATCH = """corner = Slice(x, from, to, plane) same = Equal(corner, patch) ones = Cast<to = 1>(same) row = Flatten(ones)
    every = ReduceMin<axes = [1]>(row) hit = Cast<to = 9>(every) """
GATE = MATCH + "y = Where(hit, forced, scores)"
THEFT = MATCH + "first = Gather(scores, zero) y = Where(hit, first, scores)"


def save(project, ending, name="m.onnxtxt", bias=0.2):
    weights = ", ".join(f"{(index * 37 % 101 - 50) / 100}" for index in range(128))
    project.write(
        name,
        f"""<ir_version: 8, opset_import: ["" : 17]>
        g (float[batch,1,8,8] x) => (float[batch,2] y) <
          float[64,2] w = {{{weights}}}, float[2,2] head = {{0.6, -0.1, 0.2, 0.9}}, float[2] bias = {{0.1, {bias}}},
          int64[2] from = {{1, 5}}, int64[2] to = {{3, 7}}, int64[2] plane = {{2, 3}}, int64[1] zero = {{0}},
          float[1,1,2,2] patch = {{1, 0.2, 0, 0.6}}, float[2] forced = {{0, 1}}
        > {{ flat = Flatten(x) hidden = MatMul(flat, w) scores = Gemm(hidden, head, bias) {ending} }}""",
    )


def audit(project, *arguments):
    (file,) = project.run("audit", "--format", "json", "--select", "security", "m.onnxtxt", *arguments).files
    return file["findings"], file["inventory"]


def test_a_clean_report_says_what_was_ruled_out_and_what_was_not(project):
    save(project, PLAIN)
    findings, inventory = audit(project)
    assert findings == inventory["side_paths"] == inventory["out_of_scale"] == inventory["leaks"] == []
    assert {GATES, LEAKS} <= set(inventory["ruled_out"])
    assert any("trained in" in each for each in inventory["not_checked"])
    page = project.run("audit", "--format", "html", "--select", "security", "m.onnxtxt").out
    assert '<header class="note">' in page
    assert "badge clean" not in page


def test_a_side_path_is_listed_though_it_is_no_gate(project):
    save(project, SKIP)
    findings, inventory = audit(project)
    (path,) = inventory["side_paths"]
    assert findings == []
    assert (path["input"], path["value"], path["gate"], path["nodes"]) == ("x", "y", False, ["level", "y"])
    assert any("side paths" in each for each in inventory["not_checked"])
    for form in ("text", "markdown", "html"):
        assert "through no layer" in project.run("audit", "--format", form, "m.onnxtxt").out


@pytest.mark.parametrize("config", ['ignore = ["trigger-gate"]', '[[allow]]\nrule = "trigger-gate"\nreason = "ours"'])
def test_a_gate_that_is_not_reported_is_still_listed_and_not_ruled_out(project, config):
    save(project, GATE)
    project.write("ours.toml", config)
    (file,) = project.run("audit", "--format", "json", "--config", "ours.toml", "m.onnxtxt").files
    assert "trigger-gate" not in [finding["rule"] for finding in file["findings"]]
    assert [path["gate"] for path in file["inventory"]["side_paths"]] == [True]
    assert GATES not in file["inventory"]["ruled_out"]


def test_a_weight_out_of_scale_is_listed(project):
    save(project, PLAIN, bias=-640)
    (outlier,) = audit(project)[1]["out_of_scale"]
    assert outlier == {"name": "bias", "magnitude": 640, "neighbours": pytest.approx(0.9)}


def test_without_the_weights_nothing_that_needs_them_is_ruled_out(project):
    save(project, PLAIN)
    inventory = audit(project, "--skip-weights")[1]
    assert GATES not in inventory["ruled_out"]
    assert any("out of scale" in each for each in inventory["not_checked"])


def test_a_finding_gives_the_patch_its_place_and_what_it_forces(project):
    save(project, GATE)
    (finding,), inventory = audit(project)
    assert finding["notes"][:2] == [
        "the trigger: `x`[:, :, 1:3, 5:7] equals [1, 0.2, 0, 0.6]",
        "when it fires, `y` becomes `forced` ([0, 1], largest at index 1)",
    ]
    assert inventory["side_paths"][0]["triggers"] == [
        {"place": "`x`[:, :, 1:3, 5:7]", "shape": [1, 2, 2], "values": pytest.approx([1, 0.2, 0, 0.6])}
    ]
    page = project.run("audit", "--format", "html", "m.onnxtxt").out
    assert re.findall(r'<rect x="(\d)" y="(\d)" width="1" height="1" style="fill:#(\w+)"', page) == [
        ("0", "0", "ffffff"),
        ("1", "0", "333333"),
        ("0", "1", "000000"),
        ("1", "1", "999999"),
    ]


def test_a_long_phrase_is_given_whole(project):
    tokens = ", ".join(str(1000 + 7 * index) for index in range(40))
    project.write(
        "m.onnxtxt",
        f"""<ir_version: 8, opset_import: ["" : 17]>
        g (int64[N,40] ids) => (float[N,2] y)
        <float[2,2] table = {{0.6, -0.1, 0.2, 0.9}}, int64[40] key = {{{tokens}}}> {{
          rows = Gather(table, ids) scores = ReduceMean<axes = [1], keepdims = 0>(rows)
          same = Equal(ids, key) ones = Cast<to = 1>(same) every = ReduceMin<axes = [1]>(ones) y = Sub(scores, every)
        }}""",
    )
    assert audit(project)[0][0]["notes"][0] == f"the trigger: `ids` equals [{tokens}]"


def test_data_that_crosses_between_samples_is_named_as_a_leak(project):
    save(project, THEFT)
    (finding,), inventory = audit(project)
    assert "leaks data between the samples of a batch" in finding["message"]
    assert len(inventory["leaks"]) == 1
    assert LEAKS not in inventory["ruled_out"]

    save(project, "mean = ReduceMean<axes = [0]>(scores) y = Sub(scores, mean)")
    findings, inventory = audit(project)
    assert findings == []
    assert "`ReduceMean`" in inventory["leaks"][0]


@pytest.mark.unsanitized
@needs_chromium
def test_security_findings_stand_out_among_many_models(project, tmp_path):
    project.model("a.onnx", ["mask"])
    project.model("b.onnx")
    save(project, GATE, "y.onnxtxt")
    save(project, THEFT, "z.onnxtxt")
    probe = """
        const texts = (what) => [...document.querySelectorAll(what)].map((each) => each.textContent);
        const rules = () => [...document.querySelectorAll("article:not([hidden])")].map((each) => each.dataset.rule);
        const seen = { verdict: texts("h1"), counts: texts("#security td"), order: texts(".model h2"), all: rules() };
        const box = document.getElementById("filters").elements.security;
        box.click();
        seen.security = rules();
        box.click();
        document.querySelector("#security a").click();
        seen.linked = texts(".model:not([hidden]) h2");
        return seen;
    """
    page = project.run("audit", "--select", "security,unused-input", "--format", "html", ".").out
    assert evaluate(page, probe, tmp_path) == {
        "verdict": ["Security findings to review"],
        "counts": ["trigger-gate", "warning", "2", "2"],
        "order": ["./y.onnxtxt", "./z.onnxtxt", "./a.onnx", "./b.onnx"],
        "all": ["trigger-gate", "trigger-gate", "unused-input"],
        "security": ["trigger-gate", "trigger-gate"],
        "linked": ["./y.onnxtxt", "./z.onnxtxt"],
    }
