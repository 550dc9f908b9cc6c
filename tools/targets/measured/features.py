"""What can be said of a probe's node in the language of a profile's conditions, with the words for a finding."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, ParamSpec

import onnx
from onnx import AttributeProto, helper
from targets.measured.values import Origin, Value, declared, nodes_of
from targets.ort.models import standard_schema
from targets.ort.registry import Operator

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
RANKS = range(9)
CONTAINERS = ("seq", "map", "optional")
OLDEST_USUAL_OPSET = 7
FIXED_SIZES = "export with fixed sizes, or fix them with `python -m onnxruntime.tools.make_dynamic_shape_fixed`"
CAPITALS = " or ".join(f"'{letter}' in equation" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
NEUTRAL_ITEM = {"strides": 1, "dilations": 1, "pads": 0, "output_padding": 0}
Arguments = ParamSpec("Arguments")


class Feature(NamedTuple):
    when: str
    words: str  # A noun phrase.
    cost: float = 1  # Higher for what is seldom the cause of a refusal.
    help: str = ""
    fix: str = ""
    keyword: str = ""  # A runtime that refuses the node for this is likely to say it.
    slot: str = ""  # For a type: whose it is. `keyword` is then the type.


def type_feature(slot: str, place: str, names: Sequence[str], cost: float = 0.5) -> Feature:
    when = f"{slot}.type == '{names[0]}'" if len(names) == 1 else f"{slot}.type in {list(names)}"
    spelled = [f"`{name}`" for name in names]
    words = " or ".join(filter(None, [", ".join(spelled[:-1]), spelled[-1]]))
    usual = "`float`" if any("float" in name or name == "double" for name in names) else "`int32` or `float`"
    usual = "`int32` or `int64`" if "int32" in names and "float" not in names and slot != "input[0]" else usual
    advice = "use another type there" if {"float", "int32", "seq", "optional"} & set(names) else f"use {usual} there"
    return Feature(when, f"{words} as {place}", cost + 2 * (names == ["float"]), advice, keyword=names[0], slot=slot)


def remembered(find: Callable[Arguments, Iterator[Feature]]) -> Callable[Arguments, list[Feature]]:
    return functools.cache(lambda *arguments: list(find(*arguments)))  # type: ignore[call-arg,return-value]


@remembered
def of_rank(slot: str, place: str, rank: int, cost: float) -> Iterator[Feature]:
    advice = "reshape around this node"
    for bound in RANKS:
        if rank > bound:
            words = f"more than {bound} {'axis' if bound == 1 else 'axes'} in {place}" if bound else f"axes in {place}"
            # Of the bounds that fit the probes, the one that refuses the least is the cheapest.
            yield Feature(f"{slot}.rank > {bound}", words, cost + (8 - bound) / 10, advice)
        if rank < bound:
            words = f"fewer than {bound} axes in {place}" if bound > 1 else f"a scalar as {place}"
            yield Feature(f"{slot}.rank < {bound}", words, cost + bound / 10, advice)
    yield Feature(f"{slot}.rank == {rank}", f"rank {rank} in {place}", cost + 1.5, advice)


def of_value(slot: str, place: str, value: Value, cost: float) -> Iterator[Feature]:
    if value.type:
        yield type_feature(slot, place, [value.type], cost - 0.5)
        if value.type not in ("float", "float16"):
            words = f"a type other than `float` and `float16` as {place}"
            yield Feature(f"{slot}.type not in ['float', 'float16']", words, cost + 1, "use `float` there")
    if value.shape is not None:
        yield from of_rank(slot, place, len(value.shape), cost)
    if value.is_dynamic or (value.producer and value.shape and None in value.shape):
        yield Feature(f"{slot}.dynamic", f"a free size in {place}", cost - 0.3, FIXED_SIZES)
        *others, last = (isinstance(size, str) for size in value.shape or [])
        if last:
            when = f"{slot}.rank - 1 in {slot}.free_axes"
            yield Feature(when, f"a free size on the last axis of {place}", cost - 0.25, FIXED_SIZES)
        if any([*others, last][1:]):
            yield Feature(
                f"any({slot}.free_axes > 0)", f"a free size beyond the batch in {place}", cost + 0.3, FIXED_SIZES
            )
    if value.size == 0:
        yield Feature(f"{slot}.size == 0", f"an empty tensor as {place}", cost - 0.5, "remove the empty tensor")
    elif value.size == 1:
        yield Feature(f"{slot}.size == 1", f"a single element as {place}", cost + 1.5)
    elif value.size:
        yield Feature(f"{slot}.size > 1", f"several elements in {place}", cost + 1.5)


def of_input(operator: str, index: int, value: Value) -> Iterator[Feature]:
    slot, place = f"input[{index}]", f"the {ORDINALS[index]} input"
    yield from of_value(slot, place, value, 1.3 if index else 1)
    constant = "make it a constant before exporting"
    cost = 0.6 if index else 2.5
    if value.origin == Origin.DATA:
        yield Feature(f"{slot}.from_data", f"data from the model's inputs as {place}", cost, constant)
    if value.origin >= Origin.FREE_SIZE:
        words = f"a value computed at run time as {place}"
        yield Feature(f"{slot}.given and not {slot}.foldable", words, cost + 0.1, f"{constant}, or {FIXED_SIZES}")
    if value.origin > Origin.STORED:
        advice = "store it as an initializer, by folding the model's constants"
        yield Feature(f"{slot}.given and not {slot}.stored", f"a computed value as {place}", cost + 0.2, advice)
    if value.origin <= Origin.FOLDABLE:
        yield Feature(f"{slot}.foldable", f"a constant as {place}", 2)
    is_zero_point = index == 2 and "uantizeLinear" in operator
    if value.numbers and is_zero_point and any(value.numbers):
        advice = "quantize symmetrically, with a zero point of 0"
        yield Feature(f"any({slot}.value != 0)", "a zero point other than 0", 0.5, advice)
    if value.numbers and index and value.type in ("int32", "int64"):
        whole = f"{slot}.type in ['int32', 'int64'] and"
        if min(value.numbers) < 0:
            yield Feature(f"{whole} any({slot}.value < 0)", f"negative numbers in {place}", 1.5)
        if 0 in value.numbers:
            yield Feature(f"{whole} any({slot}.value == 0)", f"a 0 in {place}", 2)
        if set(value.numbers) != {1}:
            yield Feature(f"{whole} any({slot}.value != 1)", f"numbers other than 1 in {place}", 2.2)
    if index and value.type == "bool" and value.numbers == [1]:
        when = f"{slot}.type == 'bool' and {slot}.size == 1 and any({slot}.value == 1)"
        yield Feature(when, f"`true` as {place}", 1)
    if index and value.shape and isinstance(value.shape[0], str):
        yield Feature(f"0 in {slot}.free_axes", f"a free size on the first axis of {place}", 1.2, FIXED_SIZES)
    sources = [value.source, value.source and value.source.source]
    if value.origin == Origin.FREE_SIZE and any(each and each.type == "int32" for each in sources):
        narrowed = f"({slot}.input[0].type == 'int32' or {slot}.input[0].input[0].type == 'int32')"
        words = f"a free size that was cast to `int32` in {place}"
        yield Feature(f"not {slot}.foldable and not {slot}.from_data and {narrowed}", words, 0.4, FIXED_SIZES)
    if value.producer == "DequantizeLinear":
        yield Feature(
            f"{slot}.producer == 'DequantizeLinear'",
            f"a quantized value as {place}",
            0.8,
            "leave this node unquantized",
        )
    elif index == 0:
        yield Feature(f"{slot}.producer != 'DequantizeLinear'", "an input that is not quantized", 2.5)


def of_attribute(name: str, value: Any, default: Any, rank: int | None) -> Iterator[Feature]:
    def feature(when: str, words: str, cost: float, advice: str = "") -> Feature:
        return Feature(when, words, cost, advice or f"export it with another `{name}`", keyword=name)

    if name == "auto_pad" and value.startswith("SAME"):
        advice = "give `pads` in place of `auto_pad`"
        yield feature("'SAME' in auto_pad", "`auto_pad`", 0.6, advice)._replace(fix="explicit-pads")
        yield feature(f"auto_pad == '{value}'", f"`auto_pad = {value}`", 0.7, advice)._replace(fix="explicit-pads")
    elif name == "equation":
        if value.lower() != value:
            yield Feature(
                f"({CAPITALS})", "capitals in `equation`", 0.4, "write it in small letters", "lowercase-equation"
            )
        if "..." in value:
            yield feature("'...' in equation", "an ellipsis", 1, "name every axis")
        if "->" not in value:
            yield feature("'->' not in equation", "an equation without `->`", 1, "name the result's axes")
        yield feature(f"equation == '{value}'", f"the equation `{value}`", 1.5, "use `MatMul` and reductions")
    elif isinstance(value, list) and all(isinstance(each, int) for each in value):
        if name in NEUTRAL_ITEM and set(value) != {neutral := NEUTRAL_ITEM[name]}:
            yield feature(f"any({name} != {neutral})", f"`{name}` other than {neutral}", 0.8)
        if name == "pads" and value[: len(value) // 2] != value[len(value) // 2 :]:
            advice = "pad in a `Pad` node of its own"
            yield feature("pads[:len(pads) / 2] != pads[len(pads) / 2:]", "unequal `pads` at the two ends", 0.9, advice)
        if value and min(value) < 0:
            yield feature(f"any({name} < 0)", f"negative `{name}`", 1.2)
        if len(value) > 1 and name == "axes":
            yield feature("len(axes) > 1", "several `axes`", 1.8, "use one node for each axis")
    elif name == "axis" and isinstance(value, int):
        if value < 0:
            yield feature("axis < 0", "a negative `axis`", 1.5, "count `axis` from the front")
        if rank and value % rank != rank - 1:
            yield feature(
                "axis(axis) != input[0].rank - 1", "an `axis` other than the last", 1.3, "transpose around this node"
            )
        if rank:
            yield feature(f"axis(axis) == {value % rank}", f"axis {value % rank}", 2, "transpose around this node")
    elif isinstance(value, int | str) and name != "to" and "'" not in str(value):
        is_choice = isinstance(value, str) or (default is not None and value in (0, 1))
        cost = (0.6 if is_choice else 2.5) + 1.5 * (value == default)
        yield feature(f"{name} == {value!r}", f"`{name} = {value}`", cost)
    if isinstance(default, int | float | str) and value != default and name not in ("axis", "auto_pad"):
        spelled = f"{default:.7g}" if isinstance(default, float) else repr(default)
        yield feature(f"{name} != {spelled}", f"another `{name}` than `{spelled.strip(chr(39))}`", 1.1)


def plain(attribute: AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute) if attribute.type else None
    return value.decode(errors="replace") if isinstance(value, bytes) else value


@functools.cache
def history(operator: Operator) -> list[onnx.defs.OpSchema]:
    """Oldest first."""
    schemas = (standard_schema(operator, each) for each in range(1, onnx.defs.onnx_opset_version() + 1))
    return list({schema.since_version: schema for schema in schemas if schema}.values())


@remembered
def of_versions(operator: Operator, opset: int) -> Iterator[Feature]:
    versions = [schema.since_version for schema in history(operator)]
    for since in sorted({*versions, OLDEST_USUAL_OPSET} - {min(versions)}) if versions and not operator.domain else []:
        if opset < since:
            yield Feature(
                f"opset < {since}", f"an opset before {since}", 0.9 + since / 50, f"export at opset {since} or later"
            )
        else:
            words, advice = f"opset {since} or later", f"export at an opset before {since}"
            yield Feature(f"opset >= {since}", words, 1.6 - since / 50, advice)


def limits_sizes(operator: str, inputs: list[Value], given: dict[str, Any]) -> bool:
    """Whether the node runs only at some free sizes. This knows it of three operators, and so claims it of no other."""
    shapes = [each.shape for each in inputs if each.shape]
    if operator == "Concat" and shapes and "axis" in given:
        sizes = [set(along) - {None} for along in zip(*shapes, strict=False)]
        del sizes[given["axis"]]
        return any(len(each) > 1 for each in sizes)
    if operator == "MatMul" and len(shapes) == 2 and min(map(len, shapes)) > 1:
        stacks = ({*pair} - {1} for pair in zip(shapes[0][-3::-1], shapes[1][-3::-1], strict=False))
        return any(len(each - {None}) > 1 for each in [{shapes[0][-1], shapes[1][-2]}, *stacks])
    if operator == "Squeeze" and inputs[0].shape:
        axes = given.get("axes") or (inputs[1].numbers if len(inputs) > 1 else None) or []
        return any(isinstance(inputs[0].shape[int(axis)], str) for axis in axes)
    return False


def branch_ranks_differ(first: onnx.GraphProto, second: onnx.GraphProto) -> bool:
    shapes = ((declared(a).shape, declared(b).shape) for a, b in zip(first.output, second.output, strict=False))
    return any(a is not None and b is not None and len(a) != len(b) for a, b in shapes)


def of_node(node: onnx.NodeProto, opset: int, values: dict[str, Value]) -> Iterator[Feature]:
    operator = Operator(node.domain, node.op_type)
    schema = standard_schema(operator, opset)
    inputs = {index: values[name] for index, name in enumerate(node.input[: len(ORDINALS)]) if name}
    outputs = {index: values[name] for index, name in enumerate(node.output[: len(ORDINALS)]) if name}
    yield from of_versions(operator, opset)
    for index, value in inputs.items():
        yield from of_input(node.op_type, index, value)
    # A condition holds at every opset, so what only another version has counts as left out.
    for index, formal in enumerate(history(operator)[-1].inputs[: len(ORDINALS)] if schema else []):
        if formal.option == formal.option.Optional and index in inputs:
            yield Feature(f"input[{index}].given", f"the input `{formal.name}`", 1.1, keyword=formal.name)
        elif formal.option == formal.option.Optional:
            fix = {("Slice", 3): "slice-axes", ("DequantizeLinear", 2): "zero-point"}.get((node.op_type, index), "")
            yield Feature(
                f"not input[{index}].given", f"a node without `{formal.name}`", 1.4, f"give `{formal.name}`", fix
            )
    if schema and schema.max_input > len(schema.inputs):
        yield Feature(f"len(inputs.given) == {len(inputs)}", f"exactly {len(inputs)} of its inputs", 1.5)
    for index in outputs.keys() - {0}:
        advice = "export without that output"
        yield Feature(f"output[{index}].given", f"a {ORDINALS[index]} output", 0.8, advice, "drop-outputs")
        if outputs[index].consumers or node.output[index] in values[""].consumers:
            yield Feature(f"output[{index}].used", f"a {ORDINALS[index]} output that is used", 0.9, advice)
    if 0 in outputs:
        yield from of_value("output[0]", "the result", outputs[0], 1.4)
        if node.op_type == "DequantizeLinear" and not outputs[0].consumers:
            yield Feature("len(output[0].consumers) == 0", "a result that leaves the model", 1)
    if node.op_type == "QuantizeLinear" and not inputs[0].producer and inputs[0].origin == Origin.DATA:
        yield Feature("input[0].producer == '' and input[0].from_data", "an input of the model", 1)
    first, second = inputs.get(0, Value()), inputs.get(1, Value())
    if first.type and second.type and first.type != second.type:
        yield Feature("input[0].type != input[1].type", "two inputs of different types", 1.5, "cast them to one type")
    if first.shape is not None and second.shape is not None:
        if len(first.shape) != len(second.shape):
            advice = "give them the same rank with `Unsqueeze`"
            yield Feature("input[0].rank != input[1].rank", "two inputs of different ranks", 2, advice)
        if first.shape != second.shape:
            yield Feature("input[0].shape != input[1].shape", "two inputs of different shapes", 2.1)
        if node.op_type == "PRelu" and first.shape and second.shape and second.shape[-1] not in (1, first.shape[-1]):
            last, words = "input[1].shape[-1]", "slopes that do not match the last axis"
            when = f"input[0].shape[-1] != {last} and {last} > 1"
            yield Feature(when, words, 0.5, "give one slope for each channel in the shape [C,1,1]")
        if node.op_type == "Slice" and second.size is not None and second.size < len(first.shape):
            yield Feature("input[1].size < input[0].rank", "fewer `starts` than axes", 1)
    given = {attribute.name: plain(attribute) for attribute in node.attribute}
    if limits_sizes(node.op_type, list(inputs.values()), given):
        yield Feature("node.limits_sizes", "free sizes that fit only at some of their values", 0.3, FIXED_SIZES)
    if node.op_type == "Split" and "num_outputs" in given and first.shape:
        size = first.shape[given.get("axis", 0)]
        if isinstance(size, int) and size % given["num_outputs"]:
            when = "input[0].shape[axis] % num_outputs != 0"
            yield Feature(when, "parts that cannot be equal", 0.5, "give their sizes as `split`")
    if node.op_type == "If" and branch_ranks_differ(given["then_branch"], given["else_branch"]):
        advice = "give both the same rank; for `squeeze(dim)`, fix that size when exporting, or index in its place"
        yield Feature("node.branch_ranks_differ", "branches whose results differ in rank", 0.3, advice)
    defaults = {name: plain(each.default_value) for name, each in schema.attributes.items()} if schema else {}
    for name in sorted({*given, *(name for each in history(operator) for name in each.attributes)}):
        if name in given:
            cost = 1.2 if defaults.get(name) is None else 1.9
            yield Feature(f"given({name})", f"the attribute `{name}`", cost, keyword=name)
        else:
            yield Feature(f"not given({name})", f"a node without `{name}`", 2.2, f"give `{name}`", keyword=name)
        if (setting := given.get(name, defaults.get(name))) is not None:
            yield from of_attribute(
                name, setting, defaults.get(name), None if first.shape is None else len(first.shape)
            )


def of_ports(inputs: list[Value], outputs: list[Value], *, of_model: bool) -> Iterator[Feature]:
    """What may be refused whatever the operator."""
    place = "an input or output of the model" if of_model else "an input or a result"
    for name in {each.type for each in inputs + outputs if each.type}:
        advice = "use `float`, `float16` or `int32`" + (", and cast inside the model" if of_model else "")
        when = f"'{name}' in inputs.type or '{name}' in outputs.type"
        yield Feature(when, f"`{name}` as {place}", 0, advice, keyword=name, slot="*")
    if of_model:
        if any(each.shape is None or None in each.shape for each in inputs if each.type not in CONTAINERS):
            advice = "give every size of the inputs a number or a name"
            yield Feature("any(inputs.unnamed)", "inputs with sizes that have no name", 0, advice)
        return
    if any(each.is_dynamic for each in inputs + outputs):
        yield Feature("any(inputs.dynamic) or any(outputs.dynamic)", "free sizes", 0, FIXED_SIZES)
    if inputs and any(each.size == 0 for each in outputs):  # A stored one only stands for an input that is left out.
        yield Feature("input[0].given and 0 in outputs.size", "empty results", 0, "remove the empty tensor")
    for bound in range(4, max([len(each.shape or []) for each in inputs + outputs], default=0)):
        when = f"any(inputs.rank > {bound}) or any(outputs.rank > {bound})"
        yield Feature(when, f"more than {bound} axes", 0, "merge axes that stay together")
    if outputs and outputs[0].consumers and outputs[0].type == "uint8":
        when = "output[0].type == 'uint8' and len(output[0].consumers) > 0"
        yield Feature(when, "`uint8` between nodes", 0, "use `int8`, or cast to `float` first")


@dataclass(frozen=True, eq=False)
class Node:
    operator: Operator
    name: str
    first_type: str | None
    is_from_data: bool
    has_subgraph: bool
    features: frozenset[Feature]
    general: frozenset[Feature]


class Description(NamedTuple):
    nodes: list[Node]
    general: frozenset[Feature]


def describe(model: onnx.ModelProto) -> Description:
    graph = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
    opsets = {each.domain: each.version for each in model.opset_import}
    values = {"": Value(consumers=[each.name for each in graph.output])}  # What lies outside reads the outputs.
    nodes = []
    for node in list(nodes_of(graph, values)):
        inputs, outputs = ([values[name] for name in names if name] for names in (node.input, node.output))
        nodes.append(
            Node(
                Operator(node.domain, node.op_type),
                node.name,
                values[(node.input or node.output)[0]].type,
                any(each.origin == Origin.DATA for each in outputs),
                any(each.HasField("g") for each in node.attribute),
                frozenset(of_node(node, opsets.get(node.domain, 1), values)),
                frozenset(of_ports(inputs, outputs, of_model=False)),
            )
        )
    fed = [values[each.name] for each in graph.input if values[each.name].origin != Origin.STORED]
    return Description(nodes, frozenset(of_ports(fed, [values[each.name] for each in graph.output], of_model=True)))
