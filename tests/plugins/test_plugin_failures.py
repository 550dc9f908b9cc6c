"""A native plugin that goes wrong is named, the run ends in exit code 2, and the built-in findings are still there."""

import json
import shutil
from pathlib import Path

import pytest
from native_plugins import FAULTY, POLICY, SURVEY

MODEL = """<ir_version: 8, opset_import: ["" : 17, "faulty" : 1, "whole" : 1]>
g (float[N] x, float[N] mask) => (float[14] y) <float[1] w = {1}> {
  [act] a = Relu(x)
  [own] b = faulty.Op(a)
  [twice] c = whole.Repeat<times = 2>(b)
  y = Add(c, w)
}"""


@pytest.fixture
def model(project):
    project.write("m.onnxtxt", MODEL)
    project.write(".onnxlint.toml", 'ignore = ["custom-operator"]')
    return "m.onnxtxt"


def slow(*values):
    """For a case that waits for the time limit, which the rest of the run has to fit in."""
    return pytest.param(*values, marks=pytest.mark.unsanitized)


def run_faulty(project, fault, *arguments):
    limit = ["--time-limit", "1"] if fault.endswith(("hang", "deaf")) else []
    return project.run("--plugin", FAULTY, *limit, *arguments, env={"FAULT": fault})


def failures_in(result):
    assert result.code == 2
    assert "unused-input" in result.rules
    assert not result.files[0]["complete"]
    return [finding for finding in result.findings if finding["rule"] == "incomplete-analysis"]


def assert_not_loaded(result, plugin, cause):
    assert result.code == 2
    assert "unused-input" in result.rules
    [line] = result.err.splitlines()
    assert f"cannot load plugin `{plugin}`: " in line
    assert cause in line


def test_without_a_fault_it_works(project, model):
    result = project.check("--plugin", FAULTY, model)
    assert (result.code, result.err, result.rules) == (1, "", ["unused-input", "faulty/relu"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("constructor:crash", "it crashed (signal 11"),
        slow("constructor:hang", "it reached the time limit of 1 s"),
        ("load:crash", "it crashed (signal 11"),
        ("load:exit", "it ended early with exit code 0"),
        ("load:fail", "out of luck"),
        ("load:abi", "built for ABI version 9999"),
        ("load:silent", "did not ask for an ABI version"),
        ("load:empty", "registers no rule"),
        ("load:builtin", "`unused-input` must have the form `vendor/name`"),
        ("load:format", "`json` must have the form `vendor/name`"),
        ("load:domain", "`com.microsoft` belongs to ONNX or ONNX Runtime"),
        ("load:twice", "two rules called `faulty/relu`"),
        ("load:severity", "77 is no severity"),
        ("load:operator", "did you mean `Relu`?"),
        ("load:checkless", "it has no check"),
        ("load:pointer", "it crashed"),
        ("load:count", "list of 18446744073709551615 items"),
        ("load:type", "operator `faulty.Op`: `flaot` is no type"),
    ],
)
def test_while_loading(project, model, fault, cause):
    assert_not_loaded(run_faulty(project, fault, "--format=json", model), FAULTY, cause)


def test_a_file_that_is_no_plugin(project, model):
    library = Path(FAULTY).read_bytes()
    project.write("text.so", "not a library\n" * 20)
    project.write("cut.so", library[:2000])
    project.write("other.so", library.replace(b"onnxlint_plugin", b"another_product"))
    for name, cause in [
        ("gone.so", "No such file"),
        ("text.so", "invalid ELF header"),
        ("cut.so", ""),
        ("other.so", "does not export `onnxlint_plugin`"),
    ]:
        assert_not_loaded(project.check("--plugin", name, model), name, cause)


def test_a_plugin_that_needs_a_newer_cxx_library_is_told_how_to_link(project, model):
    project.write("newer.so", Path(SURVEY).read_bytes().replace(b"GLIBCXX_3.4.21", b"GLIBCXX_3.4.99"))
    assert_not_loaded(project.check("--plugin", "newer.so", model), "newer.so", "`-static-libstdc++`")


def test_a_domain_has_one_owner(project, model):
    shutil.copy(FAULTY, project.folder / "copy.so")
    result = project.check("--plugin", FAULTY, "--plugin", "copy.so", model)
    assert_not_loaded(result, "copy.so", f"domain `faulty` is already declared by plugin `{FAULTY}`")


@pytest.mark.parametrize(
    ("fault", "what"),
    [
        ("rule:crash", "crashed (signal 11: Segmentation fault) while checking `faulty/relu`, at `Relu` node `act`"),
        ("rule:handle", "crashed (signal 11: Segmentation fault) while checking `faulty/relu`"),
        slow("rule:hang", "reached the time limit of 1 s while checking `faulty/relu`, at `Relu` node `act`"),
        slow("rule:deaf", "is the likely reason that the analysis reached the time limit"),
        ("rule:exit", "ended early with exit code 0 while checking `faulty/relu`, at `Relu` node `act`"),
        ("rule:vanish", "is the likely reason that the analysis ended early with exit code 0"),
        ("rule:fail", "failed while checking `faulty/relu`, at `Relu` node `act`: out of luck"),
        ("rule:empty", "without a message"),
        ("rule:severity", "77 is no severity"),
        ("rule:option", "the option `unlisted`, which the rule does not list"),
        ("rule:misplaced", "only for reporters"),
        ("shape:crash", "crashed (signal 11: Segmentation fault) while inferring `faulty.Op`, at `faulty.Op` node"),
        slow("shape:hang", "reached the time limit of 1 s while inferring `faulty.Op`"),
        ("shape:fail", "failed while inferring `faulty.Op`, at `faulty.Op` node `own`: out of luck"),
        ("shape:kind", "77 is no kind of fault"),
    ],
)
def test_while_checking(project, model, fault, what):
    # Only the one at fault is named, and the others' rules still run.
    others = ["--plugin", POLICY, "--plugin", SURVEY, "--select", "default,survey/all"]
    result = run_faulty(project, fault, *others, "--format=json", model)
    [failure] = failures_in(result)
    assert failure["message"].startswith(f"plugin `{FAULTY}` ")
    assert what in failure["message"]
    assert "survey/all" in result.rules


@pytest.mark.parametrize(
    ("place", "what"),
    [
        ("rule", "failed while checking `survey/all`, at `Relu` node `act`: no such layer"),
        ("rule-int", "it threw something that is not a `std::exception`"),
        ("sink", "failed while checking `survey/all`: no such layer"),
        ("shape", "failed while inferring `whole.Repeat`, at `whole.Repeat` node `twice`: no such layer"),
    ],
)
def test_an_exception(project, model, place, what):
    result = project.check("--plugin", SURVEY, "--select", "default,survey/all", model, env={"THROW": place})
    [failure] = failures_in(result)
    assert failure["message"].startswith(f"plugin `{SURVEY}` ")
    assert what in failure["message"]
    assert place != "rule" or failure["notes"] == ["second line"]


def test_an_exception_while_loading(project, model):
    assert_not_loaded(project.check("--plugin", SURVEY, model, env={"THROW": "load"}), SURVEY, "no such layer")


@pytest.mark.parametrize("command", ["dump", "inspect", "--fix"])
def test_other_commands_name_the_plugin_too(project, model, command):
    result = project.run(command, "--plugin", FAULTY, model, env={"FAULT": "shape:crash"})
    assert result.code == 2
    assert f"plugin `{FAULTY}` crashed" in result.err
    assert "bug in onnxlint" not in result.err


@pytest.mark.parametrize("command", ["dump", "inspect", "targets", "init"])
def test_no_command_passes_without_its_plugin(project, model, command):
    before = (project.folder / ".onnxlint.toml").read_text()
    result = project.run(command, "--plugin", FAULTY, model, env={"FAULT": "constructor:crash"})
    assert result.code == 2
    assert f"cannot load plugin `{FAULTY}`" in result.err
    assert (project.folder / ".onnxlint.toml").read_text() == before


def test_two_plugins_fail_on_one_model(project, model):
    result = project.check("--plugin", FAULTY, "--plugin", SURVEY, model, env={"FAULT": "rule:crash", "THROW": "shape"})
    assert {failure["message"].split("`")[1] for failure in failures_in(result)} == {FAULTY, SURVEY}


def test_other_files_are_checked_in_full_whatever_the_jobs(project, model):
    project.write("z.onnxtxt", MODEL.replace("Relu", "Abs"))
    one, many = (run_faulty(project, "rule:crash", "--format=json", f"--jobs={jobs}", ".") for jobs in (1, 4))
    assert [file["complete"] for file in one.files] == [False, True]
    assert one == many


def test_a_model_from_standard_input_is_checked_again(project):
    result = project.check("--plugin", FAULTY, "-", input=MODEL.encode(), env={"FAULT": "rule:crash"})
    assert len(failures_in(result)) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("reporter:crash", "it crashed"),
        ("reporter:exit", "it ended early"),
        ("reporter:fail", "out of luck"),
        slow("reporter:hang", "it reached the time limit"),
    ],
)
def test_while_reporting(project, model, fault, cause):
    result = run_faulty(project, fault, "--format=faulty/words", model)
    assert (result.code, result.out) == (2, "")
    assert f"plugin `{FAULTY}` could not write the `faulty/words` report: {cause}" in result.err
    assert "unused-input" in result.err


def test_the_other_reports_outlive_a_reporter(project, model):
    result = run_faulty(project, "reporter:crash", "--format=json", "--report=faulty/words=words.txt", model)
    assert (result.code, result.rules) == (2, ["unused-input", "faulty/relu"])
    assert not (project.folder / "words.txt").exists()


@pytest.mark.parametrize("place", ["constructor", "rule"])
def test_what_a_plugin_prints_stays_out_of_the_report(project, model, place):
    result = run_faulty(project, f"{place}:print", "--format=json", model)
    assert json.loads(result.out)["summary"]["files"] == 1
    assert "chatter" in result.err


def test_a_message_is_escaped(project, model):
    assert "\\x1b[2J\\n\\xff" in run_faulty(project, "rule:control", model).out
