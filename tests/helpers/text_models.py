"""Models from ONNX's text syntax, without spelling out the header."""

import onnx.parser


def parse(text, opset=17, ir_version=8, imports=""):
    return onnx.parser.parse_model(f'<ir_version: {ir_version}, opset_import: ["" : {opset}{imports}]>\n{text}')
