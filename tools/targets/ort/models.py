"""One-node models to probe with, made from the conformance tests of the `onnx` package."""

import copy
import functools
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from conformance_data import conformance_folder
from onnx import helper, numpy_helper
from targets.ort.registry import Operator

OLDEST_IR = 8  # Every release takes it, and none holds a model's types against it.
LARGEST_TEMPLATE = 20_000
NEWEST_OPSET = onnx.defs.onnx_opset_version()

# ONNX Runtime's own operators that have a function body, and no conformance test.
RUNTIME_FUNCTIONS = {
    Operator("com.microsoft", "Gelu"): "com.microsoft.Gelu(x)",
    Operator("com.microsoft", "FastGelu"): "com.microsoft.FastGelu(x)",
    Operator("com.microsoft", "QuickGelu"): "com.microsoft.QuickGelu(x)",
    Operator("", "LayerNormalization"): "LayerNormalization(x, x)",
}


def with_defaults(model: onnx.ModelProto, recorded: Path | None = None) -> onnx.ModelProto:
    """Gives each tensor input a default, so that the model runs without any: the recorded value, or else ones."""
    model = copy.deepcopy(model)
    stored = {tensor.name for tensor in model.graph.initializer}
    model.ir_version = max(model.ir_version, 4)
    for index, value in enumerate(each for each in model.graph.input if each.name not in stored):
        declared = value.type.tensor_type
        if not declared.elem_type:
            continue
        if recorded and (path := recorded / f"input_{index}.pb").exists():
            tensor = onnx.TensorProto.FromString(path.read_bytes())
        else:
            shape = [
                max(dim.dim_value, 1) if dim.dim_value or not dim.HasField("dim_value") else 0
                for dim in declared.shape.dim
            ]
            filler = "1" if declared.elem_type == onnx.TensorProto.STRING else 1
            tensor = numpy_helper.from_array(
                np.full(shape, filler, helper.tensor_dtype_to_np_dtype(declared.elem_type))
            )
        tensor.name = value.name
        model.graph.initializer.append(tensor)
    return model


def parse(text: str, opset: int, domain: str = "") -> onnx.ModelProto:
    """`text` is a graph in ONNX's text syntax, less its name."""
    imports = f'"" : 17, "{domain}" : {opset}' if domain else f'"" : {opset}'
    return onnx.parser.parse_model(f"<ir_version: {OLDEST_IR}, opset_import: [{imports}]> g {text}")


def operator_of(model: onnx.ModelProto) -> Operator:
    return Operator(model.graph.node[0].domain, model.graph.node[0].op_type)


@functools.cache
def templates() -> dict[Operator, list[onnx.ModelProto]]:
    """Runnable as they are. The outputs have no types, so that a change to the node cannot contradict them."""
    models = [
        with_defaults(parse(f"(float[2] x) => (float[2] y) {{ y = {call} }}", 1, operator.domain))
        for operator, call in RUNTIME_FUNCTIONS.items()
    ]
    # One scale for each group and for each channel alike, since opset 21 changed which is meant.
    groups = """(float[1,2,2] x, float[2] s, float[2] b) => (float[1,2,2] y)
        { y = GroupNormalization<num_groups = 2>(x, s, b) }"""
    models.append(with_defaults(parse(groups, 21)))
    for path in sorted(conformance_folder().glob("node/*/model.onnx")):
        model = onnx.load(path)
        if len(model.graph.node) == 1 and "expanded" not in path.parent.name:
            models.append(with_defaults(model, path.parent / "test_data_set_0"))
    found: dict[Operator, list[onnx.ModelProto]] = defaultdict(list)
    for model in models:
        model.ir_version = OLDEST_IR
        for output in model.graph.output:
            output.ClearField("type")
        found[operator_of(model)].append(model)
    return {
        operator: [each for each in listed if each.ByteSize() < LARGEST_TEMPLATE] or listed[:1]
        for operator, listed in found.items()
    }


def standard_schema(operator: Operator, opset: int) -> onnx.defs.OpSchema | None:
    try:
        return onnx.defs.get_schema(operator.name, opset, operator.domain)
    except onnx.defs.SchemaError:
        return None


def at_opset(model: onnx.ModelProto, opset: int) -> onnx.ModelProto:
    model = copy.deepcopy(model)
    domain = operator_of(model).domain
    del model.opset_import[:]
    model.opset_import.append(helper.make_opsetid(domain, opset))
    if domain:
        model.opset_import.append(helper.make_opsetid("", 17))
    return model


def is_valid(model: onnx.ModelProto) -> bool:
    """Whether the node fits its schema, if the standard has one."""
    schema = standard_schema(operator_of(model), model.opset_import[0].version)
    if not schema:
        return operator_of(model) in RUNTIME_FUNCTIONS
    if schema.deprecated:
        return True
    types = {value.name: value.type for value in model.graph.input}
    try:
        onnx.shape_inference.infer_node_outputs(
            schema, model.graph.node[0], types, opset_imports=list(model.opset_import)
        )
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, RuntimeError, ValueError):
        return False
    return True


def valid_templates(operator: Operator, opset: int) -> Iterator[onnx.ModelProto]:
    return filter(is_valid, (at_opset(each, opset) for each in templates().get(operator, [])))


def inputs_to_retype(model: onnx.ModelProto, node: onnx.NodeProto, type_name: str, *, throughout: bool) -> set[str]:
    """The first input and those that must share its type; or, as a converter has it, also the floats that may."""
    schema = standard_schema(operator_of(model), model.opset_import[0].version)
    if not schema:
        return set(node.input)
    formals = {name: schema.inputs[min(i, len(schema.inputs) - 1)] for i, name in enumerate(node.input)}
    floats = {each.name for each in model.graph.input if each.type.tensor_type.elem_type == onnx.TensorProto.FLOAT}
    floats |= {each.name for each in model.graph.initializer if each.data_type == onnx.TensorProto.FLOAT}
    return {
        name
        for name, formal in formals.items()
        if formal.type_str == schema.inputs[0].type_str
        or (throughout and name in floats and f"tensor({type_name})" in formal.types)
    }


def retyped(model: onnx.ModelProto, type_name: str, *, throughout: bool = False) -> onnx.ModelProto | None:
    node = model.graph.node[0]
    if type_name == "seq":
        return model if model.graph.input and model.graph.input[0].type.HasField("sequence_type") else None
    if not node.input or not hasattr(onnx.TensorProto, type_name.upper()):
        return None
    names = inputs_to_retype(model, node, type_name, throughout=throughout)
    element = getattr(onnx.TensorProto, type_name.upper())
    model = copy.deepcopy(model)
    for value in (each for each in model.graph.input if each.name in names):
        if value.type.tensor_type.elem_type in (onnx.TensorProto.UNDEFINED, onnx.TensorProto.STRING):
            return None
        value.type.tensor_type.elem_type = element
    for tensor in (each for each in model.graph.initializer if each.name in names):
        with warnings.catch_warnings(action="ignore"):
            values = numpy_helper.to_array(tensor).astype(np.float64)
            values = (
                values.astype(str).astype(object)
                if type_name == "string"
                else values.astype(helper.tensor_dtype_to_np_dtype(element))
            )
        tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return model


def with_attribute(model: onnx.ModelProto, name: str, value: int | str) -> onnx.ModelProto:
    model = copy.deepcopy(model)
    node = model.graph.node[0]
    others = [each for each in node.attribute if each.name != name]
    del node.attribute[:]
    node.attribute.extend([*others, helper.make_attribute(name, value)])
    return model
