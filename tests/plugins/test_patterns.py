"""Patterns of subgraphs. Every kind of plugin shares the matcher, so most cases go through TOML."""

import json

import pytest

HEADER = '<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>\n'


def found(project, pattern, body, message="{outputs.0.name}", more="", inputs="float[N,4] p, float[N,4] q", stored=""):
    rule = f'[[custom]]\nid = "a/b"\npattern = {json.dumps(pattern)}\nmessage = "{message}"\n{more}'
    project.write("rules.toml", rule)
    project.write("m.onnxtxt", f"{HEADER}g ({inputs}) => (float[] y) {stored and f'<{stored}>'} {{\n{body}\n}}")
    result = project.check("m.onnxtxt", "--plugin", "rules.toml", "--select", "a/b")
    assert result.err == ""
    return sorted(finding["message"] for finding in result.findings)


@pytest.mark.parametrize(
    ("pattern", "body", "expected"),
    [
        ("Relu(Neg(_))", "a = Neg(p) b = Relu(a) y = Relu(b)", ["b"]),
        ("Add(x, x)", "a = Add(p, q) y = Add(a, a)", ["y"]),
        ("Add(Neg(_), Abs(_))", "a = Neg(p) b = Abs(p) c = Add(a, b) y = Add(b, a)", ["c", "y"]),
        ("Sub(Neg(_), Abs(_))", "a = Neg(p) b = Abs(p) c = Sub(a, b) y = Sub(b, a)", ["c"]),
        # The first order of `Add` fits, and must be taken back for the sake of `Neg`.
        ("Sub(Add(x, _), Neg(x))", "a = Add(p, q) b = Neg(q) y = Sub(a, b)", ["y"]),
        ("Mul(x, x, Neg(_))", "n = Neg(q) a = Mul(p, n) b = Mul(p, a) c = Mul(p, p) y = Mul(c, n)", ["b", "y"]),
        ("Relu(Neg(_) | Abs(_))", "a = Neg(p) b = Relu(a) c = Abs(b) d = Relu(c) y = Relu(d)", ["b", "d"]),
        ("Clip(x)", "a = Clip(p) y = Clip(a, q)", ["a"]),
        ("Clip(x, ...)", "a = Clip(p) y = Clip(a, q)", ["a", "y"]),
        ("Clip(x, _?, high)", 'a = Clip(p, "", q) y = Clip(a, q)', ["a"]),
        ("Softmax<axis = -1>(_)", "a = Softmax(p) y = Softmax<axis = 0>(a)", ["a"]),
        ("Transpose<perm = [1, 0]>(_)", "a = Transpose(p) y = Transpose<perm = [0, 1]>(a)", ["a"]),
        ("a, b = Split(_); Sub(b, a)", "l, r = Split<axis = 1>(p) s = Sub(l, r) y = Sub(r, l)", ["y"]),
        ("Relu(Split(_))", "l, r = Split<axis = 1>(p) s = Relu(l) y = Relu(r)", ["s"]),
        ("Reduce*(acme.Warp(_))", "a = acme.Warp(p) b = ReduceMax(a) y = ReduceSum(b)", ["b"]),
    ],
)
def test_structure(project, pattern, body, expected):
    assert found(project, pattern, body) == expected


@pytest.mark.parametrize(
    ("number", "constant", "matches"),
    [
        ("0.1", "c = Constant<value_float = 0.1>()", True),
        ("0.1", "c = Constant<value = float[1] {0.1}>()", True),
        ("0.1", "d = Constant<value = double {0.1}>() c = CastLike(d, p)", True),
        ("0.1", "d = Constant<value_float = 0.1>() c = Cast<to = 10>(d)", True),
        ("0.1", "c = Constant<value_float = 0.11>()", False),
        ("0.1", "c = Constant<value = float[2] {0.1, 0.1}>()", False),
        ("1.414", "c = Constant<value_float = 1.4142135>()", True),
        ("1.41", "c = Constant<value_float = 1.4142135>()", False),
        ("[1, -1]", "c = Constant<value_ints = [1, -1]>()", True),
        ("const k", "d = Constant<value_float = 3.0>() c = Sqrt(d)", True),
        ("const k", "c = Neg(q)", False),
    ],
)
def test_constants(project, number, constant, matches):
    assert found(project, f"acme.Scale(_, {number})", f"{constant} y = acme.Scale(p, c)") == ["y"] * matches


def test_an_initializer_that_callers_may_override_is_no_constant(project):
    stored = "float k = {2}, float open = {2}"
    body = "a = Mul(p, k) y = Mul(a, open)"
    assert found(project, "Mul(_, 2)", body, inputs="float[4] p, float open", stored=stored) == ["a"]


def test_captures_are_quoted_and_tested(project):
    body = "[one] a = Neg(p) b = Add(a, q) [two] c = Neg(b) d = Add(q, c) y = Sum(c, d)"
    pattern = "Add([neg] Neg(x), other)"
    assert found(project, pattern, body, "{neg.name} {x.name} {other.shape}") == ["one p [N,4]", "two b [N,4]"]
    assert found(project, pattern, body, more="exclusive = true") == ["b"]
    assert found(project, pattern, body, more="where.x.model-input = false") == ["d"]
    # A condition that fails for one order of the operands leaves the other to be tried.
    assert found(project, "Add(x, _)", body, "{x.name}", "where.x.model-input = true") == ["q", "q"]


def test_a_match_stays_within_one_graph(project):
    branch = "{0} () => (float[] {0}_y) {{ {1} }}"
    inner, outer = branch.format("t", "n = Neg(p) t_y = Relu(n)"), branch.format("e", "e_y = Relu(a)")
    body = f"a = Neg(p) y = If(c) <then_branch = {inner}, else_branch = {outer}>"
    assert found(project, "Relu(Neg(_))", body, inputs="float[4] p, bool c") == ["t_y"]


@pytest.mark.parametrize(
    ("pattern", "complaint"),
    [
        ("Rleu(x)", "did you mean `Relu`?"),
        ("Conv<grup = 2>(...)", "did you mean `group`?"),
        ("Relu(x", "the text ends"),
        ("x", "the last line must be a call"),
        ("a = Neg(x); Relu(x)", "nothing reads `a`"),
        ("Relu([x] Neg(x))", "names both a node and a value"),
        ("Clip(..., x)", "comes last"),
        ("Relu(" * 500 + "x" + ")" * 500, "more than 400 terms"),
    ],
    ids=lambda text: text[:20],
)
def test_an_unsound_pattern_is_refused_in_toml_and_python(project, pattern, complaint):
    project.model("m.onnx")
    project.write("rules.toml", f'[[custom]]\nid = "a/b"\nmessage = "m"\npattern = "{pattern}"')
    project.write("rules.py", f"from onnxlint.plugin import *\npattern_rule('a/c', {pattern!r})(lambda m, c: None)")
    result = project.check("m.onnx", "--plugin", "rules.toml", "--plugin", "rules.py")
    assert (result.code, result.err.count(complaint)) == (2, 2), result.err
    assert "rules.toml:4:" in result.err


def test_python_gets_the_captures(project):
    project.write("m.onnxtxt", HEADER + "g (float[4] p) => (float[4] y) { [c] a = Clip(p) [r] y = Relu(a) }")
    source = """from onnxlint.plugin import *
@pattern_rule("a/b", "Relu([clip] Clip(x, low?))")
def rule(match, context):
    context.report(match.root, f"{match['clip'].name} {match['x']} {match['low']} {[n.name for n in match.nodes]}")
    match["high"]
"""
    project.write("rules.py", source)
    result = project.check("m.onnxtxt", "--plugin", "rules.py", "--select", "a/b")
    assert "c `p` None ['c', 'r']" in result.out
    assert (result.code, "the pattern has no `high`; it has clip, x, low" in result.out) == (2, True)
