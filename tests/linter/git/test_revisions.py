"""`diff --base` and `check --changed-since`, in real repositories and with the real Git LFS."""

import re

import pytest
from model_history import Repository, linear, parse

LFS = ["*.onnx", "*.data"]

WITH_AND_WITHOUT_LFS = [pytest.param([], id="plain"), pytest.param(LFS, id="lfs", marks=pytest.mark.not_under_wine)]
pytestmark = pytest.mark.runs_git


@pytest.fixture
def repo(project):
    return Repository.create(project)


def statuses(models):
    return {path: model["status"] for path, model in models.items()}


def advice(result):
    """The first command that a failed run suggests."""
    assert result.code == 2
    return re.search(r"run `(git [^`]+)`", result.err)[1]


@pytest.mark.parametrize(
    "odd", ["ünt racked.onnx", pytest.param("ünt racked\n.onnx", marks=pytest.mark.not_on_windows)]
)
def test_every_kind_of_change_counts_and_nothing_else(repo, odd):
    for name in ("same", "committed", "staged", "edited"):
        repo.save(f"{name}.onnx", linear())
    repo.save("gone.onnx", parse("(int64[N] ids) => (int64[N] out)", "out = Neg(ids)"))
    base = repo.commit()
    repo.save("committed.onnx", linear(1))
    repo.commit()
    repo.save("staged.onnx", linear(2))
    repo.git("add", "staged.onnx")
    repo.save("edited.onnx", linear(3))
    repo.save("same.onnx", linear())
    repo.save(f"sub/{odd}", linear())
    (repo.project.folder / "gone.onnx").unlink()

    modified = ["committed.onnx", "edited.onnx", "staged.onnx"]
    assert repo.changed_since(base) == [*modified, f"sub/{odd}"]
    code, models = repo.diff(base)
    assert code == 0
    others = {"gone.onnx": "removed", f"sub/{odd}": "added"}
    assert statuses(models) == dict.fromkeys(modified, "modified") | others
    assert statuses(repo.diff(base, "edited.onnx", "gone.onnx")[1]) == {
        "edited.onnx": "modified",
        "gone.onnx": "removed",
    }
    assert statuses(repo.diff(base, cwd="sub")[1]) == {odd: "added"}


def test_no_change_is_a_clean_run(repo):
    repo.project.model("faulty.onnx", unused=["mask"])
    repo.commit()
    for arguments in (["check", "--changed-since", "HEAD"], ["diff", "--base", "HEAD"]):
        result = repo.run(*arguments)
        assert (result.code, result.err) == (0, "")
        assert "No model changed" in result.out


def test_a_model_that_git_ignores_is_linted_but_not_announced(repo):
    repo.project.write(".gitignore", "build/")
    repo.commit()
    repo.save("build/m.onnx", linear())
    assert repo.changed_since("HEAD") == ["build/m.onnx"]
    assert repo.diff("HEAD") == (0, {})
    assert statuses(repo.diff("HEAD", "build/m.onnx")[1]) == {"build/m.onnx": "added"}


def test_what_the_base_branch_gained_meanwhile_is_no_change(repo):
    repo.save("m.onnx", linear(batch=1))
    repo.commit()
    repo.git("branch", "topic")
    repo.save("m.onnx", linear())
    repo.commit()
    repo.git("switch", "topic")
    assert repo.changed_since("main") == []
    assert repo.diff("main") == (0, {})
    assert repo.diff("main", "--no-merge-base")[0] == 1


@pytest.mark.parametrize("lfs", WITH_AND_WITHOUT_LFS)
def test_external_data_comes_from_the_same_revision(project, lfs):
    repo = Repository.create(project, lfs)
    repo.save("models/a.onnx", linear(0), data="weights/a.data")
    repo.save("models/b.onnx", linear(0), data="b.data")
    repo.commit()
    repo.save("models/a.onnx", linear(1), data="weights/a.data")
    assert repo.git("diff", "--name-only") == "models/weights/a.data"

    assert repo.changed_since("HEAD") == ["models/a.onnx"]
    scratch = project.write("../scratch/keep", "").parent
    code, models = repo.diff("HEAD", env={"TMPDIR": str(scratch)})
    (model,) = models.values()
    assert (code, [weight["name"] for weight in model["weights"]], model["same_weights"]) == (0, ["w"], 1)
    assert model["new_findings"] == model["gone_findings"] == []
    assert [path.name for path in scratch.iterdir() if not path.name.startswith("wine-")] == ["keep"]

    (project.folder / "models/b.data").unlink()
    assert repo.run("check", "--changed-since", "HEAD", "models/b.onnx").code == 1


@pytest.mark.parametrize(
    "data", ["weights.onnx", "sub/W.ONNXTXT", "README.md", pytest.param("w:0", marks=pytest.mark.not_on_windows)]
)
def test_data_counts_whatever_its_name(repo, data):
    repo.save("m.onnx", linear(0), data=data)
    repo.commit()
    assert repo.changed_since("HEAD") == []
    repo.save("m.onnx", linear(1), data=data)
    assert repo.changed_since("HEAD") == repo.changed_since("HEAD", "m.onnx") == ["m.onnx"]
    code, models = repo.diff("HEAD")
    assert (code, list(models), [weight["name"] for weight in models["m.onnx"]["weights"]]) == (0, ["m.onnx"], ["w"])


@pytest.mark.parametrize(
    "command",
    [
        "printf 1234 | dd of=a/v1/w conv=notrunc",
        "rm a/v1/w",
        "git mv a/v1 a/v3",
        "git mv a/w a/renamed",
        "ln -sfn v2 a/current",
        "rm a/current",
        "ln -sf v2/w a/w",
        "cp a/v1/w outside && ln -sf ../outside a/w",
    ],
)
@pytest.mark.not_on_windows
def test_data_counts_through_every_link(repo, command):
    repo.save("a/m.onnx", linear(), data="w")
    repo.shell("cd a && mkdir v1 v2 && cp w v1 && mv w v2 && ln -s v1 current && ln -s current/w w")
    repo.commit()
    repo.shell("printf 1234 | dd of=a/v2/w conv=notrunc")
    assert repo.changed_since("HEAD") == []
    repo.shell(command)
    assert repo.changed_since("HEAD") == ["a/m.onnx"]
    assert "No model changed" not in repo.run("diff", "--base", "HEAD").out


def test_data_that_git_ignores_may_have_changed(repo):
    repo.project.write(".gitignore", "*.data")
    repo.save("m.onnx", linear(), data="m.data")
    repo.commit()
    assert repo.changed_since("HEAD") == ["m.onnx"]
    assert "`./m.onnx` is not compared" in repo.run("diff", "--base", "HEAD").out


@pytest.mark.parametrize("lfs", WITH_AND_WITHOUT_LFS)
def test_a_rename_does_not_hide_a_break(project, lfs):
    repo = Repository.create(project, lfs)
    repo.save("v1.onnx", linear(0))
    repo.save("old/moved.onnx", linear(5, width=16), data="moved.data")
    repo.commit()
    repo.git("mv", "old", "new")
    (project.folder / "v1.onnx").unlink()
    repo.save("v2.onnx", linear(1, batch=1))

    code, models = repo.diff("HEAD")
    assert (code, statuses(models)) == (1, {"new/moved.onnx": "renamed", "v2.onnx": "renamed"})
    assert (models["new/moved.onnx"]["old_path"], models["new/moved.onnx"]["same_weights"]) == ("old/moved.onnx", 2)
    assert [finding["subject"] for finding in models["v2.onnx"]["breaking_changes"]] == ["x"]
    assert repo.diff("HEAD", "v2.onnx")[0] == 1


@pytest.mark.not_on_windows
def test_a_link_is_followed_as_it_was(repo):
    repo.save("v1/m.onnx", linear())
    repo.save("v2/m.onnx", linear(batch=1))
    link = repo.project.folder / "latest.onnx"
    link.symlink_to("v1/m.onnx")
    repo.commit()
    link.unlink()
    link.symlink_to("v2/m.onnx")
    code, models = repo.diff("HEAD")
    assert (code, list(models)) == (1, ["latest.onnx"])
    repo.commit()
    repo.save("v2/m.onnx", linear(1, batch=1))
    assert repo.changed_since("HEAD") == ["latest.onnx", "v2/m.onnx"]


def test_mending_a_broken_file_passes_and_breaking_one_does_not(repo):
    repo.project.write("m.onnx", "<html></html>")
    repo.commit()
    repo.save("m.onnx", linear())
    code, models = repo.diff("HEAD")
    assert (code, [finding["rule"] for finding in models["m.onnx"]["gone_findings"]]) == (0, ["unreadable-model"])
    repo.commit()
    repo.project.write("m.onnx", b"")
    assert repo.run("diff", "--base", "HEAD").code == 2


def test_a_submodule_counts_when_its_commit_changes(repo):
    repo.save("m.onnx", linear())
    repo.commit()
    outer = repo.clone()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(repo.project.folder), "zoo")
    outer.commit()
    assert outer.changed_since("HEAD") == []
    outer.save("zoo/m.onnx", linear(1))
    assert outer.changed_since("HEAD") == ["zoo/m.onnx"]
    assert "lies in a submodule that changed" in outer.run("diff", "--base", "HEAD").out


@pytest.mark.parametrize("revision", ["HEAD~1", "origin/main", "main", "commit"])
def test_a_shallow_clone_gets_the_command_that_mends_it(repo, revision):
    repo.save("m.onnx", linear())
    commit = repo.commit()
    repo.git("switch", "--create", "topic")
    repo.save("m.onnx", linear(batch=1))
    repo.commit()
    clone = repo.clone("--depth", "1")
    revision = commit if revision == "commit" else revision

    failed = clone.run("diff", "--base", revision)
    assert "shallow clone" in failed.err
    assert clone.run("check", "--changed-since", revision).err == failed.err
    clone.shell(advice(failed))
    assert clone.diff(revision)[0] == 1


def test_a_shallow_clone_with_just_the_base_commit_works(repo):
    repo.save("m.onnx", linear())
    older = repo.commit()
    parent = repo.commit()
    repo.save("m.onnx", linear(batch=1))
    repo.commit()
    clone = repo.clone("--depth", "1")
    for commit, is_in_doubt in [(parent, False), (older, True)]:
        clone.git("fetch", "--depth", "1", "origin", commit)
        result = clone.run("diff", "--base", commit)
        assert (result.code, "git fetch --unshallow" in result.out) == (1, is_in_doubt)


@pytest.mark.parametrize("tracked", ["*.onnx", "*.data"])
@pytest.mark.not_under_wine
def test_an_unfetched_pointer_gets_the_command_that_mends_it(project, tracked):
    repo = Repository.create(project, [tracked])
    for seed, batch in enumerate([1, "N"]):
        repo.save("m.onnx", linear(seed, batch=batch), data="m.data")
        repo.commit()
    clone = repo.clone(GIT_LFS_SKIP_SMUDGE="1")

    assert "git lfs pull" in clone.run("check", "--changed-since", "HEAD~1").out
    neither = clone.run("diff", "--base", "HEAD~1")
    assert neither.code == 2
    assert "git lfs pull" in neither.err
    clone.git("lfs", "pull")
    clone.shell(advice(clone.run("diff", "--base", "HEAD~1")))
    code, models = clone.diff("HEAD~1")
    assert (code, [weight["name"] for weight in models["m.onnx"]["weights"]]) == (0, ["w"])


@pytest.mark.not_under_wine
def test_an_unfetched_model_is_suspect_only_if_data_may_have_changed(project):
    repo = Repository.create(project, LFS)
    repo.save("m.onnx", linear(0), data="m.data")
    repo.commit()
    repo.save("m.onnx", linear(1), data="m.data")
    repo.commit()
    repo.project.write("README.md", "Models\n")
    repo.commit()
    clone = repo.clone(GIT_LFS_SKIP_SMUDGE="1")
    assert clone.changed_since("HEAD~1") == []
    assert clone.changed_since("HEAD~2") == ["m.onnx"]


@pytest.mark.not_under_wine
def test_a_linked_worktree_finds_the_store_of_lfs(project):
    repo = Repository.create(project, LFS)
    repo.save("m.onnx", linear())
    repo.commit()
    repo.git("worktree", "add", "../tree")
    repo.save("../tree/m.onnx", linear(batch=1))
    assert repo.diff("HEAD", cwd="../tree")[0] == 1


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["nope"], "Git knows no commit `nope`"),
        (["--output=x"], "Git knows no commit `--output=x`"),
        (["main...HEAD"], "is a range"),
        (["HEAD", "absent.onnx"], "cannot read `absent.onnx`"),
        (["HEAD", "../outside.onnx"], "lies outside the Git repository"),
        (["HEAD", "-"], "is a stream"),
    ],
)
def test_mistakes(repo, arguments, error):
    repo.save("m.onnx", linear())
    repo.save("../outside.onnx", linear())
    repo.commit()
    for command, flag in [("diff", "--base"), ("check", "--changed-since")]:
        result = repo.run(command, f"{flag}={arguments[0]}", *arguments[1:])
        assert result.code == 2
        assert error in result.err


@pytest.mark.not_under_wine
def test_without_a_repository_or_without_git(project):
    project.model("m.onnx")
    ceiling = {"GIT_CEILING_DIRECTORIES": str(project.folder.parent), "LC_ALL": "C"}
    assert "not a git repository" in project.run("diff", "--base", "HEAD", env=ceiling).err
    assert "needs Git on the PATH" in project.run("diff", "--base", "HEAD", env={"PATH": "/nowhere"}).err


@pytest.mark.parametrize("lfs", WITH_AND_WITHOUT_LFS)
@pytest.mark.not_under_wine
def test_the_documented_textconv_driver(project, repository, lfs):
    repo = Repository.create(project, lfs)
    manual = (repository.folder / "docs" / "diff.md").read_text()
    commands = next(block for block in re.findall(r"(?s)```sh\n(.*?)```", manual) if "textconv" in block)
    repo.shell(commands.replace("onnxlint dump", f"{project.binary} dump"))
    repo.project.write("m.onnx", "<html></html>")
    repo.commit()
    for batch in ("N", 1):
        repo.save("m.onnx", linear(batch=batch), data="m.data")
        repo.commit()
    assert "HTML" in repo.git("log", "--patch", "--", "m.onnx")
    shown = repo.git("diff", "HEAD~1", "HEAD", "--", "m.onnx").splitlines()
    assert any(line.startswith("-") and "float[N,4]" in line and "MatMul" in line for line in shown)
    assert any(line.startswith("+") and "float[1,4]" in line and "MatMul" in line for line in shown)


@pytest.mark.parametrize("options", [[], ["--skip-weights"], ["--select", "interface"]])
def test_a_model_that_lost_its_data_does_not_pass(repo, options):
    data = repo.save("m.onnx", linear(), data="m.data").with_name("m.data")
    repo.commit()
    data.write_bytes(data.read_bytes()[:-1])
    result = repo.run("diff", "--base", "main", *options)
    assert (result.code, "its external data `m.data` is too short" in result.err) == (2, True)
    data.unlink()
    result = repo.run("diff", "--base", "main", *options)
    assert (result.code, "its external data `m.data` does not exist" in result.err) == (2, True)
    repo.commit()
    repo.save("m.onnx", linear(), data="m.data")
    assert repo.diff("main", *options)[0] == 0


def test_data_that_is_kept_elsewhere_needs_skip_weights(repo):
    repo.save("m.onnx", linear(), data="m.data").with_name("m.data").unlink()
    repo.commit()
    repo.save("m.onnx", linear(weight="v"), data="m.data").with_name("m.data").unlink()
    assert [repo.run("diff", "--base", "main", *options).code for options in ([], ["--skip-weights"])] == [2, 0]
