"""The schemas that are not generated describe every key of the real documents."""

import json
import tomllib
from itertools import pairwise

import numpy as np
import onnx
import pytest
from checkout import ROOT
from jsonschema import Draft7Validator
from model_history import Repository, linear, parse

import onnxlint

EXAMPLES = sorted(str(path) for path in (ROOT / "examples").glob("*/*.onnx"))
NORM = (
    "(float[N,4] x) => (float[N,4] y)",
    "[square] s = Mul(x, x) m = ReduceMean<axes = [-1]>(s) r = Sqrt(m) y = Div(x, r)",
)
SKIP = (
    "(float[N,1,L] x) => (float[N,2,L] y, int64[3,K] z) <float[3] k = {1, 1, 8}>",
    'a = MaxPool<kernel_shape = [8], strides = [8]>(x) b = Resize(a, "", k) y = Concat<axis = 1>(x, b) z = NonZero(x)',
)


def closed(part):
    """The same schema, but refusing keys that it does not describe."""
    if not isinstance(part, dict):
        return [closed(each) for each in part] if isinstance(part, list) else part
    is_record = "type" in part and "properties" in part and not isinstance(part["type"], dict)
    return {key: closed(value) for key, value in part.items()} | ({"additionalProperties": False} if is_record else {})


def faults(name, document):
    schema = json.loads((ROOT / "schemas" / f"{name}.json").read_text())
    Draft7Validator.check_schema(schema)
    return [f"{error.json_path}: {error.message}" for error in Draft7Validator(closed(schema)).iter_errors(document)]


@pytest.mark.parametrize(
    "command",
    [
        "inspect --format=json",
        "dump --format=json --cost --ranges",
        "dump --format=listing",
        "precision --format=json",
        "targets --format=json",
    ],
)
def test_the_commands_on_one_model(project, command):
    made = [
        project.write(f"{number}.onnx", parse(*text).SerializeToString()) for number, text in enumerate((NORM, SKIP))
    ]
    for model in [*EXAMPLES, *made]:
        assert faults(command.split()[0], json.loads(project.run(*command.split(), model).out)) == []


def test_the_list_of_targets(project):
    document = json.loads(project.run("targets", "--format=json").out)
    assert faults("targets", document) == []
    assert faults("targets", document | {"other": 1}) != []


def test_comparisons(project):
    for old, new in pairwise(EXAMPLES):
        assert faults("diff", json.loads(project.run("diff", "--format=json", old, new).out)) == []
    repo = Repository.create(project)
    repo.save("m.onnx", linear())
    repo.commit()
    repo.save("m.onnx", linear(1))
    repo.save("added.onnx", linear(name="other", weight="v", width=3))
    assert faults("diff", json.loads(repo.run("diff", "--format=json", "--base=HEAD", "--dim=N=2").out)) == []


def test_baselines(project):
    assert project.run("baseline", *EXAMPLES, "--output=b.json").code == 0
    assert faults("baseline", json.loads((project.folder / "b.json").read_text())) == []


def test_measured_ranges(tmp_path):
    onnx.save(linear(), tmp_path / "m.onnx")
    written = onnxlint.measure(tmp_path / "m.onnx", {"x": np.full((2, 8), np.inf, np.float32)})
    assert faults("ranges", json.loads(written.read_text())) == []


@pytest.mark.parametrize(
    "path", sorted((ROOT / "linter" / "targets" / "profiles").glob("*.toml")), ids=lambda p: p.stem
)
def test_the_built_in_profiles(path):
    assert faults("profile", tomllib.loads(path.read_text())) == []
