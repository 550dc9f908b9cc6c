"""Workers that are spawned, as on a system without `fork`, do all that forked ones do."""

import hashlib
import os
import shutil

import pytest
from checkout import ROOT
from model_history import Repository, linear, save
from native_plugins import FAULTY, NPU, SURVEY
from text_models import parse

PLUGINS = ROOT / "examples/plugins"
DEAD_NODE = "g (float[N] x, float[N] mask) => (float[N] y) { y = Relu(x) spare = Neg(x) }"
CUSTOM = """<ir_version: 8, opset_import: ["" : 17, "faulty" : 1]>
g (float[N] x, float[N] mask) => (float[N] y) { [act] a = Relu(x) [own] y = faulty.Op(a) }"""


def run_as(way, project, *arguments, env=None, **options):
    return project.run(*arguments, env={"ONNXLINT_WORKERS": way, **(env or {})}, **options)


def run_both_ways(project, *arguments, **options):
    forked, spawned = (run_as(way, project, *arguments, **options) for way in ("fork", "spawn"))
    assert spawned == forked
    return spawned


@pytest.fixture
def models(project):
    project.write("m/dead.onnx", parse(DEAD_NODE).SerializeToString())
    project.write("m/page.onnx", "<html>")
    save(project, "m/old.onnx", linear(), data="old.bin")
    save(project, "m/new.onnx", linear(1, name="image"))
    return project


@pytest.mark.parametrize(("way", "word"), [("fork", "m.onnx"), ("spawn", "--serve-as-worker")])
def test_a_spawned_worker_is_a_new_run_of_the_program(project, way, word):
    project.model("m.onnx")
    rules = '{"type": "rules", "protocol": 1, "rules": [{"id": "acme/rule", "summary": "S."}]}'
    script = (
        f"""#!/bin/sh\ncat /proc/$PPID/cmdline > parent\necho '{rules}\n{{"type": "done"}}' >&3\ncat <&3 >/dev/null"""
    )
    project.write("rules", script).chmod(0o755)
    assert run_as(way, project, "m.onnx", "--plugin", "./rules").code == 0
    assert (project.folder / "parent").read_text().split("\0")[1] == word


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("check m --select all --target tensorrt --expect-inputs x --format json -j2", "broken-contract"),
        ("check m --format html", "<svg"),
        ("check m/dead.onnx --diff", "-  "),
        ("audit m --format json", '"sha256"'),
        ("diff m/old.onnx m/new.onnx", "image"),
        ("targets m/old.onnx", "ONNX Runtime"),
        ("inspect m/old.onnx", "MatMul"),
        ("dump m/old.onnx --format json", "MatMul"),
        ("baseline m/dead.onnx -o -", "unused-input"),
    ],
)
def test_a_command_says_the_same(models, command, said):
    assert said in run_both_ways(models, *command.split()).out


def test_a_fix_writes_the_same_and_spares_what_the_baseline_has(models):
    original = (models.folder / "m/dead.onnx").read_bytes()
    for way in ("fork", "spawn"):
        models.write(f"{way}.onnx", original)
        assert run_as(way, models, f"{way}.onnx", "--fix").err == ""
    assert (models.folder / "spawn.onnx").read_bytes() == (models.folder / "fork.onnx").read_bytes() != original

    models.run("baseline", "m/dead.onnx", "-o", "known.json")
    assert run_as("spawn", models, "m/dead.onnx", "--fix", "--baseline", "known.json").code == 0
    assert (models.folder / "m/dead.onnx").read_bytes() == original


def test_old_versions_reach_the_workers(project):
    history = Repository.create(project)
    save(project, "m.onnx", linear(), data="m.bin")
    history.commit()
    save(project, "m.onnx", linear(1, name="image"), data="m.bin")
    result = run_both_ways(project, "diff", "--base", "HEAD", env=history.environment)
    assert (result.code, result.err) == (1, "")


def test_a_model_and_a_configuration_may_come_from_pipes(models):
    reader, writer = os.pipe()
    os.write(writer, b"ignore = ['unused-input']")
    os.close(writer)
    model = (models.folder / "m/dead.onnx").read_bytes()
    arguments = ("audit", "-", "--format=json", f"--config=/dev/fd/{reader}")
    result = run_as("spawn", models, *arguments, input=model, pass_fds=[reader])
    os.close(reader)
    assert (result.rules, result.err) == (["dead-node"], "")
    assert hashlib.sha256(model).hexdigest() in result.out


def test_init_and_the_guard_on_reports_ask_their_workers(models):
    assert run_as("spawn", models, "init", "m/new.onnx").code == 0
    models.write("kept.log", CUSTOM)
    assert "would overwrite the model" in run_both_ways(models, "m/new.onnx", "-o", "kept.log").err


@pytest.mark.parametrize(
    ("plugin", "kind", "rule"),
    [
        (NPU, "cpp", "npu/idle-lanes"),
        (PLUGINS / "python/quantization.py", "python", "quant/uneven-channels"),
        (PLUGINS / "toml/npu.toml", "toml", "npu/unaligned-channels"),
    ],
)
def test_a_plugin_finds_the_same(project, plugin, kind, rule):
    shutil.copytree(PLUGINS / kind / "tests", project.folder / "tests")
    assert rule in run_both_ways(project, "tests", "--plugin", plugin, "--format=json", "-j2").rules
    assert run_both_ways(project, "test", "tests", "--plugin", plugin).code == 0


def test_a_native_reporter_gets_the_whole_run(models):
    assert '"sha256"' in run_both_ways(models, "audit", "m", "--plugin", SURVEY, "--format=survey/json").out


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("load:crash", "cannot load plugin"),
        ("rule:crash", "crashed (signal 11"),
        ("rule:exit", "ended early with exit code 0 while checking"),
        ("rule:vanish", "is the likely reason"),
        ("shape:crash", "while inferring"),
    ],
)
def test_a_plugin_that_dies_is_blamed_alike(project, fault, said):
    project.write("m.onnxtxt", CUSTOM)
    result = run_both_ways(project, "m.onnxtxt", "--plugin", FAULTY, env={"FAULT": fault})
    assert result.code == 2
    assert said in result.out + result.err
    assert "unused-input" in result.out


def test_an_unknown_way_is_refused(models):
    result = run_as("spawm", models, "m")
    assert result.code == 2
    assert "ONNXLINT_WORKERS `spawm`; did you mean `spawn`?" in result.err
