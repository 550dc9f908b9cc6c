"""From what a runtime did with each probe to what it does with each node."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import onnx
from targets.measured.features import Description, Feature, Node, describe
from targets.measured.induction import Inducer, Refusal, Rule
from targets.measured.mutations import SUBJECT
from targets.measured.runtimes import Outcome
from targets.ort.registry import Operator
from targets.ort.tables import OPTIMIZED_AWAY

EFFECTS = {"load": "refused", "build": "refused", "run": "fails", "crash": "fails", "misread": "misread"}
NO_KERNEL = re.compile("Could not find an implementation|IsNodeCompatibleWithProvider")
PROBE_SIZES = (1, 3, 16)  # In nodes. What the small probes show explains most failures of the larger ones.
FEWEST_FOR_ANY_OPERATOR = 4
EXCEPTIONS_TO_A_FALLBACK = 0.1  # Nodes that the optimizer removes or expands look as if they were taken.


class Failure(NamedTuple):
    """One of these nodes is at fault."""

    suspects: list[Node]
    effect: str
    said: str
    of_model: frozenset[Feature] = frozenset()


@dataclass
class Evidence:
    taken: list[Node] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    unrun: set[Node] = field(default_factory=set)  # Of those that were taken.
    taken_of_model: set[Feature] = field(default_factory=set)
    is_of_placement: bool = False


@dataclass
class Findings:
    of_model: list[Rule] = field(default_factory=list)
    of_any_node: list[Rule] = field(default_factory=list)
    taken: dict[Operator, list[Node]] = field(default_factory=lambda: defaultdict(list))
    missing: dict[Operator, list[Refusal]] = field(default_factory=lambda: defaultdict(list))
    rules: dict[Operator, list[Rule]] = field(default_factory=lambda: defaultdict(list))

    def explain(self, failure: Failure) -> bool:
        return any(rule.features[0] in failure.of_model for rule in self.of_model) or any(
            node.operator in self.missing
            or any(rule.features[0] in node.general for rule in self.of_any_node)
            or any(rule.holds(node) for rule in self.rules.get(node.operator, []))
            for node in failure.suspects
        )


@functools.cache
def description_of(path: Path) -> Description:
    return describe(onnx.load(path))


def of_loading(outcomes: dict[Path, Outcome]) -> Evidence:
    evidence = Evidence()
    for path, outcome in outcomes.items():
        nodes, of_model = description_of(path)
        if outcome.stage in ("ok", "unrun"):
            evidence.taken += nodes
            evidence.unrun.update(nodes if outcome.stage == "unrun" else [])
            evidence.taken_of_model |= of_model
        elif outcome.stage != "skipped":
            evidence.failures.append(Failure(nodes, EFFECTS[outcome.stage], outcome.said, of_model))
    return evidence


def of_placement(outcomes: dict[Path, Outcome], loaded_by_cpu: set[Path]) -> Evidence:
    """A failure is a node that the provider leaves to the CPU."""
    evidence = Evidence(is_of_placement=True)
    for path, outcome in outcomes.items():
        nodes = description_of(path).nodes
        names = {each.split(" ", 1)[1] for each in outcome.on_cpu}
        if len(nodes) == 1 and (names or NO_KERNEL.search(outcome.said)):
            evidence.failures.append(Failure(nodes, "fallback", ""))
        elif outcome.stage != "ok":
            evidence.taken += nodes if len(nodes) == 1 and path in loaded_by_cpu else []
        elif len(nodes) == 1:
            evidence.taken += nodes
        elif names <= {node.name for node in nodes}:  # Otherwise the optimizer has rewritten the model.
            # Quantizing nodes go wherever the node between them goes.
            for node in (
                each for each in nodes if each.is_from_data and (SUBJECT not in names or each.name == SUBJECT)
            ):
                if node.name in names:
                    evidence.failures.append(Failure([node], "fallback", ""))
                elif node.name:
                    evidence.taken.append(node)
    return evidence


def general_rules(failures: list[Failure], taken: Counter[Feature], *, of_model: bool) -> Iterable[Rule]:
    """The features that fail whatever the operator, the most common first."""

    def features(failure: Failure) -> frozenset[Feature]:
        return failure.of_model if of_model else frozenset().union(*(node.general for node in failure.suspects))

    counts = Counter(feature for failure in failures for feature in features(failure))
    for feature in sorted(counts, key=lambda each: (counts[each], each), reverse=True):
        explained = [failure for failure in failures if feature in features(failure)]
        if len(explained) < FEWEST_FOR_ANY_OPERATOR:
            continue
        effect = Counter(failure.effect for failure in explained).most_common(1)[0][0]
        if taken[feature] <= counts[feature] * EXCEPTIONS_TO_A_FALLBACK * (effect == "fallback" and not feature.slot):
            yield Rule((feature,), effect, len(explained))
            failures = [failure for failure in failures if feature not in features(failure)]


def culprit(failure: Failure, findings: Findings) -> Node:
    def suspicion(node: Node) -> tuple[bool, ...]:
        is_new = node.operator not in findings.taken
        is_named = bool(node.name and re.search(rf"\b{node.name}\b", failure.said))
        return is_named, is_new, node.name == SUBJECT, node.has_subgraph, node.operator.name in failure.said

    return max(reversed(failure.suspects), key=suspicion)


def findings_from(evidence: Evidence) -> Findings:
    findings = Findings()
    for node in evidence.taken:
        findings.taken[node.operator].append(node)
    working = (node for node in evidence.taken if not evidence.is_of_placement or node.operator not in OPTIMIZED_AWAY)
    general = Counter(feature for node in working for feature in node.general)
    findings.of_any_node = list(general_rules(evidence.failures, general, of_model=False))
    left = [failure for failure in evidence.failures if not findings.explain(failure)]
    findings.of_model = list(general_rules(left, Counter(evidence.taken_of_model), of_model=True))

    good = Counter(feature for node in evidence.taken for feature in node.features)
    bad = Counter(feature for failure in left if len(failure.suspects) == 1 for feature in failure.suspects[0].features)
    harmless = {feature: (good[feature] + 1) / (good[feature] + bad[feature] + 2) for feature in good | bad}
    for smallest, largest in zip((0, *PROBE_SIZES), PROBE_SIZES, strict=False):
        refusals: dict[Operator, list[Refusal]] = defaultdict(list)
        for failure in left:
            if smallest < len(failure.suspects) <= largest and not findings.explain(failure):
                node = culprit(failure, findings)
                refusals[node.operator].append(Refusal(node, failure.effect, failure.said))
        for operator, listed in refusals.items():
            if operator in findings.taken:
                findings.rules[operator] += Inducer(findings.taken[operator], listed, harmless, evidence.unrun).rules()
            else:
                findings.missing[operator] = listed
    return findings
