"""What the tests of the server and of the editors open."""

from checkout import ROOT

PRUNED = (ROOT / "examples/pruned/pruned.onnx").read_bytes()
GOOD = (ROOT / "examples/pruned/good.onnx").read_bytes()
HEADER = '<ir_version: 8, opset_import: ["" : 17]>\n'
TEXT = f"""{HEADER}# A tiny model.
g (float[N,3] x, float[3,4] w) => (float[N,4] y) {{
  h = MatMul(x, w)  # The only layer.
  dead = Neg(h)
  y = Sigmoid(h)
}}
"""
MENDED = TEXT.replace("  dead = Neg(h)\n", "")


def add_traced_model(project):
    """Writes `fusion.onnx`, which has stack traces, and the `models/fusion.py` that they name."""
    traced = ROOT / "editors/vscode/test/traced"
    project.write("models/fusion.py", (traced / "fusion.py.txt").read_bytes())
    return project.write("fusion.onnx", (traced / "fusion.onnx").read_bytes())
