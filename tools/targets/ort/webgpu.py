"""The profile of the WebGPU provider of onnxruntime-web, from the operator table that its npm package holds."""

import re
import subprocess
import tarfile
from pathlib import Path

from targets.ort.accelerator import INTERNAL, accelerator_profile
from targets.ort.registry import OPEN_ENDED, Operator, Registry
from targets.ort.releases import minor
from targets.ort.tables import Table, restriction_text

VERSION = "1.31.1"
TABLE = "docs/webgpu-operators.md"
# These pass their data on untouched, or convert it.
TYPE_AGNOSTIC = {"Cast", "If", "Shape", *INTERNAL}

# What the table's comments say, each with the words that must still be there.
COMMENTS = [
    (
        "Resize",
        "align_corners is not supported with downsampling",
        "coordinate_transformation_mode == 'align_corners' and any(output[0].shape < input[0].shape)",
        "its operator table excludes `align_corners` when downsampling",
    ),
    ("Conv", "conv3d is not supported", "input[0].rank == 5", "its operator table excludes 3-D convolution"),
]


def operator_table(cache: Path) -> str:
    archive = cache / f"onnxruntime-web-{VERSION}.tgz"
    if not archive.exists():
        subprocess.run(["npm", "pack", "--silent", f"onnxruntime-web@{VERSION}"], cwd=cache, check=True)
    with tarfile.open(archive) as package:
        table = package.extractfile(f"package/{TABLE}")
        assert table
        return table.read().decode()


def profile(cache: Path, cpu: Table) -> str:
    release, table = minor(VERSION), operator_table(cache)
    registry = Registry({"signatures": [], "kernels": []}, "")
    registry.schemas = cpu.registries[cpu.names.index(release)].schemas
    for name, cell in re.findall(r"^\| (\w+) \| (.*?) \|", table, re.MULTILINE):
        for domain, ranges in re.findall(r"(ai\.onnx|com\.microsoft)\((.*?)\)", cell):
            for first, last in re.findall(r"(\d+)(\+|-\d+|)", ranges):
                versions = (int(first), OPEN_ENDED if last == "+" else int(last.lstrip("-") or first))
                registry.kernels[Operator(domain.removeprefix("ai.onnx"), name)].append((versions, {}))
    wide = {
        "op": sorted(str(each) for each in registry.kernels if each.name not in TYPE_AGNOSTIC),
        "when": "input[0].type in ['double', 'int64', 'uint64', 'string']",
        "effect": "fallback",
        "message": "WebGPU has no 64-bit types and no strings",
        "help": "compute in `float`, `float16` or `int32`",
    }
    source = f"{TABLE} of onnxruntime-web {VERSION}, which gives no types; not run on a GPU"
    text = accelerator_profile("ONNX Runtime WebGPU", source, registry, cpu, release)
    text += restriction_text(wide)
    for operator, words, when, message in COMMENTS:
        if words in table:
            text += restriction_text({"op": operator, "when": when, "effect": "unknown", "message": message})
    return text
