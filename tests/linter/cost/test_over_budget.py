"""A budget in the configuration, and the sizes at which it holds."""

import pytest
from text_models import parse

# It takes 2*batch*seq*seq*8 FLOPs.
SCORES = "g (float[batch,seq,8] q) => (y) { k = Transpose<perm = [0,2,1]>(q) y = MatMul(q, k) }"
DIMS = "dims = { batch = { max = 4 }, seq = { min = 8, max = 100, step = 8 } }"
LARGEST = 2 * 4 * 96 * 96 * 8


@pytest.fixture
def check(project):
    def run(entry, *flags, top=""):
        project.write("m.onnx", parse(SCORES).SerializeToString())
        project.write(".onnxlint.toml", f'{top}\n[[model]]\npath = "m.onnx"\n{entry}\n')
        return project.check("m.onnx", *flags)

    return run


def over(result):
    return [(each["severity"], each["message"]) for each in result.findings if each["rule"] == "over-budget"]


def test_it_holds_at_the_largest_sizes(check):
    assert over(check(f"{DIMS}\nbudget = {{ flops = {LARGEST} }}")) == []
    result = check(f"{DIMS}\nbudget = {{ flops = {LARGEST - 1} }}")
    assert [severity for severity, _ in over(result)] == ["error"]
    assert f"{LARGEST}, with `batch` = 4 and `seq` = 96" in result.out


@pytest.mark.parametrize(
    ("flags", "count"),
    [(["--dim=seq=8"], 0), (["--dim=batch=5"], 1), (["--shape=q=1,200,8"], 1), (["--shape=q=9,8,8"], 0)],
)
def test_given_sizes_come_before_the_largest(check, flags, count):
    assert len(over(check(f"{DIMS}\nbudget = {{ flops = {LARGEST} }}", *flags))) == count


def test_a_dimension_without_an_end_is_not_passed(check):
    result = check("dims = { batch = 1, seq = { min = 1 } }\nbudget = { activation-mib = 1e6 }")
    assert over(result) == [("warning", "the budget for `activation-mib` cannot be checked")]
    assert (result.code, result.files[0]["skipped"]) == (1, ["budget"])
    assert "depends on `seq`," in result.out


def test_stating_a_budget_asks_for_the_rule(check):
    entry = f"{DIMS}\nbudget = {{ flops = 1 }}"
    assert len(over(check(entry, top='select = ["validity"]'))) == 1
    result = check(entry, top='ignore = ["over-budget"]')
    assert (over(result), result.files[0]["skipped"]) == ([], ["budget"])


@pytest.mark.parametrize(("seq", "levels"), [(1000, []), (30_000, ["note"]), (100_000, ["warning"])])
def test_a_huge_tensor_at_the_given_sizes_needs_no_budget(check, seq, levels):
    result = check("", "--dim=batch=1", f"--dim=seq={seq}")
    assert [each["severity"] for each in result.findings if each["rule"] == "resource-exhaustion"] == levels
