"""A pull request loses an input, from the commit to the mended export. The models are real PyTorch exports."""

import onnx
import pytest
from markdown_it import MarkdownIt
from model_history import Repository


@pytest.mark.runs_git
@pytest.mark.parametrize("lfs", [[], pytest.param(["*.onnx"], marks=pytest.mark.not_under_wine)], ids=["plain", "lfs"])
def test_a_pull_request_that_folds_an_input_away(project, repository, lfs):
    def export(name, version):
        model = onnx.load(repository.folder / "examples" / "fusion" / name)
        model.model_version = version
        repo.save("models/fusion.onnx", model)
        repo.commit()

    def review():
        check = repo.run("check", "--changed-since", "main", "--format", "github")
        diff = repo.run("diff", "--base", "main", "--format", "markdown")
        return check, diff, MarkdownIt("commonmark").enable("table").render(diff.out)

    repo = Repository.create(project, lfs=lfs)
    project.write(".onnxlint.toml", "")
    export("good.onnx", 1)
    assert repo.run("init", "models").code == 0
    repo.commit()
    assert repo.run("check", ".").code == 0

    repo.git("switch", "--create", "clip-lidar")
    export("folded.onnx", 2)
    assert (int(repo.git("cat-file", "-s", "HEAD:models/fusion.onnx")) < 200) == bool(lfs)  # A pointer is small.
    check, diff, summary = review()
    assert (check.code, diff.code) == (1, 1)
    annotation = check.out.splitlines()[0]
    assert annotation.startswith("::error file=models/fusion.onnx")
    assert "input `lidar` is missing: it was baked into the graph" in annotation
    assert "2 breaking changes" in summary
    assert "input <code>lidar</code> was removed" in summary
    assert "<td>input</td>\n<td><code>lidar</code></td>\n<td><code>float[batch,4,16,16]</code></td>" in summary

    export("good.onnx", 2)
    check, diff, summary = review()
    assert (check.code, diff.code) == (0, 0)
    assert repo.changed_since("main") == ["models/fusion.onnx"]
    assert "no breaking change" in summary
    assert "lidar" not in summary
