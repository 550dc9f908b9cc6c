"""No output replaces a file that the run reads, or weights; nor does a fix replace a newer export."""

import os

import numpy as np
import onnx
import pytest
from model_history import linear, save
from native_plugins import FAULTY, LATE_EXPORT
from onnx import numpy_helper
from text_models import parse

TEXT_MODEL = '<ir_version: 8, opset_import: ["" : 17]> g (float[N] x) => (float[N] y) { y = Relu(x) }'
WRITERS = {
    "output": ["check", "m.onnx", "--output={}"],
    "report": ["check", "m.onnx", "--report=sarif={}"],
    "copy": ["check", "m.onnx", "--fix-output={}"],
    "audit": ["audit", "m.onnx", "--report=html={}"],
    "diff": ["diff", "m.onnx", "m.onnx", "--output={}"],
    "baseline": ["baseline", "m.onnx", "--output={}"],
}


def snapshot(project):
    return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}


def refusal(project, *arguments, **options):
    before = snapshot(project)
    result = project.run(*arguments, **options)
    assert (result.code, snapshot(project)) == (2, before), result.err
    return result.err


def with_legible_weights():
    model = parse("g (uint8[N,8] x) => (uint8[N,8] y) { y = Add(x, w) }")
    model.graph.initializer.append(numpy_helper.from_array(np.frombuffer(b"readable", np.uint8), "w"))
    return model


def fixable(seed=0):
    model = linear(seed)
    model.graph.node.append(onnx.helper.make_node("Neg", ["x"], ["unread"]))
    return model


@pytest.mark.parametrize("writer", WRITERS)
def test_no_output_replaces_weights(project, writer):
    save(project, "m.onnx", linear(), data="m.onnx.data")
    save(project, "far/other.onnx", linear(1), data="report.txt")
    save(project, "far/model.bin", linear(2))
    save(project, "near.onnx", with_legible_weights(), data="weights/w")
    project.write("far/model.text", TEXT_MODEL)
    project.write("pointer", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n")
    (project.folder / "link.txt").symlink_to("m.onnx.data")
    (project.folder / "hard.txt").hardlink_to(project.folder / "far/report.txt")
    others = ["far/other.onnx", "far/report.txt", "far/model.bin", "far/model.text", "weights/w", "pointer"]
    for file in ["m.onnx.data", "link.txt", "hard.txt", *others]:
        assert " would " in refusal(project, *(word.format(file) for word in WRITERS[writer]))


@pytest.mark.parametrize("writer", WRITERS)
def test_no_output_replaces_a_file_that_the_run_reads(project, writer):
    project.model("m.onnx")
    project.write("lint.cfg", 'targets = ["npu.toml"]\nplugins = ["rules.toml"]')
    project.write("npu.toml", 'format = 1\nname = "npu"\nextends = "base.toml"')
    project.write("base.toml", 'format = 1\nname = "base"\n[operators]\nRelu = true')
    for name in ("rules.toml", "export.py", "pyproject.toml"):
        project.write(name, "")
    (project.folder / "link.txt").symlink_to("export.py")
    (project.folder / "hard.txt").hardlink_to(project.folder / "base.toml")
    for file in [
        "lint.cfg",
        "npu.toml",
        "base.toml",
        "rules.toml",
        "export.py",
        "pyproject.toml",
        "link.txt",
        "hard.txt",
    ]:
        arguments = [word.format(file) for word in WRITERS[writer]]
        assert "would overwrite" in refusal(project, *arguments, "--config=lint.cfg")


@pytest.mark.parametrize(
    "arguments", [["check", "--no-baseline", "-o"], ["check", "--fix-output"], ["diff", "m.onnx", "-o"]]
)
def test_the_baseline_is_spared_even_if_it_is_not_read(project, arguments):
    project.model("m.onnx")
    project.write(".onnxlint.toml", 'baseline = "base"')
    assert project.run("baseline", "m.onnx").code == project.run("baseline", "m.onnx").code == 0
    assert "would overwrite the baseline" in refusal(project, *arguments, "base", "m.onnx")


def test_a_plugin_that_is_a_script_is_spared(project):
    project.model("m.onnx")
    project.write("rules", "#!/bin/sh\n").chmod(0o755)
    assert "would overwrite the plugin" in refusal(project, "m.onnx", "--plugin=./rules", "-o", "rules")


def test_weights_that_read_as_text_are_known_by_the_model_that_names_them(project):
    model = save(project, "a/b/m.onnx", with_legible_weights(), data="w.txt")
    assert "holds the weights of `a/b/m.onnx`" in refusal(project, "a", "-o", "a/b/w.txt")
    assert "holds the weights" in refusal(project, "-", "--data-dir=a/b", "-o", "a/b/w.txt", input=model.read_bytes())
    (project.folder / "hard.txt").hardlink_to(model.parent / "w.txt")
    assert "holds the weights" in refusal(project, "a", "-o", "hard.txt")


def test_a_report_does_not_take_the_place_of_the_weights_of_a_copy(project):
    save(project, "m.onnx", linear(), data="m.data")
    assert "would overwrite" in refusal(project, "m.onnx", "--fix-output=copy.onnx", "-o", "copy.onnx.data")
    (project.folder / "report").symlink_to("copy.onnx.data")
    assert project.run("m.onnx", "--fix-output=copy.onnx", "-o", "report").code == 2
    assert project.check("copy.onnx").findings == []


def test_a_report_leaves_the_other_names_of_its_file_alone(project):
    project.model("m.onnx")
    source = project.write("export.py", "import torch\n")
    (project.folder / "report.txt").hardlink_to(source)
    assert project.run("m.onnx", "-o", "report.txt").code == 0
    assert source.read_text() == "import torch\n" != (project.folder / "report.txt").read_text()


def test_an_earlier_report_is_replaced(project):
    project.model("m\N{SNOWMAN}.onnx", unused=["mask"])
    report = project.write("report.data", "Saved by PowerShell\r\n".encode("utf-16"))
    for kind in ("text", "json", "github", "sarif", "junit", "html", "markdown", "gitlab", "concise"):
        assert project.run(".", "--color=always", "--format", kind, "-o", report.name).code == 1
    assert report.read_text() == project.run(".", "--color=always", "--format", "concise").out


def needs_attributes(project):
    try:
        os.setxattr(project.folder, "user.probe", b"")
    except OSError as error:
        pytest.xfail(f"no extended attributes: {error}")


@pytest.mark.only_gcc_build
def test_an_earlier_report_in_a_binary_format_is_replaced(project):
    needs_attributes(project)
    project.model("m.onnx")
    arguments = ["m.onnx", "--plugin", FAULTY, "--report=faulty/words=r.bin"]
    for _ in range(2):
        assert project.run(*arguments, env={"FAULT": "reporter:binary"}).code != 2
    assert b"\x01\xff" in (project.folder / "r.bin").read_bytes()
    save(project, "r.bin", linear())
    assert "may hold weights" in refusal(project, *arguments)


def test_a_copy_replaces_an_earlier_copy_until_someone_writes_to_it(project):
    needs_attributes(project)
    copy = project.write("copy.onnx", "")
    for seed in (0, 1):
        save(project, "m.onnx", fixable(seed))
        assert project.run("m.onnx", "--fix-output=copy.onnx").code == 0
        assert onnx.load(copy) == linear(seed)
    save(project, "copy.onnx", linear(2))
    assert "not known as an earlier copy" in refusal(project, "m.onnx", "--fix-output=copy.onnx")


def test_a_copy_replaces_a_file_with_the_same_bytes(project):
    save(project, "m.onnx", fixable())
    save(project, "copy.onnx", linear())
    assert project.run("m.onnx", "--fix-output=copy.onnx").code == 0


def run_during(project, *arguments, **commands):
    environment = {f"EXPORT_AT_{moment.upper()}": command for moment, command in commands.items()}
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    result = project.run(*arguments, env={"LD_PRELOAD": LATE_EXPORT, "ASAN_OPTIONS": sanitizer, **environment})
    assert result.code == 2
    assert "another program changed" in result.err
    assert not list(project.folder.glob(".onnxlint-*"))


@pytest.mark.only_gcc_build
@pytest.mark.parametrize("moment", ["fsync", "rename"])
@pytest.mark.parametrize("export", ["mv new m.onnx", "cat new > m.onnx"])
def test_an_export_that_lands_during_a_fix_is_kept(project, moment, export):
    model = save(project, "m.onnx", fixable())
    new = save(project, "new", linear(1)).read_bytes()
    run_during(project, "--fix", "m.onnx", **{moment: export})
    assert model.read_bytes() == new


@pytest.mark.only_gcc_build
def test_of_two_exports_during_a_fix_the_later_is_kept(project):
    model = save(project, "m.onnx", fixable())
    save(project, "new", linear(1))
    newer = save(project, "newer", linear(2)).read_bytes()
    run_during(project, "--fix", "m.onnx", rename="mv new m.onnx", next_rename="mv newer m.onnx")
    assert model.read_bytes() == newer


@pytest.mark.only_gcc_build
def test_a_model_that_is_deleted_during_a_fix_does_not_come_back(project):
    model = save(project, "m.onnx", fixable())
    run_during(project, "--fix", "m.onnx", rename="rm m.onnx")
    assert not model.exists()


@pytest.mark.only_gcc_build
@pytest.mark.parametrize("flag", ["--fix", "--fix-output=copy.onnx"])
def test_a_fix_that_was_worked_out_from_older_data_is_dropped(project, flag):
    before = save(project, "m.onnx", fixable(), data="m.data").read_bytes()
    save(project, "new/m.onnx", fixable(1), data="m.data")
    run_during(project, flag, "m.onnx", fsync="mv new/m.data m.data")
    assert ((project.folder / "m.onnx").read_bytes(), list(project.folder.glob("copy*"))) == (before, [])


@pytest.mark.only_gcc_build
@pytest.mark.parametrize(("name", "moment"), [("copy.onnx.data", "rename"), ("copy.onnx", "next_rename")])
def test_an_export_under_the_name_of_the_copy_is_kept(project, name, moment):
    save(project, "m.onnx", fixable(), data="m.data")
    run_during(project, "--fix-output=copy.onnx", "m.onnx", **{moment: f"echo export > {name}"})
    assert {path.name: path.read_text() for path in project.folder.glob("copy*")} == {name: "export\n"}


@pytest.mark.only_gcc_build
def test_an_edit_to_the_configuration_during_init_is_kept(project):
    project.model("m.onnx")
    config = project.write(".onnxlint.toml", "")
    run_during(project, "init", "m.onnx", fsync="echo '# edited' >> .onnxlint.toml")
    assert config.read_text() == "# edited\n"


def test_a_fix_leaves_alone_what_the_baseline_has(project):
    path = save(project, "m.onnx", fixable())
    project.run("baseline", "m.onnx", "-o", "base.json")
    before = path.read_bytes()
    for flag in ("--fix", "--diff", "--fix-output=copy.onnx"):
        assert project.run("m.onnx", flag, "--baseline=base.json").code == 0
    assert path.read_bytes() == (project.folder / "copy.onnx").read_bytes() == before

    model = fixable()
    model.graph.node.append(onnx.helper.make_node("Abs", ["x"], ["new"]))
    save(project, "m.onnx", model)
    project.write(".onnxlint.toml", 'baseline = "base.json"')
    assert (project.run("m.onnx", "--fix").code, path.read_bytes()) == (0, before)
    project.run("m.onnx", "--fix", "--no-baseline")
    assert onnx.load(path) == linear()
