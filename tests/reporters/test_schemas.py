"""The JSON Schemas say what the program reads and writes, no less and no more."""

import json
import re
import shutil
import tomllib

import pytest
from checkout import ROOT
from hostile import random_node, save_graph
from jsonschema import Draft7Validator
from manual_pages import PAGES
from model_history import Repository
from native_plugins import NPU

CONFIG, REPORT = (json.loads((ROOT / "schemas" / f"{name}.json").read_text()) for name in ("config", "report"))
CUSTOM = '[[custom]]\nid = "acme/rule"\nmessage = "found"\n'
UNREAD_WEIGHTS = b"""<ir_version: 8, opset_import: ["" : 17]>
g (float[N] x) => (float[N] y) <float[1] w = ["location": "w.bin"]> { y = Add(x, w) }"""
MODEL = '[[model]]\npath = "model.onnx"\n'


def faults(toml, schema=CONFIG):
    # An editor sees a date as a string.
    document = json.loads(json.dumps(tomllib.loads(toml), default=str))
    return [error.message for error in Draft7Validator(schema).iter_errors(document)]


@pytest.mark.parametrize("name", ["config", "report"])
def test_the_files_are_what_the_program_prints(project, name):
    printed = project.run("schema", name, "--isolated").out
    assert printed == (ROOT / "schemas" / f"{name}.json").read_text()
    Draft7Validator.check_schema(json.loads(printed))


def test_a_schema_must_be_named(project):
    assert "`config` or `report`" in project.run("schema").err
    result = project.run("schema", "reprot")
    assert (result.code, result.err) == (2, "onnxlint: error: unknown schema `reprot`; did you mean `report`?\n")


def test_every_configuration_in_the_checkout_is_valid(project):
    project.model("model.onnx")
    assert project.run("init", "model.onnx").code == 0
    files = [project.folder.parent / ".onnxlint.toml", ROOT / ".onnxlint.toml", *(ROOT / "examples").rglob("*.toml")]
    texts = [file.read_text() for file in files if file.name != "pyproject.toml"]
    samples = [block.text for page in PAGES.values() for block in page.blocks if block.language == "toml"]
    texts += [text for text in samples if not text.startswith(("[project", "format = "))]
    assert len(texts) > 10
    assert {text: faults(text) for text in texts if faults(text)} == {}


def part_at(path):
    part = CONFIG
    for step in path.split():
        if step == "*":
            part = part.get("items") or part["additionalProperties"]
        else:
            part = part["properties"][step]
        if "$ref" in part:
            part = CONFIG["definitions"][part["$ref"].rpartition("/")[2]]
        part = part.get("anyOf", [part])[-1]
    return part


# Where a table is in the schema, and a configuration that has the key `@` there.
TABLES = {
    "": "@ = 1",
    "model *": MODEL + "@ = 1",
    "model * dims *": MODEL + "dims.N = { @ = 1 }",
    "model * ranges *": MODEL + "ranges.x = { @ = 1 }",
    "model * budget": MODEL + "budget = { @ = 1 }",
    "allow *": "[[allow]]\n@ = 1",
    "rules unused-input": "rules.unused-input.@ = 1",
    "custom *": CUSTOM + "@ = 1",
    "custom * match": CUSTOM + "match.@ = 1",
    "custom * match opset": CUSTOM + "match.opset.@ = 1",
    "custom * match-value": CUSTOM + "match-value.@ = 1",
    "custom * fix": CUSTOM + 'match.op = "Relu"\nfix.@ = 1',
    "operator *": "[[operator]]\n@ = 1",
    "custom * policy": CUSTOM + "policy.@ = 1",
    "custom * policy opset": CUSTOM + "policy.opset.@ = 1",
}


@pytest.mark.parametrize("path", TABLES)
def test_each_table_has_the_keys_that_the_reader_expects(project, path):
    text = TABLES[path].replace("@", "qqqqqqqq")
    project.write("test.toml", text)
    expected = project.run("rules", "--config", "test.toml").err.partition("; expected ")[2]
    assert set(re.findall("`(.*?)`", expected)) == set(part_at(path)["properties"])
    assert faults(text)


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ('select = ["all", "waste", "unreadable-model"]', True),
        ('select = ["unused-inptu"]', False),
        ('select = "waste"', False),
        ('ignore = ["unreadable-model"]', False),
        ('fail-on = "never"', True),
        ('fail-on = "off"', False),
        ("time-limit = 0.5", True),
        ("time-limit = -1", False),
        ("memory-limit = 0.5", False),
        ('targets = ["ncnn", "onnxruntime:1.26"]', True),
        ('targets = ["onnxruntme"]', False),
        ('rules.incomplete-analysis.severity = "note"', False),
        ('rules.unused-input.severity = "note"', True),
        ("[[model]]\ninputs = []", False),
        (MODEL + "dims = { N = 4, H = { min = 32, step = 32 } }", True),
        (MODEL + "dims = { N = { step = 0 } }", False),
        (MODEL + 'inputs = ["x", "x"]', False),
        (MODEL + "budget = {}", False),
        (MODEL + 'baseline = "b.json"', False),
        ('[[allow]]\nrule = "dead-node"\nreason = "old"\nexpires = 2040-01-31', True),
        ('[[allow]]\nrule = "dead-node"\nreason = " "', False),
        ('[[allow]]\nrule = "incomplete-analysis"\nreason = "slow"', False),
        (CUSTOM, False),
        (CUSTOM + 'match.op = "Relu"\npolicy.max-nodes = 1', False),
        (
            CUSTOM + 'match = { op.not = "Relu", inputs.-1.shape = [1, { min = 2 }], outputs.every.type = "float" }',
            True,
        ),
        (CUSTOM + 'match-value.type = "float32"', False),
    ],
)
def test_the_schema_and_the_reader_agree(project, text, is_valid):
    project.write("test.toml", text)
    assert (project.run("rules", "--config", "test.toml").code == 0) == is_valid
    assert (faults(text) == []) == is_valid


def test_the_default_of_every_option_is_accepted_by_both(project):
    rules = CONFIG["definitions"]["rules"]["properties"]
    options = [(rule, name, spec) for rule, table in rules.items() for name, spec in table["properties"].items()]
    text = "".join(
        f"rules.{r}.{name} = {json.dumps(spec['default'])}\n" for r, name, spec in options if "default" in spec
    )
    project.write("test.toml", text)
    assert text
    assert project.run("rules", "--config", "test.toml").err == ""
    assert faults(text) == []


def test_a_plugins_rules_are_described_once_it_is_loaded(project):
    schema = json.loads(project.run("schema", "config", "--plugin", NPU).out)
    [added, *_] = sorted(set(schema["definitions"]["rules"]["properties"]) - set(part_at("rules")["properties"]))
    misspelt = f'rules."{added}".qqqq = 1'
    assert faults(misspelt) == []
    assert faults(misspelt, schema)


def keys_in_schema(schema, path=""):
    if "$ref" in schema:
        schema = REPORT["definitions"][schema["$ref"].rpartition("/")[2]]
    if "items" in schema:
        yield from keys_in_schema(schema["items"], path)
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from keys_in_schema(inner, f"{path}.{name}")


def keys_in(value, path=""):
    for item in value if isinstance(value, list) else []:
        yield from keys_in(item, path)
    for name, inner in value.items() if isinstance(value, dict) else []:
        yield f"{path}.{name}"
        yield from keys_in(inner, f"{path}.{name}")


def real_reports(project):
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    fixtures = [str(path) for path in sorted((ROOT / "tests" / "rules").glob("*/*.onnxtxt"))]
    yield project.check("--select", "all", *fixtures)
    yield project.run("audit", "--format", "json", "examples", *fixtures)
    yield project.check("--skip-weights", "--ignore", "waste", "examples", "absent.onnx")
    trace = 'File "net.py", line 1, in <module>\n    y = noise(x)'
    save_graph(project.folder / "traced.onnx", [random_node("noise", "x", "y", trace)])
    for line in ("y = noise(x)", "y = other(x)"):
        project.write("net.py", line)
        yield project.check("traced.onnx")
    save_graph(project.folder / "unsorted.onnx", [random_node("second", "v", "y"), random_node("first", "x", "v")])
    yield project.check("unsorted.onnx")
    yield project.check("-", input=UNREAD_WEIGHTS)
    project.write("allow.toml", '[[allow]]\nrule = "dead-node"\nreason = "known"')
    yield project.check("--config", "allow.toml", "examples/pruned")
    project.run("baseline", "examples/pruned", "-o", "known.json")
    yield project.check("--baseline", "known.json", "examples/pruned")
    yield project.check("--fix", "--unsafe-fixes", "examples/pruned/pruned.onnx")
    Repository.create(project).commit()
    yield project.check("--changed-since", "HEAD")


def test_real_reports_are_valid_and_have_exactly_the_keys_of_the_schema(project):
    seen = set()
    for result in real_reports(project):
        report = json.loads(result.out)
        Draft7Validator(REPORT).validate(report)
        seen.update(keys_in(report))
    assert seen == set(keys_in_schema(REPORT))
