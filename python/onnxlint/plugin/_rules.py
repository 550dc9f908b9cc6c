"""The decorators that make a function a rule."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, TypeVar, get_args, get_origin

from onnxlint.plugin._channel import Message
from onnxlint.plugin._context import Severity
from onnxlint.plugin._match import Match
from onnxlint.plugin._model import Model

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Check = TypeVar("_Check", bound=Callable[..., None])
_Subjects = Callable[[Model, Message], Iterable[object]]
"""What a rule is called for, given the model and the request."""


class Details(TypedDict, total=False):
    """What each decorator takes besides the id."""

    severity: Severity
    """The usual level, and the highest; `warning` if left out."""
    category: str
    """One of the built-in categories; `custom` if left out."""
    default: bool
    """Whether it is on unless the user says otherwise; true if left out."""
    reads_weights: bool
    """Whether `--skip-weights` turns it off."""
    remedy: str
    fix: str
    """What its fixes do, and when they are offered."""
    quiet: str
    """What looks alike but is not reported."""
    example: str
    """A model in ONNX's text syntax that the rule reports."""


@dataclass(frozen=True)
class Rule:
    description: Message
    check: Callable[..., object]
    subjects: _Subjects
    parameters: dict[str, str]
    """By the name of the option."""


registered: list[Rule] = []


def node_rule(id: str, *, operators: Sequence[str] = (), **details: Unpack[Details]) -> Callable[[_Check], _Check]:
    """Call `check(node, context)` for each node, in subgraphs and functions too.

    The function's docstring is the rule's manual: a one-sentence summary, and then why it matters. Its keyword-only
    parameters are the rule's options.

    Args:
        id: `vendor/name`.
        operators: Only nodes of these, such as `Conv` or `com.microsoft.Gelu`.
    """
    wanted = [operators] if isinstance(operators, str) else list(operators)
    names = {re.sub(r"^ai\.onnx\.(?=[^.]*$)", "", name) for name in wanted}

    def nodes(model: Model, _request: Message) -> Iterable[object]:
        return (node for node in model.nodes if node.operator in names) if names else model.nodes

    return _decorator(id, nodes, details, operators=wanted)


def pattern_rule(id: str, pattern: str, **details: Unpack[Details]) -> Callable[[_Check], _Check]:
    """Call `check(match, context)` for each node in which the pattern ends. See `node_rule`.

    Args:
        id: `vendor/name`.
        pattern: In ONNX's text syntax, where calls may nest: `Relu([conv] Conv(x, const w, ...))`.
    """
    if not isinstance(pattern, str) or not pattern.strip():
        raise TypeError(f"a pattern is text such as `Relu(Conv(...))`, not {pattern!r}")

    def matches(model: Model, request: Message) -> Iterable[object]:
        return (Match(model._tables, each) for each in request["matches"])

    return _decorator(id, matches, details, pattern=pattern)


def graph_rule(id: str, **details: Unpack[Details]) -> Callable[[_Check], _Check]:
    """Call `check(graph, context)` for the main graph, each subgraph and each function's body. See `node_rule`."""
    return _decorator(id, lambda model, _: model.graphs, details)


def model_rule(id: str, **details: Unpack[Details]) -> Callable[[_Check], _Check]:
    """Call `check(model, context)` once. See `node_rule`."""
    return _decorator(id, lambda model, _: [model], details)


def _decorator(id: str, subjects: _Subjects, details: Details, **filters: object) -> Callable[[_Check], _Check]:
    if not isinstance(id, str):
        raise TypeError('the decorator needs the rule\'s id, as in `@node_rule("acme/no-loops")`')
    for keyword in details:
        if keyword not in Details.__annotations__:
            raise TypeError(f"a rule has no `{keyword}`; it takes {', '.join(Details.__annotations__)}")

    def register(check: _Check) -> _Check:
        summary, *why = [" ".join(part.split()) for part in (inspect.getdoc(check) or "").split("\n\n")]
        parameters = _option_parameters(check)
        description = {
            "id": id,
            "summary": summary or id.rpartition("/")[2].replace("-", " ").capitalize() + ".",
            "why": "\n".join(why),
            **filters,
            "options": [_describe_option(name, parameter, check) for name, parameter in parameters.items()],
            **details,
        }
        registered.append(Rule(description, check, subjects, {name: each.name for name, each in parameters.items()}))
        return check

    return register


def _option_parameters(check: Callable[..., object]) -> dict[str, inspect.Parameter]:
    signature = inspect.signature(check)
    try:
        signature.bind("subject", "context")
    except TypeError:
        raise TypeError("a rule takes its subject and a context, and then keyword-only options with defaults") from None
    parameters = [each for each in signature.parameters.values() if each.kind is each.KEYWORD_ONLY]
    return {each.name.replace("_", "-"): each for each in parameters}


def _describe_option(name: str, parameter: inspect.Parameter, check: Callable[..., object]) -> Message:
    hint: Any = parameter.annotation
    if isinstance(hint, str):
        hint = eval(hint, inspect.unwrap(check).__globals__)
    kind, *remarks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    default = float(parameter.default) if kind is float else parameter.default
    is_list = isinstance(default, (list, tuple)) and all(isinstance(item, str) for item in default)
    if not is_list and not isinstance(default, (bool, int, float, str)):
        raise TypeError(f"the option `{name}` must default to a bool, int, float, str or tuple of str, not {default!r}")
    return {"name": name, "default": default, "help": next((each for each in remarks if isinstance(each, str)), "")}
