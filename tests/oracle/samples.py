"""Valid models of the operators that the conformance tests leave out or cover thinly.

Each has symbolic sizes, for the tests of shapes. The mutator gets them with numbers in their place.
"""

import numpy as np
import onnx
from onnx import numpy_helper

from .cases import Case

SIZES = ({"N": 2, "S": 5, "P": 3}, {"N": 3, "S": 8, "P": 7})

TREE = """nodes_treeids=[0,0,0,0,0,1], nodes_nodeids=[0,1,2,3,4,0], nodes_featureids=[0,2,0,0,0,0],
    nodes_modes=["BRANCH_LEQ","BRANCH_LT","LEAF","LEAF","LEAF","LEAF"],
    nodes_truenodeids=[1,3,0,0,0,0], nodes_falsenodeids=[2,4,0,0,0,0]"""
SPLITS = "nodes_values=[1.5,2.5,0.0,0.0,0.0,0.0]"
CLASSES = "class_treeids=[0,0,0,1], class_nodeids=[2,3,4,0], class_weights=[1.0,1.0,1.0,0.5]"
TARGETS = "n_targets=2, target_treeids=[0,0,0,1], target_nodeids=[2,3,4,0], target_ids=[0,1,0,1]"
SIX = "[1.0,2.0,3.0,4.0,5.0,6.0]"
MACHINE = f'kernel_type="RBF", kernel_params=[0.5,0.0,3.0], support_vectors={SIX}'

# The inputs, and then the nodes. `ml.` and `ms.` stand for domains. An input named `c_...` becomes a constant of ones.
SAMPLES = {
    "split-evenly": (
        "float[N,S,6] x",
        """two = Constant<value_int=2>() s = SplitToSequence<axis=-1>(x, two) y = SequenceAt(s, two)
        z = ConcatFromSequence<axis=0, new_axis=1>(s)""",
    ),
    "split-unevenly": (
        "float[N,7] x",
        """three = Constant<value_int=3>() last = Constant<value_int=-1>() s = SplitToSequence<axis=1>(x, three)
        y = SequenceAt(s, last) t = SequenceErase(s) z = ConcatFromSequence<axis=1>(t)""",
    ),
    "split-by-sizes": (
        "float[N,7] x",
        """sizes = Constant<value_ints=[2,5]>() one = Constant<value_int=1>() s = SplitToSequence<axis=1>(x, sizes)
        y = SequenceAt(s, one)""",
    ),
    "unbind": (
        "float[N,S,4] x",
        """s = SplitToSequence<axis=1, keepdims=0>(x) y = ConcatFromSequence<axis=-1>(s) n = SequenceLength(s)
        zero = Constant<value_int=0>() one = Constant<value_int=1>() z = Range(zero, n, one)""",
    ),
    "insert": (
        "float[N,4] a, float[S,4] b",
        """e = SequenceEmpty() s = SequenceInsert(e, a) zero = Constant<value_int=0>() t = SequenceInsert(s, b, zero)
        y = SequenceAt(t, zero) z = ConcatFromSequence<axis=0>(t)""",
    ),
    "append-in-loop": (
        "float[N,4] x",
        """e = SequenceEmpty() three = Constant<value_int=3>() yes = Constant<value=bool{1}>()
        s = Loop<body = b (int64 i, bool c, seq(float[]) before) => (bool d, seq(float[]) after) {
          d = Identity(c) after = SequenceInsert(before, x) }>(three, yes, e)
        y = SequenceAt(s, c_one)""",
    ),
    "optional": (
        "float[N,4] x",
        """s = SequenceConstruct(x) o = Optional(s) t = OptionalGetElement(o)
        y = ConcatFromSequence<axis=0>(t) z = OptionalHasElement(o)""",
    ),
    "fourier": (
        "float[N,S,1] x",
        """y = DFT<onesided=1>(x) n = Constant<value_int=16>() z = DFT(y, n) w = HannWindow(n)
        v = DFT<inverse=1>(z)""",
    ),
    "short-time-fourier": (
        "float[N,S,1] x, float[4] c_window",
        """step = Constant<value_int=2>() y = STFT(x, step, c_window) z = STFT<onesided=0>(x, step, "", step)""",
    ),
    "strings": (
        "string[N,S] x, string[S] words",
        """y = RegexFullMatch<pattern="1+">(x) z = StringNormalizer<case_change_action="LOWER", locale="C">(words)
        w = TfIdfVectorizer<mode="TF", min_gram_length=1, max_gram_length=2, max_skip_count=0, ngram_counts=[0,2],
          ngram_indexes=[0,1,4], pool_strings=["a","b","a","b"], weights=[1.0,1.0,2.0]>(x)""",
    ),
    "tree-classifier": (
        "float[N,3] x",
        f"""y, z = ml.TreeEnsembleClassifier<{TREE}, {SPLITS}, {CLASSES}, class_ids=[0,1,2,0],
          classlabels_strings=["a","b","c"], base_values=[0.0,0.0,0.0], post_transform="SOFTMAX">(x)""",
    ),
    "tree-binary-classifier": (
        "float[N,3] x",
        f"""y, z = ml.TreeEnsembleClassifier<{TREE}, {SPLITS}, {CLASSES}, class_ids=[0,0,0,0],
          classlabels_int64s=[0,1]>(x)""",
    ),
    "tree-regressor": (
        "float[N,3] x",
        f"y = ml.TreeEnsembleRegressor<{TREE}, {SPLITS}, {TARGETS}, target_weights=[1.0,2.0,3.0,4.0]>(x)",
    ),
    "tree-regressor-of-doubles": (
        "double[N,3] x",
        f"""y = ml.TreeEnsembleRegressor<{TREE}, {TARGETS}, nodes_values_as_tensor=double[6]{{1,2,0,0,0,0}},
          target_weights_as_tensor=double[4]{{1,2,3,4}}, base_values_as_tensor=double[2]{{0,1}}>(x)""",
    ),
    "linear-classifier": (
        "float[N,2] x",
        f"""y, z = ml.LinearClassifier<coefficients={SIX}, intercepts=[0.0,0.0,0.0], classlabels_ints=[1,2,3]>(x)
        w = ml.ZipMap<classlabels_int64s=[1,2,3]>(z)""",
    ),
    "linear-binary-classifier": (
        "float[6] x",
        f'y, z = ml.LinearClassifier<coefficients={SIX}, intercepts=[0.0], classlabels_strings=["a","b"]>(x)',
    ),
    "linear-regressor": (
        "float[N,3] x",
        f"y = ml.LinearRegressor<coefficients={SIX}, intercepts=[0.0,1.0], targets=2>(x)",
    ),
    "vector-classifier": (
        "float[N,2] x",
        f"""y, z = ml.SVMClassifier<{MACHINE}, vectors_per_class=[1,1,1], coefficients={SIX}, rho=[0.0,0.0,0.0],
          prob_a=[1.0,1.0,1.0], prob_b=[0.0,0.0,0.0], classlabels_ints=[1,2,3]>(x)""",
    ),
    "vector-binary-classifier": (
        "float[N,3] x",
        f"""y, z = ml.SVMClassifier<{MACHINE}, vectors_per_class=[1,1], coefficients=[1.0,-1.0], rho=[0.0],
          classlabels_strings=["a","b"]>(x)""",
    ),
    "vector-linear-classifier": (
        "float[N,2] x",
        f"""y, z = ml.SVMClassifier<kernel_params=[0.0,0.0,0.0], coefficients={SIX}, rho=[0.0],
          classlabels_ints=[1,2,3]>(x)""",
    ),
    "vector-regressor": (
        "float[N,3] x",
        f"y = ml.SVMRegressor<{MACHINE}, n_supports=2, coefficients=[1.0,2.0], rho=[0.0]>(x)",
    ),
    "scale-features": (
        "float[N,3] x",
        """a = ml.Imputer<imputed_value_floats=[1.0,2.0,3.0]>(x)
        b = ml.Scaler<offset=[0.0,0.0,0.0], scale=[1.0,2.0,3.0]>(a)
        c = ml.Normalizer<norm="L2">(b) y = ml.Binarizer(c)""",
    ),
    "select-features": (
        "float[N,3] x, float[4] row",
        """i = Constant<value_ints=[2,0]>() a = ml.ArrayFeatureExtractor(x, i) z = ml.ArrayFeatureExtractor(row, i)
        y = ml.FeatureVectorizer<inputdimensions=[3,2]>(x, a)""",
    ),
    "encode-labels": (
        "string[N,2] x",
        """a = ml.LabelEncoder<keys_strings=["1","b"], values_int64s=[0,1]>(x)
        y = ml.OneHotEncoder<cats_int64s=[0,1,2]>(a)
        z = ml.CategoryMapper<cats_strings=["a","b"], cats_int64s=[0,1]>(a)""",
    ),
    "maps": (
        "map(int64, float) x",
        """y = ml.DictVectorizer<int64_vocabulary=[1,2,3]>(x) z = ml.CastMap<map_form="SPARSE", max_map=4>(x)""",
    ),
    "fused-attention": (
        "float[N,S,8] x, float[8,24] c_w, float[24] c_b, float[2,N,2,P,4] past",
        'y, present = ms.Attention<num_heads=2, unidirectional=1>(x, c_w, c_b, "", past)',
    ),
    "fused-attention-of-unequal-sizes": (
        "float[N,S,8] x, float[8,14] c_w, float[14] c_b",
        "y = ms.Attention<num_heads=2, qkv_hidden_sizes=[4,4,6]>(x, c_w, c_b)",
    ),
    "quantized-attention": (
        "uint8[N,S,8] x, uint8[8,24] c_w, float[24] c_b",
        "y = ms.QAttention<num_heads=2>(x, c_w, c_b, c_scale, c_scale)",
    ),
    "multi-head-attention": (
        "float[N,S,8] q, float[N,S,8] k, float[N,S,8] v, float[N,2,P,4] past",
        'y, keys, values = ms.MultiHeadAttention<num_heads=2>(q, k, v, "", "", "", past, past)',
    ),
    "cross-attention": ("float[N,S,8] q, float[N,2,P,4] k", "y = ms.MultiHeadAttention<num_heads=2>(q, k, k)"),
    "group-query-attention": (
        "float[N,1,32] q, float[N,1,16] k, float[N,1,64] packed, float[N,2,P,8] past, int32[N] lengths",
        """total = Constant<value=int32{2}>()
        y, keys, values = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2>(q, k, k, past, past, lengths, total)
        z, a, b = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2>(packed, "", "", past, past, lengths, total)""",
    ),
    "rotary": ("float[N,S,8] x, int64[N,S] at, float[16,2] c_table", "y = ms.RotaryEmbedding(x, at, c_table, c_table)"),
    "encoder-block": (
        "int32[N,S] ids, float[10,8] c_words, float[16,8] c_places, float[8] c_g",
        """a, mask = ms.EmbedLayerNormalization(ids, "", c_words, c_places, "", c_g, c_g)
        b = ms.BiasGelu(a, c_g) c = ms.FastGelu(b, c_g) d = ms.Gelu(c) e = ms.QuickGelu(d)
        f, "", "", sum = ms.SkipLayerNormalization(e, a, c_g, c_g)
        y = ms.SkipSimplifiedLayerNormalization(f, sum, c_g)""",
    ),
    "fused-products": (
        "float[N,S,4] x, float[6,4] c_w, float[N,4] row, float[S,N,4] swapped",
        """y = ms.FusedMatMul<transB=1>(x, c_w) z = ms.FusedGemm<transB=1, activation="Relu">(row, c_w)
        w = ms.FusedMatMul<transBatchA=1, transB=1>(swapped, x) v = ms.CDist<metric="euclidean">(row, c_w)""",
    ),
    "fused-convolution": (
        "float[N,2,S,P] x, float[4,2,3,3] c_w",
        'y = ms.FusedConv<activation="Relu", pads=[1,1,1,1], strides=[2,2]>(x, c_w)',
    ),
    "packed-products": (
        "float[N,S,32] x, uint8[4,2,8] c_w, float[4,2] c_scales, uint8[64] c_flat, float[8] c_most",
        """y = ms.MatMulNBits<K=32, N=4, bits=4, block_size=16>(x, c_w, c_scales)
        z = ms.MatMulBnb4<K=32, N=4, block_size=16, quant_type=1>(x, c_flat, c_most)""",
    ),
    "quantized-products": (
        "float[N,4] x, uint8[N,4] q, uint8[4,6] c_w",
        """y = ms.DynamicQuantizeMatMul(x, c_w, c_scale) z = ms.MatMulIntegerToFloat(q, c_w, c_scale, c_scale)
        w = ms.QGemm(q, c_scale, c_zero, c_w, c_scale, c_zero)""",
    ),
    "quantized-elements": (
        "uint8[N,1,4] a, uint8[S,4] b",
        """c = ms.QLinearAdd(a, c_scale, c_zero, b, c_scale, c_zero, c_scale, c_zero)
        d = ms.QLinearSigmoid(c, c_scale, c_zero, c_scale, c_zero)
        y = ms.QLinearConcat<axis=1>(c_scale, c_zero, d, c_scale, c_zero, a, c_scale, c_zero)""",
    ),
    "quantized-pools": (
        "uint8[N,S,P,2] x",
        """y = ms.QLinearGlobalAveragePool<channels_last=1>(x, c_scale, c_zero, c_scale, c_zero)
        z = ms.QLinearAveragePool<kernel_shape=[2,2]>(x, c_scale, c_zero, c_scale, c_zero)
        w = ms.NhwcMaxPool<kernel_shape=[2,2], strides=[2,2]>(x)""",
    ),
    "quantized-lookup": (
        "int64[N,S] ids, uint8[10,16] c_table, float[10,2] c_scales",
        "y = ms.GatherBlockQuantized<block_size=16, bits=4>(c_table, ids, c_scales)",
    ),
    "quantized-lstm": (
        "float[S,N,3] x, uint8[1,3,8] c_w, uint8[1,2,8] c_r, float[1] c_s, uint8[1] c_z",
        'y, h, c = ms.DynamicQuantizeLSTM<hidden_size=2>(x, c_w, c_r, "", "", "", "", "", c_s, c_z, c_s, c_z)',
    ),
}

SCALARS = {"c_one": "int64", "c_scale": "float", "c_zero": "uint8"}


def sample_model(name):
    return model_of(*SAMPLES[name])


def model_of(inputs, nodes):
    """Its outputs are the values that no node reads, and ONNX Runtime works out their types."""
    inputs += "".join(f", {element} {scalar}" for scalar, element in SCALARS.items() if f" {scalar}" in nodes)
    nodes = nodes.replace("ml.", "ai.onnx.ml.").replace("ms.", "com.microsoft.")
    imports = '"": 20, "ai.onnx.ml": 3, "com.microsoft": 1'
    model = onnx.parser.parse_model(f"<ir_version: 9, opset_import: [{imports}]> sample ({inputs}) => () {{{nodes}}}")
    graph = model.graph
    for value in [each for each in graph.input if each.name.startswith("c_")]:
        tensor = value.type.tensor_type
        ones = np.ones(
            [dim.dim_value for dim in tensor.shape.dim], onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        )
        graph.initializer.append(numpy_helper.from_array(ones, value.name))
        graph.input.remove(value)
    read = {name for node in graph.node for name in node.input} | {""}
    graph.output.extend(
        onnx.ValueInfoProto(name=name) for node in graph.node for name in node.output if name not in read
    )
    return model


def sample_cases():
    cases = [Case(f"sample.{name}", sample_model(name)) for name in SAMPLES]
    for case in cases:
        for dim in (dim for value in case.model.graph.input for dim in value.type.tensor_type.shape.dim):
            dim.dim_value = SIZES[0].get(dim.dim_param, dim.dim_value)
    return cases
