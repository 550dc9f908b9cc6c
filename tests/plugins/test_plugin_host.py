"""A plugin's rule is an ordinary rule, and code is loaded only when the user says so."""

import json

import pytest

PLUGIN = '''
import pathlib
from typing import Annotated
from onnxlint.plugin import node_rule

pathlib.Path(__file__).with_name("loaded").touch()

@node_rule("acme/no-relu", operators=["Relu"], remedy="Use another.")
def no_relu(node, context, *, word: Annotated[str, "What to call it."] = "bad"):
    """A Relu.

    We do not like them.
    """
    context.report(node, f"{node} is {word}")
'''
CUSTOM = '[[custom]]\nid = "beta/small"\npolicy.max-nodes = 0\n'
SETTINGS = """plugins = ["tools/rules.py"]
select = ["unused-input", "acme/*"]
ignore = ["acme/no-relu"]
rules."acme/no-relu" = { severity = "error", word = "worse" }
allow = [{ rule = "acme/no-relu", path = "old.onnx", reason = "shipped" }]
"""


@pytest.fixture(autouse=True)
def _files(project):
    project.write("tools/rules.py", PLUGIN)
    project.model("m.onnx", unused=["mask"])


def was_loaded(project):
    return (project.folder / "tools" / "loaded").exists()


def test_a_rule_is_listed_and_explained(project):
    rule = json.loads(project.run("rules", "--plugin", "tools/rules.py", "--format=json").out)[-1]
    assert (rule["id"], rule["category"], rule["summary"]) == ("acme/no-relu", "custom", "A Relu.")
    assert rule["options"] == [{"name": "word", "default": "bad", "help": "What to call it."}]
    page = project.run("explain", "acme/no-relu", "--plugin", "tools/rules.py").out
    assert all(text in page for text in ["We do not like them.", "Use another.", '[rules."acme/no-relu"]'])


def test_a_rule_is_configured_allowed_and_fingerprinted(project):
    project.write(".onnxlint.toml", SETTINGS)
    project.model("old.onnx")
    assert project.check(".", "--trust-plugins").rules == ["unused-input"]
    result = project.check(".", "--trust-plugins", "--select", "acme/no-relu")
    [finding] = result.findings
    assert (result.code, finding["severity"]) == (1, "error")
    assert finding["message"] == "the `Relu` node that writes `y` is worse"

    sarif = project.run("../m.onnx", "--trust-plugins", "--select", "acme/no-relu", "--format=sarif", cwd="tools")
    [run] = json.loads(sarif.out)["runs"]
    [entry] = run["results"]
    assert run["tool"]["driver"]["rules"][entry["ruleIndex"]]["id"] == "acme/no-relu"
    assert finding["fingerprint"] in json.dumps(entry)


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        (["--select", "custom"], {"acme/no-relu", "beta/small"}),
        (["--select", "beta/*"], {"beta/small"}),
        (["--ignore", "acme/*"], {"beta/small", "unused-input"}),
    ],
)
def test_rules_are_selected_by_category_and_vendor(project, flags, rules):
    project.write("pyproject.toml", CUSTOM.replace("custom", "tool.onnxlint.custom"))
    assert set(project.check("m.onnx", "--plugin", "tools/rules.py", *flags).rules) == rules


def test_a_discovered_configuration_loads_no_code(project):
    project.write(".onnxlint.toml", SETTINGS)
    result = project.check("m.onnx")
    assert (result.code, result.rules) == (2, ["unused-input"])
    assert "plugin `tools/rules.py` was not loaded" in result.err
    assert "`--trust-plugins` or `--config .onnxlint.toml`" in result.err
    assert project.check("m.onnx", "--fail-on", "never").code == 2
    for command in (["rules"], ["explain", "acme/no-relu"], ["test", "."]):
        assert project.run(*command).code == 2
    project.run("inspect", "m.onnx")
    assert not was_loaded(project)


@pytest.mark.parametrize(
    "flags", [["--trust-plugins"], ["--config", "../.onnxlint.toml"], ["--plugin", "../tools/rules.py"]]
)
def test_the_user_can_allow_it(project, flags):
    project.write(".onnxlint.toml", "plugins = ['tools\\rules.py']")
    project.write("deep/notes.txt", "")
    result = project.check("../m.onnx", *flags, cwd="deep")
    assert (result.code, sorted(result.rules), result.err) == (1, ["acme/no-relu", "unused-input"], "")
    assert was_loaded(project)


def test_a_toml_plugin_needs_no_trust_and_can_bring_no_code(project):
    project.write(".onnxlint.toml", 'plugins = ["policy.toml"]')
    project.write("policy.toml", CUSTOM.replace("\n", "\r\n").encode("utf-16"))
    assert "beta/small" in project.check("m.onnx").rules
    project.write("policy.toml", 'plugins = ["tools/rules.py"]\n' + CUSTOM)
    result = project.check("m.onnx")
    assert (result.code, result.rules) == (2, ["unused-input"])
    assert "policy.toml:1:1: a plugin holds only `[[custom]]` and `[[operator]]` tables" in result.err
    assert not was_loaded(project)


def test_the_working_directory_cannot_supply_modules(project):
    for module in ("json", "linecache", "typing", "onnxlint", "sitecustomize"):
        project.write(f"{module}.py", "raise SystemExit('the working directory was imported')")
    result = project.check("m.onnx", "--plugin", "tools/rules.py")
    assert (result.code, result.err) == (1, "")


def test_a_plugin_cannot_replace_a_rule(project):
    project.write("same.py", PLUGIN.replace('"bad"', '"second"'))
    project.write("bare.py", PLUGIN.replace("acme/no-relu", "unused-input"))
    result = project.check("m.onnx", "--plugin", "tools/rules.py", "--plugin", "same.py", "--plugin", "bare.py")
    assert (result.code, sorted(result.rules)) == (2, ["acme/no-relu", "unused-input"])
    assert "second" not in result.out
    assert "cannot load plugin `same.py`: `tools/rules.py` has a rule `acme/no-relu` already" in result.err
    assert "cannot load plugin `bare.py`: the rule id `unused-input` must have the form `vendor/name`" in result.err


def test_an_unknown_rule_is_an_error_once_every_plugin_is_loaded(project):
    result = project.check("m.onnx", "--plugin", "tools/rules.py", "--select", "acme/no-rleu")
    assert (result.code, result.out) == (2, "")
    assert "did you mean `acme/no-relu`?" in result.err
