"""What is generated is up to date."""

import json

import onnxruntime
from targets.ort import worker
from targets.ort.schemas import forms_of


def test_rule_reference(repository):
    assert (repository.folder / "docs" / "rules.md").read_text() == repository.run("rules", "--format", "markdown").out


def test_the_table_of_runtime_operators_agrees_with_the_installed_release(repository):
    installed = tuple(map(int, onnxruntime.__version__.split(".")[:2]))
    text = (repository.folder / "linter" / "ops" / "runtime_operators.inc").read_text()
    rows = [json.loads(line.replace("{", "[").replace("}", "]").rstrip(",")) for line in text.splitlines()[1:]]
    listed = {(*row[:2], *row[4:]) for row in rows if tuple(row[2]) <= installed <= tuple(row[3])}
    found = set(forms_of(worker.registry()["signatures"], lambda model: worker.attempt(model, False, False)[1]))
    assert len(found) > 150
    assert listed == found
