"""Holds a measured profile against its runtime, on the probes that were set aside and on a folder of models."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import onnx
from targets.measured import placement
from targets.measured.runtimes import RUNTIMES, Outcome, native_outcomes, outcomes
from targets.measured.verdicts import Verdicts, verdicts, without_faults
from targets.ort.releases import ROOT, minor

SIBLINGS = {"tensorrt": "tensorrt-rtx"}  # A target that cannot be asked, and the nearest one that can.


def valid_copies(corpus: Path, most_bytes: float, *, fixes_sizes: bool) -> Iterator[Path]:
    """Of the models that ONNX's checker passes, with a name for every node."""
    folder = ROOT / "build" / f"target-corpus-{corpus.name}{'-fixed' if fixes_sizes else ''}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        for path in sorted(corpus.rglob("*.onnx")):
            try:
                model = onnx.load(path)
                onnx.checker.check_model(model, full_check=True)
            except Exception:  # The checker raises many kinds.
                continue
            for node in model.graph.node:
                node.name = node.name or next(filter(None, node.output), "")
            for value in model.graph.input if fixes_sizes else []:
                for size in value.type.tensor_type.shape.dim[:1]:
                    size.dim_value = max(size.dim_value, 1)
            onnx.save(model, partial / "__".join(path.relative_to(corpus).parts))
        partial.rename(folder)
    return (path for path in sorted(folder.iterdir()) if path.stat().st_size <= most_bytes)


def real_outcomes(name: str, version: str, paths: list[Path]) -> dict[Path, Outcome]:
    runtime = RUNTIMES[name]
    found = outcomes(name, version, paths)
    if runtime.fallback in RUNTIMES:  # The provider was asked beside the native CPU provider, which has more kernels.
        second = real_outcomes(runtime.fallback, version, [path for path in paths if found[path].on_cpu])
        found |= {path: outcome for path, outcome in second.items() if outcome.stage != "ok"}
    return {path: outcome for path, outcome in found.items() if outcome.stage != "skipped"}


def judged(real: dict[Path, Outcome], said: Verdicts) -> dict[Path, Outcome]:
    """A model that could only be loaded counts as working. It cannot show whether a run would fail."""
    return {
        path: outcome._replace(stage="ok") if outcome.stage == "unrun" else outcome
        for path, outcome in real.items()
        if outcome.stage != "unrun" or "fails when it runs" not in said[path].get("blocker", {}).get("message", "")
    }


def report(title: str, said: Verdicts, real: dict[Path, Outcome], *, verbose: bool) -> None:
    missed: list[Path] = []
    warned: list[Path] = []
    errors: list[Path] = []
    for path, outcome in real.items():
        fails = said[path]["verdict"] == "fails"
        if fails != (outcome.stage != "ok"):
            (missed if not fails else errors if said[path]["certain"] else warned).append(path)
    agreed = len(real) - len(missed) - len(warned) - len(errors)
    working = sum(outcome.stage == "ok" for outcome in real.values())
    print(f"{title}: {agreed} of {len(real)} agree ({agreed / len(real):.1%}), and {len(missed)} are missed")
    share = len(errors) / max(working, 1)
    print(f"  of {working} that work, {len(warned)} get a warning and {len(errors)} an error ({share:.2%})")
    for kind, paths in (("missed", missed), ("warning", warned), ("error", errors)) if verbose else ():
        for path in paths:
            print(f"  {kind} {path.name}: {real[path].said or said[path]['blocker']['message']}")


def report_placement(title: str, said: Verdicts, real: dict[Path, Outcome], *, verbose: bool) -> None:
    """Over the nodes of the main graph that work on the inputs' data, in the models that the provider takes."""
    agreed = total = accelerated = models = 0
    for path, outcome in real.items():
        if outcome.stage != "ok":
            continue
        placed = placement.is_on_cpu(path, outcome)
        claimed = set(said[path].get("partition", {}).get("fallback_nodes", []))
        wrong = [
            node.op_type + ("" if on_cpu else " (taken)") for node, on_cpu in placed if on_cpu != (node.name in claimed)
        ]
        agreed, total, models = agreed + len(placed) - len(wrong), total + len(placed), models + 1
        accelerated += sum(not on_cpu for _, on_cpu in placed)
        if verbose and wrong:
            print(f"  placement {path.name}: {len(wrong)} of {len(placed)}: {', '.join(sorted(set(wrong)))}")
    print(
        f"{title}: {agreed} of {total} nodes in {models} models are placed right ({agreed / max(total, 1):.1%});",
        end=" ",
    )
    print(f"the provider leaves {total - accelerated} to the CPU")


def releases_of(target: str) -> Iterator[tuple[str, str, str]]:
    """The target with each release that is meant, the runtime to ask, and its version."""
    name, _, wanted = target.partition(":")
    if name in SIBLINGS:
        yield target, SIBLINGS[name], RUNTIMES[SIBLINGS[name]].newest
        return
    versions = [each for each in RUNTIMES[name].packages if wanted in ("", minor(each))]
    if not versions:
        raise SystemExit(f"{name} has no release {wanted}")
    yield from ((f"{name}:{minor(each)}", name, each) for each in versions)


def compare(targets: list[str], title: str, paths: list[Path], *, verbose: bool) -> None:
    sound = without_faults(paths)
    print(f"{title}: {len(paths) - len(sound)} of {len(paths)} models are invalid in themselves, and left out")
    releases = [each for target in targets for each in releases_of(target)]
    by_target = verdicts([target for target, _, _ in releases], sound)
    for target, name, version in releases:
        runtime, said, real = RUNTIMES[name], by_target[target], real_outcomes(name, version, sound)
        if runtime.extends or runtime.fallback:  # These only load a model, which may still fail in a kernel of the CPU.
            doubtful = [path for path in sound if real[path].stage == "ok" and said[path]["verdict"] == "fails"]
            on_cpu = native_outcomes(path for path in doubtful if runtime.extends or real[path].on_cpu)
            real |= {
                path: real[path]._replace(stage=each.stage)
                for path, each in on_cpu.items()
                if each.stage in ("run", "unrun")
            }
        real = judged(real, said)
        report(target, said, real, verbose=verbose)
        if runtime.fallback:
            report_placement(target, said, real, verbose=verbose)
