"""Contracts and `diff` hold the sizes of outputs to what they are in terms of the inputs' axes."""

import json

import numpy as np
import onnxruntime
import pytest
from model_history import parse, save


def model(inputs, nodes, rank, constants=""):
    """Its output declares no size, so that only inference can tell."""
    signature = f"({inputs}) => (float[{','.join('?' * rank)}] y)"
    return parse(signature + (f" <{constants}>" if constants else ""), nodes, imports=', "acme" : 1')


def renamed(original, **names):
    copy = type(original)()
    copy.CopyFrom(original)
    for value in copy.graph.input:
        for dim in value.type.tensor_type.shape.dim:
            if dim.dim_param in names:
                dim.dim_param = names[dim.dim_param]
    return copy


def cache(nodes):
    return model("float[batch,2,seq,4] k, float[batch,2,past,4] old", nodes, 4)


def tokens(nodes, rank=3):
    return model("float[batch,seq,4] x", nodes, rank, "int64[2] rows = {-1, 4}")


def pooled(stride, ceil_mode=0):
    attributes = f"kernel_shape = [{stride}], strides = [{stride}], ceil_mode = {ceil_mode}"
    return model("float[batch,3,length] x", f"y = MaxPool<{attributes}>(x)", 3)


def first(count):
    constants = f"int64[1] start = {{0}}, int64[1] end = {{{count}}}, int64[1] axis = {{1}}"
    return model("float[batch,seq] x", "y = Slice(x, start, end, axis)", 2, constants)


def pair(nodes):
    return model("float[?,4] a, float[?,4] b", nodes, 2)


DECODER = cache("y = Concat<axis = 2>(old, k)")
FORGETFUL = cache("y = Identity(k)")
TOKENS = tokens("y = Relu(x)")
SWAPPED = tokens("y = Transpose<perm = [1, 0, 2]>(x)")
UNUSUAL = {"seq": "new tokens (all)", "past": "past-length"}

# The old model, the new one, and the level of the break.
BREAKS = {
    "only the new keys": (DECODER, FORGETFUL, "error"),
    "only the old keys": (DECODER, cache("y = Identity(old)"), "error"),
    "the new keys twice": (DECODER, cache("y = Concat<axis = 2>(k, k)"), "error"),
    "the other input's length": (FORGETFUL, cache("y = Identity(old)"), "error"),
    "unusual names": (renamed(DECODER, **UNUSUAL), renamed(FORGETFUL, **UNUSUAL), "error"),
    "no names": (renamed(DECODER, seq="", past=""), renamed(FORGETFUL, seq="", past=""), "error"),
    "placeholders": (renamed(TOKENS, batch="None", seq="None"), renamed(SWAPPED, batch="None", seq="None"), "error"),
    "swapped axes": (TOKENS, SWAPPED, "error"),
    "swapped axes and names": (TOKENS, renamed(SWAPPED, batch="seq", seq="batch"), "error"),
    "a fixed size made dynamic": (
        model("float[b,8] x", "y = Relu(x)", 2),
        model("float[b,8] x", "b = Shape<end = 1>(x) both = Concat<axis = 0>(b, b) y = ConstantOfShape(both)", 2),
        "error",
    ),
    "a product": (tokens("y = Reshape(x, rows)", 2), tokens("y = ReduceMax<axes = [1], keepdims = 0>(x)", 2), "error"),
    "another stride": (pooled(2), pooled(4), "error"),
    "another rounding": (pooled(2), pooled(2, ceil_mode=1), "warning"),
    "another limit": (first(16), first(8), "warning"),
    "a limit": (first(2**62), first(16), "warning"),
    "an unnamed axis of the other input": (pair("y = Relu(a)"), pair("y = Relu(b)"), "error"),
}
HARMLESS = {
    "other names": (DECODER, renamed(DECODER, batch="N", seq="s0", past="s1")),
    "traded names": (TOKENS, renamed(TOKENS, batch="seq", seq="batch")),
    "names lost": (DECODER, renamed(DECODER, batch="", seq="", past="")),
    "names gained": (renamed(DECODER, batch="", seq="", past=""), DECODER),
    "another order of terms": (DECODER, cache("y = Concat<axis = 2>(k, old)")),
    "two halvings": (
        pooled(4),
        model(
            "float[batch,3,length] x",
            "h = MaxPool<kernel_shape = [2], strides = [2]>(x) y = MaxPool<kernel_shape = [2], strides = [2]>(h)",
            3,
        ),
    ),
    "sizes that a node needs to be equal": (pair("y = Concat<axis = 1>(a, b)"), pair("y = Concat<axis = 1>(b, a)")),
    "sizes that are broadcast": (pair("y = Add(a, b)"), pair("h = Add(b, a) y = Mul(h, a)")),
    "an input that is as long as two others": tuple(
        model("float[past] old, float[seq] new, float[total] mask", f"all = Concat<axis = 0>(old, new) {nodes}", 1)
        for nodes in ("y = Add(all, mask)", "y = PRelu(mask, all) z = Add(all, mask)")
    ),
}


def shapes_in_runtime(each):
    """At two sets of sizes, by input and axis."""
    session = onnxruntime.InferenceSession(each.SerializeToString())
    shapes = []
    for step in (2, 6):
        feeds = {}
        for number, value in enumerate(each.graph.input):
            dims = enumerate(value.type.tensor_type.shape.dim)
            is_pair = value.name in "ab"
            sizes = [dim.dim_value or 3 + step * (3 * axis + (number if axis or is_pair else 0)) for axis, dim in dims]
            feeds[value.name] = np.ones(sizes, np.float32)
        shapes.append(session.run(None, feeds)[0].shape)
    return shapes


def against_contract(project, new, old=None):
    if old:
        project.write(".onnxlint.toml", "")
        save(project, "m.onnx", old)
        assert project.run("init", "m.onnx").code == 0
        assert project.check("m.onnx", "--select", "broken-contract").code == 0
    save(project, "m.onnx", new)
    result = project.check("m.onnx", "--select", "broken-contract")
    return result.code, result.findings


def against_old(project, new, old):
    save(project, "old.onnx", old)
    save(project, "new.onnx", new)
    result = project.run("diff", "old.onnx", "new.onnx", "--format", "json")
    return result.code, json.loads(result.out)["models"][0]["breaking_changes"]


def levels(outcome):
    code, findings = outcome
    return code, [finding["severity"] for finding in findings]


def write_contract(project, inputs, output):
    types = ", ".join(f'{name} = "{text}"' for name, text in inputs.items())
    stated = f"inputs = {{ {types} }}\n" if inputs else ""
    project.write(".onnxlint.toml", f'[[model]]\npath = "m.onnx"\n{stated}outputs = {{ y = "{output}" }}\n')


GATES = pytest.mark.parametrize("gate", [against_contract, against_old])


@GATES
@pytest.mark.parametrize("change", BREAKS)
def test_another_size_for_the_same_inputs_is_a_break(project, gate, change):
    old, new, level = BREAKS[change]
    assert shapes_in_runtime(old) != shapes_in_runtime(new)
    assert levels(gate(project, new, old)) == (1, [level])


@GATES
@pytest.mark.parametrize("change", HARMLESS)
def test_the_same_size_in_other_terms_is_none(project, gate, change):
    old, new = HARMLESS[change]
    assert gate(project, new, old) == (0, [])


@GATES
def test_a_stale_declaration_hides_nothing(project, gate):
    new = renamed(FORGETFUL)
    new.graph.output[0].type.tensor_type.shape.dim[2].dim_param = "seq+past"
    code, (finding,) = gate(project, new, DECODER)
    assert code == 1
    assert "float[batch,2,seq+past,4]" in finding["message"]
    assert "float[batch,2,seq,4]" in finding["message"]
    assert "if `seq` is " in finding["notes"][0]


@GATES
@pytest.mark.parametrize(
    ("declared", "expected"),
    [("batch,seq,4", (0, ["note"])), ("?,?,4", (0, ["note"])), ("", (0, ["note"])), ("seq,batch,4", (1, ["warning"]))],
)
def test_what_inference_cannot_tell_is_said(project, gate, declared, expected):
    new = parse(f"(float[batch,seq,4] x) => (float[{declared}] y)", "y = acme.Fuse(x)", imports=', "acme" : 1')
    assert levels(gate(project, new, TOKENS)) == expected


@GATES
def test_two_axes_of_one_name_cannot_be_told_apart(project, gate):
    assert levels(gate(project, renamed(SWAPPED, batch="n", seq="n"), TOKENS)) == (0, ["note"])


@GATES
def test_a_node_that_mixes_up_two_axes_is_no_excuse(project, gate):
    assert gate(project, tokens("t = Transpose<perm = [1, 0, 2]>(x) y = Add(x, t)"), TOKENS)[0] == 1


def test_an_output_may_follow_an_input_that_was_made_dynamic(project):
    old = model("float[1,3,32] x", "y = MaxPool<kernel_shape = [4], strides = [4]>(x)", 3)
    assert against_old(project, pooled(4), old) == (0, [])
    assert levels(against_old(project, pooled(2), old)) == (1, ["error"])


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ("p + s", []),
        ("(2*p+2*s)//2", []),
        ("max(p+s, s) - 0", []),
        ("any-length", []),
        ("?", []),
        ("s", ["error"]),
        ("p+s+1", ["error"]),
        ("p*s", ["error"]),
        ("2*((p+s)//2)", ["warning"]),
        ("min(p+s,512)", ["warning"]),
        ("p+typo", ["note"]),
        ("floor(p/2)", ["note"]),
        ("s//0", ["note"]),
        ("(" * 5000 + "s" + ")" * 5000, ["note"]),
    ],
    ids=lambda value: str(value)[:16],
)
def test_arithmetic_that_people_write(project, size, expected):
    write_contract(project, {"k": "float[n,2,s,4]", "old": "float[n,2,p,4]"}, f"float[n,2,{size},4]")
    assert levels(against_contract(project, DECODER))[1] == expected


def test_without_types_for_the_inputs_the_names_are_the_models(project):
    write_contract(project, {}, "float[batch,2,past+seq,4]")
    assert against_contract(project, DECODER) == (0, [])
    assert levels(against_contract(project, FORGETFUL)) == (1, ["error"])


def test_a_contract_that_release_0_1_wrote_for_unnamed_axes_is_enforced(project):
    write_contract(project, {"x": "float[dim0,dim1,4]"}, "float[x_dim0,x_dim1,4]")
    assert against_contract(project, renamed(TOKENS, batch="", seq="")) == (0, [])
    assert levels(against_contract(project, renamed(SWAPPED, batch="", seq=""))) == (1, ["error"])


def test_an_inputs_axis_may_be_arithmetic_on_others(project):
    inputs = {"old": "float[past]", "new": "float[seq]", "mask": "float[past+seq]"}
    write_contract(project, inputs, "float[past+seq]")
    signature = "float[a] old, float[b] new, float[c] mask"
    assert against_contract(project, model(signature, "y = Relu(mask)", 1)) == (0, [])
    assert levels(against_contract(project, model(signature, "y = Add(new, mask)", 1))) == (1, ["error"])


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [("z = Neg(y)", []), ("z = Concat<axis = 1>(y, one)", ["error"]), ("k = NonZero(x) z = Cast<to = 1>(k)", ["note"])],
)
def test_a_name_that_only_outputs_bear_is_one_size(project, nodes, expected):
    outputs = 'outputs = { y = "float[1,hits]", z = "float[1,hits]" }'
    project.write(".onnxlint.toml", f'[[model]]\npath = "m.onnx"\n{outputs}\n')
    signature = "(float[n] x) => (float[1,?] y, float[1,?] z) <float[1,1] one = {1}>"
    new = parse(signature, f"found = NonZero(x) y = Cast<to = 1>(found) {nodes}")
    assert levels(against_contract(project, new))[1] == expected


@pytest.mark.parametrize("name", ["past + 1", "7", "a,b", "(", "min", 'say "x"', " ", "seq+past", "k_dim0", "長さ"])
def test_what_init_writes_holds_whatever_the_axes_are_called(project, name):
    odd = renamed(DECODER, past=name)
    assert against_contract(project, odd, odd) == (0, [])


def test_the_items_of_a_sequence_are_held_to_their_shape(project):
    old, new = (parse(f"(seq(float[N,{size}]) s) => (int64 n)", "n = SequenceLength(s)") for size in (3, 4))
    assert levels(against_contract(project, new, old)) == (1, ["error"])
