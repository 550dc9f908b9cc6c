"""Measures a runtime, and writes what was found as its profile."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import onnx
from onnxruntime.capi import _pybind_state as runtime_internals
from targets.measured import evidence, names, samples
from targets.measured.evidence import Findings
from targets.measured.features import Feature, type_feature
from targets.measured.induction import Rule
from targets.measured.runtimes import RUNTIMES, Outcome, Runtime, native_outcomes, outcomes
from targets.measured.verdicts import verdicts, without_faults
from targets.ort.probes import NOT_IMPLEMENTED
from targets.ort.ranges import releases_text
from targets.ort.registry import Operator, profile_types
from targets.ort.releases import minor
from targets.ort.tables import KNOWN_TYPES, OPTIMIZED_AWAY, TYPE_SETS, restriction_text, types_text
from targets.profile_toml import PROFILES, toml_key, toml_lines, toml_value

Keys = dict[str, object]
FEWEST_FOR_CERTAINTY = 3
FEWEST_BEYOND_WRITTEN = 2
ADAPTER_LIMIT = "requires f16"  # The software adapter of WebGPU lacks what most GPUs have.
LIKELY_COST = 1.25
FEW_PROBES = "the probes that failed do not show for certain that this is the cause"
UNLISTED_HELP = "express it in standard operators; or, if the target has it, list it in a profile of your own"
SHORT_FORMS = {"{}": "true", toml_value({"status": "unsupported"}): "false"}
NOT_PROBED = {"status": "unknown", "note": "no probe had this type"}
SCHEMAS = onnx.defs.get_all_schemas_with_history()
STANDARD = {Operator(each.domain, each.name) for each in SCHEMAS}


def is_first_type(rule: Rule) -> bool:
    return len(rule.features) == 1 and rule.features[0].slot == "input[0]"


def is_certain(rule: Rule) -> bool:
    """A condition that fits the probes may still not be the cause. One likely feature, seen several times, is."""
    cost = sum(each.cost for each in rule.features)
    is_type = rule.features[0].slot != "" and "type" in rule.said.lower()
    is_clear = len(rule.features) == 1 and cost < LIKELY_COST and (is_type or rule.witnesses >= FEWEST_FOR_CERTAINTY)
    return is_clear and rule.effect == "refused"  # Whether a run fails may depend on the data.


def allowed_types(operator: Operator) -> set[str]:
    schemas = [each for each in SCHEMAS if (each.domain, each.name) == operator]
    return set(
        profile_types(name for each in schemas for name in (each.inputs or each.outputs)[0].types) or KNOWN_TYPES
    ) - {"undefined"}


def kernels(findings: Findings, runtime: Runtime) -> Iterator[tuple[Operator, Keys]]:
    causes = Counter(cause for listed in findings.missing.values() for cause in {each.cause for each in listed})
    for operator, refusals in findings.missing.items():
        # The words in which it refuses most of the operators that never work say that it does not know them.
        is_unknown_to_it = any(causes[each.cause] * 4 > len(findings.missing) for each in refusals)
        doubt = {} if is_unknown_to_it or runtime.fallback else {"doubt": "no probe worked, but another form may"}
        yield operator, {"status": "unsupported", **doubt}
    for operator, nodes in {} if runtime.extends else findings.taken.items():
        rules = findings.rules.get(operator, [])
        refused = {rule.features[0].keyword for rule in rules if is_first_type(rule) and is_in_table(rule, runtime)}
        taken = {node.first_type for node in nodes if node.first_type}
        untried = allowed_types(operator) - taken - refused
        if not taken or not (untried or refused):
            yield operator, {}
            continue
        yield operator, {"types": types_text(frozenset(taken))}
        if untried and not (runtime.fallback and operator in STANDARD):
            yield operator, {"types": types_text(frozenset(untried)), **NOT_PROBED}


def is_in_table(rule: Rule, runtime: Runtime) -> bool:
    return is_first_type(rule) and runtime.has_table and (rule.effect == "fallback" or is_certain(rule))


def with_types_joined(rules: list[Rule]) -> Iterator[tuple[Rule, bool]]:
    """Rules that differ only in one type become one. With each comes whether it is certain."""
    groups: dict[tuple[tuple[Feature, ...], str, str, bool], list[Rule]] = defaultdict(list)
    for rule in rules:
        first, *rest = rule.features
        if first.slot:
            groups[tuple(rest), first.slot, rule.effect, is_certain(rule)].append(rule)
        else:
            yield rule, is_certain(rule)
    for (others, slot, effect, certain), alike in groups.items():
        first, names = alike[0].features[0], sorted(rule.features[0].keyword for rule in alike)
        joined = type_feature(slot, first.words.split(" as ")[1], names)
        if slot == "*":
            when = f"any(inputs.type in {names}) or any(outputs.type in {names})"
            joined = joined._replace(when=when, help=first.help)
        yield Rule((joined, *others), effect, 0), certain


def restrictions(findings: Findings, runtime: Runtime) -> Iterator[tuple[str, Keys]]:
    own = {str(op): [r for r in rules if not is_in_table(r, runtime)] for op, rules in sorted(findings.rules.items())}
    for name, rules in {"graph": findings.of_model, "*": findings.of_any_node, **own}.items():
        for rule, certain in with_types_joined(rules):
            first, *rest = (each.words for each in rule.features)
            keys: Keys = {
                "when": " and ".join(each.when for each in rule.features),
                "effect": rule.effect,
                "message": f"it does not take {first}" + (f" together with {' and '.join(rest)}" if rest else ""),
                "help": next((each.help for each in rule.features if each.help), ""),
                "doubt": "" if certain or rule.effect == "fallback" else FEW_PROBES,
                "fix": next((each.fix for each in rule.features if each.fix), ""),
            }
            yield name, {key: value for key, value in keys.items() if value}


def runtime_operators() -> set[Operator]:
    return {Operator(each.domain, each.name) for each in runtime_internals.get_all_operator_schema()}


def with_unprobed(rows: list[tuple[Operator, Keys]]) -> list[tuple[Operator, Keys]]:
    """Other runtimes have some of ONNX Runtime's own operators, so those that no probe has are unknown."""
    unprobed = {each for each in runtime_operators() if each.domain == "com.microsoft"} - {
        operator for operator, _ in rows
    }
    unknown: Keys = {"status": "unknown"}
    return [*rows, *((each, unknown) for each in unprobed)]


def is_one_node(path: Path) -> bool:
    return len(evidence.description_of(path).nodes) == 1


def measure(name: str, version: str) -> tuple[list[tuple[Operator, Keys]], list[tuple[str, Keys]]]:
    runtime, paths = RUNTIMES[name], samples.for_profiles()
    native = native_outcomes(paths)
    # A mutant that ONNX Runtime cannot run for its shapes or values shows nothing about another runtime.
    paths = [path for path in paths if native[path].stage != "run" or NOT_IMPLEMENTED.search(native[path].said)]
    if runtime.written:
        return [], list(beyond_written(name, version, paths))
    found = outcomes(name, version, paths)
    # The provider had taken these nodes by the time that the adapter failed it.
    found |= {path: Outcome("ok", "", []) for path in paths if ADAPTER_LIMIT in found[path].said and is_one_node(path)}
    paths = [path for path in paths if ADAPTER_LIMIT not in found[path].said]
    found = {path: found[path] for path in paths}
    if not runtime.extends and not runtime.fallback:
        findings = evidence.findings_from(evidence.of_loading(found))
        limits = list(restrictions(findings, runtime))
        if runtime.goes_by_name:
            listed = {each.name for each in findings.taken}
            limits.append(("*", names.unknown_names_restriction(name, version, STANDARD | runtime_operators(), listed)))
        return with_unprobed(list(kernels(findings, runtime))), limits
    # What ONNX Runtime refuses everywhere is in the profile that this one builds on.
    loaded = {path for path in paths if native[path].stage != "load"}
    failures = evidence.findings_from(evidence.of_loading({path: found[path] for path in paths if path in loaded}))
    if runtime.extends:
        return list(kernels(failures, runtime)), list(restrictions(failures, runtime))
    placement = evidence.findings_from(evidence.of_placement(found, loaded))
    for table in (placement.missing, placement.rules, placement.taken):
        for operator in {*OPTIMIZED_AWAY, Operator("", "Constant")}:
            table.pop(operator, None)
    rows = [*kernels(placement, runtime), *((each, {}) for each in (*OPTIMIZED_AWAY, Operator("", "Constant")))]
    rows = [(operator, keys) for operator, keys in with_unprobed(rows) if keys.get("status") != "unsupported"]
    return rows, [*restrictions(placement, runtime), *refusals_of_provider(failures, runtime)]


def beyond_written(name: str, version: str, paths: list[Path]) -> Iterator[tuple[str, Keys]]:
    """Warnings for the failures that the written profile does not report."""
    runtime = RUNTIMES[name]
    target = f"{runtime.written}:{minor(version)}"
    paths = without_faults(paths)
    said = verdicts([target], paths)[target]
    found = outcomes(name, version, (path for path in paths if said[path]["verdict"] != "fails"))
    findings = evidence.findings_from(evidence.of_loading(found))
    # What one probe alone shows is too often an accident of that probe.
    findings.missing = {op: listed for op, listed in findings.missing.items() if len(listed) >= FEWEST_BEYOND_WRITTEN}
    for rules in findings.rules.values():
        rules[:] = [rule for rule in rules if rule.witnesses >= FEWEST_BEYOND_WRITTEN]
    for operator, refusals in sorted(findings.missing.items()):
        effect = Counter(each.effect for each in refusals).most_common(1)[0][0]
        yield (
            str(operator),
            {"effect": effect, "message": "no probe of this operator worked", "doubt": "another form may"},
        )
    yield from ((operator, keys | {"doubt": FEW_PROBES}) for operator, keys in restrictions(findings, runtime))


def refusals_of_provider(failures: Findings, runtime: Runtime) -> Iterator[tuple[str, Keys]]:
    """Nodes that a provider accepts, and then cannot compile."""
    whole = Runtime(runtime.judge, runtime.packages, extends="any")
    for name, keys in restrictions(failures, whole):
        yield name, {**keys, "doubt": "it may leave this form to the CPU instead"}


def by_releases(items: dict[str, list[int]], releases: list[str]) -> Iterator[tuple[str, Keys]]:
    for encoded, indices in items.items():
        name, keys = json.loads(encoded)
        yield name, keys if len(indices) == len(releases) else {"releases": releases_text(indices, releases), **keys}


def generate(name: str) -> None:
    runtime = RUNTIMES[name]
    rows: dict[str, list[int]] = defaultdict(list)
    limits: dict[str, list[int]] = defaultdict(list)
    for index, version in enumerate(runtime.packages):
        found_rows, found_limits = measure(name, version)
        for operator, keys in sorted(found_rows, key=lambda row: row[0]):
            spelled = str(operator) if operator.domain or operator in STANDARD else f"ai.onnx.{operator}"
            rows[json.dumps([spelled, keys])].append(index)
        for target, keys in found_limits:
            limits[json.dumps([target, keys])].append(index)

    packages = ", ".join(
        each.replace("==", " ").replace("@", " ") for listed in runtime.packages.values() for each in listed
    )
    head: Keys = {"format": 1, "title": runtime.title, "source": f"Probes on {packages}{runtime.setting}"}
    head |= {
        "basis": "measured",
        "releases": runtime.releases,
        "extends": runtime.extends or runtime.written,
        "fallback": runtime.fallback,
    }
    if runtime.has_table and not runtime.fallback:
        head |= {"unlisted": "unknown", "custom": "unsupported", "help": UNLISTED_HELP, "tolerates": []}
    text = f"# Written by `python -m targets.measured generate {name}`. Change the probes, not this.\n"
    text += toml_lines({key: value for key, value in {**head, **runtime.keys}.items() if value != ""})
    text += "\n[type-sets]\n" + toml_lines(TYPE_SETS) if runtime.has_table else ""
    text += "\n[operators]\n" if rows else ""
    operators: dict[str, list[str]] = defaultdict(list)
    for spelled, keys in by_releases(rows, runtime.releases):
        operators[spelled].append(toml_value(keys) if keys else "{}")
    for spelled, listed in operators.items():
        value = listed[0] if len(listed) == 1 else "[\n" + "".join(f"  {row},\n" for row in listed) + "]"
        text += f"{toml_key(spelled)} = {SHORT_FORMS.get(value, value)}\n"
    shared: dict[str, list[str]] = defaultdict(list)
    for target, keys in by_releases(limits, runtime.releases):
        is_own = target not in ("*", "graph") and "." not in target and Operator("", target) not in STANDARD
        shared[json.dumps(keys)].append(f"ai.onnx.{target}" if is_own else target)
    for encoded, those in shared.items():
        text += restriction_text({"op": those if len(those) > 1 else those[0], **json.loads(encoded)})
    (PROFILES / f"{name}.toml").write_text(text)
