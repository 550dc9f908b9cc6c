"""Small models that differ in one way, and real Git repositories to keep them in."""

import json
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import onnx
import text_models
from onnx import numpy_helper


def parse(signature, nodes, **versions):
    return text_models.parse(f"g {signature} {{ {nodes} }}", **versions)


def linear(seed=0, *, batch="N", name="x", weight="w", width=8):
    """`y = name @ weight + b`. The seed changes `weight` alone."""
    signature = f"(float[{batch},{width}] {name}) => (float[{batch},4] y)"
    model = parse(signature, f"h = MatMul({name}, placeholder) y = Add(h, b)")
    model.graph.node[0].input[1] = weight
    values = np.random.default_rng(seed).normal(size=(width, 4)).astype(np.float32)
    bias = np.arange(4, dtype=np.float32)
    model.graph.initializer.extend([numpy_helper.from_array(values, weight), numpy_helper.from_array(bias, "b")])
    return model


def save(project, name, model, data=None):
    """With its weights in the file `data`, if that is given."""
    path = project.write(name, b"")
    if data:
        (path.parent / data).parent.mkdir(exist_ok=True)
        (path.parent / data).unlink(missing_ok=True)
        for tensor in model.graph.initializer:
            onnx.external_data_helper.set_external_data(tensor, data)
    onnx.save(model, path, format="protobuf")
    return path


def diff(project, old, new, *arguments):
    """The exit code and the entry of `old.onnx` against `new.onnx`."""
    save(project, "old.onnx", old)
    save(project, "new.onnx", new)
    result = project.run("diff", "old.onnx", "new.onnx", "--format", "json", *arguments)
    assert result.err == "", result.err
    (model,) = json.loads(result.out)["models"]
    return result.code, model


@dataclass
class Repository:
    """A project under Git, out of reach of the machine's own Git settings."""

    project: object

    @property
    def environment(self):
        settings = self.project.folder.parent / "gitconfig"
        return {"GIT_CONFIG_GLOBAL": str(settings), "GIT_CONFIG_NOSYSTEM": "1"}

    @classmethod
    def create(cls, project, lfs=()):
        repository = cls(project)
        for key, value in {"user.name": "Test", "user.email": "test@example.com"}.items():
            repository.git("config", "--global", key, value)
        repository.git("init", "--initial-branch", "main")
        if lfs:
            repository.git("lfs", "install")
            repository.git("lfs", "track", *lfs)
        return repository

    def shell(self, command, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=self.project.folder,
            env=inherited | self.environment | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def git(self, *arguments, **environment):
        return self.shell(["git", *arguments], **environment)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")

    def clone(self, *options, **environment):
        folder = self.project.folder.parent / "clone"
        self.git("clone", *options, self.project.folder.as_uri(), str(folder), **environment)
        return Repository(type(self.project)(self.project.binary, folder))

    def save(self, name, model, data=None):
        return save(self.project, name, model, data)

    def run(self, *arguments, env=None, **options):
        return self.project.run(*arguments, env=self.environment | (env or {}), **options)

    def changed_since(self, revision, *arguments, **options):
        """The models that are linted."""
        result = self.run("check", "--format", "json", "--changed-since", revision, *arguments, **options)
        assert result.err == "", result.err
        return [os.path.normpath(path) for path in result.paths]

    def diff(self, revision, *arguments, **options):
        """The exit code, and each model's entry by its path."""
        result = self.run("diff", "--format", "json", "--base", revision, *arguments, **options)
        assert result.err == "", result.err
        return result.code, {os.path.normpath(model["path"]): model for model in json.loads(result.out)["models"]}
