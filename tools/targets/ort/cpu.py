"""The profile of the CPU provider, across all releases."""

import itertools
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

from targets.ort import models, probes
from targets.ort.registry import Operator, Registry
from targets.ort.releases import VERSIONS, Release
from targets.ort.tables import EXPANDED, UNTRIED, Table, restriction_text
from targets.profile_toml import toml_lines

PROVIDER = "CPUExecutionProvider"
BLOCKED_LAYOUT = "com.microsoft.nchwc"
MISSING_HELP = "express it in standard operators; or, if you register it yourself, list it in a profile of your own"
NEEDS_LOCALE = {
    "op": "StringNormalizer",
    "when": "is_case_sensitive == 0 or case_change_action != 'NONE'",
    "effect": "unknown",
    "message": "it needs a system locale, `en_US.UTF-8` by default, which slim containers lack",
    "help": "install that locale where the model is deployed, or set `locale` to `C`",
}


def add_expansions(table: Table, release: Release, index: int) -> None:
    registry, newest = table.registries[index], table.newest[index]
    for operator in (each for each in registry.schemas if each.domain in newest and each.name != "Constant"):
        for opset in range(1, newest[operator.domain] + 1):
            schema, cell = registry.schema(operator, opset), (index, opset)
            if not schema or not (operator in probes.functions() or probes.is_newer_than_onnx(operator, schema.since)):
                continue
            for type_name, loads in probes.expansions(release, registry, operator, opset):
                if loads is None:
                    table.add_type(operator, cell, type_name, UNTRIED)
                elif loads:
                    # The body of `CastLike` is a single `Cast`, which is no slower.
                    table.add_type(operator, cell, type_name, {} if operator.name == "CastLike" else EXPANDED)


def add_shortcuts(table: Table, index: int) -> None:
    for shortcut in tomllib.loads(Path(__file__).with_name("limits.toml").read_text())["shortcut"]:
        operator, remarks = Operator("", shortcut["op"]), {"when": shortcut["when"], **UNTRIED}
        for opset, name in itertools.product(range(shortcut["from"], table.newest[index][""] + 1), shortcut["types"]):
            if name not in table.first_types(operator, (index, opset)):
                table.add_type(operator, (index, opset), name, remarks)


def add_restrictions(table: Table, release: Release, index: int) -> None:
    registry, newest = table.registries[index], table.newest[index]
    for operator in (each for each in models.templates() if each.domain in newest):
        for opset in range(1, newest[operator.domain] + 1):
            schema = registry.schema(operator, opset)
            if schema and schema.since == opset:
                found = [
                    *probes.unimplemented_types(release, registry, operator, opset),
                    *probes.refused_attributes(release, operator, opset),
                ]
            for restriction in [*found, *probes.float16_failure(release, registry, operator, opset)] if schema else []:
                table.restrictions[restriction].add((index, opset))
    for restriction in probes.unknown_types(release):
        table.restrictions[restriction] |= {(index, opset) for opset in range(1, newest[""] + 1)}
    for restriction, opset in probes.confirmed_limits(release, registry, newest):
        table.restrictions[restriction].add((index, opset))


def measure(cache: Path, versions: Sequence[str] = VERSIONS, *, with_restrictions: bool = True) -> Table:
    table = Table()
    for version in versions:
        print(f"probing ONNX Runtime {version}", file=sys.stderr)
        with Release(cache, version) as release:
            newest = {domain: probes.newest_accepted(release, domain) for domain in (None, *probes.LIMITED_DOMAINS)}
            index = table.add_release(release.name, Registry(release.registry(), PROVIDER), newest)
            add_expansions(table, release, index)
            add_shortcuts(table, index)
            if with_restrictions:
                add_restrictions(table, release, index)
    return table


def profile(table: Table) -> str:
    head = {
        "format": 1,
        "title": "ONNX Runtime",
        "source": f"The Linux x86-64 wheels of onnxruntime {', '.join(VERSIONS)}: their kernels, and probes",
        "basis": "measured",
        "releases": table.names,
        "extends": "_onnxruntime-optimizer",
        "schemas": "onnxruntime",
        "casts": {"float16": "float"},
        "help": MISSING_HELP,
    }
    blocked = {"status": "unknown", "note": "it is written by the optimizer, and runs only on the same kind of CPU"}
    layouts = {str(each): blocked for each in sorted(table.registries[-1].kernels) if each.domain == BLOCKED_LAYOUT}
    operators = table.operators_text() + toml_lines(layouts)
    return (
        toml_lines(head) + table.limits_text() + operators + table.restrictions_text() + restriction_text(NEEDS_LOCALE)
    )
