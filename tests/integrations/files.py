import re
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "fusion"


def read_yaml(name):
    return yaml.safe_load((ROOT / name).read_text())


def documented(marker):
    """The YAML examples in docs/ci.md that hold `marker`."""
    blocks = re.findall(r"^```yaml\n(.*?)^```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL | re.MULTILINE)
    return [block for block in blocks if marker in block]
