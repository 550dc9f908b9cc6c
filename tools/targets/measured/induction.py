"""Finds the simplest conditions that hold for nodes which a runtime refused, and for none that it took."""

import functools
import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from targets.measured.features import Feature, Node

SEEDS_TRIED = 12
PAIRS_EXTENDED = 40
COST_OF_A_CLAUSE = 0.4


class Refusal(NamedTuple):
    node: Node
    effect: str
    said: str

    @property
    def cause(self) -> str:
        """What the runtime said, without what belongs to the one probe."""
        return re.sub(
            r"\d+|\"[^\"]*\"|'[^']*'|\[[^\]]*\]|\b(n\d+|subject)\b|\W",
            "",
            self.said.replace(self.node.operator.name, ""),
        )[:300]


class Rule(NamedTuple):
    features: tuple[Feature, ...]
    effect: str
    witnesses: int  # The refusals that it explains, all in the same words.
    said: str = ""

    def holds(self, node: Node) -> bool:
        return node.features.issuperset(self.features)


def masks(nodes: Iterable[Node]) -> dict[Feature, int]:
    """One bit for each node that has the feature."""
    found: dict[Feature, int] = defaultdict(int)
    for index, node in enumerate(nodes):
        for feature in node.features:
            found[feature] |= 1 << index
    return found


class Inducer:
    """For the nodes of one operator. `harmless` is the share of all nodes with a feature that the runtime took."""

    def __init__(
        self, taken: Sequence[Node], refusals: Sequence[Refusal], harmless: dict[Feature, float], unrun: set[Node]
    ) -> None:
        self.refusals, self.harmless = refusals, harmless
        self.taken, self.refused = masks(taken), masks(each.node for each in refusals)
        self.ran = masks(each for each in taken if each not in unrun)
        self.alike: dict[str, int] = defaultdict(int)
        for index, refusal in enumerate(refusals):
            self.alike[refusal.cause] |= 1 << index

    def covered(self, features: Iterable[Feature]) -> int:
        return functools.reduce(operator.and_, (self.refused[each] for each in features))

    def best_for(self, index: int, unexplained: int) -> tuple[float, tuple[Feature, ...]]:
        refusal = self.refusals[index]
        wanted, said = unexplained & self.alike[refusal.cause], refusal.said.lower()
        taken = self.taken if refusal.effect == "refused" else self.ran
        cost = {
            each: COST_OF_A_CLAUSE + each.cost + self.harmless.get(each, 0) - 0.5 * is_named(each.keyword, said)
            for each in refusal.node.features
        }
        # Of the features that hold for the same nodes, only the cheapest can win.
        distinct = {(taken[each], self.refused[each]): each for each in sorted(cost, key=lambda f: (-cost[f], f))}
        features = list(distinct.values())

        def score(chosen: tuple[Feature, ...]) -> float:
            return float(1.2 * (self.covered(chosen) & wanted).bit_count() ** 0.7 - sum(cost[each] for each in chosen))

        def wrongly(chosen: tuple[Feature, ...]) -> int:
            return functools.reduce(operator.and_, (taken[each] for each in chosen)).bit_count()

        too_wide = [each for each in features if taken[each]]
        pairs: dict[tuple[Feature, ...], int] = {pair: wrongly(pair) for pair in itertools.combinations(too_wide, 2)}
        sound = [(each,) for each in features if not taken[each]] + [pair for pair in pairs if not pairs[pair]]
        nearest = sorted((pair for pair in pairs if pairs[pair]), key=lambda pair: pairs[pair] ** 0.5 - score(pair))
        triples = ((*pair, third) for pair in nearest[:PAIRS_EXTENDED] for third in too_wide)
        sound += [each for each in triples if not wrongly(each)]
        return max(((score(each), each) for each in sound), default=(0, ()))

    def rules(self) -> list[Rule]:
        found, unexplained = [], (1 << len(self.refusals)) - 1
        while unexplained:
            left = [index for index in range(len(self.refusals)) if unexplained >> index & 1]
            best = {index: self.best_for(index, unexplained) for index in left[:: len(left) // SEEDS_TRIED + 1]}
            for index in (index for index in best if not best[index][1]):
                unexplained &= ~(1 << index)  # No condition tells it from a node that was taken.
            if choices := [(score, -index, chosen) for index, (score, chosen) in best.items() if chosen]:
                _, seed, chosen = max(choices)
                explained = self.covered(chosen) & unexplained & self.alike[self.refusals[-seed].cause]
                effects = Counter(self.refusals[index].effect for index in left if explained >> index & 1)
                ordered = tuple(sorted(chosen, key=lambda each: (each.cost, each)))
                found.append(
                    Rule(ordered, effects.most_common(1)[0][0], explained.bit_count(), self.refusals[-seed].said)
                )
                unexplained &= ~self.covered(chosen)
        return found


def is_named(keyword: str, said: str) -> bool:
    return len(keyword) > 3 and keyword != "float" and re.search(rf"\b{re.escape(keyword.lower())}\b", said) is not None
