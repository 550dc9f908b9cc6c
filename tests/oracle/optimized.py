"""What ONNX Runtime's own optimizers and quantizers make of small networks."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
from onnx import numpy_helper
from onnxruntime import quantization
from onnxruntime.quantization.matmul_bnb4_quantizer import MatMulBnb4Quantizer

from .cases import Case

# The inputs, the output, the shapes of the weights, and the nodes.
ENCODER = (
    "float[2,5,32] x",
    "float[2,5,32] y",
    dict.fromkeys(["wq", "wk", "up", "down"], (32, 32)) | dict.fromkeys(["b", "c", "gamma", "beta"], (32,)),
    """q = MatMul(x, wq) k = MatMul(x, wk) t = Transpose<perm=[0,2,1]>(k) s = MatMul(q, t)
    root = Constant<value=float{4.0}>() scaled = Div(s, root) p = Softmax(scaled) a = MatMul(p, x)
    r = Add(a, x) n = LayerNormalization(r, gamma, beta) u = MatMul(n, up) ub = Add(u, b) g = Gelu(ub)
    d = MatMul(g, down) db = Add(d, c) e = Add(db, n) y = LayerNormalization(e, gamma, beta)""",
)
CLASSIFIER = (
    "float[2,3,8,8] x",
    "float[2,4] y",
    {"w": (4, 3, 3, 3), "b": (4,), "v": (4, 4, 1, 1), "head": (4, 8), "c": (4,)},
    """a = Conv<pads=[1,1,1,1]>(x, w, b) r = LeakyRelu(a) d = Conv(r, v) s = Sigmoid(d) m = Mul(d, s) e = Add(m, r)
    j = Concat<axis=1>(e, r) p = AveragePool<kernel_shape=[2,2]>(j) g = GlobalAveragePool(p) f = Flatten(g)
    h = Gemm<transB=1>(f, head, c) t = Tanh(h) y = Softmax(t)""",
)
RECURRENT = (
    "float[5,2,4] x",
    "float[5,1,2,3] y",
    {"w": (1, 12, 4), "r": (1, 12, 3), "b": (1, 24)},
    "y = LSTM<hidden_size=3>(x, w, r, b)",
)


def network(inputs, output, weights, nodes):
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 20]> g ({inputs}) => ({output}) {{{nodes}}}')
    random = np.random.default_rng(0)
    for name, shape in weights.items():
        model.graph.initializer.append(numpy_helper.from_array(random.normal(size=shape).astype(np.float32), name))
    return model


def optimize(source, path):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    ort.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def quantize_dynamically(source, path):
    quantization.quantize_dynamic(source, path, per_channel=True)
    optimize(path, path)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, source):
        shape = [dim.dim_value for dim in onnx.load(source).graph.input[0].type.tensor_type.shape.dim]
        self.batches = iter([{"x": np.random.default_rng(0).normal(size=shape).astype(np.float32)}])

    def get_next(self):
        return next(self.batches, None)


def quantize_statically(source, path):
    form, activations = quantization.QuantFormat.QOperator, quantization.QuantType.QUInt8
    quantization.quantize_static(source, path, Calibration(source), quant_format=form, activation_type=activations)


def quantize_to_codes(source, path):
    quantizer = MatMulBnb4Quantizer(onnx.load(source), MatMulBnb4Quantizer.NF4, block_size=32)
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))


def optimize_blocks(source, path):
    """The optimizer packs weights that are dequantized in blocks into `MatMulNBits`."""
    model = onnx.load(source)
    model.opset_import[0].version, model.ir_version = 21, 10
    nibble = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.INT4)
    for weight in [each for each in model.graph.initializer if len(each.dims) == 2]:
        names, (rows, columns) = [f"{weight.name}_bits", f"{weight.name}_scales"], weight.dims
        arrays = [numpy_helper.to_array(weight).astype(nibble), np.ones((rows // 16, columns), np.float32)]
        model.graph.node.insert(
            0, onnx.helper.make_node("DequantizeLinear", names, [weight.name], axis=0, block_size=16)
        )
        model.graph.initializer.remove(weight)
        model.graph.initializer.extend(map(numpy_helper.from_array, arrays, names))
    optimize(model.SerializeToString(), path)


RECIPES = {
    "encoder": (ENCODER, [optimize, quantize_dynamically, quantize_statically, quantize_to_codes, optimize_blocks]),
    "classifier": (CLASSIFIER, [optimize, quantize_statically]),
    "recurrent": (RECURRENT, [quantize_dynamically]),
}


def optimized_cases():
    cases = []
    logging.disable(logging.WARNING)  # The quantizers give advice.
    with tempfile.TemporaryDirectory() as folder:
        for name, (parts, tools) in RECIPES.items():
            onnx.save(network(*parts), source := Path(folder, "source.onnx"))
            for tool in tools:
                tool(source, path := Path(folder, "result.onnx"))
                cases.append(Case(f"optimized.{name}.{tool.__name__}", onnx.load(path)))
    logging.disable(logging.NOTSET)
    return cases
