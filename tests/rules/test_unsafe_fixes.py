"""Each unsafe fix, with its result run in ONNX Runtime."""

import numpy as np
import onnx
import pytest
from fixing import data, declared_shape, fix, names, offers, run
from text_models import parse


def fix_unsafely(project, model, rule):
    assert offers(project, model, rule)[0] == "unsafe"
    assert rule not in fix(project, model)[1]
    fixed, rules = fix(project, model, "--unsafe-fixes")
    assert rule in rules
    onnx.checker.check_model(fixed, full_check=True)
    return fixed


def example(repository, name):
    return onnx.load(repository.folder / "examples" / name)


@pytest.mark.parametrize(
    ("declared", "rule"),
    [("float[N,9] y", "stale-shape"), ("float[] y", "incomplete-interface"), ("y", "incomplete-interface")],
)
def test_an_output_is_declared_as_it_is(project, declared, rule):
    fixed = fix_unsafely(project, parse(f"g (float[N,3] x) => ({declared}) {{ y = Concat<axis = 1>(x, x) }}"), rule)
    assert declared_shape(fixed.graph.output[0]) == ["N", 6]
    assert run(fixed, x=data(4, 3))[0].shape == (4, 6)


UNUSED = "g (float[N,3] x, float[N,3] mask) => (float[N,3] y) { dead = Mul(x, mask)  y = Neg(x) }"


def test_an_unused_input_goes(project):
    fixed = fix_unsafely(project, parse(UNUSED), "unused-input")
    assert np.array_equal(run(fixed, x=data(2, 3))[0], -data(2, 3))


def test_an_input_that_the_contract_names_stays(project):
    fixed, _ = fix(project, parse(UNUSED), "--unsafe-fixes", "--expect-inputs=x,mask")
    assert names(fixed.graph.input) == ["x", "mask"]


def test_initializers_leave_the_inputs(project):
    model = parse("g (float[N,3] x, float[3] w = {1,2,3}) => (float[N,3] y) { y = Mul(x, w) }")
    fixed = fix_unsafely(project, model, "initializer-as-input")
    assert names(fixed.graph.input) == ["x"]
    assert np.array_equal(run(fixed, x=data(2, 3))[0], data(2, 3) * np.float32([1, 2, 3]))


def test_dropout_is_switched_off(project):
    model = parse("g (float[N,30] x) => (float[N,30] y) <float r = {0.5}, bool on = {1}> { y = Dropout(x, r, on) }")
    x = data(2, 30)
    assert not np.array_equal(run(model, x=x)[0], x)
    assert np.array_equal(run(fix_unsafely(project, model, "training-mode-operator"), x=x)[0], x)


def test_batch_normalization_uses_what_it_has_learned(project):
    model = parse("""g (float[N,2] x) => (float[N,2] y)
        <float[2] s = {1,1}, float[2] b = {0,0}, float[2] m = {1,2}, float[2] v = {4,4}, float[2] m2> {
        y, m2, v2 = BatchNormalization<training_mode = 1>(x, s, b, m, v) }""")
    fixed = fix_unsafely(project, model, "training-mode-operator")
    np.testing.assert_allclose(run(fixed, x=data(3, 2))[0], (data(3, 2) - [1, 2]) / 2, rtol=1e-4)


def test_the_exported_training_model_no_longer_mixes_samples(project, repository):
    fixed = fix_unsafely(project, example(repository, "fusion/training.onnx"), "training-mode-operator")
    values = {value.name: data(3, *declared_shape(value)[1:]) for value in fixed.graph.input}
    alone = run(fixed, **{name: value[:1] for name, value in values.items()})[0]
    np.testing.assert_allclose(run(fixed, **values)[0][:1], alone, atol=1e-5)


@pytest.mark.parametrize("opset", [11, 17])
def test_squeeze_keeps_a_batch_of_one(project, opset):
    model = parse("g (float[N,1,3] x) => (float[N,3] y) { t = Squeeze(x)  y = Relu(t) }", opset)
    assert run(model, x=data(1, 1, 3))[0].shape == (3,)
    assert run(fix_unsafely(project, model, "ambiguous-squeeze"), x=data(1, 1, 3))[0].shape == (1, 3)


@pytest.mark.parametrize(
    ("old", "call", "outputs"),
    [
        (11, "y = Unsqueeze<axes = [1]>(x)", "float[2,1,4] y"),
        (11, "y = ReduceSum<axes = [1]>(x)", "float[2,1] y"),
        (10, "y = Clip<max = 0.5>(x)", "float[2,4] y"),
        (10, "y = Pad<pads = [0,1,0,1], value = 7.0>(x)", "float[2,6] y"),
        (9, "y = Slice<starts = [1], ends = [3], axes = [1]>(x)", "float[2,2] y"),
        (9, "y, i = TopK<k = 2>(x)", "float[2,2] y, int64[2,2] i"),
        (11, "y, z = Split<split = [1,3], axis = 1>(x)", "float[2,1] y, float[2,3] z"),
    ],
)
def test_an_attribute_becomes_the_input_that_the_opset_wants(project, old, call, outputs):
    text = f"g (float[2,4] x) => ({outputs}) {{ {call} }}"
    project.write(".onnxlint.toml", 'ignore = ["fixed-batch-dimension"]')
    fixed = fix_unsafely(project, parse(text), "opset-mismatch")
    assert np.array_equal(run(fixed, x=data(2, 4))[0], run(parse(text, old), x=data(2, 4))[0])


@pytest.mark.parametrize(
    ("ir_version", "text"),
    [
        (3, "y = Unsqueeze<axes = [1]>(x) }"),
        (8, 'y = my.F(x) } <domain: "my", opset_import: ["" : 17]> F (p) => (r) { r = Unsqueeze<axes = [1]>(p) }'),
    ],
)
def test_a_new_constant_suits_its_graph(project, ir_version, text):
    model = parse("g (float[N,4] x) => (float[N,1,4] y) { " + text, 17, ir_version, ', "my" : 1')
    assert run(fix_unsafely(project, model, "opset-mismatch"), x=data(2, 4))[0].shape == (2, 1, 4)


def assert_takes_any_batch(fixed, original, old_batch=1):
    """At three sizes, each part of the batch gets what the original gives it."""
    for parts in (1, 2, 5):
        values = {value.name: data(parts * old_batch, *declared_shape(value)[1:]) for value in fixed.graph.input}
        split = [{name: np.split(value, parts)[i] for name, value in values.items()} for i in range(parts)]
        expected = np.concatenate([run(original, **part)[0] for part in split])
        np.testing.assert_allclose(run(fixed, **values)[0], expected, atol=1e-5)


def test_a_series_of_pinned_reshapes_is_freed(project):
    model = parse("""g (float[N,12] x) => (float[N,12] y) <int64[3] a = {1,3,4}, int64[2] b = {1,12}> {
        heads = Reshape(x, a)  turned = Transpose<perm = [0,2,1]>(heads)  y = Reshape(turned, b) }""")
    assert_takes_any_batch(fix_unsafely(project, model, "pinned-dimension"), model)


@pytest.mark.parametrize("traced", [1, 5])
def test_the_freed_axis_is_the_dynamic_one(project, traced):
    model = parse(f"g (float[1,S,8] x) => (float[1,S,2,4] y) <int64[4] a = {{1,{traced},2,4}}> {{ y = Reshape(x, a) }}")
    project.write(".onnxlint.toml", 'ignore = ["fixed-batch-dimension"]')
    assert run(fix_unsafely(project, model, "pinned-dimension"), x=data(1, 7, 8))[0].shape == (1, 7, 2, 4)


def test_the_exported_fixed_batch_becomes_dynamic(project, repository):
    model = example(repository, "fusion/fixed-batch.onnx")
    fixed = fix_unsafely(project, model, "fixed-batch-dimension")
    assert declared_shape(fixed.graph.output[0])[0] == "batch"
    assert_takes_any_batch(fixed, model)


@pytest.mark.parametrize("batch", [1, 2])
def test_a_dynamic_batch_passes_literal_reshapes(project, batch):
    model = parse(f"""g (float[{batch},12] x) => (float[{batch},12] y)
        <int64[2] a = {{{3 * batch},4}}, int64[2] b = {{{batch},-1}}, float[{3 * batch},4] rows> {{
        rows = Reshape(x, a)  weights = Softmax(rows)  y = Reshape(weights, b) }}""")
    assert_takes_any_batch(fix_unsafely(project, model, "fixed-batch-dimension"), model, batch)


@pytest.mark.parametrize(
    "body",
    [
        "(float[2,3] y) <float[2,3] w = {1,2,3,4,5,6}> { y = Add(x, w) }",
        "(float[1,3] y) { y = ReduceMean<axes = [0]>(x) }",
        "(float[2,3] y) { y = Softmax<axis = 0>(x) }",
        "(float[4,3] y) { y = Concat<axis = 0>(x, x) }",
        "(float[2,2] y) { t = Transpose(x)  y = MatMul(x, t) }",
        "(float[6] y) <int64[1] flat = {6}> { t = Transpose(x)  y = Reshape(t, flat) }",
        "(float[2,3] y) <int64[1,2] i = {0,1}, float[1] u = {9}> { y = ScatterND(x, i, u) }",
        "(float[2,3] y) { y = Trilu(x) }",
        "(float[2,3] y) { y = EyeLike(x) }",
        "(float[2,3] y) { e = EyeLike(x)  y = Mul(x, e) }",
        "(float[2,3] y) <int64[4] p = {1,0,-1,0}> { y = Pad(x, p) }",
        "(float[2,3] y) <int64[4] p = {1,0,1,0}, int64[4] q = {-2,0,0,0}> { t = Pad(x, p)  y = Pad(t, q) }",
        "(float[2,3] y) { n = Size(x)  f = Cast<to = 1>(n)  y = Div(x, f) }",
        "(float[2,3] y) { n = Size(x)  f = Cast<to = 1>(n)  r = Sqrt(f)  y = Div(x, r) }",
        "(float[2,3] y) { s = Shape(x)  o = ConstantOfShape<value = float[1] {1}>(s)  m = Trilu(o)  y = Mul(x, m) }",
        """(float[2,3] y) <int64 z = {0}> {
            s = Shape(x)  o = ConstantOfShape<value = float[1] {1}>(s)  c = CumSum(o, z)  y = Add(x, c) }""",
        """(int64[2] y) <int64 z = {0}, int64 one = {1}> { s = Shape(x)  n = Gather(s, z)  y = Range(z, n, one) }""",
        """(float[2,3] y) <float[4] roi = {1,0,0,1}, float[2] k = {1,1}> {
            y = Resize<coordinate_transformation_mode = "tf_crop_and_resize">(x, roi, k) }""",
        "(float[2,3] y) <int64[1] a = {-1}, int64[1] b = {-9999}, int64[1] z = {0}> { y = Slice(x, a, b, z, a) }",
        "(float[2,3] y) { y = acme.Magic(x) }",
    ],
)
def test_no_dynamic_batch_is_offered_without_proof(project, body):
    model = parse(f"g (float[2,3] x) => {body}", imports=', "acme" : 1')
    assert offers(project, model, "fixed-batch-dimension") == [None]


@pytest.mark.parametrize(
    "body",
    [
        "(float[2,3] y) { y = com.microsoft.Gelu(x) }",
        "(float[2,5] y) <int64[4] p = {0,1,0,1}> { y = Pad(x, p) }",
        "(float[2,3] y) { s = Shape(x)  o = ConstantOfShape<value = float[1] {1}>(s)  y = Add(x, o) }",
        "(float[2,3] y) { s = Shape<start = 1>(x)  f = Cast<to = 1>(s)  r = Sqrt(f)  y = Div(x, r) }",
        "(float[2,6] y) <float[3] w = {1,2,3}> { s = Shape(x)  e = Expand(w, s)  y = Concat<axis = 1>(x, e) }",
    ],
)
def test_a_batch_is_freed_where_its_size_enters_no_result(project, body):
    model = parse(f"g (float[2,3] x) => {body}", imports=', "com.microsoft" : 1')
    assert_takes_any_batch(fix_unsafely(project, model, "fixed-batch-dimension"), model, 2)


NESTED_RESHAPES = {
    "branch": """<float yes = {1}> { flag = Cast<to = 9>(yes)  y = If(flag) <
        then_branch = a () => (float[1,2,2] p) <int64[3] s = {1,2,2}> {
            r = Reshape(x, s)  p = Softmax<axis = AXIS>(r) },
        else_branch = b () => (float[1,2,2] q) <int64[3] t = {1,2,2}> { q = Reshape(x, t) }> }""",
    "function": """{ y = my.Heads(x) }
        <domain: "my", opset_import: ["" : 17]> Heads (v) => (w) {
        s = Constant<value = int64[3] {1,2,2}>()  r = Reshape(v, s)  w = Softmax<axis = AXIS>(r) }""",
}


@pytest.mark.parametrize("body", NESTED_RESHAPES.values(), ids=NESTED_RESHAPES)
@pytest.mark.parametrize(("batch", "rule"), [("1", "fixed-batch-dimension"), ("N", "pinned-dimension")])
def test_a_batch_is_freed_inside_subgraphs_and_functions(project, body, batch, rule):
    text = f"g (float[{batch},4] x) => (float[{batch},2,2] y) {body}"
    model = parse(text.replace("AXIS", "2"), imports=', "my" : 1')
    assert_takes_any_batch(fix_unsafely(project, model, rule), model)
    assert offers(project, parse(text.replace("AXIS", "0"), imports=', "my" : 1'), rule) == [None]


def test_a_batch_is_freed_in_a_graph_of_any_size(project):
    nodes = " ".join(f"t{i + 1} = Relu(t{i})" for i in range(21_000))
    model = parse(f"g (float[1,4] t0) => (float[1,4] t21000) {{ {nodes} }}")
    assert offers(project, model, "fixed-batch-dimension") == ["unsafe"]


def test_no_batch_is_freed_in_a_shape_too_long_to_follow(project):
    model = parse(f"g (float[{','.join('1' * 65)}] x) => (int64 y) {{ a = Relu(x)  y = Size(a) }}")
    assert offers(project, model, "fixed-batch-dimension") == [None]


def test_time_is_not_taken_for_the_batch(project):
    model = parse("""g (float[5,1,2] x) => (float[5,1,1,1] y) <float[1,1,2] w = {1,2}, float[1,1,1] r = {1}> {
        t = Relu(x)  y = RNN<hidden_size = 1>(t, w, r) }""")
    assert offers(project, model, "fixed-batch-dimension") == [None]


def test_an_old_softmax_spans_the_axes_after_its_own(project):
    model = parse(
        "g (float[1,4] x) => (float[1,4] y) { t = Transpose(x)  s = Softmax<axis = 0>(t)  y = Transpose(s) }", 11
    )
    assert offers(project, model, "fixed-batch-dimension") == [None]


@pytest.mark.parametrize(
    "nodes",
    [
        "r = Reshape(x, heads)  flat = Reshape(r, row)  y = Softmax(flat)",
        "r = Reshape(x, heads)  flat = Reshape(r, row)  p = Softmax(flat)  y = Reshape(p, rows)",
        "flat = Reshape(x, row)  p = Softmax(flat)  r = Reshape(p, heads)  y = Reshape(r, rows)",
        "r = Reshape(x, heads)  flat = Flatten<axis = 0>(r)  p = LpNormalization(flat)  y = Reshape(p, rows)",
        "r = Reshape(x, heads)  first = Gather(r, zero)  flat = Flatten(first)  y = Add(x, flat)",
        "r = Reshape(x, heads)  y = Reshape(r, row)",
    ],
)
def test_no_reshape_is_freed_if_the_samples_would_mix(project, nodes):
    model = parse(f"""g (float[N,4] x) => (float[N,4] y)
        <int64[3] heads = {{1,2,2}}, int64[2] row = {{1,-1}}, int64[2] rows = {{-1,4}}, int64[1] zero = {{0}}> {{
        {nodes} }}""")
    assert offers(project, model, "pinned-dimension") == [None]


def test_each_pinned_dimension_is_judged_by_itself(project):
    model = parse("""g (float[N,4] x, float[M,4] z) => (float[N,2,2] y, float[M,2,2] w) <int64[3] heads = {1,2,2}> {
        y = Reshape(x, heads)  r = Reshape(z, heads)  w = Softmax<axis = 0>(r) }""")
    assert offers(project, model, "pinned-dimension") == ["unsafe", None]


@pytest.mark.parametrize(("count", "offer"), [(64, "unsafe"), (65, None)])
def test_many_pinned_dimensions_are_freed_all_at_once_or_not_at_all(project, count, offer):
    inputs = ", ".join(f"float[N{i},4] x{i}" for i in range(count))
    outputs = ", ".join(f"float[N{i},2,2] y{i}" for i in range(count))
    nodes = " ".join(f"y{i} = Reshape(x{i}, heads)" for i in range(count))
    model = parse(f"g ({inputs}) => ({outputs}) <int64[3] heads = {{1,2,2}}> {{ {nodes} }}")
    assert offers(project, model, "pinned-dimension") == [offer] * count


def test_a_freed_reshape_leaves_no_traced_size_for_the_runtime_to_fold(project):
    model = parse("""g (float[N,4] x) => (int64[3] size) <int64[3] heads = {1,2,2}, float[1,2,2] r> {
        r = Reshape(x, heads)  size = Shape(r) }""")
    fixed, _ = fix(project, model, "--unsafe-fixes", "--select=pinned-dimension")
    assert declared_shape(fixed.graph.value_info[0]) == ["N", 2, 2]
    assert list(run(fixed, True, x=data(3, 4))[0]) == [3, 2, 2]


@pytest.mark.parametrize(
    ("output", "nodes"),
    [
        ("float[N,1,H,W]", "s = Shape<end = 2>(x)  sizes = Concat<axis = 0>(s, two)  y = Resize(x, , , sizes)"),
        ("float[N,1,W,H]", "y = Relu(x)"),
        ("float[N,?]", "y = Flatten<axis = 0>(x)"),
        ("float[N,1,H,W]", "y = ReduceSum<keepdims = 0>(x)"),
    ],
)
def test_an_output_that_lost_a_dimension_keeps_its_declaration(project, output, nodes):
    model = parse(f"g (float[N,1,H,W] x) => ({output} y) <int64[2] two = {{8,8}}> {{ {nodes} }}")
    assert offers(project, model, "stale-shape") == [None]


def test_no_number_takes_the_place_of_an_outputs_own_name(project):
    model = parse("g (float[N,3,8] x) => (float[N,5,mask_width] y) { y = Relu(x) }")
    assert declared_shape(fix_unsafely(project, model, "stale-shape").graph.output[0]) == ["N", 3, "mask_width"]


@pytest.mark.parametrize(("declared", "rule"), [("float[?,5]", "stale-shape"), ("float[]", "incomplete-interface")])
def test_an_output_that_is_read_gets_no_size_that_an_empty_input_lacks(project, declared, rule):
    model = parse(f"""g (float[n,4] x) => ({declared} best, int64[2] size)
        <int64[1] zero = {{0}}, int64[1] one = {{1}}> {{ best = Slice(x, zero, one, zero)  size = Shape(best) }}""")
    assert offers(project, model, rule) == [None]


@pytest.mark.parametrize(("softmax", "safety"), [("", None), ("<axis = 1>", None), ("<axis = 2>", "unsafe")])
def test_a_raised_opset_is_not_made_to_load_if_a_softmax_has_changed(project, softmax, safety):
    model = parse(f"g (float[N,4] x) => (float[N,4,1] y) {{ t = Unsqueeze<axes = [2]>(x)  y = Softmax{softmax}(t) }}")
    assert offers(project, model, "opset-mismatch") == [safety]


def test_no_axes_are_named_if_the_graph_counts_on_the_batch_going(project):
    model = parse("g (float[N,1,3] x) => (float[3] y) { y = Squeeze(x) }")
    assert offers(project, model, "ambiguous-squeeze") == [None]


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("c{1} = Clip<min = 0.0, max = 6.0>(t{0})  t{1} = Relu(c{1})", "opset-mismatch"),
        ("u{1} = Unsqueeze(t{0}, one)  t{1} = Squeeze(u{1})", "ambiguous-squeeze"),
    ],
)
def test_a_chain_of_faults_has_all_its_fixes_at_once(project, link, rule):
    nodes = "  ".join(link.format(i, i + 1) for i in range(5))
    model = parse(f"g (float[N,4] t0) => (float[N,4] t5) <int64[1] one = {{1}}> {{ {nodes} }}")
    assert offers(project, model, rule) == ["unsafe"] * 5
    assert run(fix_unsafely(project, model, rule), t0=data(1, 4))[0].shape == (1, 4)


@pytest.mark.parametrize("declared", ["", ", float16[N,4] a, float16[N,4] b"])
def test_casts_that_a_conversion_missed_get_the_type_around_them(project, declared):
    model = parse(f"""g (int64[N,4] mask) => (float16[N,4] y) <float16 one = {{15360}}{declared}> {{
        a = Cast<to = 1>(mask)  b = Cast<to = 1>(mask)  t = Sub(one, a)  y = Add(t, b) }}""")
    project.write("model.onnx", model.SerializeToString())
    assert "`to=FLOAT16`" in project.check("model.onnx").findings[0]["help"]
    fixed = fix_unsafely(project, model, "type-mismatch")
    assert run(fixed, mask=np.int64([[0, 1, 1, 0]]))[0].tolist() == [[1, 1, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "(float[N,4] y) <float one = {1}, float16[N,4] c> { c = Cast<to = 1>(mask)  y = Sub(one, c) }",
        "(float[N,4] y) <float16 one = {15360}> { c = Cast<to = 1>(mask)  y = Sub(one, c) }",
        "(int32[N,4] y) <int32 one = {1}> { c = Cast<to = 1>(mask)  y = Sub(one, c) }",
    ],
)
def test_a_cast_stays_if_its_readers_do_not_all_need_another_float(project, text):
    assert offers(project, parse(f"g (int64[N,4] mask) => {text}"), "type-mismatch") == [None]


def test_the_pruned_classifier_comes_out_clean_and_smaller(project, repository):
    model = example(repository, "pruned/pruned.onnx")
    fixed = fix_unsafely(project, model, "stale-shape")
    assert project.check("model.onnx").findings == []
    assert fixed.ByteSize() < model.ByteSize() - 6000
    values = {value.name: data(2, *declared_shape(value)[1:]) for value in model.graph.input}
    assert run(fixed, **values)[0].tobytes() == run(model, **values)[0].tobytes()
