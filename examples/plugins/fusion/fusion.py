"""Finds two subgraphs that one node can compute, and fuses them. fusion.cpp does the same in C++.

onnxlint --plugin fusion.py --fix --unsafe-fixes model.onnx
onnxlint test --plugin fusion.py tests
"""

import numpy as np

from onnxlint.plugin import Context, Editor, Fix, Match, pattern_rule

GELU = "Mul(x, Add(Erf(Div(x, 1.4142) | Mul(x, 0.7071)), 1), 0.5)"


@pattern_rule("fusion/spelled-out-gelu", GELU, fix="Unsafe: from opset 20, puts one `Gelu` node in their place.")
def spelled_out_gelu(match: Match, context: Context) -> None:
    """GELU is spelled out in several nodes."""

    def fuse(edit: Editor) -> None:
        edit.replace(match.root.output(0), edit.add_node("Gelu", [match["x"]]))

    fix = Fix("use `Gelu`, which may round otherwise", fuse) if (match.root.opset or 0) >= 20 else None
    context.report(match.root, f"{len(match.nodes)} nodes spell out GELU of {match['x']}", fix=fix)


CONV_BATCH_NORM = """
    y = [conv] Conv(x, const w, const b?)
    BatchNormalization(y, const scale, const shift, const mean, const variance)
"""


@pattern_rule(
    "fusion/conv-batch-norm",
    CONV_BATCH_NORM,
    reads_weights=True,
    fix="Unsafe: folds it into the weights and the bias, if all are stored.",
    quiet="A convolution whose result something else reads, and a normalization that is training.",
)
def conv_batch_norm(match: Match, context: Context) -> None:
    """A batch normalization could be folded into the convolution before it."""
    conv, norm, w, b = match["conv"], match.root, match["w"], match["b"]
    if not match.is_exclusive or norm.integer("training_mode") or any(norm.outputs[1:]):
        return
    vectors = [match[name] for name in ("scale", "shift", "mean", "variance")]

    def fold(edit: Editor) -> None:
        weights, scale, shift, mean, variance = (each.numpy().astype(np.float64) for each in [w, *vectors])
        gain = scale / np.sqrt(variance + norm.real("epsilon"))
        weights *= gain.reshape(-1, *[1] * (weights.ndim - 1))
        bias = ((b.numpy() if b else 0) - mean) * gain + shift
        edit.set_input(conv, 1, edit.add_tensor(weights, w.element_type, name=f"{w.name}_folded"))
        edit.set_input(conv, 2, edit.add_tensor(bias, w.element_type, name=f"{w.name}_bias"))
        edit.replace(norm.output(0), match["y"])

    is_stored = all(each.tensor for each in [w, b, *vectors] if each)
    can_fold = is_stored and w.shape and all(each.shape == w.shape[:1] for each in vectors)
    fix = Fix(f"fold it into {conv}, which rounds otherwise", fold) if can_fold else None
    context.report(norm, f"{norm} follows {conv}", help="call `model.eval()` before exporting", fix=fix)
