"""Collects what holds in each release at each opset, and writes it as a profile's TOML."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import onnx
from targets.ort import models
from targets.ort.probes import Restriction
from targets.ort.ranges import Block, Cell, cover, range_keys
from targets.ort.registry import Operator, Position, Registry, Signature, Types
from targets.profile_toml import toml_key, toml_lines, toml_value

TYPE_SETS = {
    "floats": "float16 bfloat16 float double",
    "ints": "int8 int16 int32 int64 uint8 uint16 uint32 uint64",
    "float8s": "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz",
}
# Types that the installed `onnx` lacks are unknown to the linter too, and so match any kernel.
KNOWN_TYPES = {name.lower() for name in onnx.TensorProto.DataType.keys()}  # noqa: SIM118
KNOWN_TYPES |= {"seq", "map", "optional", "sparse_tensor"}
EXPANDED = {"status": "fallback", "note": "it has no kernel, and runs the nodes that define the operator"}
UNTRIED = {"status": "unknown", "note": "it has no kernel, and may run the nodes that define the operator"}
OPTIMIZED_AWAY = {Operator("", "Identity"), Operator("", "Dropout")}
Remarks = tuple[tuple[str, str], ...]


def restriction_text(keys: Mapping[str, object]) -> str:
    return "\n[[restriction]]\n" + toml_lines(keys)


def types_text(types: Types) -> str:
    left, names = set(types) & KNOWN_TYPES, []
    for name, members in TYPE_SETS.items():
        if left.issuperset(members.split()):
            left -= set(members.split())
            names.append(name)
    return " ".join(names + sorted(left))


def type_keys(operator: Operator, limits: Mapping[Position, Types]) -> dict[str, object]:
    # Without an input, which these may lack, `types` would be about the output.
    if list(limits) == [("inputs", 0)] and not operator.name.startswith("Optional"):
        return {"types": types_text(limits["inputs", 0])}
    keys: dict[str, object] = {}
    for side in ("inputs", "outputs"):
        texts = {index: types_text(types) for (at, index), types in limits.items() if at == side}
        if texts:
            keys[side] = [texts.get(index, "*") for index in range(max(texts) + 1)]
    return keys


@dataclass
class Table:
    names: list[str] = field(default_factory=list)
    registries: list[Registry] = field(default_factory=list)
    newest: list[dict[str | None, int]] = field(default_factory=list)  # By domain; None for the IR version.
    entries: dict[Operator, dict[tuple[Signature, Remarks], set[Cell]]] = field(default_factory=dict)
    restrictions: dict[Restriction, set[Cell]] = field(default_factory=lambda: defaultdict(set))

    def add_release(self, name: str, registry: Registry, newest: dict[str | None, int]) -> int:
        """Enters its kernels, and returns its index."""
        self.names.append(name)
        self.registries.append(registry)
        self.newest.append(newest)
        index = len(self.names) - 1
        for operator in (each for each in registry.kernels if each.domain in newest):
            for opset in range(1, newest[operator.domain] + 1):
                for signature in registry.signatures(operator, opset):
                    self.add(operator, (index, opset), signature)
        return index

    def add(self, operator: Operator, cell: Cell, signature: Signature = (), remarks: Mapping[str, str] = {}) -> None:
        self.entries.setdefault(operator, defaultdict(set))[signature, tuple(remarks.items())].add(cell)

    def add_type(self, operator: Operator, cell: Cell, type_name: str, remarks: Mapping[str, str]) -> None:
        self.add(operator, cell, ((("inputs", 0), frozenset([type_name])),), remarks)

    def first_types(self, operator: Operator, cell: Cell) -> Types:
        """The types of the first input that are served in any way, casts included."""
        types = set(self.registries[cell[0]].first_types(operator, cell[1]))
        for (signature, remarks), cells in self.entries.get(operator, {}).items():
            if cell in cells and signature and dict(remarks).get("status") != "unknown":
                types |= dict(signature).get(("inputs", 0), frozenset())
        return frozenset(types | {"float16"} if "float" in types else types)

    def limits_text(self) -> str:
        groups: dict[tuple[tuple[str | None, int], ...], list[int]] = defaultdict(list)
        for index, newest in enumerate(self.newest):
            groups[tuple(newest.items())].append(index)
        text = ""
        for limits, releases in groups.items():
            opsets = {domain or "ai.onnx": f"0-{last}" for domain, last in limits if domain is not None}
            keys = range_keys(Block(1, None, tuple(releases)), self.names)
            text += "\n[[limit]]\n" + toml_lines({**keys, "ir": f"0-{dict(limits)[None]}", "opsets": opsets})
        return text

    def operators_text(self) -> str:
        text = "\n[type-sets]\n" + toml_lines(TYPE_SETS) + "\n[operators]\nConstant = true\n"
        standard = {Operator(each.domain, each.name) for each in onnx.defs.get_all_schemas_with_history()}
        for operator in sorted(self.entries):
            key = toml_key(str(operator) if operator.domain or operator in standard else f"ai.onnx.{operator}")
            rows = [toml_value(row) if row else "{}" for row in self._rows(operator)]
            if len(rows) == 1:
                text += f"{key} = {'true' if rows == ['{}'] else rows[0]}\n"
            elif rows:
                text += f"{key} = [\n" + "".join(f"  {row},\n" for row in rows) + "]\n"
        return text

    def restrictions_text(self) -> str:
        operators: dict[tuple[Restriction, Block], list[str]] = defaultdict(list)
        for restriction, cells in sorted(self.restrictions.items()):
            for block in self._cover_restriction(Operator.named(restriction.operator), cells):
                operators[restriction._replace(operator=""), block].append(restriction.operator)
        text = ""
        for (restriction, block), names in operators.items():
            keys = {"op": names if len(names) > 1 else names[0], **range_keys(block, self.names)}
            keys |= {key: value for key, value in restriction._asdict().items() if value}
            text += restriction_text(keys)
        return text

    def _newest(self, operator: Operator) -> Sequence[int]:
        return [each[operator.domain] for each in self.newest]

    def _cover_restriction(self, operator: Operator, cells: set[Cell]) -> list[Block]:
        if operator.name == "graph":
            return cover(cells, self._newest(operator))
        # Where nothing serves the operator, restrictions are not looked at.
        served = set().union(*self.entries.get(operator, {}).values())
        return cover(cells & served, self._newest(operator), lambda cell: cell not in served)

    def _allowed(self, operator: Operator, position: Position) -> dict[Cell, Types]:
        """What the schema allows, wherever the linter holds a node against that schema itself."""
        allowed = {}
        for opset in range(1, max(self._newest(operator)) + 1):
            standard = models.standard_schema(operator, opset)
            for index, registry in enumerate(self.registries):
                schema = registry.schema(operator, opset)
                if (
                    schema
                    and standard
                    and standard.since_version == schema.since
                    and registry.signatures(operator, opset)
                ):
                    allowed[index, opset] = schema.allowed.get(position, frozenset())
        return allowed

    def _rows(self, operator: Operator) -> Iterator[dict[str, object]]:
        """One for each range in which the same types hold."""
        groups: dict[tuple[Remarks, Block, Position | None, Signature], set[str]] = defaultdict(set)
        allowed: dict[Position, dict[Cell, Types]] = {}
        for (signature, remarks), cells in self.entries[operator].items():
            if not signature:
                for block in cover(cells, self._newest(operator)):
                    groups[remarks, block, None, ()] = set()
                continue
            position, types = signature[0]
            if position not in allowed:
                allowed[position] = self._allowed(operator, position)
            # A type that the schema forbids is reported anyway, so a range may run across it.
            forbidden = {
                cell for cell, known in allowed[position].items() if not types <= known and len(signature) == 1
            }
            for block in cover(cells, self._newest(operator), forbidden.__contains__):
                groups[remarks, block, position, signature[1:]] |= types
        rows = []
        for (remarks, block, first, rest), names in groups.items():
            limits = {first: frozenset(names), **dict(rest)} if first else {}
            if all(types & KNOWN_TYPES for types in limits.values()):
                keys = {**range_keys(block, self.names), **type_keys(operator, limits), **dict(remarks)}
                if operator in OPTIMIZED_AWAY and limits:
                    keys["doubt"] = "the runtime's optimizer removes most such nodes"
                rows.append(((remarks, block.releases[0], block.first, str(keys)), keys))
        return (keys for _, keys in sorted(rows, key=lambda row: row[0]))
