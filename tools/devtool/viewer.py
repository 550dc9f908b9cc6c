"""`./dev viewer`: checks the viewer's page, times it, or builds its static site."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from devtool import environments, npm
from devtool.build_trees import RELEASE
from devtool.processes import ROOT, Command, DevError, run, say

VIEWER = ROOT / "viewer"
SITE = ROOT / "dist" / "site"


def check_viewer(arguments: Sequence[str]) -> None:
    option, *models = arguments or [""]
    if option not in ("", "--site", "--bench") or bool(models) != (option == "--bench"):
        raise DevError("`./dev viewer` takes nothing, `--site`, or `--bench MODEL...`")
    RELEASE.build("onnxlint")
    _npm("ci", "--no-audit", "--no-fund")
    if option == "--bench":
        _npm("run", "--silent", "bench", "--", *(str(Path(model).resolve()) for model in models))
    elif option == "--site":
        _build_site()
        _npm("run", "test:site", ONNXLINT_SITE=str(SITE))
        say(f"the site is in {SITE.relative_to(ROOT)}")
    else:
        _npm("run", "lint")
        _npm("run", "test")


def _npm(*arguments: str, **variables: str) -> None:
    toolchain = environments.BUILD.ensure()
    command: Command = [toolchain.program("npm"), "--prefix", VIEWER, "--loglevel=error", *arguments]
    run(command, toolchain.variables(ONNXLINT=str(RELEASE.program("onnxlint")), **variables), stdout=sys.stdout)


def _build_site() -> None:
    package = npm.build()
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(package / "lib", SITE / "lib")
    shutil.copy(package / "THIRD-PARTY-NOTICES.txt", SITE)
    shutil.copy(RELEASE.folder / "viewer" / "out" / "site.html", SITE / "index.html")
