import dataclasses

import pytest
import yaml
from dvc_project import Dvc

from .files import EXAMPLES, ROOT, documented, read_yaml

pytestmark = pytest.mark.unsanitized

MANIFEST = ".pre-commit-hooks.yaml"
SOUND = b"\0\0\x80?\0\0\0@"
NOT_A_NUMBER = b"\0\0\xc0\x7f\0\0\0@"


def model_with_data(location):
    return f"""<ir_version: 8, opset_import: ["" : 17]>
    g (float[N,2] x) => (float[N,2] y) <float[2] w = ["location": "{location}"]> {{ y = Add(x, w) }}""".encode()


@pytest.fixture
def install(origin):
    """Installs a hook from a repository that holds the manifest."""
    hooks = dataclasses.replace(origin, folder=origin.folder.parent / "hooks")
    origin.git("init", "--quiet", str(hooks.folder))
    revision = hooks.commit({MANIFEST: (ROOT / MANIFEST).read_bytes()})

    def install(hook):
        config = {"repos": [{"repo": str(hooks.folder), "rev": revision, "hooks": [hook]}]}
        origin.commit({".pre-commit-config.yaml": yaml.safe_dump(config).encode()})
        assert origin.run("pre-commit", "install").returncode == 0

    return install


def try_commit(repository, files):
    repository.add(files)
    return repository.run("git", "commit", "--message=Export")


def test_the_hooks_differ_only_in_where_the_program_comes_from():
    built, system = read_yaml(MANIFEST)
    assert {key for key in built | system if built.get(key) != system.get(key)} == {"id", "description", "language"}


def test_a_faulty_model_stops_the_commit(origin, install):
    install({"id": "onnxlint-system"})
    done = try_commit(origin, {"--help.onnx": "good.onnx", "my models/M.ONNX": "folded.onnx", "notes.txt": b"x"})
    assert done.returncode == 1
    assert "constant-folded-input" in done.stdout
    assert "Linted 2 files" in done.stdout
    assert try_commit(origin, {"my models/M.ONNX": "good.onnx"}).returncode == 0


def test_an_excluded_model_does_not(origin, install):
    install({"id": "onnxlint-system"})
    done = try_commit(origin, {".onnxlint.toml": b'exclude = ["vendor"]', "vendor/m.onnx": "folded.onnx"})
    assert (done.returncode, "Passed" in done.stdout) == (0, True), done.stdout


def test_a_model_that_the_configuration_includes_is_linted(origin, install):
    install({"id": "onnxlint-system"})
    done = try_commit(origin, {".onnxlint.toml": b'include = ["*.pb"]', "m.pb": "folded.onnx"})
    assert (done.returncode, "constant-folded-input" in done.stdout) == (1, True), done.stdout


def test_the_documented_local_hook_is_the_same_hook():
    [config] = map(yaml.safe_load, documented("repo: local"))
    local, (built, _) = config["repos"][0]["hooks"][0], read_yaml(MANIFEST)
    assert local.keys() ^ built.keys() == {"additional_dependencies", "description"}
    assert all(local[key] == built[key] for key in local.keys() & built.keys())


@pytest.mark.parametrize("location", ["w.data", "weights/part 1", "weights.onnx"])
def test_a_change_to_external_data_alone_stops_the_commit(origin, install, location):
    origin.commit({"a/m.onnxtxt": model_with_data(location), f"a/{location}": SOUND, "a/old.onnx": "folded.onnx"})
    install({"id": "onnxlint-system"})
    assert try_commit(origin, {"a/notes.bin": b"\0"}).returncode == 0
    assert try_commit(origin, {f"a/{location}": SOUND[4:] * 2}).returncode == 0
    done = try_commit(origin, {f"a/{location}": NOT_A_NUMBER})
    assert (done.returncode, "non-finite-weight" in done.stdout) == (1, True), done.stdout
    assert "old.onnx" not in done.stdout


@pytest.mark.parametrize("command", ["git rm -q v1.bin", "git mv v1.bin v2.bin", "ln -sf v2.bin w", "git rm -q w"])
def test_so_does_data_that_is_gone(origin, install, command):
    (origin.folder / "w").symlink_to("v1.bin")
    origin.commit({"m.onnxtxt": model_with_data("w"), "v1.bin": SOUND})
    install({"id": "onnxlint-system", "args": ["--fail-on", "error", "--"]})
    origin.run("sh", "-c", command)
    done = try_commit(origin, {})
    assert (done.returncode, "missing-external-data" in done.stdout) == (1, True), done.stdout

    origin.git("commit", "--no-verify", "--message=Anyway")
    for choice in (["--all-files"], ["--from-ref=HEAD~1", "--to-ref=HEAD"]):
        assert "missing-external-data" in origin.run("pre-commit", "run", *choice).stdout


def test_the_first_commit(origin):
    origin.add({"m.onnx": "folded.onnx", "notes.txt": b"x"})
    assert origin.run("onnxlint", "check", "--pre-commit", "notes.txt").returncode == 0
    assert origin.run("onnxlint", "check", "--pre-commit", "notes.txt", "m.onnx").returncode == 1
    assert origin.run("onnxlint", "check", "--pre-commit", "typo.onnx").returncode == 2


@pytest.mark.parametrize("tracked", ["models/m.onnxtxt", "models/w.data", "models"])
def test_a_commit_of_a_dvc_pointer_lints_what_it_stands_for(origin, install, tracked):
    dvc = Dvc.init(origin.folder)
    for name, content in {"models/m.onnxtxt": model_with_data("w.data"), "models/w.data": SOUND}.items():
        (origin.folder / name).parent.mkdir(exist_ok=True)
        (origin.folder / name).write_bytes(content)
    dvc.add(tracked)
    install({"id": "onnxlint-system"})
    if tracked.endswith("onnxtxt"):
        (origin.folder / tracked).write_bytes(model_with_data("other.data"))
    else:
        (origin.folder / "models/w.data").write_bytes(NOT_A_NUMBER)
    dvc.add(tracked)
    done = try_commit(origin, {})
    assert (done.returncode, "Linted 1 file" in done.stdout) == (1, True), done.stdout


def test_what_dvc_has_not_fetched_stops_only_a_commit_that_changes_it(origin, install):
    dvc = Dvc.init(origin.folder)
    (origin.folder / "a.onnx").write_bytes((EXAMPLES / "good.onnx").read_bytes())
    (origin.folder / "b.onnx").write_bytes((EXAMPLES / "good.onnx").read_bytes())
    dvc.lock({"first": ["a.onnx"], "second": ["b.onnx"]})
    install({"id": "onnxlint-system"})
    (origin.folder / "b.onnx").write_bytes((EXAMPLES / "good.onnx").read_bytes() + b"\x32\x01x")
    dvc.lock({"first": ["a.onnx"], "second": ["b.onnx"]})
    (origin.folder / "a.onnx").unlink()
    assert try_commit(origin, {"picture.png": b"\0"}).returncode == 0
    assert "dvc pull a.onnx" in origin.run("pre-commit", "run", "--all-files").stdout
