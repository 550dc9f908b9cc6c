"""A baseline entry accepts the fault that it recorded, or less of it, and no other."""

import json
import math
import shutil

import numpy as np
import onnx
import pytest
from checkout import ROOT
from model_history import parse, save

SIGNATURE = "(float[N,4] x) => (float[N,4] y)"
CONTRACT = '[[model]]\npath = "m.onnx"\ninputs = { x = "float[batch,4]" }\n'


def python_call(module="reviewed", **attributes):
    model = parse(SIGNATURE, "y = ai.onnx.contrib.PyOp(x)", imports=', "ai.onnx.contrib" : 1')
    for name, value in ({"module": module} | attributes).items():
        model.graph.node[0].attribute.append(onnx.helper.make_attribute(name, value))
    return model


def layers(spoiled, name="fc{}", first=0, seed=0, count=3, bad=math.nan):
    """`spoiled` maps layers to how many of their weights are not finite. Names count from `first`."""
    values = ["x", *(f"val_{first + index}" for index in range(count - 1)), "y"]
    model = parse(SIGNATURE, " ".join(f"{values[index + 1]} = MatMul({values[index]}, w)" for index in range(count)))
    for index, node in enumerate(model.graph.node):
        weight = np.random.default_rng([seed, index]).integers(1, 9 + 50 * seed, (4, 4)).astype(np.float32)
        weight.flat[: spoiled.get(index, 0)] = bad
        node.input[1] = name.format(first + index)
        model.graph.initializer.append(onnx.numpy_helper.from_array(weight, node.input[1]))
    return model


def taking(signature):
    return parse(f"({signature}) => (int64 y)", f"y = Size({signature.split()[-1]})")


def dead_branch(length, first=0):
    values = ["x", *(f"val_{first + index}" for index in range(length - 1)), "end"]
    return parse(SIGNATURE, "y = Relu(x) " + " ".join(f"{values[at + 1]} = Neg({values[at]})" for at in range(length)))


def custom_nodes(*names):
    reads = ["x", *names]
    nodes = " ".join(f"{name} = acme.Fuse({read})" for name, read in zip(names, reads, strict=False))
    return parse(SIGNATURE, f"{nodes} y = Relu({names[-1]})", imports=', "acme" : 1')


def unsigned_sums(count):
    values = ["x", *(f"val_{index}" for index in range(count - 1)), "y"]
    nodes = " ".join(f"{values[index + 1]} = Add({values[index]}, x)" for index in range(count))
    return parse("(uint8[N] x) => (uint8[N] y)", nodes)


def overridable(names):
    inputs = "".join(f", float[4] {name} = {{1, 2, 3, {index}}}" for index, name in enumerate(names))
    return parse(f"(float[N,4] x{inputs}) => (float[N,4] y)", f"y = Sum(x, {', '.join(names)})")


def dangling(names):
    model = parse(SIGNATURE, "y = Relu(x)")
    model.graph.value_info.extend(onnx.helper.make_tensor_value_info(name, 1, [1]) for name in names)
    return model


def orphan(size):
    model = parse(SIGNATURE, "y = Relu(x)")
    weight = np.random.default_rng(size).normal(size=(size, 64)).astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "head.weight"))
    return model


def pinned(size, axis="N"):
    signature = f"(float[{axis},4] x) => (float[{size},4] y) <int64[2] shape = {{{size}, 4}}>"
    return parse(signature, "y = Reshape(x, shape)")


def mismatched(width):
    return parse(f"(float[N,4] x, float[N,{width}] z) => (float[N,4] y)", "y = Add(x, z)")


# By rule: what is recorded, what its entry accepts, and what it does not.
CASES = {
    "code-executing-operator": (
        python_call("hooks_1"),
        {"the same": python_call("hooks_1")},
        {
            "another module": python_call("other"),
            "a module of another number": python_call("hooks_2"),
            "one more setting": python_call("hooks_1", script="print(1)"),
        },
    ),
    "code-executing-operator, long": (
        python_call(compute="a" * 200 + "+" + "b" * 200),
        {"the same": python_call(compute="a" * 200 + "+" + "b" * 200)},
        {"a change in the middle": python_call(compute="a" * 200 + "-" + "b" * 200)},
    ),
    "non-finite-weight": (
        layers({0: 2}),
        {
            "retrained": layers({0: 2}, seed=1),
            "renumbered": layers({0: 2}, first=1),
            "fewer": layers({0: 1}),
            "in a deeper model": layers({0: 2}, first=7, count=4),
        },
        {
            "more": layers({0: 3}),
            "all of another layer": layers({2: 16}),
            "as many in another layer": layers({2: 2}),
            "moved and renumbered": layers({1: 2}, first=40),
            "infinities": layers({0: 2}, bad=math.inf),
        },
    ),
    "non-finite-weight, summed up": (
        layers(dict.fromkeys(range(7), 2), "onnx::MatMul_{}", count=9),
        {
            "renumbered and retrained": layers(dict.fromkeys(range(7), 2), "onnx::MatMul_{}", 98, seed=1, count=9),
            "fewer tensors": layers(dict.fromkeys(range(6), 2), "onnx::MatMul_{}", count=9),
        },
        {
            "more tensors": layers(dict.fromkeys(range(8), 2), "onnx::MatMul_{}", count=9),
            "more in the last": layers(dict.fromkeys(range(7), 2) | {6: 9}, "onnx::MatMul_{}", count=9),
        },
    ),
    "broken-contract": (
        taking("float[N,5] x"),
        {"the same": taking("float[N,5] x")},
        {"another type": taking("int64[N,5] x"), "another size": taking("float[N,3] x"), "lost": taking("float[N] z")},
    ),
    "broken-contract, renamed": (taking("float[N,4] in_1"), {}, {"another name": taking("float[N,4] in_2")}),
    "dead-node": (
        dead_branch(8),
        {"renumbered": dead_branch(8, 97), "shorter": dead_branch(5), "one node": dead_branch(1)},
        {"longer": dead_branch(9)},
    ),
    "dead-node, alone": (dead_branch(1), {}, {"longer": dead_branch(2)}),
    "custom-operator": (
        custom_nodes("p", "q", "r"),
        {"without the first": custom_nodes("q", "r"), "one": custom_nodes("r")},
        {"more": custom_nodes("p", "q", "r", "s")},
    ),
    "unsupported-operator": (unsigned_sums(3), {"fewer": unsigned_sums(2)}, {"more": unsigned_sums(4)}),
    "initializer-as-input": (
        overridable("pqr"),
        {"without the first": overridable("qr"), "one": overridable("r")},
        {"more": overridable("pqrs")},
    ),
    "dangling-value-info": (
        dangling("abc"),
        {"fewer": dangling("ac"), "one": dangling("a")},
        {"more": dangling("abcd"), "another": dangling("abz")},
    ),
    "dangling-value-info, cut short": (
        dangling("abcdefgh"),
        {"fewer": dangling("adefgh")},
        {"more": dangling("abcdefghi")},
    ),
    "orphan-initializer": (orphan(8), {"smaller": orphan(2)}, {"larger": orphan(5000)}),
    "pinned-dimension": (pinned(8), {"the same": pinned(8)}, {"at a smaller size": pinned(2)}),
    "shape-mismatch": (mismatched(5), {"the same": mismatched(5)}, {"other sizes": mismatched(3)}),
}


def selection(case):
    rule = case.split(",")[0]
    target = ["--target", "onnxruntime:1.20"] if rule in ("unsupported-operator", "ambiguous-pooling") else []
    return ["--select", rule, *target]


def lint(project, case, *arguments, command="check"):
    project.write(".onnxlint.toml", CONTRACT)
    options = ["m.onnx", *selection(case), *arguments]
    return project.check(*options, "--fail-on", "note") if command == "check" else project.run(command, *options)


def record(project, case):
    save(project, "m.onnx", CASES[case][0])
    assert lint(project, case, "--output", "base.json", command="baseline").code == 0


def is_accepted(project, case, model):
    save(project, "m.onnx", model)
    result = lint(project, case, "--baseline", "base.json")
    assert result.err == ""
    assert json.loads(result.out)["summary"].get("baselined", 0) + len(result.findings) > 0
    return result.code == 0


@pytest.mark.parametrize("case", CASES)
def test_an_entry_accepts_no_other_or_greater_fault(project, case):
    recorded, same, other = CASES[case]
    record(project, case)
    assert is_accepted(project, case, recorded)
    assert [name for name, model in same.items() if not is_accepted(project, case, model)] == []
    assert [name for name, model in other.items() if is_accepted(project, case, model)] == []


def test_what_is_left_of_a_group_is_accepted_under_its_new_subject(project):
    record(project, "dangling-value-info")
    assert is_accepted(project, "dangling-value-info", dangling("bc"))
    assert not is_accepted(project, "dangling-value-info", dangling("bz"))
    assert not is_accepted(project, "dangling-value-info", dangling("zc"))


def use_version_1(project):
    """The last onnxlint to write version 1 wrote the file, from the first model of each case."""
    shutil.copy(ROOT / "tests/linter/baseline/version-1.json", project.folder / "all.json")
    return json.loads((project.folder / "all.json").read_text())["findings"]


def folder_of(case):
    return case.replace(", ", "-").replace(" ", "-")


@pytest.mark.parametrize("case", CASES)
def test_version_1_accepts_what_it_recorded(project, case):
    entries = use_version_1(project)
    assert any(entry["path"] == f"{folder_of(case)}/m.onnx" for entry in entries)
    project.write(".onnxlint.toml", CONTRACT)
    recorded, same, _ = CASES[case]
    for model in (recorded, *same.values()):
        save(project, f"{folder_of(case)}/m.onnx", model)
        result = project.check(folder_of(case), *selection(case), "--baseline", "all.json")
        assert (result.err, result.findings) == ("", [])
        assert json.loads(result.out)["summary"]["baselined"] == 1


def test_version_1_holds_a_fault_to_its_message(project):
    use_version_1(project)
    save(project, "non-finite-weight/m.onnx", layers({2: 16}))
    assert "non-finite-weight" in project.check("non-finite-weight", "--baseline", "all.json").rules


def test_an_update_keeps_the_entries_of_version_1_that_it_cannot_judge(project):
    entries = use_version_1(project)
    save(project, "custom-operator/m.onnx", CASES["custom-operator"][0])
    assert project.run("baseline", "custom-operator", "--select", "custom-operator", "-o", "all.json").code == 0
    updated = json.loads((project.folder / "all.json").read_text())
    assert (updated["version"], len(updated["findings"])) == (2, len(entries))
    assert [entry["rule"] for entry in updated["findings"] if entry not in entries] == ["custom-operator"]


def test_only_another_release_may_have_had_other_words(project):
    record(project, "dead-node")
    baseline = json.loads((project.folder / "base.json").read_text())
    baseline["findings"][0]["message"] = "8 nodes up to `end` are of no use"
    project.write("base.json", json.dumps(baseline))
    assert not is_accepted(project, "dead-node", dead_branch(8))
    project.write("base.json", json.dumps(baseline | {"onnxlint": "0.0.1"}))
    assert is_accepted(project, "dead-node", dead_branch(8))
    assert not is_accepted(project, "dead-node", dead_branch(9))


def test_diff_shows_a_fault_that_has_changed_as_new(project):
    save(project, "old.onnx", python_call("reviewed"))
    save(project, "new.onnx", python_call("other"))
    (model,) = json.loads(project.run("diff", "old.onnx", "new.onnx", "--format", "json").out)["models"]
    assert [finding["rule"] for finding in model["new_findings"]] == ["code-executing-operator"]


def test_a_rule_of_targets_that_names_a_node_survives_a_renumbering(project):
    def pooling(name):
        pool = f"{name} = MaxPool<kernel_shape = [3], strides = [2], ceil_mode = 1>(x)"
        return parse("(float[1,1,44] x) => (float[1,1,22] y)", f"{pool} y = Relu({name})")

    save(project, "m.onnx", pooling("val_3"))
    assert lint(project, "ambiguous-pooling", "--output", "base.json", command="baseline").code == 0
    assert is_accepted(project, "ambiguous-pooling", pooling("val_9"))
