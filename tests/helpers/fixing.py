"""What the tests of `--fix` share."""

import numpy as np
import onnx
from oracle.reference import open_session


def fix(project, model, *flags):
    """Fixes `model.onnx` in place, and returns the model and the rules whose fixes were applied."""
    path = project.write("model.onnx", model.SerializeToString())
    result = project.check("--fix", *flags, "model.onnx")
    assert result.err == ""
    written = path.read_bytes()
    assert "fixed" not in project.check("--fix", *flags, "model.onnx").files[0]
    assert path.read_bytes() == written
    return onnx.load(path, load_external_data=False), {each["rule"] for each in result.files[0].get("fixed", [])}


def offers(project, model, rule):
    """The safety of each of the rule's findings' fixes; None where there is none."""
    project.write("model.onnx", model.SerializeToString())
    findings = project.check("--select", rule, "model.onnx").findings
    return [finding.get("fix", {}).get("safety") for finding in findings if finding["rule"] == rule]


def run(model, optimized=False, **values):
    return open_session(model.SerializeToString(), optimized).run(None, values)


def data(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape).astype(np.float32)


def declared_shape(entry):
    return [dim.dim_param or dim.dim_value for dim in entry.type.tensor_type.shape.dim]


def names(items):
    return [item.name for item in items]
