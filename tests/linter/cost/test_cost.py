"""What `inspect` and `dump --cost` count. Each expected figure follows from the rules in docs/cost.md."""

import json
from math import prod

import numpy as np
import pytest
from onnx import numpy_helper
from text_models import parse

OTHER_PROJECTS = ', "onnx.brevitas" : 1, "ai.onnx.contrib" : 1'


@pytest.fixture
def view(project):
    def run(text, *arguments, opset=23, weights=None, fails=False):
        model = parse(text, opset, 10, ', "com.microsoft" : 1, "ai.onnx.ml" : 3, "my" : 1' + OTHER_PROJECTS)
        for name, (shape, kind) in (weights or {}).items():
            model.graph.initializer.append(numpy_helper.from_array(np.ones(shape, kind), name))
        project.write("m.onnx", model.SerializeToString())
        result = project.run(*arguments, "m.onnx")
        assert (result.code, bool(result.err)) == (fails, fails)
        return result.out

    return run


@pytest.fixture
def cost(view):
    def count(text, *flags, **options):
        return json.loads(view(text, "inspect", "--format=json", *flags, **options))["cost"]

    return count


def gaps(counted):
    return {gap["name"]: gap["reason"] for gap in counted["uncounted"]}


QUANTIZED = "float s, uint8 z"
HEADS = "float[2,5,32] q, float[2,7,32] k, float[2,7,32] v"
# Inputs, node, multiply-accumulates, and the other FLOPs.
OPERATORS = [
    ("float[2,4,8,8] x, float[6,2,3,3] w, float[6] b", "y = Conv<group = 2>(x, w, b)", 2 * 6 * 36 * 18, 2 * 6 * 36),
    ("float[1,4,5,5] x, float[4,3,2,2] w", "y = ConvTranspose<strides = [2,2]>(x, w)", 100 * 12, 0),
    (f"uint8[1,2,4,4] x, uint8[3,2,3,3] w, {QUANTIZED}", "y = QLinearConv(x, s, z, w, s, z, s, z)", 12 * 18, 0),
    ("float[3,1,4,5] a, float[2,5,6] b", "y = MatMul(a, b)", 3 * 2 * 4 * 5 * 6, 0),
    ("float[5] a, float[5] b", "y = MatMul(a, b)", 5, 0),
    ("float[5,4] a, float[6,5] b, float[6] c", "y = Gemm<transA = 1, transB = 1>(a, b, c)", 120, 24),
    (f"uint8[4,5] a, uint8[5,6] b, {QUANTIZED}", "y = QLinearMatMul(a, s, z, b, s, z, s, z)", 120, 0),
    ("float[2,5,4] a, float[2,5,6] b", "y = com.microsoft.FusedMatMul<transA = 1>(a, b)", 240, 0),
    (
        "float[3,32] a, uint8[8,1,16] b, float[8] s",
        "y = com.microsoft.MatMulNBits<K = 32, N = 8, bits = 4, block_size = 32>(a, b, s)",
        3 * 32 * 8,
        0,
    ),
    ("float[2,3,4] a, float[2,4,5] b", 'y = Einsum<equation = "...ij,...jk">(a, b)', 120, 0),
    ("float[2,3] a, float[3,4] b, float[4,5] c", 'y = Einsum<equation = "ij,jk,kl->il">(a, b, c)', 24 + 40, 0),
    ("float[2,7] a, float[3] b", 'y = Einsum<equation = "ij,k->ik">(a, b)', 0, 14 + 6),
    ("float[2,7] a", 'y = Einsum<equation = "ij->ji">(a)', 0, 0),
    (
        "float[7,2,3] x, float[2,20,3] w, float[2,20,5] r",
        'y = LSTM<hidden_size = 5, direction = "bidirectional">(x, w, r)',
        14 * 2 * 20 * (3 + 5),
        14 * 40 * 3,
    ),
    (HEADS, "y = Attention<q_num_heads = 4, kv_num_heads = 4>(q, k, v)", 2 * 2 * 5 * 7 * 32, 5 * 2 * 4 * 5 * 7),
    (HEADS, "y = com.microsoft.MultiHeadAttention<num_heads = 4>(q, k, v)", 2 * 2 * 5 * 7 * 32, 5 * 2 * 4 * 5 * 7),
    (
        "float[1,4,1,8] q, float[1,2,1,8] k, float[1,2,9,8] past",
        'y, keys, values = Attention(q, k, k, "", past, past)',
        2 * 32 * 10,
        5 * 4 * 10,
    ),
    (
        "float[1,1,32] q, float[1,1,16] k, float[1,2,9,8] past, int32[1] last",
        "total = Constant<value = int32 {10}>()\n"
        "y = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q, k, k, past, past, last, total)",
        2 * 32 * 10,
        5 * 4 * 10,
    ),
    (
        "float[2,5,8] x, float[8,24] w, float[24] b",
        "y = com.microsoft.Attention<num_heads = 2>(x, w, b)",
        10 * 8 * 24 + 2 * 10 * 5 * 8,
        10 * 24 + 5 * 2 * 10 * 5,
    ),
    (
        "float[3,8] x, float[3,4] p, float[4,16,8] up, float[4,8,16] down",
        'y = com.microsoft.MoE<k = 2>(x, p, up, "", down)',
        3 * 2 * 2 * 128,
        0,
    ),
    ("float[4,3] x", "y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0, 3.0]>(x)", 12, 0),
    ("float[1,2,4,4] x", "y = MaxPool<kernel_shape = [2,2], strides = [2,2]>(x)", 0, 8 * 4),
    ("float[4,3] x, float[3] b", "y = Sum(x, b, b)", 0, 24),
    ("float[4,3] x", "y = ReduceSum(x)", 0, 12),
    ("float[4,3] x", "y = Softmax(x)", 0, 60),
    ("float[3,16,1] x", "y = DFT(x)", 0, 3 * 5 * 16 * 4),
    ("float[4,3] x", "t = Transpose(x) y = Concat<axis = 0>(t, t)", 0, 0),
]


@pytest.mark.parametrize(("inputs", "node", "macs", "others"), OPERATORS, ids=[row[1][:48] for row in OPERATORS])
def test_an_operator_is_counted_by_its_rule(cost, inputs, node, macs, others):
    counted = cost(f"g ({inputs}) => (y) {{ {node} }}")
    assert (counted["macs"], counted["flops"], gaps(counted)) == (macs, 2 * macs + others, {})


def test_every_standard_operator_has_a_rule(project, repository):
    rows = (repository.folder / "linter/ops/operators.inc").read_text().split('\nOPERATOR("')[1:]
    names = [name for row in rows if "." not in (name := row.partition('"')[0]) and not name.endswith("_TRT")]
    nodes = "\n".join(f"[{name}] y{name} = {name}(x)" for name in names)
    project.write("m.onnx", parse(f"g (float[2] x) => (y) {{ {nodes} }}", 23).SerializeToString())
    counted = json.loads(project.run("inspect", "--format=json", "m.onnx").out)["cost"]
    without = {name for name, reason in gaps(counted).items() if "no rule" in reason}
    # The others here lack their bodies.
    assert without - {"Loop", "Scan", "SequenceMap"} == {"GRUUnit"}


STRIDED = """g (float[n,3,h,w] x, float[8,3,3,3] a, float[64,8,3,3] b) => (y) {
    c = Conv<strides = [2,2]>(x, a)  r = Relu(c)  y = Conv<strides = [2,2], pads = [1,1,1,1]>(r, b) }"""


@pytest.mark.parametrize(("n", "h", "w"), [(1, 3, 3), (2, 17, 64), (5, 300, 4)])
def test_formulas_give_the_numbers(cost, n, h, w):
    sizes = {"n": n, "h": h, "w": w}
    formulas, numbers = cost(STRIDED), cost(STRIDED, *(f"--dim={name}={size}" for name, size in sizes.items()))
    for key in ("macs", "flops", "peak_activation_bytes"):
        assert isinstance(numbers[key], int)
        assert eval(formulas[key], {}, sizes) == numbers[key]


def test_counts_beyond_64_bits_are_exact(cost):
    text = "g (float[n,n] x) => (y) { y = MatMul(x, x) }"
    size = 10**10 + 1
    counted = cost(text, f"--dim=n={size}")
    assert (counted["macs"], counted["peak_activation_bytes"]) == (size**3, 8 * size**2)
    counted = cost(text, f"--dim=n={10**18}")
    assert (counted["macs"], gaps(counted)) == (None, {"y": "its count is above 10^38"})


def test_an_activation_lasts_until_its_last_reader(cost):
    chain = cost("g (float[100] x) => (y) { a = Relu(x) b = Relu(a) y = Relu(b) }")
    skip = cost("g (float[100] x) => (y) { a = Relu(x) b = Relu(a) y = Add(b, x) }")
    assert (chain["peak_activation_bytes"], skip["peak_activation_bytes"], skip["peak_node"]) == (800, 1200, "b")


def test_a_reshaped_tensor_shares_its_memory_and_keeps_it(cost):
    counted = cost("g (float[10,10] x) => (y, z) { y = Flatten<axis = 0>(x) a = Relu(x) z = Relu(a) }")
    assert counted["peak_activation_bytes"] == 1200


def test_weights_and_the_arithmetic_of_shapes_cost_nothing(cost):
    counted = cost(
        """g (float[n,8] x) => (y) <float s = {1}, int64[2] one = {1, 1}> {
            real = DequantizeLinear(w, s)  t = Transpose(real)  p = MatMul(x, t)
            shape = Shape(p)  same = Mul(shape, one)  y = Reshape(p, same) }""",
        weights={"w": ((4, 8), np.int8)},
    )
    assert (counted["flops"], counted["peak_activation_bytes"]) == ("64*n", "48*n")


def test_each_call_of_a_function_has_its_own_shapes(cost):
    counted = cost("""g (float[2,2] a, float[10,10] b) => (y, z) { y = my.Square(a) z = my.Square(b) }
        <domain: "my", opset_import: ["" : 23]> Square (m) => (r) { p = MatMul(m, m) r = Neg(p) }""")
    assert [(node["name"], node["macs"]) for node in counted["heaviest_nodes"]] == [("z", 1000), ("y", 8)]
    assert (counted["macs"], counted["peak_activation_bytes"]) == (1008, 16 + 3 * 400)


BRANCHES = """g (float[n,4] x, float[4,4] w, bool flag) => (y) <bool no = {{0}}> {{
    y = If({}) <then_branch = a () => (t) {{ t = MatMul({}) }}, else_branch = b () => (e) {{ e = Relu(x) }}> }}"""


@pytest.mark.parametrize(
    ("condition", "factors", "flops", "worst"),
    [("flag", "x, w", 96, ["y"]), ("no", "x, w", 12, []), ("flag", "w, x", 12, [])],
)
def test_the_dearer_branch_counts_if_it_can_run(cost, condition, factors, flops, worst):
    counted = cost(BRANCHES.format(condition, factors), "--dim=n=3")
    assert (counted["flops"], counted["worst_cases"], counted["complete"]) == (flops, worst, True)


LOOP = """g (float[4,4] x, int64 asked, bool go) => (y) <int64 ten = {{10}}, int64 ever = {{9223372036854775807}}> {{
    y = Loop({}, x) <body = b (int64 i, bool c, float[4,4] m) => (bool d, float[4,4] n) {{
        d = Identity(c) n = MatMul(m, m) }}> }}"""


@pytest.mark.parametrize(
    ("control", "macs", "worst", "missing"),
    [('ten, ""', 640, [], []), ("ten, go", 640, ["y"], []), ('asked, ""', 64, [], ["y"]), ("ever, go", 64, [], ["y"])],
)
def test_a_loop_counts_each_round(cost, control, macs, worst, missing):
    counted = cost(LOOP.format(control))
    assert (counted["macs"], counted["worst_cases"], list(gaps(counted))) == (macs, worst, missing)


def test_a_scan_counts_each_step(cost):
    counted = cost("""g (float[4] start, float[4,seq] xs, float[4,4] w) => (last, all) {
        last, all = Scan<num_scan_inputs = 1, scan_input_axes = [1], body = b (h, x) => (next, out) {
            p = MatMul(h, w) next = Add(p, x) out = Identity(next) }>(start, xs) }""")
    assert (counted["macs"], counted["flops"], counted["complete"]) == ("16*seq", "36*seq", True)


UNKNOWN = """g (float[n,4] x, float[4,4] w) => (y) <float[n,4] odd> {
    odd = my.Odd(x)  p = MatMul(odd, w)  found = NonZero(p)  y = Neg(found) }"""


def test_what_is_not_counted_is_listed(cost, view):
    counted = cost(UNKNOWN, "--dim=n=2")
    assert (counted["macs"], counted["complete"]) == (32, False)
    assert {gap["name"]: gap["missing_from"] for gap in counted["uncounted"]} == {
        "odd": ["macs", "flops"],
        "found": ["peak_activation_bytes"],
        "y": ["flops", "peak_activation_bytes"],
    }
    text = view(UNKNOWN, "inspect", "--dim=n=2")
    assert "multiply-accumulates  at least 32\n" in text
    assert "there is no rule for counting its operator" in text


def test_a_result_whose_size_the_data_decide_can_be_given_one(cost, view):
    text = "g (float[n,4] x) => (y) { found = NonZero(x)  y = Neg(found) }"
    counted = cost(text, "--dim=n=2", "--shape=found=2,5")
    assert (counted["flops"], counted["complete"]) == (8 + 10, True)
    view(text, "inspect", "--shape=found=3,5", fails=True)


def test_the_common_operators_of_other_projects_are_followed(cost):
    text = """g (uint8[n] file, float s) => (y) {
        image = ai.onnx.contrib.DecodeImage(file)  x = Cast<to = 1>(image)
        q = onnx.brevitas.Quant(x, s, s, s)  y = MatMul(q, w) }"""
    counted = cost(text, "--shape=image=4,5,3", weights={"w": ((3, 2), np.float32)})
    assert (counted["macs"], counted["complete"]) == (4 * 5 * 3 * 2, True)


def test_an_image_that_is_decoded_scaled_and_encoded_is_counted_whole(cost):
    text = """g (uint8[n] file) => (png) <float[3] wanted = {8, 5, 3}, float[1] one = {1}> {
        image = ai.onnx.contrib.DecodeImage(file)  shape = Shape(image)  sizes = Cast<to = 1>(shape)
        ratios = Div(wanted, sizes)  ratio = ReduceMax(ratios)  scales = Concat<axis = 0>(ratio, ratio, one)
        large = Resize<mode = "linear">(image, "", scales)  png = ai.onnx.contrib.EncodeImage(large) }"""
    counted = cost(text, "--shape=file=100", "--shape=image=4,5,3", "--shape=png=200")
    assert (counted["flops"], counted["complete"]) == (4 * 5 * 3 + 8 * 10 * 3 * (8 + 1), True)


def test_a_split_without_sizes_does_not_end_the_count(cost):
    text = "g (float[4] x) => (y) { a, b = Split(x)  y = Mul(a, b) }"
    assert cost(text)["flops"] == 2


def test_nothing_counted_is_not_zero(cost):
    counted = cost("g (float[4] x) => (y) { y = my.Odd(x) }")
    assert (counted["macs"], counted["flops"]) == (None, None)


def test_a_node_that_fails_at_the_sizes_is_named(cost):
    counted = cost(
        "g (float[n] x) => (y) <int64[2] to = {2, 2}> { r = Reshape(x, to) y = Relu(r) }", "--dim=n=5", fails=True
    )
    assert gaps(counted)["r"].startswith("it fails: ")


def test_the_module_with_most_of_the_work_gives_way_to_its_parts(cost):
    counted = cost("""g (float[4,4] x) => (y) {
        ["/body/a/deep/MatMul"] a = MatMul(x, x)  ["/body/a/MatMul"] b = MatMul(a, x)
        ["/body/b/MatMul"] c = MatMul(b, x)
        ["/body/Relu"] d = Relu(c)  ["/head/fc/MatMul"] y = MatMul(d, x) }""")
    listed = [(module["name"], module["flops"], "remainder" in module) for module in counted["heaviest_modules"]]
    assert listed[0] == ("body.a", 256, False)
    assert sorted(listed[1:]) == [("body", 16, True), ("body.b", 128, False), ("head", 128, False)]


def test_dump_shows_the_cost_of_each_node_on_request(view):
    text = LOOP.format('ten, ""')
    assert "MACs" not in view(text, "dump")
    assert view(text, "dump", "--cost").count("  # 640 MACs, 1.28 k FLOPs\n") == 2
    nodes = json.loads(view(UNKNOWN, "dump", "--cost", "--format=json"))["graphs"][0]["nodes"]
    assert [(node["flops"], "uncounted" in node) for node in nodes] == [
        (None, True),
        ("32*n", False),
        ("4*n", False),
        (None, True),
    ]


@pytest.mark.parametrize(
    ("node", "shape", "parameters"),
    [
        ("com.microsoft.MatMulNBits<K = 40, N = 8, bits = 4, block_size = 32>(x, w, x)", (8, 2, 16), 40 * 8),
        ("com.microsoft.MatMulBnb4<K = 32, N = 8, block_size = 32, quant_type = 1>(x, w, x)", (128,), 256),
        ("com.microsoft.GatherBlockQuantized<bits = 2>(w, x, x)", (10, 8), 320),
        ("com.microsoft.QMoE(x, x, w)", (2, 8, 4), 128),
        ("com.microsoft.MatMulNBits<K = 4000, N = 8000, bits = 4, block_size = 32>(x, w, x)", (8, 2, 16), 256),
        ("DequantizeLinear(w, x)", (10, 8), 80),
    ],
)
def test_packed_weights_count_as_the_numbers_that_they_hold(view, project, node, shape, parameters):
    text = f"g (float[] x) => (y) {{ y = {node} }}"
    shown = json.loads(view(text, "inspect", "--format=json", weights={"w": (shape, np.uint8)}))
    assert (shown["parameters"], shown["tensor_bytes"]) == (parameters, prod(shape))
    audited = project.run("audit", "--format=json", "m.onnx").files[0]["inventory"]
    assert audited["parameters"] == parameters
