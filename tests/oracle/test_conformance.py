"""The conformance models of the `onnx` package are valid, and record the shapes that they yield."""

import json

import numpy as np
import onnx
import pytest

from oracle.cases import conformance_cases
from oracle.trials import lint


def test_no_model_gets_an_error_or_a_validity_warning(binary):
    cases = conformance_cases()
    assert len(cases) > 2000
    objections = []
    for case, report in zip(cases, lint(binary, cases), strict=True):
        assert report["complete"], case.name
        objections += [
            f"{case.name}: {finding['message']} [{finding['rule']}]"
            for finding in report["findings"]
            if finding["severity"] == "error" or (finding["severity"], finding["category"]) == ("warning", "validity")
        ]
    assert not objections, "\n".join(objections)


def without_declared_shapes(model):
    """Otherwise a declaration would stand in for what inference left unknown."""
    bare = onnx.ModelProto()
    bare.CopyFrom(model)
    del bare.graph.value_info[:]
    for output in bare.graph.output:
        if output.type.HasField("tensor_type"):
            output.type.tensor_type.ClearField("shape")
    return bare


def agrees(inferred, recorded):
    return len(inferred) == len(recorded) and all(
        size == real for size, real in zip(inferred, recorded, strict=True) if isinstance(size, int)
    )


@pytest.mark.unsanitized
def test_inferred_shapes_agree_with_the_recorded_outputs(project):
    wrong = []
    outputs = known = 0
    for case in conformance_cases():
        project.write("model.onnx", without_declared_shapes(case.model).SerializeToString())
        for output in json.loads(project.run("dump", "--format", "json", "model.onnx").out)["graphs"][0]["outputs"]:
            recorded, inferred = case.outputs.get(output["name"]), output["shape"]
            if not isinstance(recorded, np.ndarray):
                continue
            outputs += 1
            known += inferred == list(recorded.shape)
            if inferred is not None and not agrees(inferred, recorded.shape):
                wrong.append(f"{case.name}: {output['name']} is {list(recorded.shape)}, not {inferred}")
    assert not wrong, "\n".join(wrong)
    # The rest depend on the values of inputs.
    assert known > 0.7 * outputs
