"""Code actions, taken as an editor takes them."""

import pytest
from edited_models import MENDED, PRUNED, TEXT, add_traced_model
from language_client import path_of
from pygls.exceptions import JsonRpcException

TWO_FAULTS = TEXT.replace("  y =", "  idle = Abs(x)\n  y =")


def test_a_quick_fix_edits_one_finding_in_the_open_text(project, start):
    saved = project.write("m.onnxtxt", TWO_FAULTS)
    editor = start()
    editor.open("m.onnxtxt")
    editor.take("m.onnxtxt", "idle", "Fix: ")
    assert (editor.text("m.onnxtxt"), saved.read_text()) == (TEXT, TWO_FAULTS)


def test_fixing_all_leaves_out_the_unsafe_fixes(start):
    editor = start()
    editor.open("m.onnxtxt", TWO_FAULTS.replace("w) =>", "w, bool spare) =>"))
    [action] = editor.actions("m.onnxtxt", "# A tiny", only=["source.fixAll"])
    editor.take("m.onnxtxt", "# A tiny", action["title"])
    assert editor.linted("m.onnxtxt") == [("unused-input", "bool spare")]
    assert not any(each.get("isPreferred") for each in editor.actions("m.onnxtxt", "spare"))
    editor.take("m.onnxtxt", "spare", "Unsafe fix: ")
    assert editor.text("m.onnxtxt") == MENDED


def test_a_client_that_cannot_resolve_gets_the_edit_at_once(start):
    editor = start(capabilities={})
    editor.open("m.onnxtxt", TEXT)
    [[edit]] = editor.actions("m.onnxtxt", "dead")[0]["edit"]["changes"].values()
    assert (editor.covered("m.onnxtxt", edit["range"]), edit["newText"]) == ("  dead = Neg(h)\n", "")


def test_a_fix_whose_finding_has_gone_is_refused(start):
    editor = start()
    editor.open("m.onnxtxt", TEXT)
    action = editor.actions("m.onnxtxt", "dead")[0]
    editor.replace("m.onnxtxt", "Sigmoid(h)", "Sigmoid(dead)")
    with pytest.raises(JsonRpcException, match="nothing to fix"):
        editor.request("codeAction/resolve", action)


def test_a_binary_model_is_changed_only_by_a_command(project, start):
    model = project.write("m.onnx", PRUNED)
    editor = start().settled()
    [dump] = editor.published
    editor.open(dump)
    assert editor.actions(dump, "# declared", only=["source.fixAll"]) == []
    action = editor.actions(dump, "# declared")[0]
    assert action["title"].endswith("(rewrites m.onnx)")
    assert ("edit" in action, action.get("isPreferred"), model.read_bytes()) == (False, None, PRUNED)
    others = [rule for rule in editor.rules(dump) if rule != "stale-shape"]
    editor.take(dump, "# declared", action["title"])
    assert project.check("m.onnx").rules == others
    editor.until(lambda: editor.rules(dump) == others)
    assert "# declared" not in path_of(dump).read_text()


def test_a_fix_can_be_taken_from_the_python_line(project, start):
    add_traced_model(project)
    editor = start("--select=training-mode-operator").settled()
    editor.take("models/fusion.py", "F.dropout(fused, 0.5)", "Unsafe fix: ")
    editor.until(lambda: editor.files_with_findings() == [])


@pytest.mark.parametrize(
    ("name", "before"),
    [
        (".onnxlint.toml", None),
        (".onnxlint.toml", '# Ours.\r\nfail-on = "note"'),
        ("pyproject.toml", '[tool.onnxlint]\nfail-on = "note"\n\n[tool.other]\nkey = 1\n'),
    ],
)
def test_an_allow_entry_accepts_just_that_finding(project, start, name, before):
    (project.folder.parent / ".onnxlint.toml").unlink()
    if before:
        project.write(name, before)
    for model in ("m[1].onnxtxt", "other/m[1].onnxtxt"):
        project.write(model, TWO_FAULTS.replace("idle", '"*"'))
    editor = start().settled()
    editor.take("m[1].onnxtxt", '"*"', "Allow `dead-node`")
    assert editor.text(name).startswith(before or "[[allow]]")
    selection = editor.shown().selection
    assert editor.text(name).splitlines()[selection.start.line][selection.start.character :].startswith("TODO")
    editor.save(name)
    editor.until(lambda: len(editor.rules("m[1].onnxtxt")) == 1)
    assert [len(file["findings"]) for file in project.check(".").files] == [1, 2]


def test_a_rule_opens_its_page(start):
    editor = start()
    editor.open("m.onnxtxt", TEXT)
    editor.take("m.onnxtxt", "dead", "Explain `dead-node`")
    page = editor.shown().uri
    assert editor.text(page).startswith("# dead-node\n")
    assert editor.diagnostics("m.onnxtxt")[0]["codeDescription"] == {"href": page}
