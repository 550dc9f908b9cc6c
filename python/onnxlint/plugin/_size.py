"""Sizes that depend on the dynamic dimensions of a model's inputs."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Union, overload

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "min": min,
    "max": max,
}

_Step = Union[int, str, tuple[str]]
"""A number, the sign of an operation, or the name of a dimension in a tuple."""


class Size(str):
    """An expression such as `2*batch`. It is its own text, and `+`, `-`, `*` and `//` with sizes give a new one."""

    __slots__ = ("_steps",)

    _steps: tuple[_Step, ...]
    """In postfix order; none if it cannot be evaluated."""

    def __new__(cls, text: str, steps: Sequence[_Step] = ()) -> Size:
        size = super().__new__(cls, text)
        size._steps = tuple(steps)
        return size

    @property
    def dimensions(self) -> frozenset[str]:
        """The names of those that it depends on."""
        return frozenset(step[0] for step in self._steps if isinstance(step, tuple))

    def at(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> int | None:
        """Evaluate it, as in `size.at(batch=8)`. `None` unless all of its dimensions are given."""
        given = {**(sizes or {}), **named}
        stack: list[int] = []
        try:
            for step in self._steps:
                if isinstance(step, str):
                    right = stack.pop()
                    stack.append(_OPERATIONS[step](stack.pop(), right))
                else:
                    stack.append(step if isinstance(step, int) else given[step[0]])
        except (KeyError, ZeroDivisionError):
            return None
        return stack[0] if stack else None

    @overload  # type: ignore[override]
    def __add__(self, other: int | Size) -> Size: ...
    @overload
    def __add__(self, other: str) -> str: ...
    def __add__(self, other: int | str) -> str:
        is_text = isinstance(other, str) and not isinstance(other, Size)
        return f"{self}{other}" if is_text else _combine(self, "+", other)

    def __radd__(self, other: int) -> Size:
        return NotImplemented if isinstance(other, str) else _combine(other, "+", self)

    def __sub__(self, other: int | Size) -> Size:
        return _combine(self, "-", other)

    def __rsub__(self, other: int) -> Size:
        return _combine(other, "-", self)

    def __mul__(self, other: int | Size) -> Size:  # type: ignore[override]
        return _combine(self, "*", other)

    def __rmul__(self, other: int) -> Size:  # type: ignore[override]
        return _combine(other, "*", self)

    def __floordiv__(self, other: int | Size) -> Size:
        return _combine(self, "//", other)

    def __rfloordiv__(self, other: int) -> Size:
        return _combine(other, "//", self)

    def __neg__(self) -> Size:
        return 0 - self


def ceil_div(size: int | Size, divisor: int | Size) -> int | Size:
    """Divide, rounding up."""
    return (size + divisor - 1) // divisor


def min_size(a: int | Size, b: int | Size) -> int | Size:
    """The smaller of two. Python's `min` would compare their texts."""
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else _combine(a, "min", b)


def max_size(a: int | Size, b: int | Size) -> int | Size:
    return max(a, b) if isinstance(a, int) and isinstance(b, int) else _combine(a, "max", b)


def read_formula(text: str, formula: Sequence[int | str], dimensions: Sequence[str]) -> Size:
    """In the protocol, `$` turns the number before it into the dimension at that position."""
    steps: list[_Step] = []
    for step in formula:
        steps.append((dimensions[int(str(steps.pop()))],) if step == "$" else step)
    return Size(text, steps)


def _combine(left: int | str, sign: str, right: int | str) -> Size:
    a, b = (side if isinstance(side, Size) else _number(side) for side in (left, right))
    text = f"{sign}({a},{b})" if sign.isalpha() else f"{_enclosed(a)}{sign}{_enclosed(b)}"
    return Size(text, (*a._steps, *b._steps, sign) if a._steps and b._steps else ())


def _number(side: object) -> Size:
    if not hasattr(side, "__index__"):
        raise TypeError(f"a size cannot be combined with {side!r}")
    return Size(str(side), [side.__index__()])


def _enclosed(size: Size) -> str:
    return f"({size})" if any(sign in size for sign in "+-*/") else size
