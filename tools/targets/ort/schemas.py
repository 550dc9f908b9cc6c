"""The table of the operators that ONNX Runtime adds to the standard, with the schema of each in each release."""

import functools
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper
from targets.ort.ranges import runs
from targets.ort.releases import ROOT, VERSIONS, Release, minor

TABLE = ROOT / "linter" / "ops" / "runtime_operators.inc"
BANNER = "// Written by tools/targets/ort/generate.py. `RuntimeOperator` explains the columns.\n"
PRESENCE = {"Single": "", "Optional": "?", "Variadic": "*"}
Signature = Mapping[str, Any]  # As tools/targets/ort/worker.py gives it.
Load = Callable[[bytes], str]  # What a release says when it loads a model.


class Form(NamedTuple):
    domain: str
    name: str
    since: int
    until: int
    takes_any_attribute: bool
    least_inputs: int
    least_outputs: int
    inputs: str
    outputs: str
    types: str
    attributes: str


def word(text: str) -> str:
    if re.search(r"[\s:=|]", text):
        raise ValueError(f"{text!r} holds a character that the table uses as a separator")
    return text


def bare(spelling: str) -> str:
    """`tensor(float)` is `float`; a container keeps its spelling."""
    return word(re.sub(r"^tensor\((\w+)\)$", r"\1", spelling.replace(" ", "")))


def attribute_text(name: str, kind: int, is_required: bool, encoded_default: bytes) -> str:
    text = f"{word(name)}{'' if is_required else '?'}:{onnx.AttributeProto.AttributeType.Name(kind).lower()}"
    default = onnx.AttributeProto.FromString(encoded_default)
    if not default.type:
        return text
    values = {default.INT: default.i, default.FLOAT: np.float32(default.f), default.STRING: default.s.decode()}
    return f"{text}={word(str(values[default.type]))}"


def takes_any_attribute(signature: Signature, load: Load) -> bool:
    """The schema does not show this. Attributes are checked straight after the numbers of inputs and outputs."""
    domain, name, since = signature["key"]
    inputs, outputs = ([f"{side}{i}" for i in range(max(signature[side][1], 1))] for side in ("inputs", "outputs"))
    graph = helper.make_graph(
        [helper.make_node(name, inputs, outputs, domain=domain, no_such_attribute=1)],
        "probe",
        [helper.make_tensor_value_info(each, onnx.TensorProto.FLOAT, None) for each in inputs],
        [onnx.ValueInfoProto(name=each) for each in outputs],
    )
    imports = [helper.make_opsetid(*each) for each in {"": 17, domain: since}.items()]
    model = helper.make_model(graph, ir_version=8, opset_imports=imports)
    return "Unrecognized attribute: no_such_attribute" not in load(model.SerializeToString())


def form_of(signature: Signature, until: int, load: Load) -> Form:
    types: dict[str, str] = {}
    sides = []
    for parameters, _ in (signature["inputs"], signature["outputs"]):
        words = []
        for name, presence, variable, is_homogeneous, allowed in parameters:
            types[bare(variable)] = "|".join(map(bare, allowed))
            words.append(f"{word(name)}{PRESENCE[presence] if is_homogeneous else '**'}:{bare(variable)}")
        sides.append(" ".join(words))
    domain, name, since = signature["key"]
    return Form(
        *(domain, name, since, until, takes_any_attribute(signature, load)),
        *(signature["inputs"][1], signature["outputs"][1], sides[0], sides[1]),
        " ".join(f"{variable}={allowed}" for variable, allowed in types.items()),
        " ".join(attribute_text(*each) for each in sorted(signature["attributes"])),
    )


@functools.cache
def standard_keys() -> set[tuple[str, str, int]]:
    return {(each.domain, each.name, each.since_version) for each in onnx.defs.get_all_schemas_with_history()}


def forms_of(signatures: list[Signature], load: Load) -> Iterator[Form]:
    """Those of one release."""
    for signature, following in itertools.pairwise([*sorted(signatures, key=lambda each: each["key"]), None]):
        if signature and signature["key"] not in standard_keys() and not signature["deprecated"]:
            is_superseded = following and following["key"][:2] == signature["key"][:2]
            yield form_of(signature, following["key"][2] - 1 if following and is_superseded else 0, load)


def row(form: Form, first: str, last: str) -> str:
    releases = ["{" + minor(each).replace(".", ", ") + "}" for each in (first, last)]
    cells = [json.dumps(cell) for cell in form]
    return "{" + ", ".join([*cells[:2], *releases, *cells[2:]]) + "},\n"


def table(cache: Path) -> str:
    releases: dict[Form, list[int]] = defaultdict(list)
    for index, version in enumerate(VERSIONS):
        with Release(cache, version) as release:
            for form in forms_of(release.registry()["signatures"], functools.partial(said_by, release)):
                releases[form].append(index)
    spans = sorted((form[:2], span, form) for form, indices in releases.items() for span in runs(indices))
    return BANNER + "".join(row(form, VERSIONS[first], VERSIONS[last]) for _, (first, last), form in spans)


def said_by(release: Release, model: bytes) -> str:
    return release.attempt(model, run=False).said
