"""Which files a run reads, and what it calls them."""

import os
import subprocess

import pytest


def test_a_folder_yields_its_models_in_order(project):
    wanted = ["m/B.ONNX", "m/a b.onnx", "m/dir.onnx/größe.onnx", "m/git-ignored/.c.onnx", "m/t.OnnxTxt"]
    for name in [*reversed(wanted), "m/a.onnx.data", "m/.git/x.onnx", "m/venv/x.onnx", "m/conda/x.onnx"]:
        project.model(name)
    project.write("m/.gitignore", "git-ignored\n")
    project.write("m/venv/pyvenv.cfg", "")
    project.write("m/conda/conda-meta/history", "")
    assert project.check("m").paths == wanted
    assert project.check("m/").paths == wanted
    assert project.check("m/venv").paths == ["m/venv/x.onnx"]


def test_include_and_exclude_spare_named_files(project):
    for name in ["a.onnx", "b.pb", "vendor/c.onnx", "vendor/d.pb", "x/a.int8.onnx"]:
        project.model(name)
    project.write(".onnxlint.toml", "include = ['*.pb']\nexclude = ['vendor\\**', '*.int8.onnx']")
    assert project.check(".").paths == ["./a.onnx", "./b.pb"]
    assert project.check("vendor/c.onnx").paths == ["vendor/c.onnx"]
    result = project.check("vendor")
    assert result.code == 2
    assert "`exclude` in `.onnxlint.toml`" in result.err


def test_each_file_is_linted_once_under_the_name_it_was_given(project):
    path = project.model("m/a.onnx")
    project.model("b.onnx")
    assert project.check("m", "m/../m/a.onnx", "b.onnx", str(path), "./m").paths == ["b.onnx", "m/../m/a.onnx"]


def test_links_are_followed_and_loops_are_harmless(project):
    project.model("m/real/a.onnx")
    project.model("store/b.onnx")
    project.model("unrelated.onnx")
    links = {"m/alias": "real", "m/real/up": "../..", "m/self": "self", "m/out": "../store", "store/back": "../m"}
    for link, target in (links | {"m/c.onnx": "../store/b.onnx"}).items():
        (project.folder / link).symlink_to(target)
    result = project.check("m")
    assert (result.code, result.paths) == (0, ["m/c.onnx", "m/out/b.onnx", "m/real/a.onnx"])


def test_what_cannot_be_opened_is_exit_code_2_and_the_rest_is_linted(project):
    project.model("m/a.onnx", unused=["mask"])
    (project.folder / "m/dangling.onnx").symlink_to("gone")
    os.mkfifo(project.folder / "m/pipe.onnx")
    result = project.check("missing.onnx", "m", "--fail-on", "never")
    assert (result.code, result.paths, result.rules) == (2, ["m/a.onnx"], ["unused-input"])
    assert result.err.splitlines() == [
        "onnxlint: error: cannot read `missing.onnx`: No such file or directory",
        "onnxlint: error: cannot read `m/dangling.onnx`: No such file or directory",
        "onnxlint: error: cannot read `m/pipe.onnx`: Not a regular file",
    ]


@pytest.mark.parametrize("locked", ["m/locked", "m/locked/b.onnx"])
def test_what_may_not_be_read_is_exit_code_2(project, locked):
    project.model("m/a.onnx")
    project.model("m/locked/b.onnx")
    (project.folder / locked).chmod(0)
    result = project.check("m", unprivileged=True)
    (project.folder / locked).chmod(0o700)
    assert (result.code, result.paths) == (2, ["m/a.onnx"])
    assert f"`{locked}`: Permission denied" in result.err


def test_no_model_is_exit_code_2(project):
    project.write("m/notes.txt", "")
    result = project.check("m")
    assert (result.code, result.files) == (2, [])
    assert "no model found in `m`" in result.err


def test_standard_input_leaves_no_temporary_file(project):
    content = project.model("a.onnx", unused=["mask"]).read_bytes()
    scratch = project.folder / "scratch"
    scratch.mkdir()
    result = project.check("-", "-", input=content, env={"TMPDIR": str(scratch)})
    assert (result.paths, result.rules) == (["-"], ["unused-input"])
    assert list(scratch.iterdir()) == []
    assert "set TMPDIR" in project.check("-", input=content, env={"TMPDIR": "nowhere"}).err


def test_standard_input_under_a_name_is_reported_as_that_file(project):
    path = project.model("m/a.onnx", unused=["mask"])
    project.write(".onnxlint.toml", "[[model]]\npath = 'm/a.onnx'\nrules.unused-input.severity = 'error'")
    expected = project.check("m/a.onnx").out
    assert '"error"' in expected
    assert project.check("-", "--stdin-filename", "m/a.onnx", input=path.read_bytes()).out == expected
    with path.open("rb") as redirected:
        assert project.check("-", "--stdin-filename", "m/a.onnx", stdin=redirected).out == expected


def test_a_named_pipe_is_read(project):
    project.model("a.onnx", unused=["mask"])
    os.mkfifo(project.folder / "pipe")
    with subprocess.Popen(["cp", "a.onnx", "pipe"], cwd=project.folder):
        assert project.check("pipe").rules == ["unused-input"]


def test_a_fingerprint_does_not_depend_on_how_the_path_is_spelled(project):
    path = project.model("m/a.onnx", unused=["mask"])
    project.model("m/b.onnx", unused=["mask"])
    project.write(".onnxlint.toml", "")
    alias = project.folder.with_name("alias")
    alias.symlink_to(project.folder)

    def fingerprint(*arguments, **options):
        return project.check(*arguments, **options).findings[0]["fingerprint"]

    spellings = ["./m//a.onnx", str(path), str(alias / "m/a.onnx"), str(alias), "m"]
    assert {fingerprint(spelling) for spelling in spellings} == {fingerprint("a.onnx", cwd="m")}
    assert fingerprint("m/a.onnx", "--isolated") == fingerprint("m/a.onnx") != fingerprint("m/b.onnx")
