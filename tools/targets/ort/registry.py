"""What a release's kernel registry and schemas say, by opset and by the position of each input and output."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

OPEN_ENDED = 2**31 - 1
Types = frozenset[str]
Position = tuple[str, int]  # `inputs` or `outputs`, and the index.
Signature = tuple[tuple[Position, Types], ...]  # Sorted by position.


class Operator(NamedTuple):
    domain: str
    name: str

    @classmethod
    def named(cls, qualified: str) -> Self:
        domain, _, name = qualified.rpartition(".")
        return cls(domain, name)

    def __str__(self) -> str:
        return f"{self.domain}.{self.name}" if self.domain else self.name


def profile_types(spellings: Iterable[str]) -> Types:
    """`tensor(float)` is `float`, and a container goes by its kind."""
    return frozenset(each[7:-1] if each.startswith("tensor(") else each.partition("(")[0] for each in spellings)


class Schema(NamedTuple):
    since: int
    deprecated: bool
    allowed: dict[Position, Types]
    positions: dict[str, Position]  # The first place that has a type variable, or the place of a parameter's name.


def merged(signatures: set[Signature]) -> set[Signature]:
    """Joins the kernels that differ in one position, other than the first."""
    for index in range(max(map(len, signatures), default=0) - 1, 0, -1):
        joined: dict[tuple[Signature, Position, Signature], Types] = defaultdict(frozenset)
        for signature in (each for each in signatures if len(each) > index):
            joined[signature[:index], signature[index][0], signature[index + 1 :]] |= signature[index][1]
        signatures = {each for each in signatures if len(each) <= index}
        signatures |= {(*before, (position, types), *after) for (before, position, after), types in joined.items()}
    return signatures


class Registry:
    def __init__(self, dump: dict[str, list[Any]], provider: str) -> None:
        self.schemas: dict[Operator, list[Schema]] = defaultdict(list)
        for described in dump["signatures"]:
            domain, name, since = described["key"]
            schema = Schema(since, described["deprecated"], {}, {})
            for side in ("inputs", "outputs"):
                for index, (parameter, _, variable, _, types) in enumerate(described[side][0]):
                    schema.allowed[side, index] = profile_types(types)
                    schema.positions.setdefault(variable, (side, index))
                    schema.positions.setdefault(parameter, (side, index))
            self.schemas[Operator(domain, name)].append(schema)
        self.kernels: dict[Operator, list[tuple[tuple[int, int], dict[str, list[str]]]]] = defaultdict(list)
        for owner, domain, name, versions, constraints in dump["kernels"]:
            if owner == provider:
                self.kernels[Operator(domain, name)].append((versions, constraints))

    def schema(self, operator: Operator, opset: int) -> Schema | None:
        earlier = [each for each in self.schemas.get(operator, []) if each.since <= opset]
        return max(earlier, key=lambda each: each.since, default=None)

    def signatures(self, operator: Operator, opset: int) -> set[Signature]:
        """One for each kernel that serves the opset, with a single type in the first position that it limits."""
        schema = self.schema(operator, opset)
        if not schema or schema.deprecated:
            return set()
        found: set[Signature] = set()
        for (first, last), constraints in self.kernels.get(operator, []):
            # A kernel with an open range serves only the version that it was written for.
            if first != schema.since and not first < schema.since <= last < OPEN_ENDED:
                continue
            limits = {
                schema.positions[name]: profile_types(types)
                for name, types in constraints.items()
                if name in schema.positions
            }
            if not limits:
                return {()}
            (position, types), *rest = sorted(limits.items())
            found |= {((position, frozenset([each])), *rest) for each in types & schema.allowed[position]}
        # A position in which the kernel takes all that the schema allows says nothing.
        return {
            (signature[0], *((at, types) for at, types in signature[1:] if not schema.allowed[at] <= types))
            for signature in merged(found)
        }

    def first_types(self, operator: Operator, opset: int) -> Types:
        """The types of the first input that some kernel takes."""
        schema = self.schema(operator, opset)
        anything = schema.allowed.get(("inputs", 0), frozenset()) if schema else frozenset()
        limits = [dict(signature).get(("inputs", 0), anything) for signature in self.signatures(operator, opset)]
        return frozenset().union(*limits)
