"""What is timed: generated models, and a folder of the user's."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from contenders import BENCH, BUILD, CHECKER, PEERS, BenchError, Contender
from devtool import environments

GENERATOR = BENCH / "bench_models.py"
EXPORTER = BENCH.parent / "tests" / "full_size" / "exports.py"


def plain_read(suffix: str) -> Contender:
    command = ("/bin/sh", "-c", f'exec dd if="$0{suffix}" of=/dev/null bs=1M')
    return Contender("`dd` of the weights", command, lambda outcome: outcome.status == 0)


@dataclass(frozen=True)
class Recipe:
    title: str
    arguments: tuple[str, ...]
    peers: tuple[Contender, ...] = PEERS
    variants: tuple[str, ...] = ()
    """A flag of onnxlint for each further row."""
    script: Path = GENERATOR


RECIPES = {
    "small": Recipe("41 nodes", ("transformer", "--layers=1", "--hidden=64")),
    "chain": Recipe("100,000 nodes", ("chain", "--nodes=100000")),
    "long-chain": Recipe("1,000,000 nodes", ("chain", "--nodes=1000000"), peers=(CHECKER,)),
    "transformer": Recipe(
        "1.5 GB transformer",
        ("transformer", "--layers=120", "--hidden=512"),
        peers=(CHECKER, plain_read("")),
        variants=("--skip-weights",),
    ),
    # The peers either do not read the data, or need it all in memory.
    "external": Recipe(
        "15 GB of external weights",
        ("transformer", "--layers=75", "--hidden=2048", "--storage=external"),
        peers=(plain_read(".data"),),  # The generator puts the data beside the model, under its name and that.
    ),
    "gpt2-torchscript": Recipe("GPT-2 from TorchScript", ("gpt2", "torchscript"), (CHECKER,), script=EXPORTER),
    "gpt2-dynamo": Recipe("GPT-2 from dynamo", ("gpt2", "dynamo"), (CHECKER,), script=EXPORTER),
}
DEFAULT_MODELS = ["small", "chain", "long-chain", "transformer"]


@dataclass(frozen=True)
class Workload:
    title: str
    paths: list[str]
    is_valid: bool
    """Refusing a valid model is quick, and so must not count as a result."""
    peers: tuple[Contender, ...]
    variants: tuple[str, ...] = ()


def generate(name: str) -> Workload:
    recipe = RECIPES[name]
    path = BUILD / "bench" / f"{name}.onnx"
    if not path.exists() or path.stat().st_mtime < recipe.script.stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        kind, *options = recipe.arguments
        python = sys.executable if recipe.script == GENERATOR else environments.FULL_SIZE.ensure().program("python")
        if subprocess.call([python, recipe.script, kind, *options, path], stdout=sys.stderr) != 0:
            path.unlink(missing_ok=True)
            raise BenchError(f"could not generate {path}")
    return Workload(recipe.title, [str(path)], is_valid=True, peers=recipe.peers, variants=recipe.variants)


def find_corpus(folder: Path) -> Workload:
    if not folder.is_dir():
        raise BenchError(f"no such folder: {folder}")
    paths = sorted(str(path) for path in folder.resolve().rglob("*.[oO][nN][nN][xX]") if path.is_file())
    if not paths:
        raise BenchError(f"no .onnx file in {folder}")
    peers = tuple(peer for peer in PEERS if not peer.takes_one_model)
    return Workload(f"{len(paths):,} models in one run", paths, is_valid=False, peers=peers)
