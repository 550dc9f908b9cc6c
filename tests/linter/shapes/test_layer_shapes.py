"""The shapes inferred for neural network layers are fully known, and are those that ONNX Runtime produces."""

import re
from dataclasses import dataclass

import pytest
from oracle.shapes import compare_shapes
from text_models import parse

# Odd and even sizes, and every remainder of the strides below.
SIZES = [{"N": n, "H": h, "W": w} for n, h, w in [(1, 8, 9), (2, 9, 14), (3, 10, 7), (2, 13, 20), (1, 30, 12)]]


@dataclass
class Layer:
    """One node. Inputs with a value in braces are initializers."""

    opset: int
    inputs: str
    node: str

    def model(self):
        values = self.inputs.split(", ")
        inputs = ", ".join(value for value in values if "=" not in value)
        constants = ", ".join(value for value in values if "=" in value)
        graph = f"g ({inputs}) => (int64[?] shape) <{constants}> {{ {self.node} shape = Shape(y) }}"
        return parse(graph, self.opset, ir_version=10, imports=', "com.microsoft" : 1')

    def __str__(self):
        return "{}-{}".format(re.search(r"= ([\w.]+)", self.node)[1], self.opset)


IMAGE = "float[N,4,H,W] x"
TOKENS = "float[N,H,8] x"
PACKED = "float[N,H,16] q, float[N,W,8] k, float[N,W,6] v"
HEADS = "float[N,4,H,4] q, float[N,2,H,4] k, float[N,2,H,3] v"
PAST = "float[N,2,W,4] pk, float[N,2,W,3] pv"
CROP = 'coordinate_transformation_mode = "tf_crop_and_resize"'
BOTH_WAYS = 'hidden_size = 5, direction = "bidirectional"'

LAYERS = [
    # Products
    Layer(13, "float[N,1,H,3] a, float[2,3,W] b", "y = MatMul(a, b)"),
    Layer(13, "float[3] a, float[N,3,W] b", "y = MatMul(a, b)"),
    Layer(9, "float[N,H,3] a, float[3] b", "y = MatMul(a, b)"),
    Layer(13, "float[N,3] a, float[5,3] b, float[5] c", "y = Gemm<transB = 1>(a, b, c)"),
    Layer(9, "float[3,N] a, float[3,W] b, float[N,1] c", "y = Gemm<transA = 1>(a, b, c)"),
    Layer(11, "float[N,3,3] x", "y = Det(x)"),
    Layer(12, "float[N,H,3] a, float[N,3,W] b", 'y = Einsum<equation = "bij, bjk -> bki">(a, b)'),
    Layer(12, "float[N,1,H,3] a, float[1,2,3,W] b", 'y = Einsum<equation = "...zj,...ja">(a, b)'),
    Layer(12, "float[H,N,H] a", 'y = Einsum<equation = "i...i->i...">(a)'),
    Layer(12, "float[1,H] a, float[N,H] b", 'y = Einsum<equation = "ij,ij->i">(a, b)'),
    # Convolutions
    Layer(
        11, f"{IMAGE}, float[6,2,3,3] w, float[6] b", "y = Conv<group = 2, strides = [2,3], pads = [1,0,2,1]>(x, w, b)"
    ),
    Layer(22, f"{IMAGE}, float[6,4,3,2] w", "y = Conv<kernel_shape = [3,2], dilations = [2,3]>(x, w)"),
    Layer(9, f"{IMAGE}, float[6,4,3,1] w", 'y = Conv<auto_pad = "SAME_LOWER", strides = [2,3]>(x, w)'),
    Layer(11, "float[N,2,W] x, float[3,2,4] w", 'y = Conv<auto_pad = "VALID", strides = [3]>(x, w)'),
    Layer(
        11,
        f"{IMAGE}, float[4,3,3,3] w, float[6] b",
        "y = ConvTranspose<group = 2, strides = [2,3], pads = [1,0,1,2], output_padding = [1,2]>(x, w, b)",
    ),
    Layer(22, f"{IMAGE}, float[4,3,3,2] w", 'y = ConvTranspose<auto_pad = "SAME_UPPER", strides = [2,3]>(x, w)'),
    Layer(9, f"{IMAGE}, float[4,3,3,2] w", "y = ConvTranspose<dilations = [2,3]>(x, w)"),
    Layer(11, "float[N,4,3,3] x, float[4,3,3,3] w", "y = ConvTranspose<strides = [2,2], output_shape = [6,8]>(x, w)"),
    Layer(
        19,
        f"{IMAGE}, float[6,4,3,3] w, float[N,36,H,W] o, float[6] b, float[N,18,H,W] m",
        "y = DeformConv<pads = [1,1,1,1], offset_group = 2>(x, w, o, b, m)",
    ),
    # Pools
    Layer(12, IMAGE, "y, i = MaxPool<kernel_shape = [3,2], strides = [2,3], pads = [1,0,1,1], dilations = [1,2]>(x)"),
    Layer(12, IMAGE, "y = MaxPool<kernel_shape = [2,3], strides = [2,2], pads = [1,1,1,1], ceil_mode = 1>(x)"),
    Layer(22, IMAGE, "y = AveragePool<kernel_shape = [1,2], strides = [3,3], ceil_mode = 1>(x)"),
    Layer(7, IMAGE, 'y = AveragePool<kernel_shape = [3,3], strides = [2,3], auto_pad = "SAME_UPPER">(x)'),
    Layer(18, IMAGE, 'y = LpPool<kernel_shape = [3,3], strides = [2,3], auto_pad = "VALID", ceil_mode = 1>(x)'),
    Layer(11, IMAGE, "y = GlobalAveragePool(x)"),
    Layer(22, "float[N,4,W] x", "y = GlobalMaxPool(x)"),
    Layer(11, IMAGE, "y = GlobalLpPool<p = 3>(x)"),
    Layer(
        11, f"{IMAGE}, int64[N,4,H,W] i", "y = MaxUnpool<kernel_shape = [2,3], strides = [2,2], pads = [0,1,0,1]>(x, i)"
    ),
    Layer(
        11,
        "float[1,1,2] x, int64[1,1,2] i, int64[3] s = {1,1,5}",
        "y = MaxUnpool<kernel_shape = [2], strides = [2]>(x, i, s)",
    ),
    Layer(18, "float[N,12,6] x, int64[2] i = {4,5}, int64[2] b = {2,3}", "y = Col2Im<strides = [1,2]>(x, i, b)"),
    # Normalizations
    Layer(15, f"{IMAGE}, float[4] s, float[4] b, float[4] m, float[4] v", "y = BatchNormalization(x, s, b, m, v)"),
    Layer(
        15,
        f"{IMAGE}, float[4] s, float[4] m, float[4] v",
        "y, a, b = BatchNormalization<training_mode = 1>(x, s, s, m, v)",
    ),
    Layer(7, "float[N,4,3] x, float[4,3] s", "y = BatchNormalization<spatial = 0>(x, s, s, s, s)"),
    Layer(11, f"{IMAGE}, float[4] s, float[4] b", "y = InstanceNormalization(x, s, b)"),
    Layer(17, f"{TOKENS}, float[8] s, float[8] b", "y, mean, deviation = LayerNormalization(x, s, b)"),
    Layer(13, f"{TOKENS}, float[H,8] s", "y, mean = LayerNormalization<axis = 1>(x, s)"),
    Layer(17, f"{TOKENS}, float[8] s", "y, deviation = SimplifiedLayerNormalization(x, s)"),
    Layer(23, f"{TOKENS}, float[8] s", "y = RMSNormalization(x, s)"),
    Layer(21, f"{IMAGE}, float[4] s, float[4] b", "y = GroupNormalization<num_groups = 2>(x, s, b)"),
    Layer(11, TOKENS, "y = LpNormalization<axis = 1, p = 1>(x)"),
    Layer(13, IMAGE, "y = MeanVarianceNormalization(x)"),
    Layer(13, IMAGE, "y = LRN<size = 3>(x)"),
    # Resizing and sampling
    Layer(13, IMAGE + ", float[4] s = {1,1,0.5,1.5}", 'y = Resize<mode = "linear">(x, , s)'),
    Layer(19, IMAGE + ", float[2] s = {0.7,0.33333334}", "y = Resize<axes = [2,3]>(x, , s)"),
    Layer(18, IMAGE + ", int64[2] s = {5,6}", "y = Resize<axes = [3,2]>(x, , , s)"),
    Layer(11, "float[1,4,H,W] x, float[0] e = {}, int64[4] s = {1,4,5,6}", "y = Resize(x, e, e, s)"),
    Layer(
        18,
        "float[N,4,6,9] x, int64[2] s = {5,5}",
        'y = Resize<axes = [2,3], keep_aspect_ratio_policy = "not_larger">(x, , , s)',
    ),
    Layer(
        18,
        "float[N,4,6,9] x, int64[2] s = {5,5}",
        'y = Resize<axes = [2,3], keep_aspect_ratio_policy = "not_smaller">(x, , , s)',
    ),
    Layer(13, "float[H,W] x, float[4] r = {0,0,0.5,0.5}, int64[2] s = {3,3}", f"y = Resize<{CROP}>(x, r, , s)"),
    Layer(10, IMAGE + ", float[4] s = {1,1,2,0.25}", "y = Resize(x, s)"),
    Layer(9, IMAGE + ", float[4] s = {1,1,2,2.5}", "y = Upsample(x, s)"),
    Layer(7, IMAGE, 'y = Upsample<mode = "linear", scales = [1.0,1.0,2.0,3.0]>(x)'),
    Layer(18, IMAGE + ", int64[2] s = {10,11}", "y = CenterCropPad<axes = [2,-1]>(x, s)"),
    Layer(16, f"{IMAGE}, float[N,W,5,2] g", 'y = GridSample<mode = "bicubic">(x, g)'),
    Layer(20, "float[N,2,3,H,W] x, float[N,H,2,5,3] g", 'y = GridSample<padding_mode = "border">(x, g)'),
    Layer(20, "float[2,2,3] t, int64[4] s = {2,3,5,6}", "y = AffineGrid(t, s)"),
    Layer(
        16, "float[2,4,H,W] x, float[N,4] r, int64[N] i", "y = RoiAlign<output_height = 3, output_width = 2>(x, r, i)"
    ),
    Layer(11, "float[2,4,H,W] x, float[N,5] r", "y = MaxRoiPool<pooled_shape = [3,2]>(x, r)"),
    # Recurrence
    Layer(
        14, "float[H,N,3] x, float[1,5,3] w, float[1,5,5] r, float[1,10] b", "y, h = RNN<hidden_size = 5>(x, w, r, b)"
    ),
    Layer(
        7,
        "float[H,N,3] x, float[2,15,3] w, float[2,15,5] r, int32[N] n, float[2,N,5] s",
        f"y, h = GRU<{BOTH_WAYS}>(x, w, r, , n, s)",
    ),
    Layer(
        14,
        "float[H,N,3] x, float[2,20,3] w, float[2,20,5] r, float[2,40] b, float[2,N,5] s, float[2,15] p",
        f"y, h, c = LSTM<{BOTH_WAYS}>(x, w, r, b, , s, s, p)",
    ),
    # Attention
    Layer(23, f"{PACKED}, bool[H,W] m", "y = Attention<q_num_heads = 4, kv_num_heads = 2>(q, k, v, m)"),
    Layer(23, f"{HEADS}, {PAST}", "y, nk, nv, scores = Attention(q, k, v, , pk, pv)"),
    Layer(24, f"{HEADS}, float[N,1,H,H] m, int64[N] n", "y = Attention(q, k, v, m, , , n)"),
    Layer(
        23, f"{TOKENS}, float[50,2] c, float[50,2] s, int64[N,H] p", "y = RotaryEmbedding<num_heads = 2>(x, c, s, p)"
    ),
    Layer(
        23, "float[N,2,H,8] x, float[N,H,2] c, float[N,H,2] s", "y = RotaryEmbedding<rotary_embedding_dim = 4>(x, c, s)"
    ),
    Layer(24, "float[N,2,40,4] c, float[N,2,H,4] u, int64[N] i", "y = TensorScatter(c, u, i)"),
    # Losses
    Layer(13, f"{IMAGE}, int64[N,H,W] t, float[4] w", 'y = NegativeLogLikelihoodLoss<reduction = "none">(x, t, w)'),
    Layer(13, "float[N,4] x, int64[N] t", "y, p = SoftmaxCrossEntropyLoss<ignore_index = -100>(x, t)"),
    # Quantization
    Layer(10, f"{IMAGE}, float s, int8 z", "y = QuantizeLinear(x, s, z)"),
    Layer(13, f"{IMAGE}, float[4] s, uint8[4] z", "y = QuantizeLinear(x, s, z)"),
    Layer(21, "float[N,7] x, float[N,3] s", "y = QuantizeLinear<block_size = 3, output_dtype = 3>(x, s)"),
    Layer(23, "int8[N,H,3] x, float[3] s, int8[3] z", "y = DequantizeLinear<axis = -1>(x, s, z)"),
    Layer(13, f"{IMAGE}, float[4] s, uint8[4] z", "y = com.microsoft.QuantizeLinear<axis = 1>(x, s, z)"),
    Layer(13, "int8[N,H] x, float s", "y = com.microsoft.DequantizeLinear(x, s)"),
    Layer(11, IMAGE, "y, s, z = DynamicQuantizeLinear(x)"),
    Layer(
        10,
        "uint8[N,4,H,W] x, float s, uint8 z, uint8[6,4,3,3] w, float[6] ws, uint8[6] wz, float t, uint8 u, int32[6] b",
        "y = QLinearConv<strides = [2,2]>(x, s, z, w, ws, wz, t, u, b)",
    ),
    Layer(
        10, "uint8[N,4,H,W] x, uint8[6,4,3,3] w, uint8 xz, uint8 wz", "y = ConvInteger<pads = [1,1,1,1]>(x, w, xz, wz)"
    ),
    Layer(
        21,
        "uint8[N,H,3] a, float s, uint8 z, uint8[3,5] b, float[5] bs, uint8[5] bz, float ys, uint8 yz",
        "y = QLinearMatMul(a, s, z, b, bs, bz, ys, yz)",
    ),
    Layer(10, "uint8[N,H,3] a, uint8[N,3,5] b, uint8 az, uint8[N,1,5] bz", "y = MatMulInteger(a, b, az, bz)"),
]


@pytest.mark.parametrize("layer", LAYERS, ids=str)
def test_shapes_are_known_and_right(project, layer):
    path = project.write("layer.onnx", layer.model().SerializeToString())
    comparison = compare_shapes(project.binary, path, *SIZES)
    assert (comparison.wrong, comparison.unknown) == ([], [])
    assert "y" in comparison.right
    assert project.check("--select", "validity", path).findings == []
