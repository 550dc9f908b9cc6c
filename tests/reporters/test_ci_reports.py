"""The reports for CI hosts, each read by a parser that is not ours, or as its host documents."""

import json
import re
from urllib.parse import unquote

import jsonschema
import junitparser
import pytest
from hostile import MARKUP, NAMES, PATH_NOT_UTF8, PATHS, save_chain, save_model
from markdown_it import MarkdownIt

# https://docs.gitlab.com/ci/testing/code_quality/#code-quality-report-format
CODE_QUALITY = {
    "type": "array",
    "items": {
        "required": ["description", "check_name", "fingerprint", "severity", "location"],
        "properties": {
            **{name: {"type": "string", "minLength": 1} for name in ("description", "check_name", "fingerprint")},
            "severity": {"enum": ["info", "minor", "major", "critical", "blocker"]},
            "location": {
                "required": ["path", "lines"],
                "properties": {
                    "path": {"type": "string", "pattern": r"^(?!\.?/)."},
                    "lines": {"required": ["begin"], "properties": {"begin": {"type": "integer", "minimum": 1}}},
                },
            },
        },
    },
}
RULES = ("--select", "unused-input,random-operator,file")


@pytest.fixture
def models(project):
    """A folder with notes on lines of Python, warnings in hostile files, one error and one clean model."""
    save_chain(project, "chain.onnx")
    for path in [*PATHS, PATH_NOT_UTF8]:
        save_model(project.folder / path, NAMES)
    project.model("clean.onnx")
    project.write("z-empty.onnx", b"")
    return project


WARNINGS = (len(PATHS) + 1) * len(NAMES)


def annotations(output):
    """As the runner reads a line: the command ends at the second `::`, and commas part its properties."""
    for line in output.splitlines():
        if line.lstrip().startswith("::"):
            command, message = line.lstrip()[2:].split("::", 1)
            level, properties = command.split(" ", 1)
            pairs = (each.split("=", 1) for each in properties.split(","))
            yield {"level": level, "message": unquote(message), **{name: unquote(value) for name, value in pairs}}


def test_github_annotates_every_finding_and_the_worst_first(models):
    found = list(annotations(models.run(*RULES, "--format", "github", ".").out))
    assert [each["level"] for each in found] == ["error"] + ["warning"] * WARNINGS + ["notice"] * len(NAMES)
    assert all(each.keys() == {"level", "message", "file", "line", "col", "title"} for each in found)
    assert {*PATHS[:6], "src/a b.py", "chain.onnx"} <= {each["file"] for each in found}
    assert len({(each["file"], each["line"], each["col"]) for each in found}) == len(found)
    for name in MARKUP:
        assert any(f"input `{name}` has no effect" in each["message"] for each in found)
    assert (found[-1]["file"], found[-1]["line"]) == ("src/a b.py", str(len(MARKUP)))
    assert "(in ./chain.onnx)\nat node" in found[-1]["message"]


def test_github_opens_with_an_error_if_the_run_is_incomplete(project):
    project.model("m.onnx", ["mask"])
    first, second = annotations(project.run("--format", "github", str(project.folder / "m.onnx"), "gone.onnx").out)
    assert first["level"] == "error"
    assert "gone.onnx" in first["message"]
    assert second["file"] == "m.onnx"


def test_gitlab_is_a_code_quality_report(models):
    issues = json.loads(models.run(*RULES, "--format", "gitlab", "--skip-weights", ".", "gone.onnx").out)
    jsonschema.validate(issues, CODE_QUALITY)
    assert len({issue["fingerprint"] for issue in issues}) == len(issues)
    assert [issue["check_name"] for issue in issues[:2]] == ["incomplete-run", "unreadable-model"]
    assert [issue["severity"] for issue in issues].count("major") == WARNINGS
    assert {"path": "src/a b.py", "lines": {"begin": 2}} in [issue["location"] for issue in issues]
    descriptions = {issue["description"] for issue in issues}
    assert {f"unused-input: input `{name}` has no effect on any output" for name in MARKUP} <= descriptions
    assert json.loads(models.run("--isolated", "--format", "gitlab", "clean.onnx").out) == []


def test_junit_has_a_suite_for_each_model_and_true_counts(models):
    report = junitparser.JUnitXml.fromstring(models.run(*RULES, "--format", "junit", ".", "gone.onnx").out.encode())
    stated = (report.tests, report.failures, report.errors, report.skipped)
    report.update_statistics()
    assert stated == (report.tests, report.failures, report.errors, report.skipped)
    assert stated == (WARNINGS + len(NAMES) + 3, WARNINGS + 1, 1, 0)
    suites = {suite.name: list(suite) for suite in report}
    assert [case.is_passed for case in suites["./clean.onnx"]] == [True]
    assert all(case.is_passed and "src/a b.py" in case.system_out for case in suites["./chain.onnx"][1:])
    assert {f"unused-input: {name}" for name in MARKUP} <= {case.name for case in suites['./<b>|`&".onnx']}


def test_junit_names_two_findings_on_one_subject_apart(project):
    project.model("m.onnx", ["a" * 300 + "1", "a" * 300 + "2"])
    (suite,) = junitparser.JUnitXml.fromstring(project.run(*RULES, "--format", "junit", "m.onnx").out.encode())
    assert len({case.name for case in suite}) == 2


def parse_markdown(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return blocks, [token for block in blocks for token in block.children or []]


def test_markdown_shows_names_as_text_and_nothing_else(models):
    blocks, inline = parse_markdown(models.run(*RULES, "--format", "markdown", "--no-fold", ".").out)
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert "html_block" not in {block.type for block in blocks}
    assert {*MARKUP, './<b>|`&".onnx'} <= {token.content for token in inline if token.type == "code_inline"}
    # Hosts make links, mentions, emoji and formulas of plain text too.
    assert not re.search(r"[@#$]|://|www\.|:\w+:", " ".join(token.content for token in inline if token.type == "text"))
    cells = [blocks[index + 1].children[0].content for index, block in enumerate(blocks) if block.type == "td_open"]
    rows = list(zip(*[iter(cells)] * 4, strict=True))
    assert rows[0] == ("./z-empty.onnx", "1", "0", "0")
    assert ('./<b>|`&".onnx', "0", str(len(NAMES)), "0") in rows


def test_markdown_draws_the_nodes_around_a_finding(project):
    project.write(
        "m.onnxtxt",
        """<ir_version: 8, opset_import: ["" : 17]>
        g (float[N,3] x) => (float[N,3] y) <float[4] bias = {1, 2, 3, 4}> {
          a = Relu(x)
          b = Add(a, bias)
          y = Tanh(b)
        }""",
    )
    blocks, _ = parse_markdown(project.run("--format", "markdown", "m.onnxtxt").out)
    (picture,) = [block.content for block in blocks if block.info == "mermaid"]
    titles = dict(re.findall(r'^  (n\d+)[(\[/]+"(\w+)<br>', picture, re.MULTILINE))
    arrows = {(titles[a], titles[b]) for a, b in re.findall(r"^  (n\d+) -->\S* (n\d+)$", picture, re.MULTILINE)}
    assert arrows == {("x", "Relu"), ("Relu", "Add"), ("bias", "Add"), ("Add", "Tanh"), ("Tanh", "y")}
    assert [titles[box] for box in re.findall(r"style (n\d+)", picture)] == ["Add"]


def test_a_picture_marks_the_path_and_shortens_a_long_one(project):
    steps = "".join(f"v{index + 1} = Relu(v{index})\n" for index in range(100))
    project.write(
        "m.onnxtxt",
        f"""<ir_version: 8, opset_import: ["" : 17]>
        g (float[N,3] v0) => (float[N,3] y) <int64[2] two = {{2, 3}}> {{ {steps} y = Reshape(v100, two) }}""",
    )
    text = project.run("--select", "pinned-dimension", "--format", "markdown", "m.onnxtxt").out
    labels = dict(re.findall(r'^  (n\d+)[(\[/]+"(?:Relu<br>)?([\w ]+)', text, re.MULTILINE))
    following = {labels[a]: labels[b] for a, b in re.findall(r"^  (n\d+) ==>\S* (n\d+)$", text, re.MULTILINE)}
    path = ["v0"]
    while path[-1] in following:
        path.append(following[path[-1]])
    assert path == ["v0", "v1", "v2", "v3", "v4", "93 more nodes", "v98", "v99", "v100", "Reshape", "y"]


def test_markdown_fits_a_comment_and_keeps_the_worst(project):
    for index in range(150):
        project.model(f"m{index}.onnx", ["a", "b", "c", "d"])
    project.write("z-empty.onnx", b"")
    text = project.run(*RULES, "--format", "markdown", ".").out
    assert 50_000 < len(text.encode()) < 60_000
    assert "unreadable-model" in text
    assert text.count("**warning**") + int(re.search(r"no room for (\d+) more findings", text)[1]) == 600
    assert project.run(*RULES, "--format", "markdown", "--no-fold", ".").out.count("**warning**") == 600
