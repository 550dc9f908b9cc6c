"""`--fix` loses nothing: not of the model, and not when the writing fails."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from fixing import data, fix, run
from onnx import helper, numpy_helper
from oracle.reference import open_session
from text_models import parse

import onnxlint

ORPHAN = "g (float[N,3] x) => (float[N,3] y) <int64 orphan = {1}> { y = Relu(x) }"
UNKNOWN_FIELD = b"\xfa\x3e\x05hello"


@pytest.fixture
def model(project):
    return project.write("model.onnx", parse(ORPHAN).SerializeToString())


def snapshot(project):
    return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}


def weighted(size=64):
    proto = parse(f"g (float[N,{size}] x) => (float[N,{size}] y) {{ y = MatMul(x, w) }}")
    for name, values in (("orphan", data(64, 65)), ("steps", np.array(9)), ("w", data(size, size))):
        proto.graph.initializer.append(numpy_helper.from_array(values, name))
    return proto


def save_external(project):
    onnx.save(weighted(), project.folder / "model.onnx", save_as_external_data=True, location="weights.bin")


def test_all_that_no_fix_touches_is_kept_byte_for_byte(project):
    proto = parse(ORPHAN)
    for part in (proto, proto.graph, proto.graph.node[0], proto.graph.input[0]):
        part.doc_string = "a doc string"
        part.metadata_props.add(key="author", value="\N{SNOWMAN}")
        part.MergeFromString(UNKNOWN_FIELD)
    fix(project, proto)
    del proto.graph.initializer[:]
    assert (project.folder / "model.onnx").read_bytes() == proto.SerializeToString()


def test_a_known_number_with_another_wire_type_is_not_taken_for_the_field(project):
    proto = parse("g (float[N,3] x) => (float[N,400] y) { a = MatMul(x, one)  b = MatMul(x, two)  y = Add(a, b) }")
    proto.graph.initializer.extend(numpy_helper.from_array(data(3, 400), name) for name in ("one", "two"))
    node, not_an_input = proto.graph.node[1], b"\x08\x07"
    plain = node.SerializeToString()
    node.MergeFromString(not_an_input)
    path = project.write("model.onnx", proto.SerializeToString().replace(plain + not_an_input, not_an_input + plain))
    assert project.run("--fix", "--select=duplicate-weights", "model.onnx").code == 0
    node.input[1] = "one"
    assert onnx.load(path).graph.node[1].SerializeToString() == node.SerializeToString()


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o775])
def test_permissions_are_kept(project, model, mode):
    model.chmod(mode)
    assert project.run("--fix", "model.onnx").code == 0
    assert (model.stat().st_mode & 0o7777, len(onnx.load(model).graph.initializer)) == (mode, 0)


def test_a_model_with_nothing_to_fix_is_not_touched(project):
    path = project.model("model.onnx", unused=["mask"])
    before = path.stat()
    assert project.run("--fix", "model.onnx").code == 1
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_the_report_says_what_can_be_fixed_and_what_was(project):
    project.write("model.onnx", parse(ORPHAN.replace(" x)", " x, float mask)", 1)).SerializeToString())
    out = project.run("model.onnx").out
    assert "= fix: remove initializer `orphan`" in out
    assert "= unsafe fix: remove input `mask`; a caller that still passes it will fail" in out
    assert "1 can be fixed with `--fix`, and 1 more with `--unsafe-fixes`" in out
    assert "Fixed 1 finding" in project.run("--fix", "model.onnx").out


def test_diff_shows_the_change_and_writes_nothing(project, model):
    before = snapshot(project)
    result = project.run("--diff", "--fix", "model.onnx")
    assert (result.code, snapshot(project)) == (1, before)
    assert result.out.startswith("# fix[orphan-initializer]: model.onnx: remove initializer `orphan`\n--- model.onnx\n")
    project.run("--fix", "model.onnx")
    result = project.run("--diff", "model.onnx")
    assert (result.code, result.out) == (0, "")


def test_fix_output_leaves_the_original_and_reports_on_the_copy(project, model):
    before = model.read_bytes()
    result = project.check("--fix-output", "copy.onnx", "model.onnx")
    assert (result.code, result.paths, model.read_bytes()) == (0, ["copy.onnx"], before)
    project.run("--fix-output", "again.onnx", "-", input=(project.folder / "copy.onnx").read_bytes())
    assert (project.folder / "again.onnx").read_bytes() == (project.folder / "copy.onnx").read_bytes() != before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--unsafe-fixes"], "needs `--fix`"),
        (["--fix-output=./model.onnx"], "use `--fix`"),
        (["--fix-output=a.onnxtxt"], "writes a binary model"),
        (["--fix-output=A.JSON"], "writes a binary model"),
        (["--fix-output=."], "name of a file"),
        (["--fix-output=nowhere/a.onnx"], "No such file or directory"),
        (["--fix-output=a.onnx", "--output=a.onnx"], "would overwrite"),
        (["--fix-output=a.onnx", "other.onnx"], "one model, not 2"),
        (["--fix-output=a.onnx", "--diff"], "excludes"),
    ],
)
def test_bad_usage_changes_nothing(project, model, arguments, cause):
    project.model("other.onnx")
    before = snapshot(project)
    result = project.run("model.onnx", *arguments)
    assert (result.code, snapshot(project)) == (2, before)
    assert cause in result.err


def test_a_data_file_is_never_changed(project):
    save_external(project)
    before = (project.folder / "weights.bin").read_bytes()
    assert project.check("--fix", "model.onnx").files[0]["fixed"]
    assert (project.folder / "weights.bin").read_bytes() == before
    assert np.array_equal(
        run(onnx.load(project.folder / "model.onnx"), x=data(1, 64))[0], run(weighted(), x=data(1, 64))[0]
    )


def test_a_copy_gets_compacted_data_and_replaces_none(project):
    save_external(project)
    theirs = project.write("out/copy.onnx.data", "another model's")
    for _ in range(2):
        assert project.run("--fix-output=out/copy.onnx", "--unsafe-fixes", "model.onnx").code == 0
    assert sorted(path.name for path in theirs.parent.iterdir()) == ["copy.onnx", "copy.onnx.2.data", "copy.onnx.data"]
    assert (theirs.read_text(), (theirs.parent / "copy.onnx.2.data").stat().st_size) == ("another model's", 64 * 64 * 4)
    outputs = open_session(str(theirs.parent / "copy.onnx")).run(None, {"x": data(1, 64)})
    assert np.array_equal(outputs[0], run(weighted(), x=data(1, 64))[0])


def test_a_copy_does_not_take_the_place_of_the_data(project):
    save_external(project)
    before = snapshot(project)
    result = project.run("--fix-output=weights.bin", "model.onnx")
    assert (result.code, snapshot(project)) == (2, before)
    assert "would replace its external data" in result.err


def test_a_copy_is_as_private_as_the_original(project):
    save_external(project)
    for path in project.folder.iterdir():
        path.chmod(0o400)
    project.run("--fix-output=copy.onnx", "model.onnx")
    assert [path.stat().st_mode & 0o777 for path in project.folder.glob("copy.*")] == [0o600, 0o600]


def test_no_copy_is_made_without_its_data(project):
    save_external(project)
    (project.folder / "weights.bin").unlink()
    result = project.run("--fix-output=copy.onnx", "model.onnx")
    assert (result.code, os.listdir(project.folder)) == (2, ["model.onnx"])
    assert "`weights.bin` does not exist" in result.err


@pytest.mark.parametrize("path", ["link.onnx", "cache/blob.onnx"])
def test_nothing_is_written_through_a_link_into_a_cache(project, tmp_path_factory, path):
    blob = tmp_path_factory.mktemp("cache") / "blob.onnx"
    onnx.save(parse(ORPHAN), blob)
    before = blob.read_bytes()
    (project.folder / "link.onnx").symlink_to(blob)
    (project.folder / "cache").symlink_to(blob.parent)
    result = project.run("--fix", path)
    assert (result.code, blob.read_bytes()) == (2, before)
    assert "--fix-output" in result.err
    assert project.run("--fix-output=copy.onnx", path).code == 0


def test_a_hard_link_keeps_the_old_content(project, model):
    before = model.read_bytes()
    os.link(model, project.folder / "cached")
    project.run("--fix", "model.onnx")
    assert (project.folder / "cached").read_bytes() == before != model.read_bytes()


def test_a_result_with_a_new_error_is_thrown_away(project):
    """Once `axes` is an input, it turns out to be out of range."""
    path = project.write(
        "m.onnx", parse("g (float[N] x) => (float[] y) { y = Unsqueeze<axes = [9]>(x) }").SerializeToString()
    )
    before = path.read_bytes()
    result = project.run("--fix", "--unsafe-fixes", "--select=opset-mismatch", "m.onnx")
    assert (result.code, snapshot(project)) == (2, {path: before})
    assert "`m.onnx` is left as it was: the result would have a new `index-out-of-range` error" in result.err


def test_a_write_that_runs_out_of_room_leaves_the_original(project):
    project.write("model.onnx", weighted().SerializeToString())
    before = snapshot(project)
    result = project.run(
        "--fix", "model.onnx", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert (result.code, snapshot(project)) == (2, before)
    assert "is left as it was: cannot write the fixed model: File too large" in result.err


@pytest.mark.parametrize(
    ("prepare", "cause"), [("true", "No space left on device"), ("mount -o remount,ro,bind .", "Read-only file system")]
)
def test_a_full_or_read_only_disk_leaves_the_original(project, prepare, cause):
    project.write("model.onnx", weighted().SerializeToString())
    (project.folder / "disk").mkdir()
    script = f"""mount -t tmpfs -o size=40k none disk && cd disk && cp ../model.onnx . || exit
        {prepare} && echo ready || exit
        "$0" --fix model.onnx > /dev/null; echo $?; cmp model.onnx ../model.onnx && ls -A"""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, project.binary]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, check=False)
    if not done.stdout.startswith("ready"):
        pytest.xfail(f"cannot mount a small disk: {done.stderr}")
    assert done.stdout.split() == ["ready", "2", "model.onnx"]
    assert cause in done.stderr


def test_a_kill_while_writing_leaves_the_original_and_nothing_else(project):
    proto = weighted()
    proto.graph.node.append(helper.make_node("Identity", ["large"], ["z"]))
    proto.graph.output.append(helper.make_tensor_value_info("z", onnx.TensorProto.UINT8, [64 << 20]))
    proto.graph.initializer.append(numpy_helper.from_array(np.zeros(64 << 20, np.uint8), "large"))
    content = proto.SerializeToString()

    def is_writing(parent):
        workers = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
        links = [os.readlink(link) for worker in workers for link in Path(f"/proc/{worker}/fd").iterdir()]
        return any(link.startswith(str(project.folder)) and "model.onnx" not in link for link in links)

    def stop_while_writing(process):
        while process.poll() is None:
            try:
                if is_writing(process.pid):
                    os.killpg(process.pid, signal.SIGSTOP)
                    return is_writing(process.pid) and path.stat().st_size == len(content)
            except OSError:
                continue
        return False

    for _ in range(20):
        path = project.write("model.onnx", content)
        command = [project.binary, "--fix", "--skip-weights", "model.onnx"]
        with subprocess.Popen(
            command, cwd=project.folder, stdout=subprocess.DEVNULL, start_new_session=True
        ) as process:
            was_caught = stop_while_writing(process)
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        if was_caught:
            break
    assert was_caught
    assert snapshot(project) == {path: content}


def test_the_python_api_previews_copies_and_fixes(python_project, model):
    original = model.read_bytes()
    preview = onnxlint.check(model, diff=True)
    assert (preview.passed, preview.findings[0].fix.safety, model.read_bytes()) == (False, "safe", original)
    assert "-  initializer orphan" in preview.diff
    with pytest.raises(onnxlint.UsageError, match="fix_output"):
        onnxlint.check(parse(ORPHAN), fix=True)
    [applied] = onnxlint.check(parse(ORPHAN), fix_output="copy.onnx").files[0].fixed
    assert (applied.rule, applied.title) == ("orphan-initializer", preview.findings[0].fix.title)
    assert onnxlint.check(model, fix=True, unsafe_fixes=True).passed
    assert model.read_bytes() == Path("copy.onnx").read_bytes() != original
