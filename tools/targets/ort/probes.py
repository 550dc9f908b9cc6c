"""What the registry does not say, found by loading and running one-node models in each release."""

import functools
import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import onnx
from targets.ort import models
from targets.ort.registry import Operator, Registry
from targets.ort.releases import Release

LIMITED_DOMAINS = ("", "ai.onnx.ml", "com.microsoft")
TEMPLATES_TRIED = 3
EFFECTS = {"load": "refused", "run": "fails"}
# Tells a missing feature from a probe whose data no longer fit.
NOT_IMPLEMENTED = re.compile(r"not (yet )?(implemented|support)|unsupported|no implementation|only support", re.I)
FLAG_VALUES = (0, 1)
Change = tuple[bytes, bytes]  # A template before and after.


class Restriction(NamedTuple):
    operator: str
    when: str
    effect: str
    message: str
    help: str
    doubt: str = ""
    fix: str = ""


def newest_accepted(release: Release, domain: str | None) -> int:
    """The newest opset of a domain; with no domain, the newest IR version."""
    for version in range(1, 100) if domain is not None else range(models.OLDEST_IR, 100):
        model = models.parse(
            "(float[1] x) => (float[1] y) { y = Identity(x) }", 17 if domain is None else version, domain or ""
        )
        model.ir_version = version if domain is None else models.OLDEST_IR
        if not release.attempt(model.SerializeToString(), run=False).loads:
            return version - 1
    raise RuntimeError(f"ONNX Runtime {release.name} shows no limit for {domain!r}")


@functools.cache
def functions() -> set[Operator]:
    schemas: list[Any] = list(onnx.defs.get_all_schemas_with_history())
    with_body = {Operator(s.domain, s.name) for s in schemas if s.has_function or s.has_context_dependent_function}
    return with_body | models.RUNTIME_FUNCTIONS.keys()


def is_newer_than_onnx(operator: Operator, since: int) -> bool:
    """Nothing here tells whether such an operator has a function body."""
    return not operator.domain and since > models.NEWEST_OPSET


def has_body(operator: Operator, opset: int) -> bool:
    schema: Any = models.standard_schema(operator, opset)
    if not schema:
        return operator in models.RUNTIME_FUNCTIONS
    versions = [*schema.function_opset_versions, *schema.context_dependent_function_opset_versions]
    return any(version <= opset for version in versions)


@functools.cache
def _templates(operator: Operator, opset: int) -> list[onnx.ModelProto]:
    """A few that lie far apart."""
    valid = list(models.valid_templates(operator, opset))
    return valid[:: max(len(valid) // TEMPLATES_TRIED, 1)][:TEMPLATES_TRIED]


@functools.cache
def _typed(operator: Operator, opset: int, type_name: str) -> list[Change]:
    ways = itertools.product(_templates(operator, opset), (False, True))
    pairs = ((template, models.retyped(template, type_name, throughout=whole)) for template, whole in ways)
    return sorted({(before.SerializeToString(), after.SerializeToString()) for before, after in pairs if after})


def expansions(
    release: Release, registry: Registry, operator: Operator, opset: int
) -> Iterator[tuple[str, bool | None]]:
    """For each type that has no kernel: whether the function's body loads in its place. None if it was not tried."""
    schema = registry.schema(operator, opset)
    if not schema:
        return
    served = registry.first_types(operator, opset)
    for type_name in sorted(schema.allowed.get(("inputs", 0), frozenset()) - served):
        if type_name == "float16" and "float" in served:
            continue  # Casts see to it.
        outcomes = [release.attempt(each, run=False) for _, each in _typed(operator, opset, type_name)]
        if any(each.loads for each in outcomes):
            yield type_name, True
        elif is_newer_than_onnx(operator, schema.since):
            # The probes may not fit its new form.
            yield type_name, False if any("NOT_IMPLEMENTED" in each.said for each in outcomes) else None
        else:
            yield type_name, False if outcomes or not has_body(operator, opset) else None


def float16_failure(release: Release, registry: Registry, operator: Operator, opset: int) -> Iterator[Restriction]:
    """A function is expanded before casts are thought of, and its body may not load."""
    served = registry.first_types(operator, opset)
    schema = registry.schema(operator, opset)
    unserved = schema.allowed.get(("inputs", 0), frozenset()) - served if schema else frozenset()
    if operator not in functions() or "float" not in served or "float16" not in unserved:
        return
    changes = _typed(operator, opset, "float16")
    loads = [
        release.attempt(after, run=False).loads for before, after in changes if release.attempt(before).stage == "ok"
    ]
    if loads and not any(loads):
        message = "it has no `float16` kernel, and cannot load the nodes that define the operator"
        yield Restriction(str(operator), "input[0].type == 'float16'", "refused", message, "cast around this node")


def unknown_types(release: Release) -> Iterator[Restriction]:
    """The element types that a model cannot even take as an input."""
    for name, number in onnx.TensorProto.DataType.items():
        model = models.parse("(float[2] x, float[2] other) => (float[2] y, float[2] other) { y = Neg(x) }", 17)
        model.graph.input[1].type.tensor_type.elem_type = model.graph.output[1].type.tensor_type.elem_type = number
        if number and not release.attempt(model.SerializeToString(), run=False).loads:
            when = f"'{name.lower()}' in inputs.type or '{name.lower()}' in outputs.type"
            yield Restriction("graph", when, "refused", f"it has no type `{name.lower()}`", "use a type that it has")


def _common_failure(release: Release, changes: list[Change]) -> str | None:
    """The effect, if each template that ran before meets a limit of the kernel afterwards, at the same stage."""
    stages = set()
    for stage, said in (release.attempt(after) for before, after in changes if release.attempt(before).stage == "ok"):
        refused_by_kernel = stage == "load" and "Exception during initialization" in said
        if "locale" in said:  # The machine lacks it.
            return None
        if not refused_by_kernel and not (stage == "run" and NOT_IMPLEMENTED.search(said)):
            return None
        stages.add(stage)
    return EFFECTS[stages.pop()] if len(stages) == 1 else None


def unimplemented_types(release: Release, registry: Registry, operator: Operator, since: int) -> Iterator[Restriction]:
    """Types that a kernel is registered for, and that stop every template that otherwise runs."""
    for name in sorted(registry.first_types(operator, since)):
        if effect := _common_failure(release, _typed(operator, since, name)):
            message = f"its kernel does not implement `{name}`"
            yield Restriction(str(operator), f"input[0].type == '{name}'", effect, message, "cast around this node")


def _candidates(operator: Operator, attribute: Any) -> list[int | str]:
    if attribute.type == onnx.defs.OpSchema.AttrType.INT:
        is_flag = attribute.default_value.name and attribute.default_value.i in FLAG_VALUES
        return list(FLAG_VALUES) if is_flag and "axis" not in attribute.name else []
    if attribute.type != onnx.defs.OpSchema.AttrType.STRING or not attribute.default_value.s:
        return []
    nodes = (model.graph.node[0] for model in models.templates()[operator])
    tested = {each.s.decode() for node in nodes for each in node.attribute if each.name == attribute.name}
    # The specification gives the choices in prose only, and a word that is no choice would be refused like one.
    choices = {
        "NOTSET SAME_UPPER SAME_LOWER VALID",
        "forward reverse bidirectional",
        "NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT",
    }
    default = attribute.default_value.s.decode()
    tested |= {default, *(word for each in choices if default in each.split() for word in each.split())}
    return [each for each in sorted(tested) if re.search(rf"\b{re.escape(each)}\b", attribute.description)]


@functools.cache
def _variants(operator: Operator, since: int) -> list[tuple[str, int | str, list[Change]]]:
    """Each attribute and value, with every template before and after it is set."""
    schema = models.standard_schema(operator, since)
    originals = list(models.valid_templates(operator, since))
    variants = []
    for name, attribute in sorted(schema.attributes.items()) if schema and originals else []:
        for value in _candidates(operator, attribute):
            pairs = ((each, models.with_attribute(each, name, value)) for each in originals)
            encoded = [(a.SerializeToString(), b.SerializeToString()) for a, b in pairs if models.is_valid(b)]
            variants.append((name, value, encoded))
    return variants


def refused_attributes(release: Release, operator: Operator, since: int) -> Iterator[Restriction]:
    """Values that stop every template that otherwise runs."""
    for name, value, pairs in _variants(operator, since):
        if effect := _common_failure(release, pairs):
            message = f"its kernel does not implement `{name} = {value}`"
            yield Restriction(
                str(operator), f"{name} == {value!r}", effect, message, f"export it with another `{name}`"
            )


@functools.cache
def known_limits() -> list[dict[str, Any]]:
    files = [Path(__file__).with_name(name) for name in ("limits.toml", "own_limits.toml")]
    return [limit for file in files for limit in tomllib.loads(file.read_text())["limit"]]


def confirmed_limits(
    release: Release, registry: Registry, newest: Mapping[str | None, int]
) -> Iterator[tuple[Restriction, int]]:
    """Each known limit with the opsets at which its witness fails as foretold, however it is optimized."""
    for limit in known_limits():
        for name in limit["op"]:
            operator = Operator.named(name)
            first = limit.get("from", 1 if operator.domain else 7)
            for opset in range(first, newest[operator.domain] + 1):
                schema = registry.schema(operator, opset)
                if not schema:
                    continue
                # Opsets that share a version of the operator share their answer.
                model = _encoded_witness(limit["witness"], name, max(schema.since, first))
                outcomes = [release.attempt(model, optimize=level) for level in (False, True)]
                if all(re.search(limit["says"], each.said) for each in outcomes):
                    effect = EFFECTS[outcomes[1].stage]
                    words = (limit["message"], limit["help"], limit.get("doubt", ""), limit.get("fix", ""))
                    yield Restriction(name, limit["when"], effect, *words), opset


def witness(text: str, operator: str, opset: int) -> onnx.ModelProto:
    """`opset` is that of the operator's domain."""
    return models.parse(text.replace("OP", operator), opset, Operator.named(operator).domain)


@functools.cache
def _encoded_witness(text: str, operator: str, opset: int) -> bytes:
    return models.with_defaults(witness(text, operator, opset)).SerializeToString()
