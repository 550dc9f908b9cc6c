"""External weights in real folders: links, pipes, caches and pointers."""

import os

import onnx
import onnxruntime
import pytest
from text_models import parse

DATA = bytes(8)


def model_bytes(location="w.data"):
    text = f'g (float[N,2] x) => (float[N,2] y) <float[2] w = ["location" : "{location}"]> {{ y = Add(x, w) }}'
    return parse(text).SerializeToString()


def only_finding(result, rule, severity="error"):
    (finding,) = result.findings
    assert (finding["rule"], finding["severity"]) == (rule, severity)
    assert result.code == (0 if severity == "note" else 1)
    return finding


def test_data_is_found_from_the_model_and_not_from_the_working_folder(project):
    project.write("models/m.onnx", model_bytes("weights/w.data"))
    project.write("weights/w.data", DATA)
    assert "does not exist" in only_finding(project.check("models"), "missing-external-data")["message"]
    project.write("models/weights/w.data", DATA)
    assert project.check("models").findings == []


def test_a_linked_folder_of_models_is_like_any_other(project):
    project.write("real/m.onnx", model_bytes())
    project.write("real/w.data", DATA)
    (project.folder / "linked").symlink_to("real")
    assert project.check("linked/m.onnx").findings == []


def test_an_lfs_pointer_is_named_even_if_it_is_long_enough(project):
    project.write("m.onnx", model_bytes())
    project.write("w.data", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 2048\n")
    finding = only_finding(project.check("m.onnx"), "missing-external-data")
    assert "Git LFS pointer, not the 2.0 KiB" in finding["message"]


def test_a_file_without_permission_cannot_be_read(project):
    project.write("m.onnx", model_bytes())
    project.write("w.data", DATA).chmod(0)
    finding = only_finding(project.check("m.onnx", unprivileged=True), "missing-external-data")
    assert "cannot be read" in finding["message"]


def test_a_broken_link_is_missing(project):
    project.write("m.onnx", model_bytes())
    (project.folder / "w.data").symlink_to("gone")
    assert "symbolic link" in only_finding(project.check("m.onnx"), "missing-external-data")["message"]


@pytest.mark.parametrize(
    ("location", "link", "target"),
    [("w.data", "w.data", "../models-private/w.data"), ("weights/w.data", "weights", "../models-private")],
)
def test_a_link_may_not_lead_out(project, location, link, target):
    project.write("models/m.onnx", model_bytes(location))
    project.write("models-private/w.data", b"short")
    (project.folder / "models" / link).symlink_to(target)
    assert "leads out" in only_finding(project.check("models/m.onnx"), "unsafe-external-path")["message"]


@pytest.mark.parametrize("make_link", [os.symlink, os.link])
def test_a_link_inside_the_folder_gets_a_note(project, make_link):
    project.write("m.onnx", model_bytes())
    make_link(project.write("real.data", DATA), project.folder / "w.data")
    assert "link" in only_finding(project.check("m.onnx"), "unsafe-external-path", "note")["message"]


def test_a_tensorflow_name_is_an_ordinary_location(project):
    project.write("m.onnx", model_bytes("w:0"))
    project.write("w:0", DATA)
    assert project.check("m.onnx").findings == []


def test_a_pipe_is_not_waited_for(project):
    project.write("m.onnx", model_bytes())
    os.mkfifo(project.folder / "w.data")
    assert "pipe" in only_finding(project.check("m.onnx"), "unsafe-external-path")["message"]


def test_a_hugging_face_cache_is_fine_while_both_links_lead_to_its_blobs(project):
    project.write("cache/blobs/1a", model_bytes())
    project.write("cache/blobs/2b", DATA)
    project.write("cache/token", DATA)
    snapshot = project.folder / "cache/snapshots/main/onnx"
    snapshot.mkdir(parents=True)
    (snapshot / "m.onnx").symlink_to("../../../blobs/1a")
    (snapshot / "w.data").symlink_to("../../../blobs/2b")
    assert project.check(snapshot / "m.onnx").findings == []

    (snapshot / "w.data").unlink()
    (snapshot / "w.data").symlink_to("../../../token")
    only_finding(project.check(snapshot / "m.onnx"), "unsafe-external-path")


def loads(path):
    try:
        onnxruntime.InferenceSession(path)
    except onnxruntime.capi.onnxruntime_pybind11_state.Fail:
        return False
    return True


def link(project, name, target):
    path = project.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(project.folder / target, path.parent))
    return path


SNAPSHOT = "hub/models--acme--net/snapshots/0c/onnx"
OWN_BLOBS = "hub/models--acme--net/blobs"


@pytest.mark.parametrize(
    ("folder", "real_model", "real_data", "location", "is_allowed"),
    [
        (SNAPSHOT, "hub/blobs/1a/1a00", "hub/blobs/2b/2b00", "w.data", True),
        (SNAPSHOT, "hub/blobs/1a/1a00", "hub/blobs/2b/2b00", "weights/w.data", True),
        (SNAPSHOT, f"{OWN_BLOBS}/1a", "hub/blobs/2b/2b00", "w.data", True),
        (SNAPSHOT, "hub/blobs/1a/1a00", f"{OWN_BLOBS}/2b", "w.data", True),
        (SNAPSHOT, "hub/blobs/1a/1a00", "token", "w.data", False),
        (SNAPSHOT, "hub/blobs/1a/1a00", "hub/blobs-private/2b", "w.data", False),
        (SNAPSHOT, "hub/blobs/1a/1a00", "hub/models--other--net/blobs/2b", "w.data", False),
        (SNAPSHOT, "hub/blobs/1a/1a00", "hub/blobs/2b/2b00", "../w.data", False),
        (SNAPSHOT, "elsewhere/m.onnx", "hub/blobs/2b/2b00", "w.data", False),
        (SNAPSHOT, f"{SNAPSHOT}/m.onnx", "hub/blobs/2b/2b00", "w.data", False),
        ("hub/net/snapshots/0c", "hub/blobs/1a/1a00", "hub/blobs/2b/2b00", "w.data", False),
        ("models", "hub/blobs/1a/1a00", "hub/blobs/2b/2b00", "w.data", False),
        ("models", "store/m.onnx", "store/weights/w.data", "weights/w.data", True),
        ("models", "store/m.onnx", "store/w.data", "../store/w.data", True),
        ("models", "store/v1/m.onnx", "store/w.data", "w.data", False),
        ("models", "models/m.onnx", "models/w:0", "w:0", True),
    ],
)
def test_data_is_allowed_where_onnx_runtime_allows_it(project, folder, real_model, real_data, location, is_allowed):
    project.write(real_model, model_bytes(location))
    project.write(real_data, DATA)
    for name, target in (("m.onnx", real_model), (location, real_data)):
        if (name := os.path.normpath(f"{folder}/{name}")) != target:
            link(project, name, target)
    assert loads(project.folder / folder / "m.onnx") == is_allowed
    for result in (project.check(f"{folder}/m.onnx"), project.check("m.onnx", cwd=folder)):
        if is_allowed:
            assert (result.code, result.findings) == (0, [])
        else:
            only_finding(result, "unsafe-external-path")


def test_blobs_that_are_a_link_open_no_way_out_of_a_cache(project):
    project.write(f"{OWN_BLOBS}/1a", model_bytes())
    project.write("private/key", DATA)
    link(project, "hub/blobs", "private")
    link(project, f"{SNAPSHOT}/w.data", "hub/blobs/key")
    only_finding(project.check(link(project, f"{SNAPSHOT}/m.onnx", f"{OWN_BLOBS}/1a")), "unsafe-external-path")


def test_a_path_that_leaves_the_folder_and_comes_back_gets_a_note(project):
    project.write("models/w.data", DATA)
    assert loads(project.write("models/m.onnx", model_bytes("../models/w.data")))
    only_finding(project.check("models"), "unsafe-external-path", "note")


def test_a_finding_does_not_tell_whether_a_file_outside_exists(project):
    project.write("models/m.onnx", model_bytes("../w.data"))
    without = only_finding(project.check("models"), "unsafe-external-path")
    project.write("w.data", DATA)
    assert only_finding(project.check("models"), "unsafe-external-path") == without


def test_the_advice_on_unused_data_keeps_the_weights(project):
    weights = bytes(range(1, 9))
    project.write("m.onnx", model_bytes())
    data = project.write("w.data", weights + b"left by an earlier save")
    advice = only_finding(project.check("m.onnx"), "embedded-payload", "note")["help"]
    assert "keep the file" in advice
    assert "--fix-output" in advice
    project.run("--fix-output", "small.onnx", "m.onnx")
    assert project.check("small.onnx").findings == []
    assert onnx.load(project.folder / "small.onnx").graph.initializer[0].raw_data == weights
    assert data.read_bytes().startswith(weights)


def test_standard_input_is_unchecked_without_a_data_folder(project):
    project.write("w.data", b"short")
    result = project.check("-", input=model_bytes())
    (finding,) = result.findings
    assert (finding["rule"], result.code) == ("incomplete-analysis", 2)
    assert "--data-dir" in finding["help"]
    only_finding(project.check("-", input=model_bytes("../w.data")), "unsafe-external-path")


def test_the_data_folder_replaces_the_folder_of_the_model(project):
    project.write("m.onnx", model_bytes())
    project.write("store/w.data", DATA)
    assert project.check("m.onnx", "--data-dir", "store").findings == []
    assert project.check("-", "--data-dir", "store", input=model_bytes()).findings == []

    (project.folder / "store/w.data").rename(project.folder / "w.data")
    only_finding(project.check("m.onnx", "--data-dir", "store"), "missing-external-data")
    (project.folder / "store/w.data").symlink_to("../w.data")
    only_finding(project.check("m.onnx", "--data-dir", "store"), "unsafe-external-path")
