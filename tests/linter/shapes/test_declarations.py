"""A wrong declaration is an error just if ONNX Runtime refuses the model for it."""

import pytest
from oracle.reference import Reference
from text_models import parse


def branch(declared, nodes):
    return f"""y = If<then_branch = a () => (float[N,3] p) <{declared}> {{ {nodes} }},
                      else_branch = b () => (float[N,3] q) {{ q = Neg(x) }}>(flag)"""


WEIGHT = "float[3] w = {1,2,3}"
CHAIN = "r = Relu(x)  s = Neg(r)  y = Add(s, x)"

# What is declared, the nodes, the IR version, and whether it loads.
CASES = {
    "weight of the readers' type": (f"{WEIGHT}, float16[3] w", "y = Add(x, w)", 8, True),
    "weight of another type": ("float16[3] w = {1,2,3}, float[3] w", "y = Add(x, w)", 8, False),
    "weight of another shape": (f"{WEIGHT}, float[4] w", "y = Add(x, w)", 8, True),
    "old weight, by type": (f"{WEIGHT}, float16[3] w", "y = Add(x, w)", 3, False),
    "old weight, by shape": (f"{WEIGHT}, float[4] w", "y = Add(x, w)", 3, False),
    "constant of another shape": ("float[4] w", "w = Constant<value = float[3] {1,2,3}>()  y = Add(x, w)", 8, True),
    "last entry wrong": ("float[N,3] r, int64[N,3] r", CHAIN, 8, False),
    "first entry wrong": ("int64[N,3] r, float[N,3] r", CHAIN, 8, True),
    "one stale size": ("float[N,8] r", CHAIN, 8, True),
    "a stale size after another": ("float[N,8] r, float[N,8] s", CHAIN, 8, False),
    "a stale size after a stale rank": ("float[8] r, float[N,8] s", CHAIN, 8, False),
    "a stale size before a right one": ("float[N,8] r, float[N,3] s", CHAIN, 8, True),
    "a size that nothing confirms": ("float[?,8] s", "s = Compress<axis = 1>(x, keep)  y = Add(s, x)", 8, False),
    "behind the runtime's own operator": ("float[N,8] s", CHAIN.replace("Relu", "com.microsoft.Gelu"), 8, True),
    "outer value, by type": (WEIGHT, branch("int64[3] w", "p = Add(x, w)"), 8, False),
    "outer value, by shape": (WEIGHT, branch("float[4] w", "p = Add(x, w)"), 8, False),
    "outer value that is not read": (WEIGHT, branch("int64[4] w", "p = Relu(x)"), 8, True),
}


@pytest.fixture(scope="module")
def reference():
    with Reference() as running:
        yield running


@pytest.mark.parametrize("case", CASES)
def test_an_error_means_that_the_runtime_refuses_it(project, reference, case):
    declared, nodes, ir_version, loads = CASES[case]
    text = f"g (float[N,3] x, bool flag, bool[3] keep) => (float[N,3] y) <{declared}> {{ {nodes} }}"
    model = parse(text, 17, ir_version, ', "com.microsoft" : 1')
    assert (reference.execute(model, {}).stage != "load") == loads
    project.write("model.onnx", model.SerializeToString())
    findings = project.check("--select=type-mismatch,shape-mismatch,stale-shape", "model.onnx").findings
    assert findings
    assert all(finding["severity"] == "warning" for finding in findings) == loads
