"""Writes linter/ops/runtime_operators.inc and linter/targets/profiles/onnxruntime*.toml from the published packages.

PYTHONPATH=tools .env/test/bin/python -m targets.ort.generate
"""

import argparse
from pathlib import Path

from targets.ort import cpu, cuda, schemas, webgpu
from targets.ort.releases import DEFAULT_CACHE
from targets.profile_toml import PROFILES

BANNER = "# Written by tools/targets/ort/generate.py. Change that, not this.\n"
BANNER += "# A range may include opsets at which ONNX itself forbids a type, and releases that refuse the opset.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="where packages and answers are kept")
    cache = parser.parse_args().cache.resolve()
    schemas.TABLE.write_text(schemas.table(cache))
    table = cpu.measure(cache)
    (PROFILES / "onnxruntime.toml").write_text(BANNER + cpu.profile(table))
    (PROFILES / "onnxruntime-cuda.toml").write_text(BANNER + cuda.profile(cache, table))
    (PROFILES / "onnxruntime-webgpu.toml").write_text(BANNER + webgpu.profile(cache, table))


if __name__ == "__main__":
    main()
