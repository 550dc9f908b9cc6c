"""Which operators a runtime knows by name, so that one of any other name can be said to fail."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnx import helper
from targets.measured.runtimes import RUNTIMES, outcomes
from targets.ort.registry import Operator

INVENTED = "Zzyzx"
USUAL_OPSET = 20


def model_of(operator: Operator) -> onnx.ModelProto:
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [2, 4]) for name in "xy")
    node = helper.make_node(operator.name, ["x"], ["y"], "subject", domain=operator.domain)
    opsets = [helper.make_opsetid(*each) for each in {operator.domain: 1, "": USUAL_OPSET}.items()]
    return helper.make_model(helper.make_graph([node], "name", [x], [y]), opset_imports=opsets, ir_version=10)


def unknown_names_restriction(
    name: str, version: str, candidates: Iterable[Operator], listed: set[str]
) -> dict[str, object]:
    """A name is unknown if the runtime refuses it in the very words in which it refuses an invented one."""
    asked = {*candidates}
    with tempfile.TemporaryDirectory() as folder:
        operators = sorted(asked | {Operator(each.domain, INVENTED) for each in asked})
        paths = {each: Path(folder, f"{number}.onnx") for number, each in enumerate(operators)}
        for operator, path in paths.items():
            onnx.save(model_of(operator), path)
        found = outcomes(name, version, paths.values())
    said = {operator: found[path].said for operator, path in paths.items()}
    if not all(said[Operator(each.domain, INVENTED)] for each in asked):
        raise RuntimeError(f"{name} {version} takes an operator that does not exist")
    known = {
        each.name for each in asked if said[each] != said[Operator(each.domain, INVENTED)].replace(INVENTED, each.name)
    }
    prefix = RUNTIMES[name].own_prefix
    return {
        "when": f"node.op_type not in {sorted(known | listed)}"
        + (f" and '{prefix}' not in node.op_type" if prefix else ""),
        "effect": "refused",
        "message": "it has no operator of this name",
        "help": "express it in standard operators, or inline it with `onnx.inliner` if it is a function of the model",
        "doubt": "a plugin may supply it, and only the names of ONNX and ONNX Runtime were tried",
    }
