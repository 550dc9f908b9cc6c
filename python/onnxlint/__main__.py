"""`python -m onnxlint`: becomes the program."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from onnxlint import OnnxlintError, binary_path
from onnxlint._binary import environment


def _become(program: Path) -> NoReturn:
    if sys.platform == "win32":
        # No process can take another's place there, so this one waits, and leaves Ctrl-C to the program.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([str(program), *sys.argv[1:]], env=environment()))
    # Python ignores these signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(program, ["onnxlint", *sys.argv[1:]], environment())


def main() -> int:
    try:
        _become(binary_path())
    except (OnnxlintError, OSError) as error:
        print(f"onnxlint: error: {error}", file=sys.stderr)
    return 2  # Never 1, which means that a model has findings.


if __name__ == "__main__":
    sys.exit(main())
