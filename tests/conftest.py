"""Runs the binary that `ONNXLINT` names, in a scratch folder."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from checkout import BINARY, ROOT
from text_models import parse


def pytest_addoption(parser):
    parser.addoption("--first-cases", action="store_true", help="run only the first case of each parametrized test")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--first-cases"):
        return
    firsts = {}
    for item in items:
        firsts.setdefault(item.nodeid.partition("[")[0], item)
    items[:] = firsts.values()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a missing tool is a failure. What the kernel forbids is an expected one, and is listed as such."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI skips no test: {report.longrepr[2]}"
    return report


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def files(self):
        """Of a JSON report."""
        return json.loads(self.out)["files"]

    @property
    def paths(self):
        return [file["path"] for file in self.files]

    @property
    def findings(self):
        return [finding for file in self.files for finding in file["findings"]]

    @property
    def rules(self):
        return [finding["rule"] for finding in self.findings]


@dataclass
class Project:
    """A user's folder, and onnxlint run in it."""

    binary: str
    folder: Path

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def model(self, name, unused=()):
        """Saves a model whose only faults are the unused inputs."""
        inputs = ", ".join(f"float[N,3] {each}" for each in ["x", *unused])
        model = parse(f"g ({inputs}) => (float[N,3] y) {{ y = Relu(x) }}")
        return self.write(name, model.SerializeToString())

    def run(self, *arguments, cwd=".", env=None, unprivileged=False, **options):
        # Without its capabilities, root is held to a file's permissions as any user is.
        launcher = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if unprivileged and os.geteuid() == 0 else []
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("stdout", subprocess.PIPE)
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        done = subprocess.run(
            [*launcher, self.binary, *arguments],
            cwd=self.folder / cwd,
            env=inherited | (env or {}),
            stderr=subprocess.PIPE,
            timeout=120,
            check=False,
            **options,
        )
        return Result(done.returncode, (done.stdout or b"").decode(), done.stderr.decode())

    def check(self, *arguments, **options):
        """Lints, with a JSON report."""
        return self.run("check", "--format", "json", *arguments, **options)


@pytest.fixture(scope="session")
def binary():
    return BINARY


@pytest.fixture
def project(binary, tmp_path, monkeypatch):
    # For plugins. This one has NumPy, but the program for Windows cannot run it under Wine.
    monkeypatch.setenv("ONNXLINT_PYTHON", os.environ.get("ONNXLINT_PLATFORM_PYTHON", sys.executable))
    # An empty configuration above the project hides any that lies further up.
    (tmp_path / ".onnxlint.toml").touch()
    (tmp_path / "project").mkdir()
    return Project(binary, tmp_path / "project")


@pytest.fixture(scope="module")
def module_project(binary, tmp_path_factory):
    """One folder for all tests of a file. Lint it with `--isolated`."""
    return Project(binary, tmp_path_factory.mktemp("project"))


@pytest.fixture
def repository(binary):
    """The checkout itself, with its examples and its configuration. Write nothing here."""
    return Project(binary, ROOT)


@pytest.fixture
def python_project(project, monkeypatch):
    """Makes the Python package run that binary, in that folder."""
    monkeypatch.setenv("ONNXLINT_BINARY", project.binary)
    monkeypatch.chdir(project.folder)
