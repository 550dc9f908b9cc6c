"""Turns a set of (release, opset) cells into a few ranges."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

Cell = tuple[int, int]  # The index of a release, and an opset.


class Block(NamedTuple):
    first: int
    last: int | None  # None if it is open.
    releases: tuple[int, ...]


def runs(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each unbroken stretch."""
    members = set(numbers)
    for first in sorted(each for each in members if each - 1 not in members):
        last = first
        while last + 1 in members:
            last += 1
        yield first, last


def cover(cells: set[Cell], newest: Sequence[int], is_free: Callable[[Cell], bool] = lambda _: False) -> list[Block]:
    """Blocks that hold all the cells, and otherwise only free ones and opsets beyond a release's `newest`."""
    top = max(newest) + 1
    allowed = [
        {
            opset
            for opset in range(1, top + 1)
            if opset > limit or (release, opset) in cells or is_free((release, opset))
        }
        for release, limit in enumerate(newest)
    ]
    candidates = {}
    for first, last in sorted({run for opsets in allowed for run in runs(opsets)}):
        span = range(first, last + 1)
        releases = tuple(release for release, opsets in enumerate(allowed) if opsets.issuperset(span))
        if len(releases) < len(newest):  # Name no stretch of releases that has no use for the block.
            used = {release for release, opset in cells if opset in span}
            stretches = [range(a, b + 1) for a, b in runs(releases)]
            releases = tuple(release for each in stretches if used.intersection(each) for release in each)
        block = Block(first, None if last == top else last, releases)
        candidates[block] = {(release, opset) for release in releases for opset in span}
    blocks, left = [], set(cells)
    while left:
        blocks.append(max(candidates, key=lambda block: len(candidates[block] & left)))
        left -= candidates[blocks[-1]]
    return blocks


def span_text(first: object, last: object) -> str:
    return f"{first}+" if last is None else str(first) if first == last else f"{first}-{last}"


def releases_text(indices: Iterable[int], names: Sequence[str]) -> str:
    return " ".join(span_text(names[a], names[b] if b + 1 < len(names) else None) for a, b in runs(indices))


def range_keys(block: Block, names: Sequence[str]) -> dict[str, str]:
    """`opsets` and `releases`, each left out if it limits nothing."""
    keys = {}
    if (block.first, block.last) != (1, None):
        keys["opsets"] = span_text(block.first, block.last)
    if len(block.releases) < len(names):
        keys["releases"] = releases_text(block.releases, names)
    return keys
