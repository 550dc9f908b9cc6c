import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from .files import EXAMPLES


@dataclass
class Repository:
    folder: Path
    variables: dict

    def run(self, *command, **variables):
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )

    def git(self, *arguments):
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def add(self, files):
        """Stages files, each given as bytes or as the name of a model in examples/fusion."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else (EXAMPLES / content).read_bytes())
        self.git("add", "--all")

    def commit(self, files):
        self.add(files)
        self.git("commit", "--quiet", "--allow-empty", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def use_lfs(self):
        self.git("lfs", "install", "--skip-repo")
        self.git("lfs", "track", "*.onnx")

    def check_out(self, path="."):
        """A job's workspace, with the last commit alone at `path`."""
        clone = Repository(self.folder.parent / "the checkout", self.variables)
        self.git("clone", "--quiet", "--depth=1", self.folder.as_uri(), str(clone.folder / path))
        return clone


@pytest.fixture
def origin(project, tmp_path):
    """An empty repository, with onnxlint on PATH and none of the user's settings."""
    foreign = ("GIT_", "GITHUB_", "CI_", "ONNXLINT_", "PRE_COMMIT", "XDG_")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    variables |= {
        "HOME": str(tmp_path),
        "GIT_CONFIG_NOSYSTEM": "1",
        "PATH": os.pathsep.join([os.path.dirname(project.binary), os.environ["PATH"]]),
    }
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    repository = Repository(project.folder, variables)
    repository.git("init", "--quiet", "--initial-branch=main")
    return repository
