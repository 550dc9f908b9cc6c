"""The fixtures called `tolerated` expect warnings, not errors, because ONNX Runtime runs them. This asks it."""

from pathlib import Path

import onnx.parser
import pytest
from oracle.reference import Reference

FIXTURES = sorted(Path(__file__).parent.glob("*/tolerated.onnxtxt"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.parent.name)
def test_a_model_that_runs_gets_no_error(project, fixture):
    model = onnx.parser.parse_model(fixture.read_text())
    with Reference() as reference:
        verdict = reference.execute(model, {})
    assert verdict.ok, verdict.message
    project.write("model.onnx", model.SerializeToString())
    result = project.check("--fail-on", "error", "model.onnx")
    assert result.code == 0, result.findings
