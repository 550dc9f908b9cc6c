"""Seeded structural damage. Each mutation edits a model in place, and returns what it did."""

import functools
import random
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import AttributeProto, TensorProto, helper, numpy_helper
from onnxruntime.capi import _pybind_state as runtime

from .cases import Case, graphs_of, runtime_inputs
from .feeds import can_steer

ELEMENT_TYPES = [
    getattr(TensorProto, name)
    for name in ("FLOAT", "DOUBLE", "FLOAT16", "INT64", "INT32", "INT8", "UINT8", "BOOL", "STRING")
]
MUTATIONS = {}
RUNTIME_DOMAIN = "com.microsoft"


class Inapplicable(Exception):
    """The model has nothing of the kind that a mutation changes."""


class Dice(random.Random):
    def pick(self, items):
        items = list(items)
        if not items:
            raise Inapplicable
        return self.choice(items)

    def index(self, items):
        return self.pick(range(len(items)))

    def other_integer(self, old):
        return self.pick(x for x in (0, 1, -1, 2, 3, -2, -7, old + 1, old - 1, -old, 2 * old, 100, 1 << 40) if x != old)

    def other_list(self, old, change):
        """Shorter, longer or empty, or with one element changed."""
        old = list(old)
        if not old or self.random() < 0.35:
            return self.pick([old[:-1], old + old[-1:], old * 2, old[::-1], []])
        at = self.index(old)
        return [*old[:at], change(old[at]), *old[at + 1 :]]

    def other_real(self, old):
        return self.pick(x for x in (0.0, -1.0, 0.5, 2.0, -old, 1e9) if x != old)

    def other_text(self, old):
        return self.pick([b"", b"bogus", old.swapcase(), old[:-1], old + old[-1:]])


def mutation(weight):
    def register(function):
        MUTATIONS[function] = weight
        return function

    return register


def nodes_of(model):
    return [node for graph in graphs_of(model) for node in graph.node]


def names_in(graph):
    return [value.name for value in (*graph.input, *graph.initializer)] + [
        name for node in graph.node for name in node.output
    ]


def pick_attribute(model, dice):
    return dice.pick((node, attribute) for node in nodes_of(model) for attribute in node.attribute)


def opset_of(model, node):
    return next((entry.version for entry in model.opset_import if entry.domain == node.domain), 1)


@functools.cache
def runtime_schemas():
    return {schema.name: schema for schema in runtime.get_all_operator_schema() if schema.domain == RUNTIME_DOMAIN}


@functools.cache
def operator_names(domain):
    if domain == RUNTIME_DOMAIN:
        return sorted(runtime_schemas())
    return sorted({schema.name for schema in onnx.defs.get_all_schemas() if schema.domain == domain})


def attribute_defaults(model, node):
    """Each attribute that the operator has, with its type, and its default if there is one."""
    if node.domain == RUNTIME_DOMAIN:
        specs = runtime_schemas()[node.op_type].attributes.values()
        return {spec.name: (spec.type, AttributeProto.FromString(spec._default_value)) for spec in specs}
    try:
        specs = onnx.defs.get_schema(node.op_type, opset_of(model, node), node.domain).attributes.values()
    except onnx.defs.SchemaError as error:
        raise Inapplicable from error
    return {spec.name: (spec.type, spec.default_value) for spec in specs}


@mutation(5)
def rewire_node(model, dice):
    graph = dice.pick(graphs_of(model))
    node = dice.pick(graph.node)
    side = dice.pick(["input", "input", "output"])
    names = getattr(node, side)
    action = dice.pick(["drop", "add", "blank", "swap", "rewire", "rewire"])
    other = dice.pick(names_in(graph)) if dice.random() < 0.85 else "other"
    if action == "add":
        names.append(other if side == "input" else "extra")
        return f"add an {side} to {node.op_type}"
    at, second = dice.index(names), dice.index(names)
    if action == "drop":
        del names[at]
    elif action == "swap":
        names[at], names[second] = names[second], names[at]
    else:
        names[at] = "" if action == "blank" else other
    return f"{action} {side} {at} of {node.op_type}"


@mutation(2)
def damage_attribute(model, dice):
    node, attribute = pick_attribute(model, dice)
    name = attribute.name
    action = dice.pick(["drop", "drop", "rename", "retype", "duplicate"])
    if action == "drop":
        node.attribute.remove(attribute)
    elif action == "rename":
        attribute.name += "s"
    elif action == "duplicate":
        node.attribute.append(attribute)
    elif dice.random() < 0.3:
        attribute.type = dice.pick(AttributeProto.AttributeType.values())
    else:
        attribute.CopyFrom(helper.make_attribute(name, dice.pick([1, 1.0, "one", [1], [1.0]])))
    return f"{action} attribute {name} of {node.op_type}"


def change_value(attribute, dice):
    scalars = {AttributeProto.INT: "i", AttributeProto.FLOAT: "f", AttributeProto.STRING: "s"}
    lists = {AttributeProto.INTS: "ints", AttributeProto.FLOATS: "floats", AttributeProto.STRINGS: "strings"}
    field = scalars.get(attribute.type) or lists.get(attribute.type)
    if not field:
        raise Inapplicable
    change = {"i": dice.other_integer, "f": dice.other_real, "s": dice.other_text}[field[0]]
    old = getattr(attribute, field)
    if attribute.type in lists:
        old[:] = dice.other_list(old, change)
    else:
        setattr(attribute, field, change(old))
    return str(getattr(attribute, field))[:60]


@mutation(7)
def change_attribute(model, dice):
    node, attribute = pick_attribute(model, dice)
    return f"set {attribute.name} of {node.op_type} to {change_value(attribute, dice)}"


@mutation(3)
def add_attribute(model, dice):
    """One that the operator has, and the node leaves at its default."""
    node = dice.pick(nodes_of(model))
    defaults = attribute_defaults(model, node)
    name = dice.pick(sorted(defaults.keys() - {each.name for each in node.attribute}))
    kind, default = defaults[name]
    attribute = AttributeProto(name=name, type=int(kind))
    attribute.MergeFrom(default)
    if not default.name and attribute.type == AttributeProto.INTS:
        attribute.ints[:] = [1] * dice.randint(1, 4)
    value = change_value(attribute, dice)
    node.attribute.append(attribute)
    return f"set {name} of {node.op_type} to {value}"


@mutation(2)
def change_operator(model, dice):
    node = dice.pick(nodes_of(model))
    old = node.op_type
    if dice.random() < 0.2:
        node.domain = dice.pick(["", "ai.onnx", "ai.onnx.ml", "com.example"])
    else:
        node.op_type = dice.pick(operator_names(node.domain)) if dice.random() < 0.9 else old.lower()
    return f"turn {old} into {node.domain}:{node.op_type}"


@mutation(2)
def change_version(model, dice):
    if dice.random() < 0.2:
        model.ir_version = dice.randint(0, onnx.IR_VERSION + 1)
        return f"set the IR version to {model.ir_version}"
    entry = dice.pick(model.opset_import)
    if dice.random() < 0.1:
        model.opset_import.remove(entry)
        return "drop an opset import"
    entry.version = dice.randint(0, 6 if entry.domain else onnx.defs.onnx_opset_version())
    return f"set the opset to {entry.version}"


def other_sizes(sizes, dice):
    if not sizes or dice.random() < 0.45:
        return dice.pick([sizes[1:], sizes[:-1], [1, *sizes], [*sizes, 1], [*sizes, 2], sizes[::-1], []])
    at = dice.index(sizes)
    return [*sizes[:at], dice.pick([0, 1, sizes[at] + 1, sizes[at] + 1, 2 * sizes[at], 7]), *sizes[at + 1 :]]


def tensor_type_in(declared):
    while (kind := declared.WhichOneof("value")) in ("sequence_type", "optional_type"):
        declared = getattr(declared, kind).elem_type
    if kind != "tensor_type":
        raise Inapplicable
    return declared.tensor_type


@mutation(2)
def change_declared_type(model, dice):
    graph = dice.pick(graphs_of(model))
    value = dice.pick([*graph.input, *graph.input, *graph.output])
    tensor_type_in(value.type).elem_type = element = dice.pick(ELEMENT_TYPES)
    return f"declare {value.name} as {TensorProto.DataType.Name(element)}"


@mutation(7)
def change_declared_shape(model, dice):
    value = dice.pick(dice.pick(graphs_of(model)).input)
    tensor = tensor_type_in(value.type)
    sizes = other_sizes([dim.dim_value or 1 for dim in tensor.shape.dim], dice)
    tensor.CopyFrom(helper.make_tensor_type_proto(tensor.elem_type, sizes).tensor_type)
    return f"give {value.name} the shape {sizes}"


@mutation(2)
def change_graph(model, dice):
    graph = dice.pick(graphs_of(model))
    part = dice.pick(["node", "node", "node", "input", "output", "initializer"])
    items = getattr(graph, part)
    at = dice.index(items)
    action = dice.pick(["drop", "duplicate", "move"])
    if action != "drop":
        items.append(items[at])
    if action != "duplicate":
        del items[at]
    return f"{action} {part} {at} of a graph"


def pick_tensor(model, dice):
    stored = [tensor for graph in graphs_of(model) for tensor in graph.initializer]
    held = [each.t for node in nodes_of(model) for each in node.attribute if each.HasField("t")]
    return dice.pick(tensor for tensor in stored + held if tensor.data_location != TensorProto.EXTERNAL)


@mutation(8)
def change_constant(model, dice):
    tensor = pick_tensor(model, dice)
    array = numpy_helper.to_array(tensor).copy()
    if array.size == 0:
        array = np.full(1, "" if array.dtype == object else 0, array.dtype)
    if dice.random() < 0.4 or array.dtype.kind not in "iuf":
        array = np.resize(array, other_sizes(list(array.shape), dice))
        action = f"the shape {list(array.shape)}"
    else:
        at = dice.randrange(array.size)
        change = dice.other_real if array.dtype.kind == "f" else dice.other_integer
        with np.errstate(all="ignore"):
            array.flat[at] = np.array(change(array.flat[at].item())).astype(array.dtype)
        action = f"{array.flat[at]} at {at}"
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))
    return f"give constant {tensor.name} {action}"


@mutation(1)
def damage_constant(model, dice):
    tensor = pick_tensor(model, dice)
    action = dice.pick(["type", "sizes", "data"])
    if action == "type":
        tensor.data_type = dice.pick([TensorProto.UNDEFINED, *ELEMENT_TYPES])
    elif action == "sizes":
        tensor.dims[:] = dice.other_list(tensor.dims, dice.other_integer)
    elif tensor.raw_data:
        tensor.raw_data = dice.pick([b"", tensor.raw_data[:-1], tensor.raw_data * 2])
    else:
        tensor.CopyFrom(TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type))
    return f"damage the {action} of constant {tensor.name}"


def store_inputs(model, recorded, wanted):
    """Turns recorded inputs into initializers, so that the file alone says what the axes, indices and shapes are."""
    for value in runtime_inputs(model):
        if value.type.HasField("tensor_type") and value.name in recorded and wanted(value):
            model.graph.initializer.append(numpy_helper.from_array(recorded[value.name], value.name))
            model.graph.input.remove(value)
            model.ir_version = max(model.ir_version, 4)


def open_output_sizes(model):
    """Otherwise most changes of shape would show in the stale declaration alone."""
    for value in model.graph.output:
        for dim in value.type.tensor_type.shape.dim:
            dim.Clear()


@dataclass
class Mutant(Case):
    change: str = ""


def mutate(case, seed):
    """The same mutant for the same case and seed."""
    dice = Dice(f"{case.name} {seed}")
    start = onnx.ModelProto()
    start.CopyFrom(case.model)
    if (draw := dice.random()) < 0.75:
        store_inputs(start, case.inputs, can_steer if draw < 0.65 else lambda _: True)
    if dice.random() < 0.7:
        open_output_sizes(start)
    model = onnx.ModelProto()
    while True:
        model.CopyFrom(start)
        (apply,) = dice.choices(list(MUTATIONS), list(MUTATIONS.values()))
        try:
            change = apply(model, dice)
        except Inapplicable:
            continue
        if model != start:
            return Mutant(f"{case.name}.{seed}", model, case.inputs, change=change)
