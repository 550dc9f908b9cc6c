"""Neovim and Helix with the shipped set-ups, used through their keys and their screens."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from checkout import ROOT
from edited_models import MENDED, PRUNED, TEXT, add_traced_model

PROGRAMS = Path(os.environ["ONNXLINT_EDITORS"])


class Terminal:
    def __init__(self, project, home):
        self.folder, self.home = project.folder, home
        path = os.pathsep.join([os.path.dirname(project.binary), str(PROGRAMS), os.defpath])
        self._variables = {"HOME": str(home), "TMPDIR": str(home), "PATH": path, "LANG": "C.UTF-8"}

    def tmux(self, *arguments):
        command = [PROGRAMS / "tmux", "-S", self.home / "tmux", *arguments]
        return subprocess.check_output(command, env=self._variables, cwd=self.folder, text=True)

    def start(self, *command):
        self.tmux("new-session", "-d", "-x160", "-y50", *command)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, text, is_shown=True):
        deadline = time.monotonic() + 60
        while (text in (screen := self.tmux("capture-pane", "-p"))) != is_shown:
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)


@pytest.fixture
def terminal(project, tmp_path_factory):
    project.write(".onnxlint.toml", "")
    terminal = Terminal(project, tmp_path_factory.mktemp("home"))
    yield terminal
    terminal.tmux("kill-server")


@pytest.fixture
def neovim(terminal):
    settings = terminal.home / ".config/nvim"
    shutil.copytree(ROOT / "editors/vim", settings / "pack/onnxlint/start/onnxlint")
    (settings / "init.lua").write_text('vim.lsp.enable("onnxlint")\nvim.diagnostic.config({ virtual_lines = true })')
    return terminal


@pytest.fixture
def helix(terminal):
    (terminal.home / ".config/helix").mkdir(parents=True)
    shutil.copy(ROOT / "editors/helix/languages.toml", terminal.home / ".config/helix")
    return terminal


def test_neovim_on_a_text_model(project, neovim):
    model = project.write("m.onnxtxt", TEXT)
    neovim.start("nvim", "m.onnxtxt")
    neovim.shows("reaches no output")
    neovim.press("/y = Sig", "Enter", "K")
    neovim.shows("Range: 0 to 1")
    neovim.press("/dead =", "Enter", "gra")
    neovim.shows("1: Fix: ")
    neovim.press("1", "Enter")
    neovim.shows("dead = Neg", False)
    neovim.press(":write", "Enter")
    neovim.shows("written")
    assert model.read_text() == MENDED


def test_neovim_on_a_binary_model(project, neovim):
    project.write("m.onnx", PRUNED)
    neovim.start("nvim", "m.onnx")
    neovim.shows("is declared as")
    neovim.press("/features  # declared", "Enter", "K")
    neovim.shows("Declared as")
    neovim.press("gra")
    neovim.shows("(rewrites m.onnx)")
    neovim.press("1", "Enter")
    neovim.shows("is declared as", False)
    neovim.shows("# declared float", False)
    assert "stale-shape" not in project.check("m.onnx").rules


def test_neovim_on_python(project, neovim):
    add_traced_model(project)
    neovim.start("nvim", "models/fusion.py")
    neovim.shows("(in fusion.onnx)")
    neovim.press("/torch.cat", "Enter", "K")
    neovim.shows("# Concat")


def test_helix_on_a_text_model(project, helix):
    model = project.write("m.onnxtxt", TEXT)
    helix.start("hx", "m.onnxtxt:6:3")
    helix.shows("● 1")
    helix.press("Space", "k")
    helix.shows("Range: 0 to 1")
    helix.press("Escape")
    helix.shows("Range: 0 to 1", False)
    helix.press("k")
    helix.shows("reaches no output")
    helix.press("Space", "a")
    helix.shows("Fix: ")
    helix.press("Enter")
    helix.shows("dead = Neg", False)
    helix.press(":write", "Enter")
    helix.shows("written")
    assert model.read_text() == MENDED


def test_helix_on_python(project, helix):
    add_traced_model(project)
    helix.start("hx", "models/fusion.py:14:21")
    helix.shows("(in fusion.onnx)")
    helix.press("Space", "k")
    helix.shows("# Dropout")
