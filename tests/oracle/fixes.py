"""Do safe fixes keep every output bit? `python -m tests.oracle.fixes [FOLDER...]` asks ONNX Runtime, with its
default optimizations and without.

Most models have nothing to fix, so each is also tried with litter added.
"""

import argparse
import collections
import ctypes
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from . import feeds
from .cases import Case, conformance_cases, graphs_of
from .reference import Reference, Verdict, failure, open_session, prepare_run

RANDOM = {"RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike", "Bernoulli", "Multinomial"}


def inferred_entries(model):
    try:
        entries = onnx.shape_inference.infer_shapes(model).graph.value_info
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError):
        return []
    return [entry for entry in entries if entry.type.tensor_type.HasField("shape")]


def littered(case):
    """The same model, with one of each fault that ONNX Runtime tolerates and a safe fix mends."""
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    for number, graph in enumerate(graphs_of(model)):
        tensor = numpy_helper.from_array(np.int64([1, 2]))
        graph.node.add().CopyFrom(helper.make_node("Constant", [], [f"litter.{number}"], value=tensor))
        graph.node.add().CopyFrom(helper.make_node("Identity", [f"litter.{number}"], [f"litter.{number}.dead"]))
        graph.value_info.append(helper.make_tensor_value_info(f"litter.{number}.gone", 1, [1]))
    if model.ir_version >= 4:
        model.graph.initializer.append(numpy_helper.from_array(np.int64([1, 2]), "litter.orphan"))
    declared = {entry.name for entry in (*model.graph.output, *model.graph.value_info)}
    inner = [entry for entry in inferred_entries(case.model) if entry.name not in declared]
    for entry in inner[:1]:
        entry.type.tensor_type.shape.dim.add(dim_value=7)
        model.graph.value_info.append(entry)
    nodes = list(model.graph.node)
    random.Random(case.name).shuffle(nodes)
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    model.graph.name = ""
    model.opset_import.append(helper.make_opsetid("litter", 1))
    return Case(f"{case.name}.littered", model, case.inputs)


def digest(value):
    if isinstance(value, list):
        return [digest(item) for item in value]
    if hasattr(value, "data_ptr"):
        if not value.is_tensor() or value.data_type() == "tensor(string)":
            return None
        data = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes()) if all(value.shape()) else b""
        return value.data_type(), value.shape(), hashlib.sha256(data).hexdigest()
    if isinstance(value, np.ndarray) and value.dtype != object:
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)


def outputs_of(session, values):
    digests = digest(list(prepare_run(session, values)()))
    return digest(session.run(None, values)) if None in digests else digests


def with_random_data(values):
    chance = np.random.default_rng(0)
    is_data = lambda value: isinstance(value, np.ndarray) and value.dtype.kind == "f"  # noqa: E731
    return {
        name: np.asarray(chance.random(each.shape), each.dtype) if is_data(each) else each
        for name, each in values.items()
    }


def live_structure(model):
    """The operators that the outputs come from, with their attributes and wiring."""
    producers = {name: node for node in model.graph.node for name in node.output}
    found, waiting = {}, [output.name for output in model.graph.output]
    while waiting:
        if (name := waiting.pop()) in producers and name not in found:
            node = producers[name]
            plain = [each.SerializeToString() for each in node.attribute if not each.HasField("g")]
            found[name] = (node.op_type, list(node.input), plain)
            waiting += node.input
    return found


def interface(session):
    sides = session.get_inputs(), session.get_outputs(), session.get_overridable_initializers()
    return [[(value.name, value.type) for value in side] for side in sides]


def is_close(one, other):
    if isinstance(one, list):
        return len(one) == len(other) and all(map(is_close, one, other))
    if isinstance(one, np.ndarray) and one.dtype.kind == "f":
        return one.shape == other.shape and np.allclose(one, other, rtol=1e-3, atol=1e-4, equal_nan=True)
    return digest(one) == digest(other)


def compare(original, fixed, recorded, optimized=False):
    """Runs in the reference's process. An optimizer may fuse other nodes after a fix, and those round differently."""
    signal.setitimer(signal.ITIMER_PROF, 60)  # It makes several runs, of real models too.
    model = onnx.load(original, load_external_data=False)
    try:
        before = open_session(original, optimized)
        attempts = list(feeds.attempts(model, recorded))
    except Exception as error:
        return failure("not run", error)
    results = []
    for values in [with_random_data(attempts[0]), *attempts]:
        try:
            results.append((values, outputs_of(before, values)))
        except Exception:
            continue
    if not results:
        return Verdict("not run")
    try:
        expected, is_repeatable = interface(before), outputs_of(before, results[0][0]) == results[0][1]
        del before  # Two large models do not fit.
        after = open_session(fixed, optimized)
        if interface(after) != expected:
            return Verdict("differs", "the interface changed")
        is_random = any(node.op_type in RANDOM for graph in graphs_of(model) for node in graph.node)
        if is_random or not is_repeatable:
            is_same = live_structure(model) == live_structure(onnx.load(fixed, load_external_data=False))
            return Verdict("same structure" if is_same else "differs")
        is_same = all(outputs_of(after, values) == outputs for values, outputs in results[:2])
        if is_same or not optimized:
            return Verdict("same bits" if is_same else "differs")
        before = open_session(original, optimized)
        is_near = all(is_close(before.run(None, values), after.run(None, values)) for values, _ in results[:2])
        return Verdict("same but for rounding" if is_near else "differs")
    except Exception as error:
        return failure("differs", error)


def passes_checker(path):
    try:
        onnx.checker.check_model(path, full_check=True)
    except Exception as error:
        return failure("check", error)
    return Verdict("ok")


def fix_folder(binary, folder):
    """The rules whose fixes were applied, by path, and the failures."""
    command = [binary, "check", "--isolated", "--select=all", "--fix", "--format=json", folder]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    fixed = {file["path"]: [fix["rule"] for fix in file["fixed"]] for file in report["files"] if "fixed" in file}
    return fixed, report.get("failures", [])


def judge(reference, original, fixed, recorded, optimized):
    verdict = reference.call(compare, original, fixed, recorded, optimized)
    if reference.call(passes_checker, original).ok and not (checked := reference.call(passes_checker, fixed)).ok:
        return Verdict("differs", checked.message)
    if verdict.stage == "died" and reference.call(compare, original, original, recorded, optimized).stage != "died":
        return Verdict("differs", verdict.message)
    return verdict


def try_fixes(binary, cases, data_files=None):
    """Counts the verdicts and the fixes, and lists what went wrong. `data_files` has each case's external data."""
    verdicts, rules, faults = collections.Counter(), collections.Counter(), []
    with tempfile.TemporaryDirectory() as folder, Reference() as reference:
        for i, case in enumerate(cases):
            home = Path(folder, str(i))
            for name, content in (data_files or {}).get(case.name.removesuffix(".littered"), {}).items():
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(content)
            home.mkdir(exist_ok=True)
            for name in ("original.bin", "model.onnx"):
                (home / name).write_bytes(case.model.SerializeToString())
        fixed, failures = fix_folder(binary, folder)
        faults += [f"a second --fix changed {path}" for path in fix_folder(binary, folder)[0]]
        for i, case in enumerate(cases):
            original, path = f"{folder}/{i}/original.bin", f"{folder}/{i}/model.onnx"
            refusal = next((each for each in failures if path in each), None)
            if path not in fixed:
                verdicts["refused" if refusal else "nothing to fix"] += 1
                if Path(path).read_bytes() != Path(original).read_bytes():
                    faults.append(f"{case.name}: changed without a fix")
                if refusal and reference.call(compare, original, original, case.inputs).stage.startswith("same"):
                    faults.append(f"{case.name}: {refusal}")
                continue
            rules.update(fixed[path])
            for optimized, prefix in ((False, ""), (True, "optimized: ")):
                verdict = judge(reference, original, path, case.inputs, optimized)
                verdicts[prefix + verdict.stage] += 1
                if verdict.stage == "differs":
                    faults.append(f"{case.name}: {prefix}{sorted(set(fixed[path]))}: {verdict.message}")
    return verdicts, rules, faults


def read_folder(folder):
    cases, data_files = [], {}
    for path in sorted(folder.rglob("*.onnx")):
        try:
            model = onnx.load(path, load_external_data=False)
        except DecodeError:
            continue
        cases.append(Case(str(path), model))
        tensors = [tensor for graph in graphs_of(model) for tensor in graph.initializer]
        names = {entry.value for tensor in tensors for entry in tensor.external_data if entry.key == "location"}
        beside = [name for name in names if name and Path(name).name == name and (path.parent / name).is_file()]
        data_files[str(path)] = {name: (path.parent / name).read_bytes() for name in beside}
    return cases, data_files


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of models; by default, the conformance models")
    sets = [read_folder(folder) for folder in parser.parse_args().folders] or [(conformance_cases(), {})]
    binary = os.environ.get("ONNXLINT", Path(__file__).parents[2] / "build" / "bin" / "onnxlint")
    all_faults = []
    for cases, data_files in sets:
        for title, chosen in (("as they are", cases), ("littered", [littered(case) for case in cases])):
            verdicts, rules, faults = try_fixes(binary, chosen, data_files)
            print(f"{len(chosen)} models, {title}: {dict(verdicts)}\n  fixes: {dict(rules)}", *faults, sep="\n")
            all_faults += faults
    return bool(all_faults)


if __name__ == "__main__":
    # The reference's process finds functions by their module's name, which `__main__` is not.
    from tests.oracle.fixes import main as by_module_name

    sys.exit(by_module_name())
