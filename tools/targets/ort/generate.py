"""Writes linter/ops/runtime_operators.inc and the profiles that come from ONNX Runtime's published packages.

PYTHONPATH=tools .env/test/bin/python -m targets.ort.generate
"""

import argparse
from pathlib import Path

from targets.ort import cpu, cuda, mobile, optimizer, schemas
from targets.ort.releases import DEFAULT_CACHE
from targets.profile_toml import PROFILES

BANNER = "# Written by tools/targets/ort/generate.py. Change that, not this.\n"
RANGES = "# A range may include opsets at which ONNX itself forbids a type, and releases that refuse the opset.\n"
PARTS = ["cpu", "optimizer", "cuda", "mobile"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="where packages and answers are kept")
    parser.add_argument("--only", action="append", choices=PARTS, help="write just this part; repeatable")
    args = parser.parse_args()
    cache, parts = args.cache.resolve(), args.only or PARTS
    if "cpu" in parts:
        schemas.TABLE.write_text(schemas.table(cache))
        (PROFILES / "onnxruntime.toml").write_text(BANNER + RANGES + cpu.profile(cpu.measure(cache)))
    if "optimizer" in parts:
        (PROFILES / "_onnxruntime-optimizer.toml").write_text(BANNER + optimizer.profile(cache))
    if "cuda" in parts:
        (PROFILES / "onnxruntime-cuda.toml").write_text(BANNER + RANGES + cuda.profile(cache))
    for name in mobile.PROVIDERS if "mobile" in parts else []:
        (PROFILES / f"{name}.toml").write_text(BANNER + mobile.profile(cache, name))


if __name__ == "__main__":
    main()
