"""`[[custom]]` rules: what they match, what they say, and what is wrong with them."""

import onnx
import pytest

HEADER = '<ir_version: 8, opset_import: ["" : 17, "my.ops" : 2], metadata_props: ["license" : "GPL", "blank" : ""]>\n'
MODEL = (
    HEADER
    + """g (float[N,4,8,8] x, double[2,3] Wide, bool flag) => (float[N,4,?,?] y, float[] z, float[] o, float[] picked)
<float[4,2,3,3] half = {HALF}, float[4,4,1,1] full = {FULL}, float[4] bias = {0, 0, 0, 0}, float six = {6}> {
  [grouped] a = Conv<group = 2, kernel_shape = [3, 3], strides = [1, 2]>(x, half)
  [relu] b = Relu(a)
  [plain] c = Conv(b, full, bias)
  [leaky] d = LeakyRelu<alpha = 0.1>(c)
  [sum] e = Add(c, d)
  [clip] y = Clip(e, "", six)
  [cast] z = Cast<to = 1>(Wide)
  [foreign] u = my.ops.Relu<mode = "fast">(x)
  [opaque] o = Neg(u)
  [dead] unused = Mul(six, six)
  [gate] picked = If(flag) <
    then_branch = t () => (float[] r) { [inner] r = Relu(x) },
    else_branch = f () => (float[] s) { [other] s = Abs(x) }>
}""".replace("HALF", ",".join(["1"] * 72)).replace("FULL", ",".join(["1"] * 16))
)


def run(project, body, model=MODEL):
    project.write("m.onnxtxt", model)
    project.write(".onnxlint.toml", f'[[custom]]\nid = "acme/rule"\n{body}\n')
    return project.check("m.onnxtxt", "--select", "acme/rule")


def messages(result):
    assert result.code in (0, 1), result.err
    return [finding["message"] for finding in result.findings]


@pytest.mark.parametrize(
    ("match", "names"),
    [
        ('op = "Relu"', "relu inner"),
        ('op = ["*Relu", "Abs"]', "relu leaky inner other"),
        ('op = "my.ops.*"', "foreign"),
        ('op = "Relu", domain = "my.*"', "foreign"),
        ('domain.not = "ai.onnx"', "foreign"),
        ('domain.not = ""', "foreign"),
        ("attributes.any = [{ group = 2 }, { to = 1 }]", "grouped cast"),
        ('op = "Relu", domain = ""', "relu inner"),
        ('name = "c*", op.not = "Cast"', "clip"),
        ("opset.max = 2", "foreign"),
        ("live = false", "dead"),
        ('op = "Conv", attributes.group.min = 2', "grouped"),
        ('op = "Conv", attributes.group = 1', "plain"),
        ('op = "Conv", attributes.group = [1, 2]', "grouped plain"),
        ("attributes.kernel_shape = [3, 3]", "grouped"),
        ("attributes.kernel_shape = [3]", ""),
        ("attributes.kernel_shape = 3", "grouped"),
        ("attributes.strides = 1", "plain"),
        ("attributes.strides = { 0 = 1, -1.min = 2, count = 2, some = 2, every.max = 2 }", "grouped"),
        ('op = "Conv", not.attributes.strides = 1', "grouped"),
        ('op = "Conv", attributes.strides.present = false', "plain"),
        ("attributes.then_branch.present = true", "gate"),
        ("attributes.alpha = 0.1", "leaky"),
        ("attributes.alpha = { min = 0.1, max = 0.1 }", "leaky"),
        ('attributes.mode = ["slow", "fa*"]', "foreign"),
        ('inputs.some.type = "double"', "cast"),
        ('inputs.0.type.not = ["float", "bool"]', "cast"),
        ('op = ["Neg", "Cast", "Add"], inputs.0.rank.not = 4', "cast"),
        ('op = "Conv", inputs.1.size.min = 17', "grouped"),
        ('op = "Conv", inputs.0.shape = ["N", 4, {}, { multiple-of = 8 }]', "grouped"),
        ('op = ["Conv", "Cast", "Neg"], inputs.0.shape.dynamic = false', "cast"),
        ('op = "Conv", inputs.0.shape.0.not = 1', "grouped plain"),
        ('op = "Conv", inputs.0.shape.0.not.max = 8', ""),
        ("inputs.every.constant = true", "dead"),
        ('op = ["Conv", "Mul"], inputs.0.constant = false', "grouped plain"),
        ("inputs.2.elements = 0", "plain"),
        ("inputs.-1.elements = [5, 6]", "clip dead"),
        ('op = ["Clip", "Add"], inputs.1.present = false', "clip"),
        ('op = "Conv", inputs.2.not.initializer = true', ""),
        ("inputs.count = 3", "plain"),
        ("inputs.0.model-input = true, outputs.0.model-output = true", "cast gate"),
        ('inputs.0.producer = { op = "Relu", inputs.0.producer.attributes.group = 2 }', "plain"),
        ('op = "Conv", not.inputs.0.producer.op = "Relu"', "grouped"),
        ('op = "Conv", outputs.0.consumers.every.op = "Relu"', "grouped"),
        ('outputs.0.consumers = { count = 2, some.op = "Add" }', "plain"),
        ('any = [{ op = "Cast" }, { all = [{ op = "Conv" }, { name = "p*" }] }]', "plain cast"),
    ],
)
def test_a_match_reports_just_these_nodes(project, match, names):
    assert messages(run(project, f'message = "{{name}}"\nmatch = {{ {match} }}')) == names.split()


def test_values_can_be_matched(project):
    body = 'message = "{value} is {type}{shape}"\nmatch-value = { model-input = true, shape.dynamic = true }'
    assert messages(run(project, body)) == ["`x` is float[N,4,8,8]"]


def test_nothing_is_concluded_of_what_a_function_is_called_with(project):
    model = HEADER + (
        "g (float[2] x) => (float[2] y) <float[2] w = {1, 2}> { y = my.ops.Scale(x, w) }\n"
        '<domain: "my.ops", opset_import: ["" : 17]> Scale (a, b) => (c) { [product] c = Mul(a, b) }'
    )
    assert messages(run(project, 'message = "{name}"\nmatch.op = "Mul"', model)) == ["product"]
    for match in ["inputs.1.constant = false", 'not.inputs.0.producer.op = "Abs"', "outputs.0.consumers.count = 0"]:
        assert messages(run(project, f'message = "m"\nmatch = {{ op = "Mul", {match} }}', model)) == []
    assert messages(run(project, 'policy.allow-operators = ["Add"]', model)) == ["the operator `Mul` is not allowed"]


def test_a_message_quotes_what_matched(project):
    result = run(
        project,
        """severity = "note"
message = "{node} feeds {user} at {user.attributes.alpha} {{sic}}"
notes = ["{inputs.1} is {inputs.1.type}{inputs.1.shape}, rank {inputs.1.rank}, size {inputs.1.size}",
         "{inputs.2.elements} {attributes.group} {attributes.strides} {inputs.7.name}"]
help = "see {inputs.0.producer.op} in {graph}"
match = { op = "Conv", outputs.0.consumers.some = { op = "LeakyRelu", as = "user" } }""",
    )
    [finding] = result.findings
    assert finding["message"] == "`Conv` node `plain` feeds `LeakyRelu` node `leaky` at 0.1 {sic}"
    assert finding["notes"] == ["`full` is float[4,4,1,1], rank 4, size 16", "[0,0,0,0] 1 [1,1] ?"]
    assert finding["help"] == "see Relu in the main graph"
    assert (finding["severity"], finding["category"], finding["location"]["node"]) == ("note", "custom", "plain")


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ('deny-operators = ["Relu", "Loop"]', ["the operator `Relu` is denied"]),
        ('allow-operators = ["*"]', ["the operator `my.ops.Relu` is not allowed"]),
        ('allow-operators = ["*", "my.ops.Relu"]', []),
        ("max-nodes = 12", ["the model has 13 nodes, and may have 12"]),
        ("max-nodes = 13", []),
        ("max-parameters = 92", ["the model has 93 parameters, and may have 92"]),
        ('max-size = "1 MiB"', []),
        ("opset = { min = 13, max = 16 }", ["the model imports opset 17 of `ai.onnx`, not 13 to 16"]),
        ("opset = 17", []),
        ('opsets = { "my.ops".min = 3, absent = 1 }', ["the model imports opset 2 of `my.ops`, not 3 or later"]),
        ("ir-version.max = 7", ["the model has IR version 8, not 7 or earlier"]),
        (
            'metadata = ["license", "author", "blank"]',
            ["the model's metadata has no `author`", "the model's metadata has an empty `blank`"],
        ),
        ('metadata.license = ["MIT", "BSD*"]', ["the metadata `license` is `GPL`, but must match `MIT` or `BSD*`"]),
        ('input-names.not = "*[!a-z]*"', ["the name of input `Wide` must not match `*[!a-z]*`"]),
        ('output-names = "?"', ["the name of output `picked` must match `?`"]),
    ],
)
def test_a_policy_says_what_was_seen(project, policy, expected):
    assert messages(run(project, f"policy = {{ {policy} }}")) == expected


def test_a_size_budget_counts_external_data(project):
    model = onnx.parser.parse_model(HEADER + "g (float[1000] x) => (float[1000] y) { y = Add(x, w) }")
    model.graph.initializer.append(onnx.helper.make_tensor("w", 1, [1000], bytes(4000), raw=True))
    onnx.save(model, project.folder / "m.onnx", save_as_external_data=True, location="m.data")
    total = (project.folder / "m.onnx").stat().st_size + 4000
    for budget, expected in [(total, []), ('"4 kB"', ["too big: the model takes 4.1 KiB, and may take 3.9 KiB"])]:
        project.write("p.toml", f'[[custom]]\nid = "a/b"\nmessage = "too big"\npolicy.max-size = {budget}')
        assert messages(project.check("m.onnx", "--plugin", "p.toml", "--select", "a/b")) == expected


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('mach = { op = "Conv" }', "unknown key `mach`; did you mean `match`?"),
        ('match = { ops = "Conv" }', "unknown key `ops`; did you mean `op`?"),
        ('match = { op = "conv" }', "unknown operator `conv`; did you mean `Conv`?"),
        ('match = { op = "Conv", any = [{ attributes.groups = 1 }] }', "attribute `groups`; did you mean `group`?"),
        ('match = { op = "Conv", attributes.group = "2" }', "`group` must be a number, not the string `2`"),
        ("match = { attributes.group.mni = 2 }", "unknown key `mni`; did you mean `min`?"),
        ('match = { inputs.0.type = "flaot" }', "did you mean `float`?"),
        ('match = { inputs.0.type = "float64" }', "ONNX calls that type `double`"),
        ('match = { inputs.type = "float" }', "a position such as `0`, `some` or `every`"),
        ('match = { inputs.any.type = "float" }', "for items, write `some`"),
        ("match = { any = [] }", "`any` is an empty list"),
        ("match = { inputs.0.rank.multiple-of = 0 }", "from 1 up"),
        ('match = { as = "name" }', "choose another name"),
        ('match = "Conv"', "`match` must be a table"),
        ('help = "{nod}"\nmatch = {}', "unknown placeholder `nod`; did you mean `node`?"),
        ('help = "{inputs.0.shap}"\nmatch = {}', "did you mean `shape`?"),
        ('help = "{node"\nmatch = {}', "a brace has no partner"),
        ('severity = "fatal"\nmatch = {}', "unknown severity `fatal`"),
        ('category = "file"\nmatch = {}', "unknown category `file`"),
        ("policy = { max-node = 1 }", "did you mean `max-nodes`?"),
        ('policy = { max-size = "5 mib" }', "did you mean `MiB`?"),
        ("policy = { opset = { min = 3, max = 2 } }", "`min` is above `max`"),
        ("policy = {}", "is empty"),
    ],
)
def test_a_mistake_is_given_with_its_line(project, line, complaint):
    result = run(project, f'message = "m"\n{line}')
    assert (result.code, result.out) == (2, "")
    assert ".onnxlint.toml:4:" in result.err
    assert complaint in result.err


@pytest.mark.parametrize(
    ("ids", "complaint"), [(["unused-input"], "the form `vendor/name`"), (["a/b", "a/b"], "a rule `a/b` already")]
)
def test_a_rule_cannot_replace_another(project, ids, complaint):
    project.write(".onnxlint.toml", "".join(f'[[custom]]\nid = "{id}"\npolicy.max-nodes = 1\n' for id in ids))
    result = project.run("rules")
    assert result.code == 2
    assert complaint in result.err


def test_text_from_a_configuration_stays_text(project):
    run(project, 'summary = "a\\u001b[2Jb"\nmessage = "c\\u001b[2Jd"\nmatch.op = "Cast"')
    for arguments in (["rules"], ["explain", "acme/rule"], ["m.onnxtxt"]):
        output = project.run(*arguments).out
        assert "\\x1b[2J" in output
        assert "\x1b" not in output
