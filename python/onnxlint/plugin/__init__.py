"""Rules of your own. Run them with `onnxlint --plugin rules.py model.onnx`.

    @node_rule("acme/no-grouped-conv", operators=["Conv"])
    def no_grouped_conv(node: Node, context: Context) -> None:
        '''A convolution has groups.'''
        if (node.integer("group") or 1) > 1:
            context.report(node, f"{node} has groups")

What onnxlint does not know for certain is `None`.
"""

from onnxlint.plugin._analyses import Cost, Dimension, Range
from onnxlint.plugin._context import Context
from onnxlint.plugin._fix import Editor, Fix, NewValue
from onnxlint.plugin._graph import AttributeValue, Dim, Graph, Node, Placement, Value
from onnxlint.plugin._match import Match
from onnxlint.plugin._model import Model
from onnxlint.plugin._operators import Call, declare_operator
from onnxlint.plugin._rules import graph_rule, model_rule, node_rule, pattern_rule
from onnxlint.plugin._size import Size, ceil_div, max_size, min_size
from onnxlint.plugin._tensor import Statistics, Tensor

__all__ = [
    "AttributeValue",
    "Call",
    "Context",
    "Cost",
    "Dim",
    "Dimension",
    "Editor",
    "Fix",
    "Graph",
    "Match",
    "Model",
    "NewValue",
    "Node",
    "Placement",
    "Range",
    "Size",
    "Statistics",
    "Tensor",
    "Value",
    "ceil_div",
    "declare_operator",
    "graph_rule",
    "max_size",
    "min_size",
    "model_rule",
    "node_rule",
    "pattern_rule",
]
