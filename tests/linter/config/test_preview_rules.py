"""A rule in preview runs only when its id is selected."""

import json

import pytest

RULE = """
[[custom]]
id = "acme/fresh"
category = "waste"
stability = "{}"
message = "{{node}} is here"
match = {{}}
"""


@pytest.fixture(autouse=True)
def model_and_rule(project):
    project.model("m.onnx")
    project.write(".onnxlint.toml", RULE.format("preview"))


@pytest.mark.parametrize("command", ["check", "audit"])
@pytest.mark.parametrize(
    ("selection", "runs"),
    [("default", False), ("all", False), ("waste", False), ("default,acme/*", False), ("default,acme/fresh", True)],
)
def test_only_its_id_selects_it(project, command, selection, runs):
    result = project.run(command, "m.onnx", "--format=json", "--config=.onnxlint.toml", "--select", selection)
    assert ("acme/fresh" in result.rules) == runs


@pytest.mark.parametrize(("stability", "off"), [("preview", ["dead-node"]), ("stable", ["acme/fresh", "dead-node"])])
def test_it_is_no_default_rule_that_is_off(project, stability, off):
    project.write(".onnxlint.toml", RULE.format(stability))
    result = project.check("m.onnx", "--ignore", "dead-node,acme/fresh")
    assert json.loads(result.out)["rules_off"] == off


def test_its_settings_do_not_turn_it_on(project):
    project.write(".onnxlint.toml", RULE.format("preview") + '[rules."acme/fresh"]\nseverity = "error"\n')
    assert project.check("m.onnx").rules == []
    assert {finding["severity"] for finding in project.check("m.onnx", "--select", "acme/fresh").findings} == {"error"}


def test_the_manual_gives_the_life_cycle(project):
    listed = {rule["id"]: rule for rule in json.loads(project.run("rules", "--format=json").out)}
    assert (listed["acme/fresh"]["stability"], listed["acme/fresh"]["default"]) == ("preview", False)
    assert listed["dead-node"]["stability"] == "stable"
    assert "warning  preview  (off by default)" in project.run("rules").out
    assert "| warning, off by default | preview |" in project.run("rules", "--format=markdown").out
    assert "It is in preview" in project.run("explain", "acme/fresh").out
    assert "It is stable." in project.run("explain", "dead-node").out


def test_an_unknown_stability_is_refused(project):
    project.write(".onnxlint.toml", RULE.format("beta"))
    result = project.run("check", "m.onnx")
    assert result.code == 2
    assert ".onnxlint.toml:5:13: unknown stability `beta`; expected `stable` or `preview`" in result.err
