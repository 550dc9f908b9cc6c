"""`onnxlint diff --check`."""

from model_history import diff, parse

INPUTS = "float[N] a, float[N] b, float[N] c"


def reading(names, inputs=INPUTS):
    """Each input that it does not read is a warning."""
    return parse(f"({inputs}) => (float[N] y)", f"y = Sum({', '.join(names)})")


def test_only_new_findings_at_or_above_the_level_fail(project):
    old, new = reading("ab"), reading("a")
    assert diff(project, old, new)[0] == 0
    code, model = diff(project, old, new, "--check")
    assert (code, model["fails"], [finding["subject"] for finding in model["new_findings"]]) == (1, True, ["b"])
    assert diff(project, old, new, "--check", "--fail-on", "error")[0] == 0
    assert diff(project, old, reading("ba"), "--check")[0] == 0


def test_breaks_and_new_findings_are_in_one_report_in_full(project):
    diff(project, reading("abc"), reading("a", "float[N] a, float[N] b"))
    for form in ("text", "markdown", "github"):
        result = project.run("diff", "old.onnx", "new.onnx", "--check", "--format", form)
        assert result.code == 1
        assert all(text in result.out for text in ("breaking-change", "unused-input")), result.out
    assert project.run("diff", "old.onnx", "new.onnx", "--check").out.count("= help:") == 2


def test_a_baseline_accepts_a_new_finding(project):
    models = reading("ab"), reading("a")
    diff(project, *models)
    assert project.run("baseline", "new.onnx", "--output", "known.json").code == 0
    assert diff(project, *models, "--check", "--baseline", "known.json")[0] == 0
    project.write(".onnxlint.toml", 'baseline = "known.json"')
    assert "no new finding (1 in the baseline)" in project.run("diff", "old.onnx", "new.onnx", "--check").out
    assert diff(project, *models, "--check", "--no-baseline")[0] == 1
    assert len(diff(project, *models)[1]["new_findings"]) == 1


def test_a_report_does_not_overwrite_the_baseline(project):
    diff(project, reading("ab"), reading("a"))
    project.run("baseline", "new.onnx", "--output", "known.json")
    assert (
        project.run("diff", "old.onnx", "new.onnx", "--check", "--baseline=known.json", "--output=known.json").code == 2
    )
