"""Where findings are shown, and when they are renewed."""

import os
import struct

import pytest
from edited_models import GOOD, HEADER, MENDED, PRUNED, TEXT, add_traced_model
from language_client import path_of

# A node's name tells it to crash its worker, or to hang.
PLUGIN = """import os, pathlib, time
from onnxlint.plugin import node_rule

pathlib.Path("loaded").touch()

@node_rule("acme/rule", operators=["Sigmoid"])
def rule(node, context):
    if node.name == "crash":
        os.kill(os.getppid(), 11)
    if node.name == "hang":
        pathlib.Path("pid.new").write_text(str(os.getppid()))
        os.rename("pid.new", "pid")
        time.sleep(600)
    context.report(node, "seen")
"""


def test_a_text_model_is_linted_as_it_is_typed(project, start):
    project.write("m.onnxtxt", MENDED)
    editor = start()
    editor.open("m.onnxtxt")
    assert editor.linted("m.onnxtxt") == []
    editor.replace("m.onnxtxt", "  y =", '  "😀é" = Abs(h)  dead = Neg(h)\n  y =')
    assert editor.linted("m.onnxtxt") == [("dead-node", '"😀é" = Abs(h)'), ("dead-node", "dead = Neg(h)")]
    editor.replace("m.onnxtxt", "Neg(h)", "Neg(h")
    assert editor.linted("m.onnxtxt") == [("unreadable-model", "y = Sigmoid(h)")]
    editor.close("m.onnxtxt")
    editor.until(lambda: editor.rules("m.onnxtxt") == [])


@pytest.mark.parametrize("saved", [TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT])
def test_the_way_a_file_is_saved_moves_nothing(start, saved):
    editor = start()
    editor.open("never saved.onnxtxt", saved)
    assert editor.linted("never saved.onnxtxt") == [("dead-node", "dead = Neg(h)")]
    editor.take("never saved.onnxtxt", "dead", "Fix")
    assert editor.text("never saved.onnxtxt") == "".join(each for each in saved.splitlines(True) if "dead" not in each)


def test_a_binary_model_has_its_findings_on_a_read_only_dump(project, start):
    project.write("my mödel #1?.onnx", PRUNED)
    editor = start().settled()
    [dump] = editor.published
    assert editor.text(dump) == project.run("dump", "my mödel #1?.onnx").out
    assert path_of(dump).stat().st_mode & 0o222 == 0
    assert editor.rules(dump) == project.check(".").rules
    placed = [(each["code"], editor.covered(dump, each["range"])) for each in editor.diagnostics(dump)]
    assert ("stale-shape", "output float[batch,16] features  # declared float[batch,10]") in placed
    assert ("orphan-initializer", 'initializer "classify.bias" = float[10]') in placed


def test_a_client_can_ask_for_the_dump(project, start):
    model = project.write("m.onnx", PRUNED)
    editor = start(dumps="onRequest").settled()
    dump = model.as_uri().replace("file:", "onnxlint:")
    content = lambda: editor.request("workspace/textDocumentContent", {"uri": dump})["text"]  # noqa: E731
    editor.open(dump, content())
    assert "stale-shape" in editor.rules(dump)
    model.write_text("<html></html>")
    editor.until(lambda: editor.rules(dump) == ["unreadable-model"])
    assert "workspace/textDocumentContent/refresh" in dict(editor.heard)
    assert "HTML" in content()


def test_a_traced_finding_is_also_on_its_python_line(project, start):
    add_traced_model(project)
    editor = start("--select=training-mode-operator").settled()
    [in_source] = editor.diagnostics("models/fusion.py")
    assert "F.dropout(fused, 0.5)" in editor.covered("models/fusion.py", in_source["range"])
    assert "(in fusion.onnx)" in in_source["message"]
    node = in_source["relatedInformation"][0]["location"]
    assert "= Dropout" in editor.covered(node["uri"], node["range"])
    [in_model] = editor.diagnostics(node["uri"])
    assert in_model["relatedInformation"][0]["location"]["range"] == in_source["range"]
    assert start(showInSource=False).settled().files_with_findings() == ["fusion.onnxdump"]


def test_findings_follow_models_that_are_added_mended_moved_and_removed(project, start):
    editor = start().settled()
    project.write("a.onnx", PRUNED)
    project.write("old/b.onnx", PRUNED)
    editor.until(lambda: editor.files_with_findings() == ["a.onnxdump", "b.onnxdump"])
    project.write("a.onnx", GOOD)
    (project.folder / "old").rename(project.folder / "new")
    (project.folder / "new/b.onnx").rename(project.folder / "new/c.onnx")
    editor.until(lambda: editor.files_with_findings() == ["c.onnxdump"])
    (project.folder / "new/c.onnx").unlink()
    editor.until(lambda: editor.files_with_findings() == [])


def test_findings_follow_external_data(project, start):
    graph = 'g (float[N,2] x) => (float[N,2] y) <float[2] w = ["location": "weights/w"]> { y = Add(x, w) }'
    project.write("m.onnxtxt", HEADER + graph)
    editor = start().settled()
    assert editor.rules("m.onnxtxt") == ["missing-external-data"]
    project.write("weights/w", struct.pack("<2f", 1, 2))
    editor.until(lambda: editor.rules("m.onnxtxt") == [])
    project.write("weights/w", struct.pack("<2f", 1, float("nan")))
    editor.until(lambda: editor.rules("m.onnxtxt") == project.check(".").rules != [])


@pytest.mark.parametrize(("config", "options"), [('exclude = ["vendor"]', {}), ("", {"lint": "opened"})])
def test_a_model_that_is_not_searched_for_is_linted_while_it_is_open(project, start, config, options):
    project.write(".onnxlint.toml", config)
    project.write("vendor/m.onnxtxt", TEXT)
    editor = start(**options).settled()
    assert editor.files_with_findings() == []
    editor.open("vendor/m.onnxtxt")
    assert editor.linted("vendor/m.onnxtxt") == [("dead-node", "dead = Neg(h)")]
    editor.close("vendor/m.onnxtxt")
    editor.until(lambda: editor.files_with_findings() == [])


def test_the_configuration_is_checked_as_it_is_typed_and_applies_once_saved(project, start):
    project.write(".onnxlint.toml", '\nfail_on = "note"')
    project.write("m.onnxtxt", TEXT)
    editor = start().settled()
    assert editor.files_with_findings() == [".onnxlint.toml"]
    assert "did you mean `fail-on`" in editor.status["failures"][0]
    editor.open(".onnxlint.toml")
    assert editor.linted(".onnxlint.toml") == [(None, 'fail_on = "note"')]
    editor.replace(".onnxlint.toml", 'fail_on = "note"', 'rules.dead-nod.severity = "error"')
    assert len(editor.linted(".onnxlint.toml")) == 1
    assert "did you mean `dead-node`" in editor.diagnostics(".onnxlint.toml")[0]["message"]
    editor.replace(".onnxlint.toml", "nod.", "node.")
    assert editor.linted(".onnxlint.toml") == []
    editor.save(".onnxlint.toml")
    assert editor.until(lambda: editor.diagnostics("m.onnxtxt"))[0]["severity"] == 1
    assert editor.settled().status["failures"] == []


def test_accepted_findings_are_hidden_and_a_stale_entry_is_shown(project, start):
    project.write("m.onnxtxt", TEXT)
    assert project.run("baseline", "-o", "known.json", ".").code == 0
    project.write(".onnxlint.toml", 'baseline = "known.json"\n[[allow]]\nrule = "unused-input"\nreason = "Gone."\n')
    editor = start().settled()
    assert editor.rules("m.onnxtxt") == []
    assert editor.rules(".onnxlint.toml") == project.check(".").rules == ["unused-allow"]


def test_an_untrusted_workspace_loads_no_configuration_and_no_plugin(project, start):
    project.write("rules.py", PLUGIN)
    project.write(".onnxlint.toml", 'plugins = ["rules.py"]\nignore = ["dead-node"]')
    project.write("m.onnxtxt", TEXT)
    for flags in (["--trust-plugins"], ["--config=.onnxlint.toml", "--plugin=rules.py"]):
        editor = start(*flags, trusted=False).settled()
        assert editor.rules("m.onnxtxt") == ["dead-node"]
        assert not any(each["title"].startswith("Allow") for each in editor.actions("m.onnxtxt", "dead"))
    assert "--trust-plugins" in start().settled().status["failures"][0]
    assert not (project.folder / "loaded").exists()
    assert start("--trust-plugins").settled().rules("m.onnxtxt") == ["acme/rule"]
    assert (project.folder / "loaded").exists()


def test_a_model_outside_the_workspace_gets_the_default_rules(project, start):
    project.write(".onnxlint.toml", 'ignore = ["dead-node"]')
    outside = (project.folder.parent / "m.onnxtxt").as_uri()
    editor = start()
    for name in (outside, "m.onnxtxt"):
        editor.open(name, TEXT)
    assert (editor.linted(outside), editor.linted("m.onnxtxt")) == ([("dead-node", "dead = Neg(h)")], [])


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_stale_work_is_cancelled_and_a_crash_costs_one_result(project, start):
    project.write("rules.py", PLUGIN)
    editor = start("--plugin=rules.py", "--time-limit=0")
    editor.open("m.onnxtxt", MENDED.replace("y = ", "[hang] y = "))
    editor.until((project.folder / "pid").exists)
    worker = int((project.folder / "pid").read_text())
    editor.replace("m.onnxtxt", "hang", "crash")
    assert [rule for rule, _ in editor.linted("m.onnxtxt")] == ["incomplete-analysis"]
    editor.until(lambda: not is_running(worker))
    editor.replace("m.onnxtxt", "[crash] ", "")
    assert editor.linted("m.onnxtxt") == [("acme/rule", "y = Sigmoid(h)")]


def test_a_plain_client_is_told_what_was_not_checked(project, start):
    project.write(".onnxlint.toml", "select = 1")
    editor = start(capabilities={}, status=False)
    assert ".onnxlint.toml:1:" in editor.until(lambda: dict(editor.heard).get("window/showMessage")).message
