"""The probes that profiles are generated from, and others that are set aside to judge them."""

import hashlib
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnx
from conformance_data import conformance_folder
from onnx import helper, numpy_helper
from targets.backends import probes
from targets.measured import mutations
from targets.measured.mutations import SUBJECT, Probe
from targets.ort.models import operator_of
from targets.ort.releases import ROOT

from devtool.locking import locked

HERE = Path(__file__).parent
IR_VERSION = 10  # The runtimes that care take it, whatever types a model has.
USUAL_OPSETS = (17, 18, 19, 20, 21, 22)
LARGEST_BYTES = 100_000
RANDOM_FOR_EACH_OPERATOR = 60
RANDOM_FOR_EACH_FORM = 2
ASIDE_FOR_EACH_OPERATOR = 10
FREE_SIZE = 4
Named = tuple[str, Probe]
Templates = dict[str, list[Named]]


def named(model: onnx.ModelProto) -> onnx.ModelProto:
    """Providers name the nodes that they leave to the CPU."""
    model.ir_version = max(min(model.ir_version, IR_VERSION), 4)
    for index, node in enumerate(model.graph.node):
        node.name = SUBJECT if len(model.graph.node) == 1 else f"n{index}"
    return model


def from_conformance() -> Iterator[Named]:
    for path in sorted(conformance_folder().glob("*/*/model.onnx")):
        if path.stat().st_size > LARGEST_BYTES or "expanded" in path.parent.name:
            continue
        probe = Probe(named(onnx.load(path)))
        graph = probe.model.graph
        stored = {tensor.name for tensor in graph.initializer}
        for index, value in enumerate(each for each in graph.input if each.name not in stored):
            recorded = path.parent / "test_data_set_0" / f"input_{index}.pb"
            if value.type.HasField("tensor_type") and recorded.exists() and recorded.stat().st_size < LARGEST_BYTES:
                probe.feed[value.name] = numpy_helper.to_array(onnx.TensorProto.FromString(recorded.read_bytes()))
        yield path.parent.name.removeprefix("test_"), probe


def from_line(line: str) -> Probe:
    probe = Probe(named(probes.build(line)))
    for value in probe.model.graph.input:
        declared = value.type.tensor_type
        shape = [size.dim_value if size.HasField("dim_value") else FREE_SIZE for size in declared.shape.dim]
        filler = "1" if declared.elem_type == onnx.TensorProto.STRING else 1
        probe.feed[value.name] = np.full(shape, filler, helper.tensor_dtype_to_np_dtype(declared.elem_type))
    return probe


def from_lines() -> Iterator[Named]:
    lines = [*probes.read_probes()]
    for line in (HERE / "forms.txt").read_text().splitlines():
        if re.search(r"[:=]T\b", line):
            types = [(name.lower(), number) for name, number in onnx.TensorProto.DataType.items() if number]
            types = [(name, number) for name, number in types if name != "string" and "complex" not in name]
            lines += [line.replace(":T", f":{name}").replace("=T", f"={number}") for name, number in types]
        elif line and not line.startswith("//"):
            lines.append(line)
    for line in lines:
        probe = from_line(line)
        try:
            onnx.shape_inference.infer_shapes(probe.model, check_type=True, strict_mode=True)
        except onnx.shape_inference.InferenceError:
            continue
        if "Simplified" not in line and not is_valid(probe):  # ONNX Runtime adds that one to the default domain.
            continue
        yield "-".join([*re.findall(r"(\w+)[<(]", line)[-2:], hashlib.sha1(line.encode()).hexdigest()[:6]]), probe


def is_valid(probe: Probe) -> bool:
    context = onnx.checker.C.CheckerContext()
    context.ir_version = IR_VERSION
    context.opset_imports = {each.domain: each.version for each in probe.model.opset_import}
    try:
        for node in probe.model.graph.node:
            # On its own, a subgraph that reads an outer value would be refused.
            if not any(each.HasField("g") for each in node.attribute):
                onnx.checker.check_node(node, context)
    except onnx.checker.ValidationError:
        return False
    return True


def as_exported(probe: Probe) -> Probe:
    """The conformance tests feed every input and use the newest opset, which no exporter does."""
    probe = mutations.stored(probe) or probe
    older = (mutations.at_opset(probe, each) for each in USUAL_OPSETS if each < probe.model.opset_import[0].version)
    return next(filter(None, older), probe)


def plainness(probe: Probe) -> tuple[int, ...]:
    """Lower for a probe that is less likely to be refused for another reason than the one that is asked about."""
    first = probe.feed.get(probe.node.input[0]) if probe.node.input else None
    if first is None or first.size < 2:
        return (2,)
    parts = len(probe.node.attribute) + len(probe.node.output)
    feeds_settings = any(each.dtype != first.dtype for each in probe.feed.values())
    is_old = probe.model.opset_import[0].version < 11
    return first.dtype != np.float32, is_old, feeds_settings, first.ndim != 4, parts, first.ndim


def unchanged() -> tuple[list[Named], Templates]:
    """The written and the conformance probes, and by operator those of one node, which are changed into others."""
    listed: list[Named] = []
    templates: Templates = defaultdict(list)
    for name, probe in from_lines():
        listed.append((name, probe))
        if len(probe.model.graph.node) == 1:
            templates[str(operator_of(probe.model))].append((name, probe))
    for name, probe in from_conformance():
        listed.append((name, probe))
        if len(probe.model.graph.node) == 1 and probe.model.ByteSize() < LARGEST_BYTES:
            exported = as_exported(probe)
            listed.append((f"{name}-exported", exported))
            templates[str(operator_of(probe.model))].append((name, exported))
    return listed, templates


def teaching_probes() -> Iterator[Named]:
    originals, templates = unchanged()
    yield from originals
    for listed in templates.values():
        name, plainest = min(listed, key=lambda each: plainness(each[1]))
        for change, mutate in [*mutations.of_one_node(plainest), *mutations.with_neighbours()]:
            if mutant := mutate(plainest):
                yield f"{name}-{change}", mutant
    for operator, listed in templates.items():
        count = RANDOM_FOR_EACH_OPERATOR + RANDOM_FOR_EACH_FORM * len(listed)
        yield from at_random(listed, random.Random(operator), count)


def drawn_probes(draw: int) -> Iterator[Named]:
    for operator, listed in unchanged()[1].items():
        yield from at_random(listed, random.Random(f"{operator} aside {draw}"), ASIDE_FOR_EACH_OPERATOR)


def at_random(templates: list[Named], chance: random.Random, count: int) -> Iterator[Named]:
    """Any probe of the operator, changed in one or two random ways."""
    for _ in range(count):
        name, probe = chance.choice(templates)
        changes = list(mutations.of_one_node(probe))
        chance.shuffle(changes)
        for _ in range(chance.randint(1, 2)):
            while changes:
                change, mutate = changes.pop()
                if mutant := mutate(probe):
                    name, probe = f"{name}-{change}", mutant
                    break
        yield name, probe


def write(folder: Path, named_probes: Iterable[Named], seen: set[bytes]) -> None:
    """Beside a model lie the values that it runs at."""
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    for name, probe in named_probes:
        if (encoded := probe.model.SerializeToString()) in seen:
            continue
        seen.add(encoded)
        (partial / f"{name}.onnx").write_bytes(encoded)
        plain = {
            k: array for k, array in probe.feed.items() if array.dtype.kind in "biuf" and array.dtype.isbuiltin == 1
        }
        np.savez(partial / f"{name}.npz", allow_pickle=False, **plain)
    partial.rename(folder)


def saved(part: str, probes_to_save: Iterable[Named], apart_from: Iterable[Path] = ()) -> list[Path]:
    """They are written on first use."""
    sources = [HERE / "forms.txt", HERE / "samples.py", HERE / "mutations.py"]
    made_from = [*(each.read_text() for each in sources), *probes.read_probes(), onnx.__version__]
    folder = ROOT / "build" / f"target-probes-{hashlib.sha1(''.join(made_from).encode()).hexdigest()[:8]}" / part
    with locked(folder.with_suffix(".lock")):
        if not folder.exists():
            write(folder, probes_to_save, {path.read_bytes() for path in apart_from})
    return sorted(folder.resolve().glob("*.onnx"))


def for_profiles() -> list[Path]:
    return saved("profile", teaching_probes())


def set_aside(draw: int) -> list[Path]:
    """Each number gives other probes, and none that a profile is generated from."""
    return saved(f"aside-{draw}", drawn_probes(draw), apart_from=for_profiles())
