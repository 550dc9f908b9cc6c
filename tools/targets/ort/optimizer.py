"""The profile of the faults in optimizer_faults.toml. As a program, it hunts for more faults of the optimizer."""

import argparse
import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import onnx
from targets.backends import probes
from targets.measured import samples
from targets.ort.models import OLDEST_IR
from targets.ort.ranges import releases_text
from targets.ort.releases import DEFAULT_CACHE, VERSIONS, Release, minor
from targets.ort.tables import restriction_text
from targets.profile_toml import toml_lines

HERE = Path(__file__).parent
RELEASES = [minor(each) for each in VERSIONS]
EFFECTS = {"load": "refused", "run": "fails", "crash": "fails", "differs": "misread"}
LAST_RESORT = "; or set `graph_optimization_level` to `ORT_DISABLE_ALL`"


def known_faults() -> list[dict[str, Any]]:
    return list(tomllib.loads((HERE / "optimizer_faults.toml").read_text())["fault"])


def encoded(line: str) -> bytes:
    model = probes.build(line)
    model.ir_version = OLDEST_IR
    for each in model.opset_import:
        each.version = 5 if each.domain == "ai.onnx.ml" and ".TreeEnsemble<" in line else each.version
    return bytes(model.SerializeToString())


def effect_in(release: Release, fault: dict[str, Any]) -> str | None:
    """None unless every witness goes wrong, and in the same way."""
    pairs = zip(fault["witnesses"], fault.get("twins", fault["witnesses"]), strict=True)
    effects = {EFFECTS.get(release.contrast(encoded(model), encoded(twin)).stage) for model, twin in pairs}
    return effects.pop() if len(effects) == 1 else None


def profile(cache: Path) -> str:
    faults = known_faults()
    found: list[dict[str, list[int]]] = [defaultdict(list) for _ in faults]
    for index, version in enumerate(VERSIONS):
        with Release(cache, version) as release:
            for fault, by_effect in zip(faults, found, strict=True):
                if not (effect := effect_in(release, fault)):
                    continue
                by_effect[effect].append(index)
                for line in fault["near-misses"]:
                    if (outcome := release.contrast(encoded(line), encoded(line))).stage != "ok":
                        raise RuntimeError(f"a near miss goes wrong in {version}: {line}: {outcome}")
    text = toml_lines({"format": 1, "releases": RELEASES})
    for fault, by_effect in zip(faults, found, strict=True):
        if not by_effect:
            raise RuntimeError(f"no release has this fault: {fault['message']}")
        for effect, indices in by_effect.items():
            keys = {"op": fault["op"], "releases": releases_text(indices, RELEASES), "effect": effect}
            keys |= {key: fault[key] for key in ("message", "help", "doubt", "fix") if key in fault}
            keys["help"] += "" if "twins" in fault else LAST_RESORT
            text += restriction_text({**keys, "when": " ".join(fault["when"].split())})
    return text


def hunt(cache: Path, versions: list[str], *, with_samples: bool) -> None:
    lines = [line for line in (HERE / "fusion_probes.txt").read_text().splitlines() if not line.startswith("//")]
    models = {line: encoded(line) for line in lines}
    for path in samples.for_profiles() if with_samples else []:
        if not any(re.match("Random|Bernoulli|Multinomial|Dropout", n.op_type) for n in onnx.load(path).graph.node):
            models[path.name] = path.read_bytes()
    wrong: dict[tuple[str, str], list[int]] = defaultdict(list)
    said = {}
    for version in versions:
        with Release(cache, version) as release:
            for name, model in models.items():
                if (outcome := release.contrast(model, model)).stage in EFFECTS:
                    wrong[name, outcome.stage].append(VERSIONS.index(version))
                    said[name, outcome.stage] = outcome.said
    for (name, stage), indices in sorted(wrong.items()):
        print(f"{name}\n    {stage} in {releases_text(indices, RELEASES)}: {said[name, stage].strip()[-140:]}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m targets.ort.optimizer", description=__doc__)
    parser.add_argument("--release", action="append", choices=VERSIONS, help="hunt only in this one; repeatable")
    parser.add_argument("--conformance", action="store_true", help="hunt in the conformance models and mutants too")
    args = parser.parse_args()
    hunt(DEFAULT_CACHE, args.release or VERSIONS, with_samples=args.conformance)


if __name__ == "__main__":
    main()
