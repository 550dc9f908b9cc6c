"""`onnxlint audit`: the inventory, and what it does not trust."""

import hashlib

import numpy as np
import onnx
import pytest
from hostile import declare, random_node, save_graph
from onnx import helper, numpy_helper
from text_models import parse

WEIGHT = np.array([[-2, 0, 0], [1, 4, np.nan], [3, 0, 2]], np.float32)


def audit(project, *arguments, **options):
    return project.run("audit", "--format", "json", *arguments, **options)


def entry_for(path, name):
    content = path.read_bytes()
    return {"path": name, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}


@pytest.fixture
def download(project):
    """A model with a custom operator, and a data file of several pieces' length."""
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["a"]),
        helper.make_node("Fuse", ["a", "big"], ["y"], domain="acme"),
    ]
    weights = [numpy_helper.from_array(WEIGHT, "w"), numpy_helper.from_array(np.arange(200_001, dtype="f"), "big")]
    model = helper.make_model(
        helper.make_graph(nodes, "g", [declare("x")], [declare("y")], weights),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("acme", 2)],
        ir_version=9,
        producer_name="maker",
        producer_version="1.2",
    )
    helper.set_model_props(model, {"licence": "MIT"})
    folder = project.folder / "download"
    folder.mkdir()
    onnx.save(model, folder / "m.onnx", save_as_external_data=True, location="m.data")
    return folder


def test_the_inventory_says_what_the_model_is_made_of(project, download):
    (file,) = audit(project, "download").files
    inventory = file["inventory"]
    checked, unchecked, weights = (inventory.pop(key) for key in ("checked", "not_checked", "weights"))
    assert not {"unknown operators", "operators that run code"} & set(inventory.pop("ruled_out"))
    assert inventory == {
        "files": [entry_for(download / "m.onnx", "download/m.onnx"), entry_for(download / "m.data", "m.data")],
        "producer": "maker 1.2",
        "ir_version": 9,
        "opsets": [{"domain": "ai.onnx", "version": 18}, {"domain": "acme", "version": 2}],
        "inputs": [{"name": "x", "type": "float[N,3]"}],
        "outputs": [{"name": "y", "type": "float[N,3]"}],
        "nodes": 2,
        "operators": [{"name": "MatMul", "count": 1}, {"name": "acme.Fuse", "count": 1}],
        "custom_domains": ["acme"],
        "parameters": 200_010,
        "tensors": 2,
        "tensor_bytes": 800_040,
        "metadata": [{"key": "licence", "value": "MIT"}],
        "side_paths": [],
        "out_of_scale": [],
        "leaks": [],
    }
    assert [weight["name"] for weight in weights] == ["w", "big"]
    expected = {"min": -2, "max": 4, "mean": 1, "deviation": float(np.nanstd(WEIGHT)), "zeros": 3, "non_finite": 1}
    assert {key: weights[0][key] for key in expected} == pytest.approx(expected)
    assert "781.3 KiB of weights, value by value" in checked
    assert "the code behind operators of custom domains" in unchecked


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_reports_for_people_list_the_hashes(project, download, form):
    output = project.run("audit", "--format", form, "download").out
    assert entry_for(download / "m.data", "")["sha256"] in output
    assert "acme.Fuse (1)" in output


def test_check_lists_the_inventory_only_on_the_page(project, download):
    output = project.run("download", "--report", "html=page.html").out
    digest = entry_for(download / "m.data", "")["sha256"]
    assert digest in (project.folder / "page.html").read_text()
    assert digest not in output


def test_what_was_left_out_is_listed(project, download):
    (download / "m.data").unlink()
    inventory = audit(project, "download").files[0]["inventory"]
    assert inventory["files"][1] == {"path": "m.data", "problem": "does not exist"}
    assert "1 tensor whose data is missing, malformed or unsafe to open" in inventory["not_checked"]
    inventory = audit(project, "download", "--skip-weights", "--ignore", "dead-node").files[0]["inventory"]
    assert inventory["weights"] == []
    assert inventory["not_checked"][:2] == [
        "the values of the weights (`--skip-weights`)",
        "the rules that were turned off: `dead-node`",
    ]


def test_data_outside_the_folder_is_not_hashed(project, download):
    (download / "m.data").rename(project.folder / "private")
    (download / "m.data").symlink_to("../private")
    data = audit(project, "download").files[0]["inventory"]["files"][1]
    assert data == {"path": "m.data", "problem": "leads out of the model's folder through a symbolic link"}


@pytest.mark.not_on_windows
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_hugging_face_cache_is_followed(project, download, is_shared):
    expected = [entry_for(download / name, "")["sha256"] for name in ("m.onnx", "m.data")]
    repo = project.folder / "hub/models--acme--net"
    (repo / "blobs").mkdir(parents=True)
    for name, digest in zip(("m.onnx", "m.data"), expected, strict=True):
        (download / name).rename(repo / "blobs" / digest)
        if is_shared:
            shared = project.write(f"hub/blobs/{digest[:2]}/{digest}", "")
            (repo / "blobs" / digest).replace(shared)
            (repo / "blobs" / digest).symlink_to(shared)
        for revision in ("a1", "b2"):
            (repo / "snapshots" / revision).mkdir(parents=True, exist_ok=True)
            (repo / "snapshots" / revision / name).symlink_to(f"../../blobs/{digest}")
    for folder in ("hub", repo / "snapshots"):
        files = audit(project, folder).files
        assert [[each["sha256"] for each in file["inventory"]["files"]] for file in files] == [expected, expected]


def test_a_stream_and_a_file_that_is_no_model_are_hashed_too(project):
    page = project.write("page.onnx", "<!doctype html><title>Sign in</title>")
    inventory = audit(project, "page.onnx").files[0]["inventory"]
    assert inventory["files"] == [entry_for(page, "page.onnx")]
    assert inventory["not_checked"] == ["its content, which is no readable model"]
    model = project.model("m.onnx")
    assert audit(project, "-", input=model.read_bytes()).files[0]["inventory"]["files"] == [entry_for(model, "-")]


def test_nothing_that_came_with_the_model_can_hide_a_finding(project):
    project.model("hidden/m.onnx", ["mask"])
    project.write("hidden/pyvenv.cfg", "")
    project.write(".onnxlint.toml", 'exclude = ["hidden/**"]\n[[allow]]\nrule = "unused-input"\nreason = "fine"')
    result = audit(project, ".")
    assert (result.code, result.rules) == (1, ["unused-input"])
    assert audit(project, "hidden/m.onnx", "--config", ".onnxlint.toml").code == 0


def test_a_stack_trace_opens_no_file_unless_a_source_root_is_named(project):
    project.write("settings.py", "TOKEN = 'private'\n")
    save_graph(project.folder / "m.onnx", [random_node("n", "x", "y", 'File "settings.py", line 1, in <module>')])
    closed, opened = (audit(project, "m.onnx", "--format", "json", *flags) for flags in ([], ["--source-root", "."]))
    assert [report.findings[0]["source"]["in_workspace"] for report in (closed, opened)] == [False, True]
    assert "private" not in closed.out + opened.out


def test_a_secret_in_the_metadata_is_not_handed_on(project):
    token = "hf_" + "Kq7Zp2Lm9Xw4Rt6Yb1Nc8Vd3Hs5Gj0FaEu"
    nodes = [helper.make_node("Relu", ["x"], ["y"])]
    save_graph(project.folder / "m.onnx", nodes, metadata={"command": f"export --token {token}"})
    output = audit(project, "m.onnx", "--select", "unused-input").out
    assert "export --token" in output
    assert token not in output


@pytest.mark.parametrize("report", ["text", "json", "sarif", "markdown", "html"])
def test_no_fix_is_offered(project, report):
    model = parse("g (float[N] x) => (float[N] y) { y = Relu(x) dead = Abs(x) }")
    project.write("m.onnx", model.SerializeToString())
    (finding,) = project.check("m.onnx").findings
    title = finding["fix"]["title"][1:].partition("`")[0]
    checked, audited = (project.run(command, "--format", report, "m.onnx").out for command in ("check", "audit"))
    assert finding["rule"] in audited
    assert audited.count(title) < checked.count(title)
    assert "can be fixed" not in audited
