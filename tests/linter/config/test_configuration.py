"""Finding and applying the configuration. tests/linter/config/config_test.cpp has the keys and their errors."""

import re

import pytest

IGNORE = 'ignore = ["unused-input"]\n'


@pytest.fixture(autouse=True)
def _model(project):
    project.model("m/a.onnx", unused=["mask", "past_0", "past_1"])


def test_the_nearest_configuration_above_the_working_directory_counts(project):
    project.write(".onnxlint.toml", IGNORE)
    assert project.check("a.onnx", cwd="m").code == 0
    assert project.check("a.onnx", "--isolated", cwd="m").code == 1
    assert project.check("a.onnx", "--select", "unused-input", cwd="m").code == 1
    project.write("m/.onnxlint.toml", "")
    assert project.check("a.onnx", cwd="m").code == 1


def test_a_configuration_beside_the_model_does_not_count(project):
    project.write("m/.onnxlint.toml", IGNORE)
    assert project.check("m/a.onnx").code == 1
    assert project.check("m/a.onnx", "--config", "m/.onnxlint.toml").code == 0


@pytest.mark.parametrize("nearer", ["[project]\ndependencies = ['onnxlint']\n", "not = = toml"])
def test_pyproject_counts_only_with_its_table(project, nearer):
    project.write("pyproject.toml", "[project]\nname = 'p'\n[tool.onnxlint]\n" + IGNORE)
    project.write("m/pyproject.toml", nearer)
    assert project.check("a.onnx", cwd="m").code == 0
    assert "no `[tool.onnxlint]`" in project.check("m", "--config", "m/pyproject.toml").err
    project.write(".onnxlint.toml", "")
    assert project.check("a.onnx", cwd="m").code == 1


def test_paths_are_relative_to_the_configuration(project):
    project.write("ci/lint.toml", "[[model]]\npath = '../m/*.onnx'\nfail-on = 'error'\n")
    project.model("other/m/a.onnx", unused=["mask"])
    assert project.check("m/a.onnx", "--config", "ci/lint.toml").code == 0
    assert project.check("m/a.onnx", "--config", "ci/lint.toml", "--fail-on", "warning").code == 1
    assert project.check("m/a.onnx", "--config", "../ci/lint.toml", cwd="other").code == 1


def test_allow_accepts_only_what_it_names(project):
    project.model("m/b.onnx", unused=["past_0"])
    before = project.check("m", "--isolated").findings
    project.write(
        ".onnxlint.toml", "[[allow]]\nrule = 'unused-input'\npath = 'm/a.onnx'\nsubject = 'past_*'\nreason = 'cache'"
    )
    assert project.check("m").findings == [before[0], before[3]]
    assert "2 allowed" in project.run("m").out


def test_allow_can_accept_a_file_that_is_no_model(project):
    project.write("empty.onnx", "")
    project.write(".onnxlint.toml", "[[allow]]\nrule = 'unreadable-model'\nreason = 'a placeholder'")
    assert project.check("empty.onnx").code == 0


@pytest.mark.parametrize(("name", "cause"), [("gone.toml", "No such file or directory"), ("m", "Is a directory")])
def test_a_configuration_that_cannot_be_read(project, name, cause):
    result = project.check("m", "--config", name)
    assert result.code == 2
    assert f"`{name}`: {cause}" in result.err


def test_init_writes_the_defaults_and_never_overwrites(project):
    before = project.check("m", "--isolated")
    assert project.run("init").code == 0
    assert project.check("m").files == before.files
    path = project.write(".onnxlint.toml", IGNORE)
    assert project.run("init").code == 2
    assert path.read_text() == IGNORE


def test_the_examples_that_init_writes_work(project):
    project.run("init")
    path = project.folder / ".onnxlint.toml"
    path.write_text(re.sub(r"(?m)^# ", "", path.read_text()))
    assert {finding["severity"] for finding in project.check("m").findings} == {"error"}


def test_the_repository_lints_its_examples_and_not_its_fixtures(repository):
    assert {path.split("/")[0] for path in repository.check("examples", "tests").paths} == {"examples"}
    assert repository.check("examples/fusion/good.onnx").findings == []
