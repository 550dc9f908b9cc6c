"""The manual is true: its commands run and print what it shows, its samples are accepted, and its links lead somewhere.

A page's `sh` and `console` blocks run in order, in one folder. A command must not fail, unless it ends in
`# exit code N`. A block that follows the words "as `FILE`:" is saved there first.
"""

import os
import posixpath
import re
import shutil
import subprocess
import sys
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from checkout import ROOT
from manual_pages import PAGES
from model_history import Repository

pytestmark = pytest.mark.unsanitized

NOT_RUN = [
    r"pip install |code --install-extension ",  # Installations.
    r"\./dev (?!run )|c\+\+ ",  # Builds, and these tests themselves.
    r"\S*python (-m tests\.|-m targets\.|bench/)",  # Measurements that take minutes.
    r"python examples/\w+/export\.py",  # It needs PyTorch.
]
# It needs an installed package, so tests/packages/test_plugins.py follows it.
TUTORIAL = ("docs/plugins.md", "Tutorial")
# The names that the manual gives to a reader's own models.
STAND_INS = "model.onnx old.onnx new.onnx models/fusion.onnx downloads/a.onnx .cache/huggingface/hub/a.onnx"
IN_OTHER_PROJECTS = ("tests/acme/", "tests/shape-mismatch/", "tools/onnx/")


def can_run(text):
    return not any(re.match(rf"(\S+=\S+ )?({pattern})", text) for pattern in NOT_RUN)


def blocks_of(page):
    if page.name == "docs/tutorial.md":  # It needs PyTorch, so tests/full_size/test_tutorial.py follows it.
        return []
    return [block for block in page.blocks if (page.name, block.section) != TUTORIAL]


def samples(language):
    blocks = [block for page in PAGES.values() for block in blocks_of(page) if block.language == language]
    assert blocks
    return [pytest.param(block.text, id=block.place) for block in blocks]


@pytest.fixture
def shell(project, tmp_path):
    """Runs a command as a reader would: in a clone with the examples and some models, with onnxlint installed."""
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    shutil.copy(ROOT / ".onnxlint.toml", project.folder)
    project.write("dev", '#!/bin/sh\n[ "$1" = run ] && shift && exec onnxlint "$@"\n').chmod(0o755)
    for name in STAND_INS.split():
        project.write(name, (ROOT / "examples" / "fusion" / "good.onnx").read_bytes())
    repo = Repository.create(project)
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    # The branch has a change to show.
    project.write("models/fusion.onnx", (ROOT / "examples" / "fusion" / "folded.onnx").read_bytes())

    environment = repo.environment | {
        "PATH": os.pathsep.join([*map(os.path.dirname, [project.binary, sys.executable]), os.environ["PATH"]]),
        "HOME": str(project.folder),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "ONNXLINT_BINARY": project.binary,
        "PYTHONPATH": str(ROOT / "python"),
    }

    def run(command):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=project.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )

    return run


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(b.commands for b in blocks_of(page))])
def test_commands(project, shell, name):
    for block in blocks_of(PAGES[name]):
        if block.file:
            project.write(block.file, block.text)
        for command in block.commands:
            if not can_run(command.text):
                continue
            done, place = shell(command.text), f"{block.place}: {command.text}"
            if command.exit_code is None:
                assert not re.search("(?i)error:|fatal:", done.stderr), place
                assert done.returncode in ((0, 1) if re.search("onnxlint |dev run ", command.text) else (0,)), place
            else:
                assert done.returncode == command.exit_code, place
            if command.output is not None:
                assert done.stdout + done.stderr == command.output, place


def test_no_transcript_hides_in_another_kind_of_block():
    blocks = [block for page in PAGES.values() for block in page.blocks]
    assert [block.place for block in blocks if block.text.startswith("$ ") != (block.language == "console")] == []
    assert [block.place for block in blocks if block.language in ("", "bash", "shell")] == []


@pytest.mark.parametrize("text", samples("toml"))
def test_toml_samples(project, text):
    if text.startswith("[project"):
        name, flags = "pyproject.toml", []
    elif text.startswith("format = "):
        name, flags = "npu.toml", ["--target", "npu.toml"]
    else:
        name, flags = ".onnxlint.toml", ["--trust-plugins"]
    shutil.copytree(ROOT / "examples" / "plugins", project.folder / "examples" / "plugins")
    project.model("model.onnx")
    project.write(name, text)
    result = project.run("model.onnx", *flags)
    assert result.err == ""
    assert result.code in (0, 1)


@pytest.mark.parametrize("text", samples("python"))
def test_python_samples(project, shell, text):
    if "import torch" in text:  # It is too large for the tests to install.
        compile(text, "sample", "exec")
        return
    project.write("sample.py", text)
    # A test must pass, so it gets the models without findings.
    done = shell("git restore models && python -m pytest sample.py" if "def test_" in text else "python sample.py")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    def resolves(link):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link.path))) if link.path else name
        return link.fragment in PAGES[path].anchors if link.fragment and path in PAGES else (ROOT / path).exists()

    links = map(urlsplit, PAGES[name].links)
    assert [link.geturl() for link in links if not link.scheme and not resolves(link)] == []


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    pages = [name for name in PAGES if name != "README.md" and not name.startswith("editors/")]
    assert [name for name in pages if f"]({name})" not in table] == []


def test_commands_in_running_text_have_real_flags(repository):
    @cache
    def flags_of(command):
        help_page = repository.run("help", command)
        return set(re.findall(r"--[a-z-]+", help_page.out or repository.run("--help").out))

    spans = [span for page in PAGES.values() for span in page.spans]
    calls = [match for span in spans if (match := re.match(r"(?:onnxlint|\./dev run) (\S+).*", span))]
    assert calls
    assert [call[0] for call in calls if not set(re.findall(r"(?<= )--[a-z-]+", call[0])) <= flags_of(call[1])] == []


def test_the_dev_commands_are_real():
    usage = subprocess.run([ROOT / "dev", "help"], capture_output=True, text=True, check=True).stdout
    texts = [text for page in PAGES.values() for text in [*page.spans, *(block.text for block in page.blocks)]]
    shown = set(re.findall(r"\./dev ([a-z-]+)", "\n".join(texts)))
    assert shown | {"help"} == set(re.findall(r"(?m)^  ([a-z-]+)", usage))


@pytest.mark.parametrize("name", PAGES)
def test_the_source_files_that_are_named_exist(name):
    folders = {path.name for path in ROOT.iterdir() if path.is_dir()} - {"build", "dist", ".env"}
    spans = {span for span in PAGES[name].spans if re.fullmatch(r"[\w.-]+/[\w./-]*", span)}
    paths = {span for span in spans if span.split("/")[0] in folders and not span.startswith(IN_OTHER_PROJECTS)}
    assert {
        path for path in paths if not any((start / path).exists() for start in (ROOT, (ROOT / name).parent))
    } == set()
