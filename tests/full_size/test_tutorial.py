"""The tutorial's commands run, with the real exporter, and print what it shows."""

import os
import re
import subprocess
import sys

from manual_pages import PAGES
from model_history import Repository


def without_commit(text):
    return re.sub(r"`[0-9a-f]{10}`", "`COMMIT`", text)


def test_the_tutorial(project):
    (project.folder.parent / ".onnxlint.toml").unlink()  # A reader starts without one.
    repository = Repository(project)
    repository.git("config", "--global", "user.name", "Test")
    repository.git("config", "--global", "user.email", "test@example.com")
    path = os.pathsep.join([*map(os.path.dirname, [project.binary, sys.executable]), os.environ["PATH"]])
    environment = os.environ | repository.environment | {"PATH": path}
    transcripts = 0
    for block in PAGES["docs/tutorial.md"].blocks:
        if block.file:
            project.write(block.file, block.text)
        for command in block.commands:
            done = subprocess.run(
                command.text,
                shell=True,
                cwd=project.folder,
                env=environment,
                capture_output=True,
                text=True,
                check=False,
            )
            if command.output is None or command.exit_code is not None:
                assert done.returncode == (command.exit_code or 0), done.stdout + done.stderr
            if command.output is not None:
                assert without_commit(done.stdout + done.stderr) == without_commit(command.output)
                transcripts += 1
    assert transcripts == 3
