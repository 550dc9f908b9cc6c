"""Adopting onnxlint: baselines, `[[allow]]` entries that expire or go stale, and `init MODEL`."""

import datetime
import json
import shutil

import onnx
import pytest
from checkout import ROOT
from model_history import linear, parse, save

BASELINE = ["--baseline", "base.json"]


def record(project, *arguments, **options):
    result = project.run("baseline", *(arguments or ["."]), "--output", "base.json", **options)
    assert (result.code, result.err) == (0, "")
    return json.loads((project.folder / "base.json").read_text())["findings"]


def subjects(result):
    return [finding["subject"] for finding in result.findings if finding["rule"] != "unused-allow"]


def stale(result):
    """The lines of the entries that are reported."""
    assert result.err == ""
    return [finding["location"]["line"] for finding in result.findings if finding["rule"] == "unused-allow"]


def test_the_file_is_versioned_sorted_and_has_a_finding_a_line(project):
    project.model("b.onnx", unused=["mask"])
    project.model("a/m.onnx", unused=["z", "depth"])
    entries = record(project)
    assert [(entry["path"], entry["subject"]) for entry in entries] == [
        ("a/m.onnx", "depth"),
        ("a/m.onnx", "z"),
        ("b.onnx", "mask"),
    ]
    text = (project.folder / "base.json").read_text()
    release = (ROOT / "VERSION").read_text().strip()
    assert text.splitlines()[:4] == ["{", '  "version": 2,', f'  "onnxlint": "{release}",', '  "findings": [']
    assert [json.loads(line.rstrip(",")) for line in text.splitlines()[4:-2]] == entries
    assert project.run("baseline", "b.onnx", "a", "--output", "-", "--jobs", "1").out == text


def test_a_file_of_version_1_is_read(project):
    project.model("m.onnx", unused=["mask"])
    entry = {"path": "m.onnx", "rule": "unused-input", "graph": "main", "subject": "mask", "severity": "warning"}
    project.write("base.json", json.dumps({"findings": [entry | {"message": "other words"}], "version": 1}, indent=1))
    assert project.check(".", *BASELINE).findings == []


def test_only_new_findings_fail(project):
    project.model("m.onnx", unused=["mask_1"])
    record(project)
    passed = project.check(".", *BASELINE)
    assert (passed.code, passed.findings, json.loads(passed.out)["summary"]["baselined"]) == (0, [], 1)

    project.model("m.onnx", unused=["depth", "mask_1"])
    project.model("other.onnx", unused=["mask_1"])
    failed = project.check(".", *BASELINE)
    assert (failed.code, subjects(failed)) == (1, ["depth", "mask_1"])

    project.model("m.onnx", unused=["mask_2"])
    assert subjects(project.check("m.onnx", *BASELINE)) == ["mask_2"]


def export(names, first, operators=("RandomUniformLike", "RandomNormalLike")):
    """Random nodes, and an orphan weight, named as an exporter that counts from `first` names them."""
    node_name, value_name, weight_name = names
    nodes, last = [], "x"
    for number, op in enumerate(operators, first):
        drawn, added = value_name.format(op=op, n=number), value_name.format(op="Add", n=number + 100)
        nodes.append(onnx.helper.make_node(op, ["x"], [drawn], node_name.format(op=op, n=number)))
        nodes.append(onnx.helper.make_node("Add", [last, drawn], [added]))
        last = added
    model = parse("(float[N,3] x) => (float[N,3] y) <float[2] w = {1, 2}>", "y = Relu(x)")
    model.graph.initializer[0].name = weight_name.format(n=first)
    model.graph.node[0].input[0] = last
    for node in reversed(nodes):
        model.graph.node.insert(0, node)
    return model


@pytest.mark.parametrize(
    "names",
    [
        ("/head.0/{op}_{n}", "/head.0/{op}_{n}_output_0", "onnx::MatMul_{n}"),
        ("{op}_{n}", "{n}", "1{n}0{n}"),
        ("node_{op}_{n}", "val_{n}", "val_9{n}0"),
        ("{op}__{n}", "model_{n}/dense_{n}/{op}:0", "const_fold_opt__{n}"),
        ("", "t{n}", "w.{n}"),
    ],
    ids=["torchscript", "old-torchscript", "dynamo", "tf2onnx", "unnamed"],
)
def test_a_re_export_that_renumbers_nodes_adds_nothing(project, names):
    save(project, "m.onnx", export(names, 7))
    assert len(record(project)) == 3
    for first in (8, 41):  # The first shift gives one node the other's number.
        save(project, "m.onnx", export(names, first))
        assert project.check(".", *BASELINE).findings == []

    save(project, "m.onnx", export(names, 20, ["RandomUniformLike", "RandomNormalLike", "RandomNormalLike"]))
    (new,) = project.check(".", *BASELINE).findings
    assert new["location"]["op_type"] == "RandomNormalLike"


def test_another_layer_is_not_a_renumbering(project):
    def in_block(number):
        return export((f"/blocks.{number}/{{op}}", f"/blocks.{number}/{{op}}_output_0", "w"), 0, ["RandomNormalLike"])

    save(project, "m.onnx", in_block(3))
    record(project)
    save(project, "m.onnx", in_block(4))
    assert subjects(project.check(".", *BASELINE)) == ["/blocks.4/RandomNormalLike_output_0"]


@pytest.mark.parametrize(("severity", "expected"), [("error", ["mask"]), ("note", [])])
def test_a_finding_that_got_worse_is_new(project, severity, expected):
    project.model("m.onnx", unused=["mask"])
    record(project)
    project.write(".onnxlint.toml", f'rules.unused-input.severity = "{severity}"')
    assert subjects(project.check(".", *BASELINE)) == expected


def test_it_holds_from_any_folder_and_in_any_checkout(project):
    project.model("models/m.onnx", unused=["mask"])
    project.write(".onnxlint.toml", 'baseline = "ci/base.json"')
    project.write("ci/keep", "")
    assert "`onnxlint baseline . --output ci/base.json` writes it" in project.check(".").err
    assert project.run("baseline", ".", cwd="models").code == 0
    shutil.copytree(project.folder, project.folder.parent / "copy")
    for cwd in ("../copy", "../copy/models"):
        assert project.check(".", cwd=cwd).findings == []
    assert project.check(".", "--no-baseline").rules == ["unused-input"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[]", "is not a baseline"),
        ("[" * 100_000, "is not a baseline"),
        ('{"version": 1, "files": []}', "is not a baseline"),
        ('{"version": 3, "findings": [{}]}', "has version 3, but this onnxlint reads versions 1 to 2; upgrade"),
        ('{"version": 2, "findings": [{"path": "m", "rule": "r", "notes": [1]}]}', "must be a list of strings"),
        ('{"version": 2, "findings": [{"path": "m", "rule": "r", "ordinal": [1]}]}', "must be two whole numbers"),
        ('{"version": 1, "findings": [3]}', "must be an object"),
        ('{"version": 1, "findings": [\n{"path": "m.onnx"}]}', "base.json:2: this entry needs a `rule`"),
        ('{"version": 1, "findings": [{"path": 1}]}', "the `path` of this entry must be a string"),
        ('{"version": 1,\n"findings": [\n', "base.json:3: the baseline is not valid JSON"),
        ('{"version": 1,\n<<<<<<< HEAD\n', "base.json:2: the baseline has a merge conflict"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_named_and_never_overwritten(project, text, error):
    project.model("m.onnx")
    path = project.write("base.json", text)
    for result in (project.check(".", *BASELINE), project.run("baseline", ".", "--output", "base.json")):
        assert result.code == 2
        assert error in result.err
    assert path.read_text() == text


def test_what_was_not_checked_is_never_recorded(project):
    project.write("m.onnx", b"")
    assert project.run("baseline", ".", "--output", "base.json").code == 2
    assert not (project.folder / "base.json").exists()
    entry = {"path": "m.onnx", "rule": "unreadable-model", "severity": "error"}
    project.write("base.json", json.dumps({"version": 1, "findings": [entry]}))
    assert project.check(".", *BASELINE).rules == ["unreadable-model"]


def test_no_model_or_baseline_is_overwritten(project):
    project.model("m.onnx")
    record(project)
    assert "would overwrite the model" in project.run("baseline", ".", "--output", "m.onnx").err
    assert "would overwrite the baseline" in project.check(".", *BASELINE, "--output", "base.json").err


def test_stale_entries_are_reported_and_dropped_only_where_the_run_looked(project):
    for name in ("a/mended.onnx", "b/deleted.onnx", "c/faulty.onnx"):
        project.model(name, unused=["mask"])
    record(project)
    project.model("a/mended.onnx")
    (project.folder / "b/deleted.onnx").unlink()

    whole = project.check(".", *BASELINE)
    assert (whole.code, stale(whole), json.loads(whole.out)["summary"]["files"]) == (0, [5, 6], 2)
    assert stale(project.check("a", *BASELINE)) == [5]
    assert stale(project.check("c", *BASELINE)) == []
    assert stale(project.check("a", *BASELINE, "--ignore", "unused-input")) == []

    assert len(record(project, "c")) == 3
    assert len(record(project, "a", "--select", "waste")) == 3
    assert [entry["path"] for entry in record(project)] == ["c/faulty.onnx"]


def test_a_mended_copy_says_nothing_of_the_original(project):
    project.model("m.onnx", unused=["mask"])
    record(project)
    save(project, "m.onnx", parse("(float[N] x) => (float[N] y)", "y = Relu(x) unread = Neg(x)"))
    assert stale(project.check("m.onnx", *BASELINE, "--fix-output", "copy.onnx")) == []
    assert stale(project.check("m.onnx", *BASELINE, "--fix")) == [5]


def allow(rule="unused-input", **keys):
    lines = "".join(f"{key} = {value}\n" for key, value in keys.items())
    return f'[[allow]]\nrule = "{rule}"\nreason = "old clients"\n{lines}'


def test_an_allow_holds_until_it_expires(project):
    project.model("m.onnx", unused=["mask"])
    today = datetime.datetime.now(datetime.UTC).date()
    project.write(".onnxlint.toml", allow(expires=today + datetime.timedelta(days=1)))
    assert project.check(".").findings == []
    assert record(project) == []

    yesterday = today - datetime.timedelta(days=1)
    project.write(".onnxlint.toml", allow(expires=yesterday))
    result = project.check("m.onnx")
    finding, notice = result.findings
    assert (result.code, finding["notes"][-1]) == (1, f"this was allowed until {yesterday}: old clients")
    assert notice["message"] == f"the `[[allow]]` for `unused-input` expired after {yesterday}"


def test_an_allow_that_matches_nothing_is_reported_at_its_line(project):
    project.model("m.onnx", unused=["mask"])
    entries = [allow(subject='"mask"'), allow(subject='"m*"'), allow(subject='"gone"'), allow(path='"typo.onnx"')]
    project.write(".onnxlint.toml", "".join(entries))
    result = project.check(".")
    assert (result.code, stale(result), result.paths[-1]) == (0, [9, 13], ".onnxlint.toml")
    assert [finding["message"].split(" matches ")[1] for finding in result.findings] == ["no finding", "no file"]
    assert project.check(".", "--fail-on", "note").code == 1
    assert stale(project.check("m.onnx")) == [9]
    assert stale(project.check(".", "--ignore", "unused-allow")) == []


@pytest.mark.parametrize(
    ("entry", "arguments"),
    [
        (allow(), ["clean.onnx"]),
        (allow(path='"*.onnx"'), ["clean.onnx"]),
        (allow(path='"faulty/**"'), ["clean.onnx"]),
        (allow(), [".", "--ignore", "interface"]),
        (allow(), [".", "--select", "waste,config"]),
        (allow(path='"excluded/**"'), ["."]),
        (allow(path='"named.bin"'), ["."]),
        (allow(path='"../elsewhere/*.onnx"'), ["."]),
        (allow(path='"pointer.onnx"'), ["."]),
        (allow("broken-contract"), ["clean.onnx", "faulty"]),
        (allow("breaking-change"), ["."]),
        (allow("unsupported-operator"), ["."]),
        (allow("unsupported-operator"), [".", "--target", "onnxruntime"]),
    ],
)
def test_a_partial_run_raises_no_false_alarm(project, entry, arguments):
    project.model("clean.onnx")
    for name in ("faulty/m.onnx", "excluded/m.onnx", "named.bin"):
        project.model(name, unused=["mask"])
    if "pointer" in entry:
        project.write("pointer.onnx", "version https://git-lfs.github.com/spec/v1\n")
    project.write(".onnxlint.toml", 'exclude = ["excluded/**"]\n' + entry)
    assert stale(project.check(*arguments)) == []


def test_force_exclude_skips_named_files_as_a_search_would(project):
    project.write(".onnxlint.toml", 'exclude = ["third_party/**"]')
    project.write("env/pyvenv.cfg", "")
    skipped = [str(project.model(name, unused=["mask"])) for name in ("third_party/m.onnx", "env/lib/m.onnx")]
    project.model("m.onnx")
    assert len(project.check(*skipped).paths) == 2
    assert project.check("m.onnx", *skipped, "--force-exclude").paths == ["m.onnx"]
    assert project.check(*skipped, "--force-exclude").code == 0


def test_init_writes_contracts_that_hold_until_the_interface_changes(project):
    project.write(".onnxlint.toml", "")
    save(project, "m.onnx", linear())
    save(project, "other/m.onnx", linear(width=2))
    assert project.run("init", "m.onnx").code == 0
    assert (project.folder / ".onnxlint.toml").read_text() == (
        '[[model]]\npath = "./m.onnx"\n\n[model.inputs]\nx = "float[N,8]"\n\n[model.outputs]\ny = "float[N,4]"\n'
    )
    assert project.check(".").code == 0
    save(project, "m.onnx", linear(batch=1))
    assert "broken-contract" in project.check("m.onnx").rules
    assert "Kept the contract that m.onnx has" in project.run("init", "m.onnx").out
    assert "broken-contract" in project.check("m.onnx").rules


def test_init_without_a_configuration_starts_one(project):
    (project.folder.parent / ".onnxlint.toml").unlink()
    save(project, "m.onnx", linear())
    assert project.run("init", "m.onnx").code == 0
    text = (project.folder / ".onnxlint.toml").read_text()
    assert text.startswith("## onnxlint reads")
    assert text.endswith('y = "float[N,4]"\n')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".onnxlint.toml", '\ufeff# Ours\r\nfail-on = "error"'),
        ("pyproject.toml", "[tool.onnxlint]\r\n[tool.other]\r\n"),
    ],
)
def test_init_adds_to_a_configuration_whatever_the_names(project, name, text):
    def odd(rows):
        model = parse("(float[?,3] x, seq(int64[2]) s, float k) => (float[?,3] y)", "y = Relu(x)")
        model.graph.input[0].name = model.graph.node[0].input[0] = 'in"put.1\\\né'
        model.graph.input[0].type.tensor_type.shape.dim[0].MergeFrom(onnx.TensorShapeProto.Dimension(**rows))
        return model

    path = project.write(name, text)
    shapes = {"a[1].onnx": {}, "a*.onnx": {"dim_param": "n, [m]"}, "b.onnx": {"dim_param": "7"}}
    for file, rows in shapes.items():
        save(project, file, odd(rows))
    assert project.run("init", ".").code == 0
    save(project, "a1.onnx", linear())
    written = path.read_bytes()
    assert written.startswith(text.encode())
    assert written.count(b"\n") == written.count(b"\r\n")
    assert project.check(".", "--select", "broken-contract").code == 0

    for file in shapes:
        save(project, file, odd({"dim_value": 7}))
    broken = project.check(".", "--select", "broken-contract")
    assert {file["path"] for file in broken.files if file["findings"]} == {f"./{file}" for file in shapes}


@pytest.mark.parametrize(("text", "error"), [("", "the file is empty"), ("model = []", "cannot be added")])
def test_init_changes_nothing_when_it_fails(project, text, error):
    path = project.write(".onnxlint.toml", text)
    save(project, "good.onnx", linear())
    if not text:
        project.write("zero.onnx", b"")
    result = project.run("init", ".")
    assert (result.code, path.read_text()) == (2, text)
    assert error in result.err


def test_another_release_of_a_target_is_another_finding(project):
    save(project, "m.onnx", parse("(uint8[N] x) => (uint8[N] y)", "y = Add(x, x)"))
    record(project, "m.onnx", "--target", "onnxruntime:1.20")
    assert project.check("m.onnx", *BASELINE, "--target", "onnxruntime:1.20").findings == []
    assert subjects(project.check("m.onnx", *BASELINE, "--target", "onnxruntime:1.19")) == ["Add on onnxruntime:1.19"]


def test_another_domain_is_another_finding(project):
    save(project, "m.onnx", parse("(float[N] x) => (float[N] y)", "y = acme.v1.Fuse(x)"))
    record(project)
    save(project, "m.onnx", parse("(float[N] x) => (float[N] y)", "y = acme.v2.Fuse(x)"))
    assert "acme.v2" in subjects(project.check(".", *BASELINE))
