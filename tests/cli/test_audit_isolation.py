"""What an audit asks of the system, as strace sees it."""

import re
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from text_models import parse

pytestmark = pytest.mark.unsanitized

OWN_FILES = re.compile(r"\.so(\.\d+)*$|^/etc/ld\.so\.|^/proc/self/|^/sys/fs/cgroup/|^/sys/devices/system/cpu/")


def save_model(path, location, trace):
    model = parse("g (float[N,3] x, float unused) => (float[N,3] y) { y = Mul(x, w)  dead = Abs(x) }")
    weights = model.graph.initializer.add()
    weights.CopyFrom(numpy_helper.from_array(np.ones(3, np.float32), "w"))
    weights.ClearField("raw_data")
    weights.data_location = onnx.TensorProto.EXTERNAL
    weights.external_data.add(key="location", value=location)
    for node in model.graph.node:
        node.metadata_props.add(key="pkg.torch.onnx.stack_trace", value=f'File "{trace}", line 1, in forward\n  x')
    path.write_bytes(model.SerializeToString())


def refused(errors):
    return [re.search(r"`(.*)`: It is a symbolic link that leads out", line)[1] for line in errors.splitlines()]


@pytest.mark.only_gcc_build
def test_an_audit_opens_no_socket_and_no_file_outside_the_folder(project):
    private = project.write("private.py", np.ones(3, np.float32).tobytes())
    folder = project.write("download/weights.bin", private.read_bytes()).parent
    project.write("download/.onnxlint.toml", 'plugins = ["rules.py"]')
    project.write(".onnxlint.toml", 'ignore = ["security"]')
    (folder / "link.bin").symlink_to(private)
    (folder / "link.onnx").symlink_to(private)
    (folder / "up").symlink_to("..")
    (folder / "aside").symlink_to(project.model("aside/m.onnx").parent)
    locations = ["weights.bin", "../private.py", str(private), "link.bin", "http://localhost/weights.bin"]
    for number, location in enumerate(locations):
        save_model(folder / f"{number}.onnx", location, private)

    log = project.folder.parent / "calls"
    calls = "%network,open,openat,openat2,creat,execve,execveat"
    strace = ["strace", "-ff", "-y", "-s4096", f"--trace={calls}", f"--output={log}"]
    command = [*strace, project.binary, "audit", "--format=html", "download"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, check=False)
    if "ptrace" in done.stderr.lower():
        pytest.xfail(f"this machine forbids tracing: {done.stderr}")
    assert done.returncode == 2
    assert refused(done.stderr) == ["download/aside", "download/link.onnx", "download/up"]

    lines = [line for file in log.parent.glob("calls.*") for line in file.read_text().splitlines()]
    names = [line.partition("(")[0] for line in lines if line[0].isalpha()]
    # A worker talks to the program through a pair of local sockets, which have no address.
    assert set(names) <= {"execve", "open", "openat", "socketpair", "sendto", "recvfrom"}
    assert names.count("execve") == 1
    opened = {match[1] for line in lines if (match := re.match(r"open.* = \d+<(.*)>$", line))}
    assert str(folder / "weights.bin") in opened
    assert {path for path in opened if not Path(path).is_relative_to(folder)} == {
        path for path in opened if OWN_FILES.search(re.sub(r"^/proc/\d+/", "/proc/self/", path))
    }
    assert not any(path.endswith(".onnxlint.toml") for path in opened)


@pytest.mark.not_on_windows
def test_a_link_is_followed_only_within_what_is_named(project):
    project.write("download-private/note.txt", "the combination")
    project.model("download/real/m.onnx")
    folder = project.folder / "download"
    (folder / "inside.onnx").symlink_to("real/m.onnx")
    (folder / "real/up").symlink_to("..")
    (folder / "step").symlink_to("../download-private/note.txt")
    (folder / "out.onnx").symlink_to("step")
    (project.folder / "alias").symlink_to("download")
    for root in ("download", "alias"):
        result = project.run("audit", "--format=json", root)
        assert (result.code, refused(result.err)) == (2, [f"{root}/out.onnx"])
        assert result.paths == [f"{root}/inside.onnx", f"{root}/real/m.onnx"]
        assert "out.onnx" in result.out
        assert "combination" not in result.out
    for named in ("download/out.onnx", "download-private"):
        result = project.run("audit", "--format=json", "download", named)
        assert (result.err, result.rules) == ("", ["unreadable-model"])
    assert "download/out.onnx" in project.check("download").paths


@pytest.mark.not_on_windows
@pytest.mark.parametrize(
    "root",
    [
        "hub/models--ours",
        "hub/models--ours/snapshots",
        "hub/models--ours/snapshots/a1",
        "hub/models--ours/snapshots/a1/onnx",
    ],
)
def test_a_snapshot_reaches_the_blobs_of_its_own_repository_and_the_shared_ones_alone(project, root):
    ours, theirs = (project.model(f"hub/models--{name}/blobs/0f") for name in ("ours", "theirs"))
    (ours.parent / "1e").symlink_to(theirs)
    (ours.parent / "2d").symlink_to(project.model("hub/blobs/2d/2d"))
    snapshot = project.folder / "hub/models--ours/snapshots/a1/onnx"
    snapshot.mkdir(parents=True)
    for name, target in {
        "m": "blobs/0f",
        "shared": "blobs/2d",
        "onward": "blobs/1e",
        "other": "../models--theirs/blobs/0f",
    }.items():
        (snapshot / f"{name}.onnx").symlink_to(f"../../../{target}")
    result = project.run("audit", "--format=json", root)
    assert [Path(path).name for path in result.paths] == ["m.onnx", "shared.onnx"]
    assert [Path(path).name for path in refused(result.err)] == ["onward.onnx", "other.onnx"]
