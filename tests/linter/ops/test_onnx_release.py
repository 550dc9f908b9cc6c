"""onnxlint knows the pinned release of ONNX. After `./dev use-onnx`, these tests name what is new."""

import json

import numpy as np
import onnx
import onnx.reference
import pytest
from checkout import ROOT
from onnx import TensorProto, helper
from text_models import parse

# The newest versions whose specification the shape rules follow.
IR_VERSION = 14
OPSETS = {"": 29, "ai.onnx.ml": 5, "ai.onnx.preview": 1, "ai.onnx.preview.training": 1}


def test_no_operator_version_is_newer_than_the_rules():
    schemas = onnx.defs.get_all_schemas_with_history()
    newer = [f"{each.name}-{each.since_version}" for each in schemas if each.since_version > OPSETS.get(each.domain, 0)]
    assert (newer, onnx.IR_VERSION) == ([], IR_VERSION)
    assert f"IR version {IR_VERSION} and opset {OPSETS['']}" in (ROOT / "README.md").read_text()


def test_a_model_of_the_default_versions_is_checked_in_full(project):
    graph = parse("g (float[2] a, int64[2] b) => (float[2] y) { y = Add(a, b) }").graph
    project.write("m.onnx", helper.make_model(graph).SerializeToString())
    found = [(each["rule"], each["severity"]) for each in project.check("m.onnx").findings]
    assert found == [("type-mismatch", "error")]


def test_every_element_type_has_its_name(project):
    kinds = {name.lower(): number for name, number in TensorProto.DataType.items() if name != "UNDEFINED"}
    values = [helper.make_tensor_value_info(name, number, [1]) for name, number in kinds.items()]
    project.write("m.onnx", helper.make_model(helper.make_graph([], "g", values, values)).SerializeToString())
    listing = project.run("dump", "m.onnx").out
    assert [name for name in kinds if f"{name}[1] {name}" not in listing] == []


QKV = "float[N,S,4] q, float[N,S,4] k"
# ONNX Runtime lacks these forms, so ONNX's reference implementation gives the shapes.
NODES = {
    "gemm-of-rank-3": ("float[N,S,3] a, float[5,3] b, float[5] c", "y = Gemm<transB = 1>(a, b, c)"),
    "gemm-transposed": ("float[N,3,S] a, float[3,5] b", "y = Gemm<transA = 1>(a, b)"),
    "gemm-of-a-vector": ("float[3] a, float[3,N] b", "y = Gemm<transA = 1>(a, b)"),
    "grouped": ("float[N,3] x, float[4,5,3] w, int64[N,S] i, float[4,5] b", "y = GroupedMatMul<transB=1>(x, w, i, b)"),
    "gates": ("float[N,S] a, float[N,S] b", 'y = SwiGLU(a, b) z = GeGLU<approximate = "tanh">(a, b)'),
    "logarithms": ("float[N,S] a", "x = Expm1(a) y = Log1p(a) z = LogCumSumExp<axis = -1>(a)"),
    "pack-bits": ("uint8[N,S] a", "y = Pack<bits = 3>(a) z = Pack<bits = 7, axis = 0, output_type = 12>(a)"),
    "pack-groups": ("uint8[N,S] a", "y = Pack<radix = 3, group_size = 5>(a) z = Pack<radix = 4, group_size = 3>(a)"),
    "unpack": ("uint8[N,3] a", "n = Constant<value_int = 8>() y = Unpack<bits = 3>(a, n)"),
    "blocks": ("uint8[36] a", 'y = DequantizePacked<format = "gguf:q4_0", shape = [2, 32], output_dtype = 10>(a)'),
    "dilated-state": ("float[N,2,S] x, float[2,1,3] w", "y, z = CausalConvWithState<dilation = 2>(x, w)"),
    "value-heads": (
        f"{QKV}, float[N,S,18] v, float[N,S,6] beta",
        """x, y, z = LinearAttention<q_num_heads = 2, kv_num_heads = 2, v_num_heads = 6, update_rule = "delta">(
          q, k, v, "", "", beta)""",
    ),
    "scatter-mean": ("float[N,S] a, int32[2,1] i, float[2,S] u", 'y = ScatterND<reduction = "mean">(a, i, u)'),
}


@pytest.mark.parametrize("name", NODES)
def test_shapes_agree_with_the_reference_implementation(project, name):
    inputs, nodes = NODES[name]
    model = parse(f"g ({inputs}) => () {{ {nodes} }}", OPSETS[""], ir_version=IR_VERSION)
    model.graph.output.extend(onnx.ValueInfoProto(name=each) for node in model.graph.node for each in node.output)
    project.write("m.onnx", model.SerializeToString())
    outputs = json.loads(project.run("dump", "--format", "json", "m.onnx").out)["graphs"][0]["outputs"]
    for sizes in ({"N": 2, "S": 5}, {"N": 7, "S": 16}):
        feeds = {}
        for value in model.graph.input:
            tensor = value.type.tensor_type
            dims = [sizes.get(dim.dim_param, dim.dim_value) for dim in tensor.shape.dim]
            feeds[value.name] = np.zeros(dims, helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        results = onnx.reference.ReferenceEvaluator(model).run(None, feeds)
        inferred = [[eval(str(size), {}, sizes) for size in output["shape"]] for output in outputs]
        assert inferred == [list(result.shape) for result in results]
