"""Models and data that DVC keeps out of Git."""

import shutil

import pytest
from dvc_project import Dvc
from model_history import Repository, linear

MODEL = "models/v1/m.onnx"
WAYS = {
    "pointer": lambda dvc: dvc.add(MODEL),
    "folder": lambda dvc: dvc.add("models"),
    "pipeline": lambda dvc: dvc.lock({"export": [MODEL]}),
    "pipeline's folder": lambda dvc: dvc.lock({"export": ["models/v1"]}),
    "pipeline elsewhere": lambda dvc: dvc.lock({"export": [MODEL]}, at="pipelines"),
}


@pytest.fixture
def repo(project):
    return Repository.create(project)


@pytest.fixture
def dvc(project):
    return Dvc.init(project.folder)


@pytest.fixture(params=WAYS)
def record(request, repo, dvc):
    """Saves the model and has DVC track it, in each of the ways."""

    def record(model):
        repo.save(MODEL, model)
        WAYS[request.param](dvc)

    return record


def assert_fails(result, *words):
    assert result.code == 2, result
    assert all(word in result.err for word in words), result.err


def test_a_changed_model_is_linted_and_compared(repo, record):
    record(linear())
    base = repo.commit()
    assert (repo.changed_since(base), repo.diff(base)) == ([], (0, {}))
    repo.save(MODEL, linear(1))
    assert repo.changed_since(base) == [MODEL]
    record(linear(batch=1))
    repo.commit()
    assert repo.changed_since(base) == [MODEL]
    code, models = repo.diff(base)
    assert (code, list(models), models[MODEL]["status"]) == (1, [MODEL], "modified")


def test_a_model_that_was_not_pulled_does_not_pass(repo, dvc, record):
    repo.save("other.onnx", linear())
    record(linear())
    base = repo.commit()
    record(linear(1))
    repo.commit()
    dvc.forget(MODEL)
    repo.git("clean", "-fdxq")
    for command in (["check", "."], ["check", "models"], ["check", MODEL], ["audit", "."], ["inspect", MODEL]):
        assert_fails(repo.run(*command), "DVC has not fetched", "dvc pull models")
    for command in (["check", "--changed-since"], ["diff", "--base"]):
        assert_fails(repo.run(*command, base), "dvc pull models")
        assert_fails(repo.run(*command, base, MODEL), "dvc pull models")
        assert repo.run(*command, "HEAD").code == 0
    assert repo.run("check", "other.onnx").code == 0
    repo.project.write(".onnxlint.toml", 'exclude = ["models"]')
    assert repo.run("check", ".").code == 0


def test_a_file_left_from_before_the_record_changed_does_not_pass(repo, record):
    record(linear())
    base = repo.commit()
    record(linear(batch=1))
    repo.commit()
    repo.save(MODEL, linear())
    for command in (["check", "--changed-since"], ["diff", "--base"]):
        assert_fails(repo.run(*command, base), "older than DVC's record", f"dvc pull {MODEL}")


def test_an_old_version_that_was_not_fetched_gets_the_command(repo, dvc, record):
    record(linear())
    base = repo.commit()
    dvc.forget()
    record(linear(1))
    assert repo.changed_since(base) == [MODEL]
    assert_fails(repo.run("diff", "--base", base), base, f"dvc fetch --all-branches {MODEL}")


def test_a_rename_hides_no_break(repo, dvc):
    repo.save("v1/m.onnx", linear())
    dvc.add("v1")
    repo.commit()
    shutil.rmtree(repo.project.folder / "v1")
    (repo.project.folder / "v1.dvc").unlink()
    assert repo.diff("HEAD")[1]["v1/m.onnx"]["status"] == "removed"
    repo.save("v2/m.onnx", linear(batch=1))
    dvc.add("v2")
    code, models = repo.diff("HEAD")
    assert (code, models["v2/m.onnx"]["old_path"]) == (1, "v1/m.onnx")
    dvc.forget()
    dvc.add("v2")
    assert_fails(repo.run("diff", "--base", "HEAD"), "dvc fetch --all-branches v1")


def test_only_what_changed_in_a_folder_counts(repo, dvc):
    for name in ("same", "edited", "lost"):
        repo.save(f"zoo/{name}.onnx", linear())
    dvc.add("zoo")
    repo.commit()
    repo.save("zoo/edited.onnx", linear(1))
    dvc.add("zoo")
    repo.save("zoo/new.onnx", linear(2))
    assert repo.changed_since("HEAD") == ["zoo/edited.onnx", "zoo/new.onnx"]
    assert [model["status"] for model in repo.diff("HEAD")[1].values()] == ["modified", "added"]
    (repo.project.folder / "zoo/lost.onnx").unlink()
    assert_fails(repo.run("check", "zoo"), "dvc pull zoo/lost.onnx")


@pytest.mark.parametrize("tracked", [["weights/w"], ["weights"], ["m.onnx", "weights/w"]])
def test_external_data(repo, dvc, tracked):
    base = "HEAD~1"
    for seed in (0, 1):
        repo.save("m.onnx", linear(seed), data="weights/w")
        dvc.add(*tracked)
        repo.commit()
    assert (repo.changed_since("HEAD"), repo.changed_since(base)) == ([], ["m.onnx"])
    code, models = repo.diff(base)
    assert (code, [weight["name"] for weight in models["m.onnx"]["weights"]]) == (0, ["w"])
    dvc.forget(*tracked)
    assert repo.run("check", "--changed-since", base).code > 0
    assert repo.run("diff", "--base", base).code == 2
    assert repo.changed_since("HEAD") == []


def test_removing_a_model_makes_no_other_suspect(repo, dvc):
    for name in ("kept.onnx", "gone.onnx"):
        repo.save(name, linear())
        dvc.add(name)
    repo.commit()
    dvc.forget("kept.onnx", "gone.onnx")
    repo.git("rm", "gone.onnx.dvc")
    assert repo.changed_since("HEAD") == []
    assert repo.diff("HEAD")[1]["gone.onnx"]["status"] == "removed"


def test_moving_a_model_from_git_to_dvc_is_compared(repo, dvc):
    repo.save("m.onnx", linear())
    repo.commit()
    repo.git("rm", "--cached", "m.onnx")
    repo.save("m.onnx", linear(batch=1))
    dvc.add("m.onnx")
    assert repo.diff("HEAD")[0] == 1
    dvc.forget("m.onnx")
    assert_fails(repo.run("diff", "--base", "HEAD"), "dvc pull m.onnx")


@pytest.mark.parametrize(
    ("config", "objects"),
    [
        ("[cache]\n    dir = ../../shared\n", "../shared/files/md5"),
        ('[core]\n    dir = x\n[cache]\r\n    type = symlink\r\n    dir = "../../a, b"\r\n', "../a, b/files/md5"),
        ("", ".dvc/cache"),
    ],
)
def test_the_cache_is_found_where_dvc_keeps_it(repo, dvc, config, objects):
    repo.project.write(".dvc/config.local", config)
    dvc.objects = repo.project.folder / objects
    repo.save("m.onnx", linear())
    dvc.add("m.onnx")
    repo.commit()
    repo.save("m.onnx", linear(batch=1))
    assert repo.diff("HEAD")[0] == 1


@pytest.mark.parametrize("variable", ["DVC_GLOBAL_CONFIG_DIR", "DVC_SYSTEM_CONFIG_DIR"])
@pytest.mark.parametrize("command", ["check", "baseline"])
def test_no_output_replaces_a_configuration_of_dvc(repo, dvc, command, variable):
    repo.save(MODEL, linear())
    dvc.add("models")
    repo.project.write("settings/config", "[core]\n")
    config = repo.project.folder / "settings/config"
    result = repo.run(command, ".", "-o", "settings/config", env={variable: str(config.parent)})
    assert_fails(result, "which this run reads")
    assert config.read_text() == "[core]\n"


@pytest.mark.parametrize(
    "command",
    [
        ["check", "--pre-commit", "-o"],
        ["check", "--pre-commit", "--fix-output"],
        ["check", "--changed-since", "HEAD", "-o"],
        ["diff", "--base", "HEAD", "-o"],
    ],
)
def test_no_output_replaces_a_record_that_only_the_git_step_reads(repo, dvc, command):
    repo.save("m.onnx", linear())
    repo.project.write("data/labels.txt", "cat")
    dvc.add("data/labels.txt")
    repo.commit()
    repo.save("m.onnx", linear(1))
    pointer = repo.project.folder / "data/labels.txt.dvc"
    before = pointer.read_text()
    assert_fails(repo.run(*command, "data/labels.txt.dvc", "m.onnx"), "which this run reads")
    assert pointer.read_text() == before


def test_a_model_that_is_a_link_into_the_cache(repo, dvc):
    path = repo.save("m.onnx", linear())
    dvc.add("m.onnx")
    path.unlink()
    path.symlink_to(next(dvc.objects.glob("*/*")))
    repo.commit()
    assert repo.changed_since("HEAD") == []


@pytest.mark.parametrize(
    ("stage", "pipeline"),
    [
        ("s", "stages: {s: {wdir: ../built}}"),
        ("s", "vars: [{out: {dirs: [x, built]}}]\nstages: {s: {wdir: '../${out.dirs[1]}'}}"),
        ("s", "stages: {s: {wdir: '../${where}'}}"),
        ("s", "vars: ['../more.json:there']\nstages: {s: {wdir: '../${there}'}}"),
        ("s@built", "stages: {s: {foreach: [x, built], do: {wdir: '../${item}'}}}"),
        ("s@built", "stages: {s: {foreach: '${places}', do: {wdir: '../${item}'}}}"),
        ("s@1", "stages: {s: {foreach: [{d: x}, {d: built}], do: {wdir: '../${item.d}'}}}"),
        ("s@bu", "stages: {s: {foreach: {bu: {d: ilt}}, do: {wdir: '../${key}${item.d}'}}}"),
        ("s@a-b-to0", "stages: {s: {matrix: {kind: [a, a-b], to: [{d: built}]}, wdir: '../${item.to.d}'}}"),
    ],
)
def test_the_outputs_of_a_stage_start_from_its_folder(repo, dvc, stage, pipeline):
    repo.project.write("flow/params.yaml", "where: built\nplaces: [built]")
    repo.project.write("more.json", '{"there": "built"}')
    repo.save("built/m.onnx", linear())
    dvc.lock({stage: ["built/m.onnx"]}, pipeline, at="flow", wdir="../built")
    assert repo.run("check", ".").code == 0
    dvc.forget("built/m.onnx")
    assert_fails(repo.run("check", "built"), "dvc pull built/m.onnx")


def test_what_cannot_be_a_model_of_dvc_need_not_be_pulled(repo, dvc):
    names = ["data.csv", "live", "plots", "scores", "earlier.onnx"]
    for name in ("data.csv", "live/a", "plots/a", "scores/a", "earlier.onnx"):
        repo.project.write(name, name)
    repo.save("m.onnx", linear())
    pipeline = "stages: {s: {outs: [data.csv, {live: {cache: false}}], plots: [plots], metrics: [./scores]}}"
    dvc.lock({"s": names[:-1], "dropped": names[-1:]}, pipeline)
    dvc.forget(*names)
    assert repo.project.check(".").code == 0


def test_a_folder_whose_listing_shows_no_model_need_not_be_pulled(repo, dvc):
    repo.save("m.onnx", linear())
    repo.project.write("images/1.png", b"\0")
    dvc.add("images")
    shutil.rmtree(repo.project.folder / "images")
    assert repo.run("check", ".").code == 0
    dvc.forget()
    assert_fails(repo.run("check", "."), "may hold models", "`exclude`")
    repo.commit()
    repo.project.write("logo.png", b"\0")
    assert repo.changed_since("HEAD") == []


def test_a_pointer_that_lists_its_files_needs_no_cache(project):
    project.write(
        "zoo.dvc", "outs:\n- path: zoo\n  files:\n  - {relpath: a.onnx, version_id: x}\n  - {relpath: b.txt}\n"
    )
    result = project.run("check", ".")
    assert_fails(result, "dvc pull zoo/a.onnx")
    assert "b.txt" not in result.err


def test_naming_a_pointer_lints_its_model(repo, dvc):
    repo.project.model("my model.onnx", unused=["mask"])
    dvc.add("my model.onnx")
    assert repo.project.check("my model.onnx.dvc").rules == ["unused-input"]
    dvc.forget("my model.onnx")
    assert_fails(repo.run("check", "my model.onnx.dvc"), "dvc pull 'my model.onnx'")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"m.onnx.dvc": "outs:\n<<<<<<< HEAD\n- md5: a\n=======\n- md5: b\n"}, "cannot read `m.onnx.dvc`"),
        ({"m.onnx.dvc": ""}, "no list of `outs`"),
        ({"m.onnx.dvc": "outs: [{md5: a}]"}, "has no `path`"),
        ({"m.onnx.dvc": "[" * 100_000}, "not valid YAML"),
        ({"dvc.lock": "schema: '2.0'", "dvc.yaml": "stages: ["}, "`dvc.yaml` is not valid YAML"),
        ({"dvc.lock": "{schema: '2.0', stages: {s: {}}}", "dvc.yaml": "stages: {s: {wdir: '${x}'}}"}, "`wdir`"),
    ],
    ids=range(6),
)
def test_a_record_that_cannot_be_read_does_not_pass(project, files, cause):
    project.model("other.onnx")
    for name, text in files.items():
        project.write(name, text)
    assert_fails(project.run("check", "."), cause)
