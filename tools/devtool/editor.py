"""`./dev editor`: checks and packages the VS Code extension, and tries the editors."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from devtool.build_trees import RELEASE
from devtool.distribution import staging
from devtool.environments import TEST, Environment, Recipe
from devtool.processes import ROOT, DevError, run
from devtool.stamps import Stamp

EXTENSION = ROOT / "editors" / "vscode"
NODE = Recipe("editor", ROOT / "tools" / "environments" / "editor.yml")
EDITORS = Recipe("editor-e2e", ROOT / "tools" / "environments" / "editor-e2e.yml")
BUNDLED = EXTENSION / "bundled"
# VS Code's names for the two ends of a wheel's platform tag.
SYSTEMS = {"manylinux": "linux", "musllinux": "alpine", "macosx": "darwin", "win": "win32"}
PROCESSORS = {"64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def check_editor(arguments: Sequence[str]) -> None:
    """Type-check, lint, test and package; with `--e2e`, then use VS Code, Neovim and Helix."""
    if list(arguments) not in ([], ["--e2e"]):
        raise DevError("`./dev editor` takes no argument but `--e2e`")
    RELEASE.build("onnxlint")
    node = NODE.ensure()
    _install_modules(node)
    # The compiler leaves the output of removed sources behind.
    shutil.rmtree(EXTENSION / "out", ignore_errors=True)
    for script in ("build", "lint", "test"):
        _npm(node, "run", script)
    package = _package(node)
    if arguments:
        server = EDITORS.ensure().program("code-server")
        test = TEST.ensure()
        variables = test.variables(ONNXLINT=str(RELEASE.program("onnxlint")), ONNXLINT_EDITORS=str(server.parent))
        run([test.program("python"), "-m", "pytest", "tests/editors/terminal"], variables, stdout=sys.stdout)
        _npm(node, "run", "e2e", CODE_SERVER=str(server), ONNXLINT_VSIX=str(package))


def _npm(node: Environment, *arguments: str, **variables: str) -> None:
    variables = node.variables(ONNXLINT=str(RELEASE.program("onnxlint")), **variables)
    run([node.program("npm"), "--prefix", EXTENSION, "--loglevel=error", *arguments], variables, stdout=sys.stdout)


def _install_modules(node: Environment) -> None:
    wanted = b"".join((EXTENSION / name).read_bytes() for name in ("package.json", "package-lock.json"))
    stamp = Stamp(EXTENSION / "node_modules" / "dev.stamp", hashlib.sha256(wanted).hexdigest())
    if not stamp.is_current():
        _npm(node, "ci", "--no-audit", "--no-fund")
        stamp.write()


def _bundle_program() -> str:
    """Put the wheel's program into the extension, and return VS Code's name for its platform."""
    shutil.rmtree(BUNDLED, ignore_errors=True)
    with staging.staged(staging.tree_for(None)) as tag:
        shutil.copytree(staging.BUNDLE, BUNDLED)
        shutil.copy(staging.NOTICES, BUNDLED)
    system, *_, processor = tag.split("_")
    return f"{SYSTEMS[system]}-{PROCESSORS[processor]}"


def _write_notices() -> None:
    """The licences of the modules that esbuild packs into the extension."""
    modules = json.loads((EXTENSION / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    notices = []
    for folder, module in modules.items():
        if folder and not module.get("dev"):
            licence = next((EXTENSION / folder).glob("[Ll][Ii][Cc]*")).read_text(encoding="utf-8")
            notices.append(f"{Path(folder).name} {module['version']}\n\n{licence}")
    (EXTENSION / "out" / "packed" / staging.NOTICES.name).write_text("\n\n".join(notices), encoding="utf-8")


def _package(node: Environment) -> Path:
    target = _bundle_program()
    _write_notices()
    package = ROOT / "dist" / f"onnxlint-{staging.version()}-{target}.vsix"
    package.parent.mkdir(exist_ok=True)
    _npm(node, "run", "package", "--", staging.version(), "--target", target, "--out", str(package))
    return package
