"""Each safe fix: what it changes, and that ONNX Runtime's results stay the same."""

import numpy as np
import onnx
import pytest
from fixing import data, declared_shape, fix, names, offers, run
from onnx import helper, numpy_helper
from oracle.cases import conformance_cases
from oracle.fixes import littered, try_fixes
from text_models import parse

PLAIN = "g (float[N,3] x) => (float[N,3] y) { t = Relu(x)  y = Neg(t) }"
X = data(2, 3)


def assert_same_results(fixed, like, **values):
    for optimized in (False, True):
        assert run(fixed, optimized, **values)[0].tobytes() == run(like, optimized, **values)[0].tobytes()


def assert_sound(fixed, like):
    onnx.checker.check_model(fixed, full_check=True)
    assert_same_results(fixed, like, x=X)


def test_dead_nodes_go_with_their_constants_and_declarations(project):
    model = parse("""g (float[N,3] x) => (float[N,3] y) <int64[2] s = {-1,3}, float[3] kept = {4,5,6}, float[N,3] a> {
        a = Reshape(x, s)  half = Constant<value = float {0.5}>()  b = Sum(a, kept, half)  y = Add(x, kept) }""")
    fixed, rules = fix(project, model)
    assert rules == {"dead-node"}
    assert (len(fixed.graph.node), names(fixed.graph.initializer), names(fixed.graph.value_info)) == (1, ["kept"], [])
    assert_sound(fixed, model)


def test_a_fix_reaches_into_subgraphs_and_uncovers_the_next(project):
    model = parse("""g (float[N,3] x) => (float[N,3] y) <bool go = {1}, int64[1] s = {-1}> {
        y = If<then_branch = a () => (float[N,3] p) { dead = Reshape(x, s)  p = Relu(x) },
               else_branch = b () => (float[N,3] q) { dead = Reshape(x, s)  q = Neg(x) }>(go) }""")
    fixed, rules = fix(project, model)
    assert rules == {"dead-node", "orphan-initializer"}
    assert names(fixed.graph.initializer) == ["go"]
    assert_sound(fixed, model)


BRANCHES = "then_branch = a () => (float[N,3] p) {}, else_branch = b () => (float[N,3] q) {{ q = Neg(x) }}"
FUNCTION = """<domain: "my", opset_import: ["" : 17]> F (p) => (r) {
    w = Constant<value_floats = [1.0, 2.0, 3.0]>()  r = Mul(p, w) }"""


@pytest.mark.parametrize(
    ("stored", "nodes", "after"),
    [
        ("float[3] w = {1,2,3}", "head = Mul(x, w)", ""),
        ("float w = {2.6}", "head = Mul(x, w)", ""),
        ("float[3] w = {1,2,3}", "", ""),
        ("float w = {2.6}", "", ""),
        ("int8[3] w = {1,2,3}", "", ""),
        ("int32[3] w = {1,2,3}", "", ""),
        ('string[2] w = {"cat", "dog"}', "", ""),
        ("", "w = Constant<value = float[3] {1,2,3}>()  head = Mul(x, w)", ""),
        ("", "w = Constant<value = float[1] {2.6}>()", ""),
        ("", "head = ai.onnx.ml.Scaler<offset = [1.0], scale = [2.0]>(x)", ""),
        ("bool go = {1}", "head = If<" + BRANCHES.format("<float[3] w = {1,2,3}> { p = Mul(x, w) }") + ">(go)", ""),
        ("", "", FUNCTION),
        ("", "head = my.F(x)", FUNCTION),
    ],
)
def test_only_an_unsafe_fix_removes_what_may_have_been_learned(project, stored, nodes, after):
    stored = f"<{stored}>" if stored else ""
    text = f"g (float[N,3] x) => (float[N,3] y) {stored} {{ t = Relu(x)  y = Neg(t)  {nodes} }} {after}"
    model = parse(text, imports=', "my" : 1, "ai.onnx.ml" : 1')
    kept, _ = fix(project, model)
    assert (kept.graph.initializer, kept.functions) == (model.graph.initializer, model.functions)
    assert after or kept.graph == model.graph
    assert fix(project, model, "--unsafe-fixes")[0] == parse(PLAIN)


def test_of_the_leftovers_only_those_go_that_cannot_have_been_learned(project):
    model = parse(PLAIN.replace("{", "<float logit_scale = {2.6}, int64 steps = {9}, int64[2] shape = {1,3}> {"))
    assert names(fix(project, model)[0].graph.initializer) == ["logit_scale"]


def test_a_leftover_that_is_allowed_stays_though_it_shares_a_finding(project):
    project.write(
        ".onnxlint.toml", '[[allow]]\nrule = "orphan-initializer"\nsubject = "version"\nreason = "we read it"'
    )
    model = parse(PLAIN.replace("{", "<int64 steps = {9}, int64 version = {3}> {"))
    assert "version" in names(fix(project, model)[0].graph.initializer)


def test_a_dead_branch_that_a_live_call_names_stays(project):
    model = parse(
        """g (float[N,3] x) => (float[N,3] y) { a = Abs(x)  end = Neg(a)  y = my.First(x, a) }
        <domain: "my", opset_import: ["" : 17]> First (p, q) => (r) { r = Relu(p) }""",
        imports=', "my" : 1',
    )
    assert offers(project, model, "dead-node") == [None]


@pytest.mark.parametrize(("ir_version", "safety"), [(3, "safe"), (8, "unsafe")])
def test_an_orphan_that_callers_can_pass_is_part_of_the_interface(project, ir_version, safety):
    model = parse("g (float[N,3] x, int64[1] w = {1}) => (float[N,3] y) { y = Relu(x) }", 8, ir_version)
    assert offers(project, model, "orphan-initializer") == [safety]
    fixed, _ = fix(project, model)
    assert names(fixed.graph.input) == (["x"] if safety == "safe" else ["x", "w"])
    assert_sound(fixed, model)


def test_weights_that_training_may_use_stay(project):
    model = parse("g (float[N,3] x) => (float[N,3] y) <float[1] w = {1}> { y = Relu(x) }")
    model.training_info.add()
    assert offers(project, model, "orphan-initializer") == [None]


def test_unused_functions_and_imports_and_dangling_declarations_go(project):
    model = parse(PLAIN + '<domain: "my", opset_import: ["" : 17]> F (p) => (r) { r = Relu(p) }', imports=', "my" : 1')
    model.graph.value_info.append(helper.make_tensor_value_info("gone", 1, [1]))
    fixed, rules = fix(project, model)
    assert rules == {"unused-function", "unused-opset-import", "dangling-value-info"}
    assert fixed == parse(PLAIN)


def test_nodes_are_sorted_and_numbered_and_the_graph_named(project):
    model = parse("g (float[N,3] x) => (float[N,3] y) { [n] y = Neg(u)  [n] u = Abs(n_2)  [n] n_2 = Relu(x) }")
    model.graph.name = ""
    fixed, rules = fix(project, model)
    assert rules == {"unsorted-nodes", "duplicate-node-name", "unnamed-graph"}
    assert [(node.op_type, node.name) for node in fixed.graph.node] == [("Relu", "n_4"), ("Abs", "n_3"), ("Neg", "n")]
    assert_sound(fixed, parse(PLAIN))


def test_the_default_domain_gets_its_usual_spelling(project):
    model = parse(PLAIN)
    model.opset_import[0].domain = model.graph.node[0].domain = "ai.onnx"
    fixed, rules = fix(project, model)
    assert rules == {"aliased-domain"}
    assert_sound(fixed, model)


@pytest.mark.parametrize(
    ("text", "imported"),
    [
        ("y = com.microsoft.Gelu(x) }", ("com.microsoft", 1)),
        ("y = ai.onnx.ml.Binarizer(x) }", ("ai.onnx.ml", 1)),
        ('y = my.F(x) } <domain: "my", opset_import: ["" : 17]> F (p) => (r) { r = Relu(p) }', ("my", 1)),
    ],
)
def test_a_missing_import_is_added_where_its_version_is_certain(project, text, imported):
    fixed, _ = fix(project, parse("g (float[N,3] x) => (float[N,3] y) { " + text))
    assert (fixed.opset_import[1].domain, fixed.opset_import[1].version) == imported
    assert run(fixed, x=X)[0].shape == X.shape


def test_a_function_takes_the_version_of_the_model(project):
    model = parse(
        """g (float[N,3] x) => (float[N,3] y) { y = my.F(x) }
        <domain: "my", opset_import: ["" : 17]> F (p) => (r) { t = Relu(p)  r = Neg(t) }""",
        imports=', "my" : 1',
    )
    del model.functions[0].opset_import[:]
    assert_sound(fix(project, model)[0], parse(PLAIN))


@pytest.mark.parametrize("call", ["acme.Magic", "ai.onnx.ml.LabelEncoder"])
def test_no_version_is_guessed(project, call):
    model = parse(f"g (float[N,3] x) => (float[N,3] y) {{ y = {call}(x) }}")
    assert offers(project, model, "missing-opset-import") == [None]


@pytest.mark.parametrize("stale", ["N,7", "5"])
def test_stale_value_info_is_refreshed_and_keeps_its_doc(project, stale):
    model = parse(PLAIN.replace("{", f"<float[{stale}] t> {{"))
    model.graph.value_info[0].doc_string = "activations"
    fixed, _ = fix(project, model)
    assert (declared_shape(fixed.graph.value_info[0]), fixed.graph.value_info[0].doc_string) == (
        ["N", 3],
        "activations",
    )
    assert_sound(fixed, model)


@pytest.mark.parametrize(
    ("stale", "nodes"),
    [
        ("kept,5", "best = Slice(boxes, zero, one, zero)"),
        ("1,5", "best = Slice(boxes, zero, one, zero)"),
        ("4", "best = Slice(boxes, zero, one, zero)"),
        ("kept,5", "last = Slice(boxes, minus, far, zero)  best = Relu(last)"),
    ],
)
def test_no_shape_is_declared_that_is_false_for_an_empty_input(project, stale, nodes):
    model = parse(f"""g (float[n,4] boxes) => (int64[2] size)
        <int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] minus = {{-1}}, int64[1] far = {{999}},
         float[{stale}] best> {{
        {nodes}  size = Shape(best) }}""")
    fixed, rules = fix(project, model)
    assert "stale-shape" in rules
    for count in (0, 3):
        assert_same_results(fixed, model, boxes=data(count, 4))


def test_a_stale_sequence_loses_its_shape(project):
    model = parse("""g (float[2,3] x) => (float[2,3] y) <int64 i = {0}, seq(float[9]) s> {
        s = SequenceConstruct(x)  y = SequenceAt(s, i) }""")
    fixed, rules = fix(project, model)
    assert rules == {"stale-shape"}
    onnx.checker.check_model(fixed, full_check=True)
    assert np.array_equal(run(fixed, x=X)[0], X)


@pytest.mark.parametrize("storage", ["raw", "typed", "constant"])
def test_identical_weights_are_merged(project, storage):
    model = parse("""g (float[N,3] x) => (float[N,400] y) {
        a = MatMul(x, one)  b = MatMul(x, two)  c = MatMul(x, other)  y = Sum(a, b, c) }""")
    weights = data(3, 400)
    model.graph.initializer.extend(
        [numpy_helper.from_array(weights, "one"), numpy_helper.from_array(-weights, "other")]
    )
    twin = helper.make_tensor(
        "two", 1, weights.shape, weights.tobytes() if storage == "raw" else weights, storage == "raw"
    )
    if storage == "constant":
        model.graph.node.insert(0, helper.make_node("Constant", [], ["two"], value=twin))
    else:
        model.graph.initializer.append(twin)
    fixed, rules = fix(project, model)
    assert (rules, names(fixed.graph.initializer), len(fixed.graph.node)) == (
        {"duplicate-weights"},
        ["one", "other"],
        4,
    )
    assert_sound(fixed, model)


def test_weights_that_callers_may_override_are_not_merged(project):
    model = parse(
        """g (float[N,3] x, float[3,400] two) => (float[N,400] y) {
        a = MatMul(x, one)  b = MatMul(x, two)  y = Sub(a, b) }"""
    )
    model.graph.initializer.extend(numpy_helper.from_array(data(3, 400), name) for name in ("one", "two"))
    assert offers(project, model, "duplicate-weights") == [None]


def test_home_folders_leave_the_traces_and_the_rest_stays(project):
    model = parse(PLAIN)
    model.metadata_props.add(key="vocabulary", value="/home/ada/words.txt")
    model.graph.node[1].doc_string = r"from C:\Users\ada\net.py"
    trace = 'File "/home/ada/src/net.py", line 3, in forward'
    model.graph.node[0].metadata_props.add(key="pkg.torch.onnx.stack_trace", value=trace)
    fixed, rules = fix(project, model)
    assert (rules, fixed.graph.node[1].doc_string) == ({"leaked-path"}, r"from ~\net.py")
    assert fixed.graph.node[0].metadata_props[0].value == 'File "~/src/net.py", line 3, in forward'
    assert fixed.metadata_props == model.metadata_props
    assert_sound(fixed, model)


@pytest.mark.parametrize(
    "write",
    [
        lambda model, text: model.metadata_props.add(key="labels", value=text),
        lambda model, text: model.graph.metadata_props.add(key="labels", value=text),
        lambda model, text: model.graph.output[0].metadata_props.add(key="labels", value=text),
        lambda model, text: setattr(model, "doc_string", text),
        lambda model, text: setattr(model.graph, "doc_string", text),
        lambda model, text: setattr(model.graph, "name", text),
    ],
)
def test_only_an_unsafe_fix_changes_text_that_applications_read(project, write):
    model, expected = parse(PLAIN), parse(PLAIN)
    write(model, "/home/kitchen/light")
    write(expected, "~/light")
    assert fix(project, model) == (model, set())
    assert fix(project, model, "--unsafe-fixes") == (expected, {"leaked-path"})


def test_the_ir_version_is_lowered_for_every_target(project):
    model = parse(PLAIN, ir_version=11)
    fixed, rules = fix(project, model, "--target=onnxruntime:1.20", "--target=onnxruntime:1.16")
    assert (rules, fixed.ir_version) == ({"unsupported-version"}, 9)
    assert_sound(fixed, model)


def test_the_ir_version_stays_if_the_model_needs_it(project):
    model = parse(PLAIN, ir_version=10)
    model.graph.initializer.append(helper.make_tensor("nibbles", onnx.TensorProto.INT4, [2], [1, 2]))
    assert fix(project, model, "--target=onnxruntime:1.16", "--ignore=orphan-initializer") == (model, set())


def test_no_import_is_added_that_would_change_what_an_operator_means(project):
    model = parse(
        """g (float[N,3,4] x) => (float[N,3,4] y) { t = my.F(x)  y = Softmax<axis = 1>(t) }
        <domain: "my", opset_import: ["" : 11]> F (a) => (b) { b = Softsign(a) }""",
        imports=', "my" : 1',
    )
    del model.opset_import[0]
    assert offers(project, model, "missing-opset-import") == [None]


def test_no_shape_is_declared_that_rests_on_a_default(project):
    model = parse(
        "g (float[2,4] x, int64[2] s = {4,2}) => (int64[2] y) <float[2,4] t> { t = Reshape(x, s)  y = Shape(t) }"
    )
    fixed, rules = fix(project, model)
    assert rules == {"stale-shape"}
    assert list(run(fixed, True, x=data(2, 4), s=np.int64([8, 1]))[0]) == [8, 1]


def test_a_tensor_that_an_annotation_names_stays(project):
    model = parse("g (float[N,3] x) => (float[N,3] y) <float a = {1}, float b = {2}> { y = Relu(x)  dead = Mul(x, b) }")
    parameters = model.graph.quantization_annotation.add(tensor_name="y").quant_parameter_tensor_names
    parameters.add(key="SCALE_TENSOR", value="a")
    parameters.add(key="ZERO_POINT_TENSOR", value="b")
    assert names(fix(project, model, "--unsafe-fixes")[0].graph.initializer) == ["a", "b"]
    assert project.check("model.onnx").findings == []


def test_only_selected_and_unaccepted_findings_are_fixed(project):
    project.write(
        ".onnxlint.toml", '[[allow]]\nrule = "orphan-initializer"\nsubject = "kept"\nreason = "a licence key"'
    )
    model = parse(
        "g (float[N,3] x) => (float[N,3] y) <float[2] kept = {1,2}, int64 lost = {2}> { y = Relu(x)  d = Abs(x) }"
    )
    model.graph.name = ""
    fixed, rules = fix(project, model, "--unsafe-fixes", "--ignore=dead-node,unnamed-graph")
    assert (rules, names(fixed.graph.initializer)) == ({"orphan-initializer"}, ["kept"])


@pytest.mark.unsanitized
def test_littered_conformance_models_keep_every_bit(binary):
    cases = [littered(case) for case in conformance_cases()[::4] if case.model.ByteSize() < 100_000]
    verdicts, rules, faults = try_fixes(binary, cases)
    assert faults == []
    assert min(verdicts["same bits"], verdicts["optimized: same bits"]) > 300
    assert {"dead-node", "orphan-initializer", "unsorted-nodes", "unnamed-graph"} <= set(rules)
