"""Profiles of one's own: the format, its conditions, and what is said about a bad one."""

import json

import pytest

HEAD = '<ir_version: 8, opset_import: ["" : 17, "com.acme" : 1, "local" : 1]>\n'
CONV = (
    HEAD
    + """g (float[N,3,8,8] x, float[4] bias) => (float[N,4,6,6] y) <float[4,3,1,1] w = {1,1,1,1,1,1,1,1,1,1,1,1}> {
  [conv] c = Conv<strides = [1, 1], pads = [0, 0, 0, 0]>(x, w, bias)
  [pool] p = MaxPool<kernel_shape = [3, 3]>(c)
  [act] y = LeakyRelu<alpha = 0.2>(p)
}"""
)


def lint(project, profile, model=CONV, target="npu.toml"):
    project.write("npu.toml", profile if isinstance(profile, bytes) else f"format = 1\n{profile}")
    project.write("m.onnxtxt", model)
    return project.check("--select", "target", "--target", target, "m.onnxtxt")


def found(result):
    assert result.err == ""
    return [(each["severity"], each["rule"], each["location"].get("node")) for each in result.findings]


def restriction(op, when, more=""):
    return f'unlisted = "supported"\n[[restriction]]\nop = "{op}"\nwhen = "{when}"\nmessage = "no"\n{more}'


@pytest.mark.parametrize(
    ("op", "when", "holds"),
    [
        ("Conv", "group == 1", True),
        ("Conv", "given(group)", False),
        ("Conv", "auto_pad not in ['NOTSET', 'VALID']", False),
        ("Conv", "'SET' in auto_pad", True),
        ("Conv", "dilations != 1", False),
        ("Conv", "not dilations == 1", True),
        ("Conv", "first(dilations, [7])[0] == 7", True),
        ("Conv", "strides == [1, 1] and strides != [1, 1, 1]", True),
        ("Conv", "strides in [[2, 2], [1, 1]]", True),
        ("Conv", "all(pads < strides) and len(pads[1:]) == 3", True),
        ("Conv", "input[1].stored and input[1].constant and not input[2].stored", True),
        ("Conv", "input[2].foldable or not input[2].from_data or input[1].external", False),
        ("Conv", "input[3].given or input[3].rank >= 0", False),
        ("Conv", "inputs == 3 and inputs.rank == [4, 4, 1] and all(inputs.type == 'float')", True),
        ("Conv", "input[0].dynamic and not input[1].dynamic", True),
        ("Conv", "input[1].size == 12 and sum(input[1].value) == product(input[1].shape)", True),
        ("Conv", "input[0].shape[-1] % 3 == 2 and floor(7 / 2) == 1 + 2 * 1", True),
        ("Conv", "axis([-1, 1]) == [3, 1] and min(input[1].shape) == 1 and max(input[1].shape) == 4", True),
        ("Conv", "output[0].used and 'MaxPool' in output[0].consumers and input[0].producer == ''", True),
        ("Conv", "opset == 17 and input[0].declared_rank == 4 and not output[0].declared_rank >= 0", True),
        ("Conv", "input[0].position == 0 and not output[0].position >= 0", True),
        # The batch size is not known, and so is no evidence either way.
        ("Conv", "input[0].shape[0] > 1", False),
        ("Conv", "not input[0].shape[0] > 1", False),
        ("Conv", "input[0].shape[0] > 1 or group == 1", True),
        ("Conv", "not (input[0].shape[0] > 1 and group == 2)", True),
        ("Conv", "all(input[0].shape < 100)", False),
        ("Conv", "any(input[0].shape == 3)", True),
        ("Conv", "1 / 0 > 0 or pads[1e300] == 0", False),
        ("Conv", "input[0].free_axes == [0] and not input[0].unnamed and output[0].unnamed", True),
        (
            "Conv",
            "output[0].output[0].producer == 'MaxPool' and output[0].output[0].output[0].attribute.alpha == 0.2",
            True,
        ),
        ("LeakyRelu", "input[0].attribute.kernel_shape == [3, 3] and not output[0].output[0].given", True),
        ("Conv", "input[0].attribute.group == 1", False),
        ("MaxPool", "rounds_up", False),
        ("LeakyRelu", "alpha == 0.2", True),
        ("graph", "inputs == 2 and any(inputs.dynamic) and outputs.rank == [4]", True),
    ],
)
def test_conditions(project, op, when, holds):
    assert [rule for _, rule, _ in found(lint(project, restriction(op, when)))] == ["unsupported-usage"] * holds


BRANCHES = """<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>
g (float[N,4] x, float[2,4] z, bool c) => (float[] y, float[N,4] w, float[] u, float[] v, float[] t)
  <int64[1] one = {1}> {
  [uneven] y = If(c) <then_branch = a () => (float[] p) { p = Unsqueeze(x, one) },
    else_branch = b () => (float[] q) { q = Neg(x) }>
  [even] w = If(c) <then_branch = d () => (float[] r) { r = Abs(x) },
    else_branch = e () => (float[] s) { s = Neg(x) }>
  [beside] u = Concat<axis = 1>(x, z)
  [below] v = Concat<axis = 0>(x, z)
  [own] t = acme.Swirl(x)
}"""


@pytest.mark.parametrize(
    ("when", "node"),
    [("node.branch_ranks_differ", "uneven"), ("node.limits_sizes", "beside"), ("node.op_type == 'Swirl'", "own")],
)
def test_conditions_on_the_node_itself(project, when, node):
    result = lint(project, 'custom = "supported"\n' + restriction("*", when), model=BRANCHES)
    assert found(result) == [("error", "unsupported-usage", node)]
    assert "other node" not in result.out


@pytest.mark.parametrize(
    ("more", "severity", "rule", "words"),
    [
        ("", "error", "unsupported-usage", "npu refuses `Conv` node `conv`: no"),
        ('effect = "misread"', "error", "unsupported-usage", "silently misreads"),
        ('effect = "fails"', "error", "unsupported-usage", "fails when it runs"),
        ('effect = "fallback"', "note", "target-fallback", "slower path"),
        ('effect = "unknown"', "note", "unverified-operator", "not known whether"),
        ('doubt = "hearsay"', "warning", "unsupported-usage", "hearsay"),
    ],
)
def test_effects(project, more, severity, rule, words):
    result = lint(project, restriction("Conv", "not input[2].stored", more))
    assert found(result) == [(severity, rule, "conv")]
    assert words in result.out
    assert "`bias` is an input of the main graph" in result.findings[0]["notes"]


def test_a_certain_restriction_outranks_the_others(project):
    profile = restriction("Conv", "true", 'effect = "fallback"\n')
    profile += '[[restriction]]\nop = "Conv"\nmessage = "perhaps"\ndoubt = "hearsay"\n'
    profile += '[[restriction]]\nop = "Conv"\nmessage = "surely"\n'
    (finding,) = lint(project, profile).findings
    assert finding["message"].endswith("surely")


RELEASES = """releases = ["1.0", "2.0", "3.0"]
doubt = "not read yet"
doubt-releases = "3.0"
[[limit]]
releases = "1.0"
opsets = { "ai.onnx" = "11-13" }
[operators]
Conv = [{ types = "float16" }, { types = "float", releases = "3.0+" }]
MaxPool = { status = "fallback", note = "on the host" }
LeakyRelu = { opsets = "18+" }
"""


def test_releases(project):
    assert found(lint(project, RELEASES, target="npu.toml:1.0")) == [("error", "unsupported-version", None)]
    second = lint(project, RELEASES, target="npu.toml:2.0.7")
    assert found(second) == [
        ("error", "unsupported-operator", "conv"),
        ("note", "target-fallback", "pool"),
        ("error", "unsupported-operator", "act"),
    ]
    assert second.findings[0]["help"].startswith("it needs npu 3.0 or later; or there is a kernel for `float16`")
    assert found(lint(project, RELEASES)) == [
        ("note", "target-fallback", "pool"),
        ("warning", "unsupported-operator", "act"),
    ]


def test_unknown_is_never_an_error(project):
    result = lint(project, 'unlisted = "unknown"\n[[limit]]\nir = "1-7"\nstatus = "unknown"')
    assert {(severity, rule) for severity, rule, _ in found(result)} == {("note", "unverified-operator")}
    assert (len(result.findings), result.code) == (4, 0)


def test_extending_a_built_in_profile(project):
    model = (
        HEAD + "g (uint8[2] x) => (uint8[2] y) { [own] d = com.acme.Decode(x) [add] a = Add(x, x) [max] y = Max(a, d) }"
    )
    base = 'extends = "onnxruntime:{}"\n[operators]\n"com.acme.Decode" = true\nMax = false'
    assert [node for *_, node in found(lint(project, base.format("1.20"), model))] == ["add", "max"]
    assert [node for *_, node in found(lint(project, base.format("1.21"), model))] == ["max"]
    kept = lint(project, 'extends = "onnxruntime"\nkeep = ["Conv", "MaxPool"]')
    assert found(kept) == [("error", "unsupported-operator", "act")]


def test_a_fallback_takes_what_it_can(project):
    model = HEAD + "g (double[2] x) => (double[2] y) { [abs] a = Abs(x) [neg] n = Neg(a) [erf] y = Erf(n) }"
    result = lint(project, 'fallback = "onnxruntime:1.20"\n[operators]\nAbs = true', model)
    assert found(result) == [("note", "target-fallback", "neg"), ("error", "unsupported-operator", "erf")]


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ("", "const fixed open dead inner"),
        ('folds = "constants"', "fixed open dead inner"),
        ('folds = "shapes"', "open dead inner"),
        ('folds = "dynamic-shapes"\ndrops-unused = true', "inner"),
        ('functions = false\ncustom = "unsupported"', "const fixed open dead call"),
    ],
)
def test_what_a_converter_removes_needs_no_support(project, settings, left):
    model = """g (float[N,3] x) => (float a, int64[1] b, int64[2] c, float[N,3] d) <float k = {1}> {
      [const] a = Exp(k)
      width = Shape<start = 1>(x)
      [fixed] b = Neg(width)
      all = Shape(x)
      [open] c = Abs(all)
      [dead] unused = Sin(x)
      [call] d = local.F(x)
    }
    <domain: "local", opset_import: ["" : 17]> F (v) => (w) { [inner] w = Cos(v) }"""
    result = lint(project, f"{settings}\n[operators]\nShape = true", HEAD + model)
    assert [node for *_, node in found(result)] == left.split()


def test_a_target_that_does_not_validate(project):
    project.write("m.onnxtxt", HEAD + "g (float[2] x, int64[2] i) => (float[2] y) { y = Add(x, i) }")
    for key, expected in [
        ("", ("fails", True)),
        ("tolerates = []", ("fails", False)),
        ('tolerates = ["type-mismatch"]', ("unknown", False)),
    ]:
        project.write("npu.toml", f'format = 1\nunlisted = "supported"\n{key}')
        result = project.run("targets", "--format", "json", "--target", "npu.toml", "m.onnxtxt")
        (verdict,) = json.loads(result.out)["models"][0]["targets"]
        assert (verdict["verdict"], verdict["certain"]) == expected
    project.write("npu.toml", 'format = 1\ntolerates = ["type-mismach"]')
    assert "did you mean `type-mismatch`?" in project.run("targets", "--target", "npu.toml", "m.onnxtxt").err


def test_paths_start_from_the_file_that_holds_them(project):
    project.write("boards/base.toml", "format = 1\n[operators]\nConv = true\nMaxPool = true")
    project.write("boards/npu.toml", 'format = 1\nextends = "base.toml"')
    project.write(".onnxlint.toml", 'select = ["target"]\ntargets = ["boards/npu.toml"]')
    project.write("models/m.onnxtxt", CONV)
    assert found(project.check("m.onnxtxt", cwd="models")) == [("error", "unsupported-operator", "act")]


@pytest.mark.parametrize(
    ("profile", "complaint"),
    [
        (b"", "npu.toml:1:1: a target profile starts with `format = 1`"),
        (b"format = 2\nnew = 1", "npu.toml:1:10: this onnxlint reads profiles of format 1, not 2"),
        ("[operaters]", "npu.toml:2:2: unknown key `operaters`; did you mean `operators`?"),
        ("[operators]\nCnov = true", "npu.toml:3:1: unknown operator `Cnov`; did you mean `Conv`?"),
        ("[operators]\nZipMap = true", 'write `"ai.onnx.ml.ZipMap"`'),
        ("[operators]\ncom.acme.Decode = true", "put a name with dots in quotes"),
        ("[operators]\nConv = 1", "npu.toml:3:8: `Conv` must be `true`, `false`, a table or a list of tables"),
        ('[operators]\nConv = { types = "flaot" }', "npu.toml:3:18: unknown type `flaot`; did you mean `float`?"),
        ('[operators]\nConv = { types = "float32" }', "ONNX calls it `float`"),
        ('[operators]\nConv = { opsets = "13..17" }', "`13..17` is no range"),
        ('[operators]\nConv = { opsets = "17-13" }', "ends before it starts"),
        ('[operators]\nConv = { releases = "2" }', "lists no `releases`"),
        ('releases = ["1.0"]\n[operators]\nConv = { releases = "9+" }', "npu.toml:4:21: unknown release `9`"),
        ('releases = ["1", "1"]', "each release needs a name of its own"),
        ('[[restriction]]\nop = "Conv"', "npu.toml:2:1: this restriction lacks `message`"),
        ("[limit]\nir = 3", "each under `[[limit]]`"),
        ('extends = "onnxruntim"', "npu.toml:2:11: unknown target `onnxruntim`; did you mean `onnxruntime`?"),
        ('extends = "npu.toml"', "builds on itself"),
        ('fallback = "gone.toml"', "cannot read the target profile `gone.toml`: No such file"),
        (restriction("Conv", "gruop > 1"), "npu.toml:5:8: unknown attribute `gruop`; did you mean `group`?"),
        (restriction("Conv", "input[0].rnak > 1"), "did you mean `rank`?"),
        (restriction("Conv", "input[0].type == 'doubel'"), "did you mean `double`?"),
        (restriction("Conv", "lenn(pads)"), "did you mean `len`?"),
        (restriction("Conv", "group = 1"), "has `=` where it needs `and`, `or` or a comparison such as `==`"),
        (restriction("Conv", "(group > 1"), "ends where it needs `)`"),
        (restriction("Conv", "auto_pad == 'VALID"), "a quote that is not closed"),
        (restriction("Conv", ""), "ends where it needs a name or a value"),
        pytest.param(restriction("Conv", "(" * 500), "nested too deeply", id="deep"),
        pytest.param(restriction("Conv", "not " * 5000 + "group"), "too long", id="long"),
    ],
)
def test_a_bad_profile_is_refused_with_its_place(project, profile, complaint):
    result = lint(project, profile)
    assert (result.code, result.out) == (2, "")
    assert complaint in result.err


def test_built_in_profiles_pass_the_checks_of_a_users(repository):
    paths = sorted((repository.folder / "linter" / "targets" / "profiles").glob("*.toml"))
    assert paths
    for path in paths:
        assert repository.run("targets", "--target", str(path)).err == ""
