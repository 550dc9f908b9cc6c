"""This suite needs the editors themselves, so only `./dev editor --e2e` runs it."""

import os

collect_ignore_glob = [] if os.environ.get("ONNXLINT_EDITORS") else ["*.py"]
