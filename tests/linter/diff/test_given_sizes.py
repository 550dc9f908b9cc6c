"""`onnxlint diff` with `--shape` and `--dim`."""

import contextlib

import numpy as np
import onnxruntime
import pytest
from model_history import Repository, diff, linear, parse


def model(length="T", pairs=False, name="x"):
    """With `pairs`, it runs only at an even length."""
    first = f"h = Reshape({name}, pairs)" if pairs else f"h = Relu({name})"
    constants = " <int64[2] pairs = {-1, 2}>" if pairs else ""
    return parse(f"(float[1,{length}] {name}) => (float y){constants}", f"{first} y = ReduceSum<keepdims = 0>(h)")


def runs(made, length):
    with contextlib.suppress(Exception):
        session = onnxruntime.InferenceSession(made.SerializeToString())
        return bool(session.run(None, {made.graph.input[0].name: np.ones((1, length), np.float32)}))
    return False


def at_nodes(entry):
    return [finding for finding in entry["breaking_changes"] if "fails at" in finding["message"]]


@pytest.mark.parametrize("length", [6, 7])
@pytest.mark.parametrize("flag", ["--dim=T={}", "--dim=L={}", "--shape=x=1,{}"])
def test_a_new_fault_is_a_break_at_its_node_whichever_model_has_the_name(project, flag, length):
    old, new = model("T"), model("L", pairs=True)
    code, entry = diff(project, old, new, flag.format(length))
    assert (entry["sizes"]["old"], entry["sizes"]["new"]) == ("accepted", "accepted" if runs(new, length) else "fails")
    assert [finding["location"]["op_type"] for finding in at_nodes(entry)] == ([] if runs(new, length) else ["Reshape"])
    assert code == 1 or runs(new, length)
    assert not any(finding["severity"] == "error" for finding in entry["new_findings"])


def test_a_shape_follows_a_renamed_input(project):
    assert len(at_nodes(diff(project, model(), model(pairs=True, name="z"), "--shape=x=1,7")[1])) == 1


def test_a_fault_that_the_old_model_had_is_no_break(project):
    code, entry = diff(project, model(pairs=True), model("L", pairs=True), "--dim=T=7")
    assert (code, entry["sizes"]) == (0, {"given": "T=7", "old": "fails", "new": "fails"})


@pytest.mark.parametrize("flag", ["--dim=T=7", "--shape=x=1,7"])
def test_sizes_that_only_one_model_takes(project, flag):
    code, entry = diff(project, model(4), model(), flag)
    assert (code, entry["sizes"]["old"], entry["sizes"]["new"]) == (0, "refused", "accepted")
    code, entry = diff(project, model(), model(4), flag)
    (finding,) = entry["breaking_changes"]
    assert (code, entry["sizes"]["new"]) == (1, "refused")
    assert finding["notes"][-1] == f"input `x` no longer takes {flag.partition('=')[2]}"


@pytest.mark.parametrize(
    ("flag", "listed"),
    [("--dim=Q=7", ["`T`", "`L`"]), ("--shape=z=1,7", ["float[1,T]", "float[1,L]"]), ("--shape=x=7", ["2 axes"])],
)
def test_sizes_that_neither_takes_are_a_usage_error(project, flag, listed):
    diff(project, model("T"), model("L"))
    result = project.run("diff", "old.onnx", "new.onnx", flag)
    assert result.code == 2
    assert all(text in result.err for text in listed), result.err


def test_in_git_a_size_may_be_meant_for_one_model_even_one_that_did_not_change(project):
    repo = Repository.create(project)
    repo.save("a.onnx", model())
    repo.save("b.onnx", linear(0), data="b.data")
    repo.commit()
    repo.save("b.onnx", linear(1), data="b.data")
    code, models = repo.diff("main", "--dim=T=7")
    assert (code, list(models), "sizes" in models["b.onnx"]) == (0, ["b.onnx"], False)
    repo.save("a.onnx", model("L", pairs=True))
    code, models = repo.diff("main", "--dim=T=7")
    assert (code, len(at_nodes(models["a.onnx"]))) == (1, 1)
    assert repo.run("diff", "--base", "main", "--dim=Q=7").code == 2


def product(width, batch="N"):
    return parse(f"(float[{batch},8] x, float[8,{width}] w) => (float[{batch},{width}] y)", "y = MatMul(x, w)")


def test_the_cost_is_a_formula_or_a_number_at_given_sizes(project):
    def macs(*arguments):
        entry = diff(project, product(4), product(6, "B"), *arguments)[1]
        return [entry[side]["cost"]["macs"] for side in ("old", "new")]

    assert macs() == ["32*N", "48*B"]
    assert macs("--dim=N=10") == [10 * 8 * 4, 10 * 8 * 6]
    report = project.run("diff", "old.onnx", "new.onnx", "--dim=N=10").out
    assert "~ cost multiply-accumulates 320 -> 480, +50%" in " ".join(report.split())


def test_a_model_that_refuses_the_sizes_has_no_cost_there(project):
    _, entry = diff(project, product(4, batch=1), product(4), "--dim=N=10")
    assert ("cost" in entry["old"], entry["new"]["cost"]["macs"]) == (False, 320)
