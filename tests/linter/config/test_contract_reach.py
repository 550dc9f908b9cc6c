"""A contract or a target that the user has stated is checked, or the run says that it was not."""

import pytest
from model_history import Repository


def configure(project, path, more='inputs = ["x"]', top=""):
    project.write(".onnxlint.toml", f"{top}\n[[model]]\npath = {path!r}\n{more}\n")


def outcome(result):
    return result.code, [(finding["rule"], finding["severity"]) for finding in result.findings]


CLEAN = (0, [])
UNMATCHED = (1, [("unmatched-model", "warning")])
NOTED = (0, [("unmatched-model", "note")])
BROKEN = (1, [("broken-contract", "error")])
LIDAR = 'inputs = ["x", "lidar"]'


@pytest.mark.parametrize(
    "path", ["models/fusion.onnx", "fusion.onnx", "models/fusion*", "models/old/", "**/fusion.onnx"]
)
@pytest.mark.parametrize("folder", [".", "models"])
def test_a_contract_that_a_rename_left_behind_fails_a_search(project, path, folder):
    project.model("models/net.onnx")
    project.write("models/fusion.py", "")
    project.write("models/old/README", "")
    configure(project, path, top='select = ["validity"]')
    result = project.check(folder)
    assert outcome(result) == UNMATCHED
    assert (result.paths[-1], result.findings[0]["location"]["line"]) == (".onnxlint.toml", 2)
    assert result.findings[0]["notes"] == ["`models/net.onnx` has no contract"]


def test_a_pattern_may_lead_out_of_the_folder_of_the_configuration(project):
    project.model("models/net.onnx")
    project.write("ci/lint.toml", "[[model]]\npath = '../models/fusion.onnx'\ntargets = ['onnxruntime']")
    assert outcome(project.check("models", "--config=ci/lint.toml")) == UNMATCHED


def test_each_path_of_an_entry_is_judged(project):
    project.model("a.onnx")
    configure(project, ["a.onnx", "b.onnx"])
    assert outcome(project.check(".")) == UNMATCHED
    configure(project, ["a.onnx", "exports/*.onnx"])
    assert outcome(project.check(".")) == NOTED
    configure(project, "b.onnx", 'ignore = ["waste"]')
    assert outcome(project.check(".")) == NOTED


def test_a_run_of_some_files_does_not_fail_for_the_others(project):
    for name in ("models/a.onnx", "models/b.onnx", "models/named.pb", "other/c.onnx"):
        project.model(name)
    for path in ("models/a.onnx", "a.onnx", "models/a*", "*.pb"):
        configure(project, path)
        for named in ("models/b.onnx", "other", "."):
            assert outcome(project.check(named, "--force-exclude")) == CLEAN
    configure(project, "models/unbuilt.onnx")
    assert outcome(project.check("other")) == outcome(project.check("other/c.onnx")) == CLEAN
    assert outcome(project.check("models/b.onnx")) == NOTED


@pytest.mark.parametrize("path", ["models/big.onnx", "big.onnx", "models/b*.onnx"])
def test_a_model_that_dvc_has_not_fetched_is_not_missing(project, path):
    repo = Repository.create(project)
    project.write(".dvc/config", "")
    project.write("models/big.onnx.dvc", f"outs:\n- md5: {'a' * 32}\n  size: 9\n  hash: md5\n  path: big.onnx\n")
    repo.commit()
    project.model("models/small.onnx")
    configure(project, path)
    assert outcome(repo.run("--changed-since=HEAD", "--format=json")) == CLEAN


def test_a_missing_model_can_be_accepted(project):
    project.model("a.onnx")
    allow = '[[allow]]\nrule = "unmatched-model"\nsubject = "b.onnx"\nreason = "exported at night"'
    configure(project, "b.onnx", f'inputs = ["x"]\n{allow}')
    assert outcome(project.check(".")) == CLEAN
    configure(project, "b.onnx", top='ignore = ["unmatched-model"]')
    assert outcome(project.check(".")) == CLEAN


def test_a_run_of_changes_fails_for_a_rename_and_not_for_a_model_that_was_never_there(project):
    repo = Repository.create(project)
    project.model("models/fusion.onnx")
    configure(project, "models/fusion.onnx", 'inputs = ["x"]\n[[model]]\npath = "build/big.onnx"\ninputs = ["x"]')
    repo.commit()

    def check():
        return outcome(repo.run("--changed-since=HEAD", "--format=json"))

    project.model("models/new.onnx")
    assert check() == outcome(repo.run("--pre-commit", "models/new.onnx", "--format=json")) == CLEAN
    repo.git("mv", "models/fusion.onnx", "net.onnx")
    assert check() == outcome(repo.run("--pre-commit", "net.onnx", "--format=json")) == UNMATCHED
    repo.commit()
    configure(project, "nett.onnx")
    assert check() == UNMATCHED


@pytest.mark.parametrize(
    ("path", "named"),
    [
        ("releases/v3/m.onnx", "deploy/prod/m.onnx"),
        ("releases/*/m.onnx", "deploy"),
        ("releases/v3/m.onnx", "latest.onnx"),
        ("latest.onnx", "releases/v3/m.onnx"),
        ("deploy/prod/m.onnx", "releases"),
        ("deploy/*/m.onnx", "."),
        ("prod/", "."),
    ],
)
def test_a_contract_holds_under_every_name_of_its_model(project, path, named):
    project.model("releases/v3/m.onnx")
    (project.folder / "deploy").mkdir()
    (project.folder / "deploy/prod").symlink_to("../releases/v3")
    if "latest.onnx" in (path, named):
        (project.folder / "latest.onnx").symlink_to("deploy/prod/m.onnx")
    configure(project, path, LIDAR)
    assert outcome(project.check(named)) == BROKEN


def test_links_to_one_file_in_a_cache_keep_their_own_contracts(project):
    blob = project.model("cache/blob")
    for name in ("a.onnx", "b.onnx"):
        (project.folder / name).symlink_to(blob)
    configure(project, "a.onnx", LIDAR)
    assert (outcome(project.check("a.onnx")), outcome(project.check("b.onnx"))) == (BROKEN, CLEAN)


def test_the_entry_for_the_name_that_is_linted_comes_last(project):
    (project.folder / "latest.onnx").symlink_to(project.model("v3.onnx"))
    configure(project, "latest.onnx", f'inputs = ["x"]\n[[model]]\npath = "v3.onnx"\n{LIDAR}')
    assert (outcome(project.check("latest.onnx")), outcome(project.check("v3.onnx"))) == (CLEAN, BROKEN)


@pytest.mark.parametrize("top", ['select = ["validity"]', 'ignore = ["interface"]', "select = []"])
def test_a_contract_turns_its_rule_on(project, top):
    project.model("m.onnx")
    project.write(".onnxlint.toml", top)
    assert outcome(project.check("m.onnx", "--expect-inputs=x,lidar")) == BROKEN
    assert outcome(project.check("m.onnx", "--expect-outputs=z", "--select=waste")) == BROKEN
    configure(project, "m.onnx", LIDAR, top)
    assert outcome(project.check("m.onnx")) == BROKEN


@pytest.mark.parametrize(
    ("top", "flags"),
    [
        ('ignore = ["broken-contract"]', []),
        ("", ["--select=validity"]),
        ("", ["--ignore=interface"]),
        ("", ["--ignore=broken-contract", "--expect-inputs=lidar"]),
    ],
)
def test_a_contract_that_is_left_out_on_purpose_is_named_as_unchecked(project, top, flags):
    project.model("m.onnx")
    configure(project, "m.onnx", LIDAR, top)
    result = project.check("m.onnx", *flags)
    assert (outcome(result), result.files[0]["skipped"]) == (CLEAN, ["contract"])


def test_a_target_turns_its_rules_on_unless_some_were_chosen(project):
    project.model("m.onnx")
    project.write("npu.toml", 'format = 1\nname = "npu"\n[operators]\nRelu = false')
    assert project.check("m.onnx", "--target=npu.toml", "--select=security").rules == ["unsupported-operator"]
    assert project.check("m.onnx", "--target=npu.toml", "--select=target-fallback").rules == []
    configure(project, "m.onnx", 'targets = ["npu.toml"]', 'select = ["security"]')
    assert project.check("m.onnx").rules == ["unsupported-operator"]


@pytest.mark.parametrize(
    ("top", "flags"),
    [
        ("select = []", []),
        ('ignore = ["all"]', []),
        ('select = ["waste"]', ["--ignore=waste"]),
        ("", ["--select=custom"]),
        ("", ["--select=unsupported-operator"]),
        ("", ["--select=breaking-change"]),
        ("", ["--select=broken-contract"]),
    ],
)
@pytest.mark.parametrize("command", [["check"], ["audit"], ["baseline", "--output=-"]])
def test_a_selection_that_checks_nothing_is_refused(project, command, top, flags):
    project.model("m.onnx")
    project.write("lint.toml", top)
    result = project.run(*command, "m.onnx", "--config=lint.toml", *flags)
    assert (result.code, result.out) == (2, "")
    assert "no rule is left" in result.err


def test_a_rule_about_runtimes_that_needs_no_target_can_be_selected_alone(project):
    project.model("m.onnx")
    assert outcome(project.check("m.onnx", "--select=ambiguous-pooling")) == CLEAN


def test_some_models_may_do_without_rules(project):
    project.model("vendor/m.onnx", unused=["mask"])
    configure(project, "vendor/", "select = []")
    assert outcome(project.check("vendor/m.onnx")) == CLEAN
    configure(project, "vendor/", 'select = ["unused-input"]', "select = []")
    assert project.check(".").rules == ["unused-input"]
