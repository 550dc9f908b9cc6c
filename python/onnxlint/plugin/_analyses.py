"""What the analyses answer, as plain data."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from onnxlint.plugin._channel import Message


@dataclass(frozen=True)
class Dimension:
    """The sizes at which a dynamic dimension of the inputs runs. A few below `min` may do so too."""

    name: str
    min: int | None
    """`None` if no size runs."""
    max: int | None
    """`None` if there is no end."""
    step: int
    text: str
    """In words, as in `a multiple of 32, and at least 32`."""
    _stretches: tuple[tuple[int, str], ...] = field(repr=False)

    def accepts(self, size: int) -> bool:
        """False if the model certainly fails at that size."""
        patterns = [pattern for first, pattern in self._stretches if first <= size]
        return not patterns or patterns[-1][size % len(patterns[-1])] == "1"


@dataclass(frozen=True)
class Cost:
    """Of one call. A figure is `None` if it depends on a size that was not given, or if a part cannot be counted."""

    macs: int | None
    flops: int | None
    peak_activation_bytes: int | None
    """Only a model has one."""


@dataclass(frozen=True)
class Range:
    """What a value can hold."""

    low: float
    """No element lies outside `low` and `high`, which may be infinite."""
    high: float
    may_be_nan: bool
    reaches: tuple[float, float] | None
    """The least and the greatest that are known to occur. Only this is evidence of a fault."""


def read_dimension(data: Message) -> Dimension:
    stretches = tuple((each["first"], each["pattern"]) for each in data["stretches"])
    return Dimension(data["name"], data.get("min"), data.get("max"), data.get("step", 1), data["text"], stretches)


def read_cost(data: Message) -> Cost:
    figures = (data.get(figure.name) for figure in fields(Cost))
    return Cost(*(None if figure is None or isinstance(figure, str) else int(figure) for figure in figures))


def read_range(data: Message) -> Range:
    low, high = map(float, data.get("bounds", (math.inf, -math.inf)))
    reaches = data.get("reaches")
    return Range(low, high, data["may_be_nan"], (float(reaches[0]), float(reaches[1])) if reaches else None)


def given_sizes(sizes: Mapping[str, int] | None, named: Mapping[str, int]) -> dict[str, int]:
    return {name: size.__index__() for name, size in {**(sizes or {}), **named}.items()}
