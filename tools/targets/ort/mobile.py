"""The profiles of the CoreML and NNAPI providers, from the operator tables in ONNX Runtime's wheel. Neither is run."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from targets.measured.features import FIXED_SIZES
from targets.ort.releases import VERSIONS, install, minor
from targets.ort.tables import restriction_text
from targets.profile_toml import toml_lines


class Provider(NamedTuple):
    title: str
    table: str
    # These two are what `usability_checker.py`, beside the tables, holds a model against.
    most_axes: int | None
    needs_fixed_sizes: bool


PROVIDERS = {
    "coreml": Provider("ONNX Runtime CoreML (ML Program)", "coreml_supported_mlprogram_ops.md", 5, False),
    "coreml-neuralnetwork": Provider(
        "ONNX Runtime CoreML (NeuralNetwork)", "coreml_supported_neuralnetwork_ops.md", 5, False
    ),
    "nnapi": Provider("ONNX Runtime NNAPI", "nnapi_supported_ops.md", None, True),
}
MISSPELT = {"Argmax": "ArgMax"}
CONSTANT = "make it a constant before exporting"
IMAGE = "reshape to four axes around this node"


def computed(*positions: int) -> str:
    return " or ".join(f"input[{each}].given and not input[{each}].foldable" for each in positions)


# A pattern in an operator's note, and the restriction that it stands for: its condition, message and help.
CAVEATS = [
    ("Only 2D (Pool|Conv|Resize)|4D input", "input[0].rank != 4", "it takes only images, of rank 4", IMAGE),
    ("Only 1D/2D Conv", "input[0].rank > 4", "it convolves over at most two axes", IMAGE),
    ("Bias if provided must be constant", computed(2), "it needs a constant bias", CONSTANT),
    ("Weights? and bias (must|should) be constant", computed(1, 2), "it needs constant weights", CONSTANT),
    (
        "Input (B|slope|axes|split) (must|should) be constant|`splits` must be constant",
        computed(1),
        "it needs a constant second input",
        CONSTANT,
    ),
    ("starts.*ends.* be constant", computed(1, 2, 3, 4), "it needs constant bounds", f"{CONSTANT}, or {FIXED_SIZES}"),
    ("pads and constant_value should be constant", computed(1, 2, 3), "it needs constant padding", CONSTANT),
    ("`scales` or `sizes` must be constant", computed(2, 3), "it needs constant scales or sizes", CONSTANT),
    (
        "SAME_UPPER/SAME_LOWER is not",
        "'SAME' in auto_pad",
        "it has no `auto_pad` here",
        "give `pads` in place of `auto_pad`",
    ),
    (
        "output_shape is not",
        "given(output_shape) or any(output_padding != 0)",
        "it has neither `output_shape` nor `output_padding`",
        "pad or crop in a node of its own",
    ),
    (
        "'CRD' the input must have a fixed",
        "mode == 'CRD' and input[0].dynamic",
        "mode `CRD` needs fixed sizes",
        FIXED_SIZES,
    ),
    ("Only DCR mode", "mode == 'CRD'", "it has only mode `DCR`", "reorder the channels of the layer before it"),
    (
        "batch_dims must be 0",
        "batch_dims != 0",
        "it has no `batch_dims`",
        "put the batch's positions among the indices",
    ),
    (
        "both inputs are fp32",
        "any(inputs.type != 'float')",
        "it takes only `float` here",
        "cast both inputs to `float`",
    ),
    (
        "branches must be float",
        "input[1].type not in ['float', 'float16']",
        "it chooses only between floats",
        "cast around this node",
    ),
    (
        "padding_mode==reflection",
        "mode not in ['linear', 'bilinear'] or padding_mode == 'reflection' and align_corners == 0",
        "it samples linearly, and reflects only with `align_corners`",
        "sample linearly, and pad with zeros",
    ),
    (
        "`indices` with scalar value",
        "input[1].rank == 0",
        "it takes no scalar index",
        "index with a list of one, and `Squeeze` the result",
    ),
    (
        "indices should be constant if not int32",
        f"input[1].type != 'int32' and {computed(1)}",
        "computed indices must be `int32`",
        "make the model's input of indices `int32`",
    ),
    (
        "B is not constant, transB should be 1",
        f"transB == 0 and {computed(1)}",
        "a computed second factor needs `transB = 1`",
        "transpose that factor, and set `transB`",
    ),
    ("Only constant mode", "mode != 'constant'", "it pads only with a constant", "pad with zeros"),
    (
        "last two dim padding",
        "any(input[1].value[:input[0].rank - 2] != 0) and not input[3].given",
        "it pads only the last two axes",
        "join the padding on with `Concat`",
    ),
    (
        "pads values should be non-negative",
        "any(input[1].value < 0)",
        "it has no negative padding",
        "crop with `Slice`",
    ),
    (
        "`coordinate_transformation_mode` == `asymmetric`",
        "coordinate_transformation_mode != 'asymmetric' or mode == 'cubic' "
        "or mode == 'nearest' and nearest_mode != 'floor' or exclude_outside == 1",
        "it resizes only with `asymmetric` coordinates, linearly or to the `floor`",
        "use the ML Program format",
    ),
    (
        "`start` with non-default",
        "start != 0 or given(end)",
        "it has neither `start` nor `end`",
        "`Slice` the whole shape",
    ),
    (
        "splits must evenly divide",
        "not input[1].given and input[0].shape[axis] % len(outputs) != 0",
        "its parts must be equal",
        "use `Slice`",
    ),
]


def profile(cache: Path, name: str) -> str:
    provider, version = PROVIDERS[name], VERSIONS[-1]
    wheel = install(cache, f"onnxruntime-{version}", f"onnxruntime=={version}")
    table = (wheel / "onnxruntime" / "tools" / "mobile_helpers" / provider.table).read_text()
    # The optimizer removes these before the provider is asked.
    operators: dict[str, object] = {"Constant": True, "Identity": True, "Dropout": True}
    operators["BatchNormalization"] = {"when": "input[0].producer == 'Conv'"}
    restricted: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for domain, listed, note in re.findall(r"^\|(ai\.onnx|com\.microsoft)[:.](\w+)\|(.*)\|", table, re.MULTILINE):
        operator = MISSPELT.get(listed, listed) if domain == "ai.onnx" else f"{domain}.{listed}"
        operators[operator] = True
        for pattern, when, message, advice in CAVEATS:
            if re.search(pattern, note):
                restricted[when, message, advice].append(operator)
    if axes := provider.most_axes:
        restricted[f"any(inputs.rank > {axes})", f"it takes at most {axes} axes", "merge axes that stay together"] = [
            "*"
        ]
    if provider.needs_fixed_sizes:
        restricted = {("any(inputs.dynamic)", "it does not take free sizes", FIXED_SIZES): ["*"], **restricted}
    head = {
        "format": 1,
        "title": provider.title,
        "source": f"{provider.table} in the wheel of onnxruntime {version}, which gives no types; not run",
        "releases": [minor(version)],
        "fallback": "onnxruntime:{release}",
    }
    text = toml_lines(head) + "\n[operators]\n" + toml_lines(dict(sorted(operators.items())))
    for (when, message, advice), names in restricted.items():
        text += restriction_text({"op": names, "when": when, "effect": "fallback", "message": message, "help": advice})
    return text
