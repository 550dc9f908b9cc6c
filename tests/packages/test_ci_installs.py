"""How the GitHub Action and pre-commit get onnxlint from the wheel."""

import os
import re
import shutil
import sys
import zipfile

import pytest
from conftest import ROOT, VERSION, run

from devtool import platforms

# Besides the inputs, what pip needs to reach an index.
PASSED_ON = ("GITHUB_ACTION_PATH", "INPUT_WHEELS", "PIP_", "SSL_", "HOME", "HTTP", "http")


@pytest.fixture
def install(workplace):
    """Runs the action's installer in a hostile checkout, and returns the step's outputs."""
    for module in ("venv", "pip"):
        (workplace / f"{module}.py").write_text("raise SystemExit('imported from the checkout')")
    source = workplace / "action"
    source.mkdir()
    (source / "VERSION").write_text(VERSION)
    output = workplace / "output"
    (workplace / "runner temp").mkdir()

    def install(mode, wheel="", expect=0, **more):
        output.write_text("")
        variables = {
            "GITHUB_ACTION_PATH": str(source),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(workplace / "summary"),
            "INPUT_WHEEL": str(wheel),
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
            "RUNNER_TEMP": str(workplace / "runner temp"),
        }
        run("bash", ROOT / "integrations" / "github" / "install.sh", mode, env=variables | more, expect=expect)
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    return install


def test_the_action_installs_a_wheel_but_no_bare_name(install, wheel):
    assert install("plan", wheel) == {"from": "wheel"}
    assert VERSION in run(install("wheel", wheel.as_uri())["program"], "--version")
    assert "program" not in install("wheel", "onnxlint", expect=2)


def test_the_action_takes_its_own_build_from_the_cache(install, wheel, workplace):
    plan = install("plan")
    assert (plan["from"], plan) == ("source", install("plan"))
    os.makedirs(plan["wheels"])
    shutil.copy(wheel, plan["wheels"])
    outputs = install("source")
    assert "built" not in outputs
    assert VERSION in run(outputs["program"], "--version")
    (workplace / "action" / "VERSION").write_text("99")
    assert install("plan")["key"] != plan["key"]


@pytest.fixture
def wheels(wheel, tmp_path_factory):
    """A release's folder. This machine's wheel is marked, to tell it from one that is compiled."""
    folder = tmp_path_factory.mktemp("wheels")
    (folder / f"onnxlint-{VERSION}-py3-none-win_amd64.whl").write_text("not for this machine")
    own = shutil.copy(wheel, folder / f"onnxlint-{VERSION}-py3-none-{platforms.host().name}.whl")
    with zipfile.ZipFile(own, "a") as archive:
        archive.writestr("onnxlint/prebuilt.txt", "")
    return folder


def test_the_action_takes_the_runners_wheel_from_a_folder(install, wheels, workplace):
    variables = os.environ | {"GITHUB_ACTION_PATH": str(ROOT), "INPUT_WHEELS": os.path.relpath(wheels)}
    outputs = install("source", **{name: value for name, value in variables.items() if name.startswith(PASSED_ON)})
    assert VERSION in run(outputs["program"], "--version")
    assert len(list(workplace.glob("runner temp/**/onnxlint/prebuilt.txt"))) == 1


def test_pip_takes_a_prebuilt_wheel_as_the_hook_asks_it_to(wheels, workplace):
    [setting] = re.findall(r'"(--config-settings=.*)"', (ROOT / "docs" / "ci.md").read_text())
    # pre-commit puts a hook's `additional_dependencies` after the repository, as here.
    run(sys.executable, "-m", "pip", "install", "--target=site", ROOT, setting.replace("WHEELS_URL", wheels.as_uri()))
    assert (workplace / "site" / "onnxlint" / "prebuilt.txt").exists()


def test_pre_commit_installs_the_wheel_as_documented(wheel, workplace, tmp_path_factory):
    tools = tmp_path_factory.mktemp("pre-commit")
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", tools, "pre-commit==4.7.*")
    [config] = re.findall(r"```yaml\n(repos:\n  - repo: local.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL)
    (workplace / ".pre-commit-config.yaml").write_text(config.replace("WHEEL_URL", wheel.as_uri()))
    run("git", "init", "--quiet")
    variables = os.environ | {"PYTHONPATH": str(tools), "PRE_COMMIT_HOME": str(tools / "home")}
    hook = [sys.executable, "-m", "pre_commit", "run", "--files"]
    assert "constant-folded-input" in run(*hook, "folded.onnx", env=variables, expect=1)
    assert "Passed" in run(*hook, "good.onnx", env=variables)
