"""`inspect --format cyclonedx`, held against the schema that CycloneDX publishes."""

import hashlib
import json

import numpy as np
import onnx
import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from hostile import NAMES, declare, save_model
from onnx import helper, numpy_helper

VALIDATOR = JsonStrictValidator(SchemaVersion.V1_6)


def bill_of(project, *arguments, code=0, **options):
    result = project.run("inspect", "--format", "cyclonedx", *arguments, **options)
    assert result.code == code, result.err
    assert VALIDATOR.validate_str(result.out) is None
    return json.loads(result.out)


def hashes_of(path):
    return [{"alg": "SHA-256", "content": hashlib.sha256(path.read_bytes()).hexdigest()}]


def properties_of(component):
    return {each["name"].removeprefix("onnxlint:"): each["value"] for each in component["properties"]}


def save(project, **metadata):
    nodes = [helper.make_node("MatMul", ["x", "w"], ["a"]), helper.make_node("Fuse", ["a"], ["y"], domain="acme")]
    weights = [numpy_helper.from_array(np.eye(3, dtype="f"), "w")]
    model = helper.make_model(
        helper.make_graph(nodes, "g", [declare("x")], [declare("y")], weights),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("acme", 2)],
        producer_name="maker",
        producer_version="1.2",
    )
    helper.set_model_props(model, metadata)
    onnx.save(model, project.folder / "m.onnx", save_as_external_data=True, location="m.data", size_threshold=0)


def test_the_bill_says_what_the_model_is_made_of(project):
    save(project)
    bill = bill_of(project, "m.onnx")
    model = bill["metadata"]["component"]
    assert (model["type"], model["name"]) == ("machine-learning-model", "m.onnx")
    assert model["hashes"] == hashes_of(project.folder / "m.onnx")
    assert properties_of(model)["producer"] == "maker 1.2"
    assert model["modelCard"]["modelParameters"] == {
        "inputs": [{"format": "x: float[N,3]"}],
        "outputs": [{"format": "y: float[N,3]"}],
    }
    assert "licenses" not in model
    data, *domains = bill["components"]
    assert (data["name"], data["hashes"]) == ("m.data", hashes_of(project.folder / "m.data"))
    assert [(each["name"], each["version"], properties_of(each)) for each in domains] == [
        ("acme", "2", {"operator-domain": "custom", "operators": "Fuse"}),
        ("ai.onnx", "18", {"operator-domain": "standard", "operators": "MatMul"}),
    ]
    assert bill["dependencies"] == [{"ref": "model", "dependsOn": [each["bom-ref"] for each in bill["components"]]}]
    assert bill_of(project, "m.onnx") == bill


def test_the_schema_refuses_a_wrong_bill(project):
    save(project, license="MIT")
    assert VALIDATOR.validate_str(json.dumps(bill_of(project, "m.onnx")).replace('"MIT"', '"Ours"')) is not None


@pytest.mark.parametrize(
    ("key", "stated", "expected"),
    [
        ("model_license", "apache-2.0", {"id": "Apache-2.0"}),
        ("License", " MIT\r\n", {"id": "MIT"}),
        ("licence", "Ours, for research only", {"name": "Ours, for research only"}),
    ],
)
def test_a_licence_is_given_as_stated(project, key, stated, expected):
    save(project, **{key: stated})
    licences = bill_of(project, "m.onnx")["metadata"]["component"]["licenses"]
    assert licences == [{"license": expected | {"acknowledgement": "declared"}}]


@pytest.mark.parametrize("is_linked", [False, True])
def test_data_that_is_missing_or_outside_has_no_hash_and_fails(project, is_linked):
    save(project)
    (project.folder / "m.data").rename(project.folder.parent / "private")
    if is_linked:
        (project.folder / "m.data").symlink_to("../private")
    data = bill_of(project, "m.onnx", code=1)["components"][0]
    assert "hashes" not in data
    assert ("symbolic link" if is_linked else "does not exist") in properties_of(data)["problem"]


def test_standard_input_is_hashed_like_a_file(project):
    path = project.model("m.onnx")
    assert bill_of(project, "-", input=path.read_bytes())["metadata"]["component"]["hashes"] == hashes_of(path)


def test_hostile_names_and_secrets_stay_harmless(project):
    save_model(project.folder / "names.onnx", NAMES)
    assert len(bill_of(project, "names.onnx")["metadata"]["component"]["modelCard"]["modelParameters"]["inputs"]) > 1
    token = "hf_" + "aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zC1e"
    save(project, author=token)
    assert token not in json.dumps(bill_of(project, "m.onnx"))
