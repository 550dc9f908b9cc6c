"""Commands, flags, exit codes and where reports go."""

import json
import os
import re

import pytest


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 1),
        (["--fail-on", "note"], 1),
        (["--fail-on", "error"], 0),
        (["--fail-on=never"], 0),
        (["--ignore", "unused-input"], 0),
        (["--ignore", "waste, interface"], 0),
        (["--select", "waste"], 0),
        (["--select", "interface", "--select", "waste"], 1),
    ],
)
def test_exit_code_of_a_warning(project, flags, code):
    project.model("a.onnx", unused=["mask"])
    assert project.run(*flags, "a.onnx").code == code
    assert project.run("check", "a.onnx", *flags).code == code


def test_a_file_that_is_no_model_is_a_finding_whatever_is_selected(project):
    project.write("a.onnx", "")
    result = project.check("a.onnx", "--select", "waste", "--ignore", "file")
    assert (result.code, result.rules, result.files[0]["complete"]) == (1, ["unreadable-model"], True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "name a model"),
        (["--fromat", "json", "a.onnx"], "did you mean `--format`?"),
        (["--format", "jsno", "a.onnx"], "did you mean `json`?"),
        (["a.onnx", "--format"], "--format"),
        (["--select", "unused-inputs", "a.onnx"], "did you mean `unused-input`?"),
        (["--select", "", "a.onnx"], "--select: the list is empty"),
        (["--ignore", "incomplete-analysis", "a.onnx"], "cannot be ignored"),
        (["--fail-on", "fatal", "a.onnx"], "expected `error`, `warning`, `note` or `never`"),
        (["--jobs", "0", "a.onnx"], "--jobs: expected a whole number from 1 up"),
        (["--time-limit", "-1", "a.onnx"], "--time-limit: expected a number of seconds"),
        (["--memory-limit", "4G", "a.onnx"], "--memory-limit: expected a whole number of MiB"),
        (["--report", "out.json", "a.onnx"], "expected FORMAT=FILE"),
        (["--report", "json=-", "a.onnx"], "two reports would go to standard output"),
        (["--report", "json=r", "--output", "./r", "a.onnx"], "two reports would go to `r`"),
        (["--isolated", "--config", "c.toml", "a.onnx"], "--config excludes --isolated"),
        (["--data-dir", "nowhere", "a.onnx"], "`nowhere`: No such file"),
        (["--stdin-filename", "b.onnx", "a.onnx"], "must be `-`"),
        (["explain"], "name the rule"),
        (["explain", "unused_input"], "did you mean `unused-input`?"),
        (["rules", "extra"], "unexpected argument `extra`"),
    ],
)
def test_bad_usage(project, arguments, said):
    project.model("a.onnx")
    result = project.run(*arguments)
    assert (result.code, result.out) == (2, "")
    assert said in result.err


def test_a_mistyped_command_gets_a_hint(project):
    assert "did you mean the command `onnxlint explain`?" in project.run("explian", "unused-input").err


def test_paths_that_look_like_other_things(project):
    names = ["--odd.onnx", "[a,b]", "rules"]
    for name in names:
        project.model(name)
    assert project.check("rules", "[a,b]", "--", "--odd.onnx").paths == names


def test_errors_disarm_control_characters(project):
    assert "`a\\x1b[2J\\nb`" in project.run("a\x1b[2J\nb").err


def test_version(repository):
    assert repository.run("--version").out == "onnxlint " + (repository.folder / "VERSION").read_text()


def test_help_and_manual_name_the_same_flags(repository):
    result = repository.run("--help")
    manual = (repository.folder / "docs" / "command-line.md").read_text()
    assert result.code == 0
    assert set(re.findall(r"--[a-z-]+", result.out)) == set(re.findall(r"--[a-z][a-z-]+", manual))
    assert "Usage: onnxlint explain" in repository.run("help", "explain").out


def test_rules_and_explain(project):
    assert "unused-input" in [rule["id"] for rule in json.loads(project.run("rules", "--format", "json").out)]
    assert "unused-input" in project.run("rules").out
    assert "\n# Rules\n" in project.run("rules", "--format", "markdown").out
    assert project.run("explain", "unused-input").out.startswith("unused-input\n")


def test_several_reports(project):
    project.model("a.onnx", unused=["mask"])
    project.write("r.json", "stale " * 10_000)
    result = project.run("a.onnx", "--output", "r.txt", "--report", "json=r.json", "--report", "concise=-")
    assert result.code == 1
    assert result.out == project.run("a.onnx", "--format", "concise").out
    assert (project.folder / "r.txt").read_text() == project.run("a.onnx").out
    assert (project.folder / "r.json").read_text() == project.check("a.onnx").out


@pytest.mark.parametrize("target", ["./model.bin", "link", "hard", "other.onnx", ".onnxlint.toml"])
@pytest.mark.parametrize("source", ["model.bin", pytest.param("-", marks=pytest.mark.not_under_wine)])
def test_a_report_overwrites_no_model_or_configuration(project, source, target):
    model = project.model("model.bin")
    project.model("other.onnx")
    project.write(".onnxlint.toml", "# mine\n")
    (project.folder / "link").symlink_to(model)
    (project.folder / "hard").hardlink_to(model)
    before = (project.folder / target).read_bytes()
    with model.open("rb") as stream:
        result = project.run(source, "--output", target, stdin=stream)
    assert result.code == 2
    assert "would overwrite" in result.err
    assert (project.folder / target).read_bytes() == before


@pytest.mark.parametrize("target", ["missing/r.json", "/dev/full"])
def test_a_failed_write_is_exit_code_2_and_spares_other_reports(project, target):
    project.model("a.onnx")
    result = project.check("a.onnx", "--report", f"json={target}")
    assert (result.code, result.paths) == (2, ["a.onnx"])
    assert f"cannot write `{target}`" in result.err


def test_a_full_standard_output_is_exit_code_2(project):
    project.model("a.onnx")
    with open("/dev/full", "wb") as full:
        assert project.run("a.onnx", stdout=full).code == 2


@pytest.mark.parametrize(
    ("flags", "env", "coloured"),
    [
        ([], {}, True),
        ([], {"NO_COLOR": ""}, True),
        ([], {"NO_COLOR": "0"}, False),
        ([], {"TERM": "dumb"}, False),
        (["--color", "never"], {}, False),
        (["--color", "always"], {"NO_COLOR": "1", "TERM": "dumb"}, True),
    ],
)
def test_colour_on_a_terminal(project, flags, env, coloured):
    project.model("a.onnx", unused=["mask"])
    screen, terminal = os.openpty()
    project.run("a.onnx", *flags, env={"TERM": "xterm"} | env, stdout=terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert bool(re.search(rb"\x1b\[[\d;]+m", shown)) == coloured


def test_a_pipe_gets_colour_only_on_request(project):
    project.model("a.onnx", unused=["mask"])
    assert "\x1b" not in project.run("a.onnx").out
    assert "\x1b" in project.run("a.onnx", "--color", "always").out


def test_no_fold_shows_every_finding(project):
    project.model("a.onnx", unused=[f"spare{index}" for index in range(40)])
    assert project.run("a.onnx").out.count("[unused-input]") < 40
    assert project.run("a.onnx", "--no-fold").out.count("[unused-input]") == 40
