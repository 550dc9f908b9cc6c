"""`onnxlint diff OLD NEW`."""

import contextlib
import json

import numpy as np
import onnx
import onnxruntime
import pytest
from markdown_it import MarkdownIt
from model_history import diff, linear, parse, save


def messages(model):
    return [finding["message"] for finding in model["breaking_changes"]]


def old_call_works(model):
    """A caller of `TWO`, on the real runtime."""
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString())
        ones = np.ones((2, 3), np.float32)
        results = session.run(["y", "z"], {"a": ones, "b": ones})
    except Exception:
        return False
    return all(result.shape == (2, 3) and result.dtype == np.float32 for result in results)


def two(inputs="float[N,3] a, float[N,3] b", outputs="float[N,3] y, float[N,3] z", nodes="y = Relu(a) z = Neg(b)"):
    return parse(f"({inputs}) => ({outputs})", nodes)


def with_default(model, name):
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((1, 3), np.float32), name))
    return model


TWO = two()
BREAKING = {
    "input `c` was added": two("float[N,3] a, float[N,3] b, float[N,3] c", nodes="y = Relu(a) z = Add(b, c)"),
    "input `b` was removed": two("float[N,3] a", nodes="y = Relu(a) z = Neg(a)"),
    "input `b` was renamed to `c`": two("float[N,3] a, float[M,3] c", nodes="y = Relu(a) z = Neg(c)"),
    "output `z` was removed": two(outputs="float[N,3] y", nodes="y = Add(a, b)"),
    "output `y` was renamed to `w`": two(outputs="float[N,3] w, float[N,3] z", nodes="w = Relu(a) z = Neg(b)"),
    "input `b` was float[N,3], and is now int64[N,3]": two(
        "float[N,3] a, int64[N,3] b", nodes="y = Relu(a) z = Cast<to = 1>(b)"
    ),
    "output `z` was float[N,3], and is now double[N,3]": two(
        outputs="float[N,3] y, double[N,3] z", nodes="y = Relu(a) z = Cast<to = 11>(b)"
    ),
    # The output follows the input, and is no second finding.
    "input `b` was float[N,3], and is now float[1,3]": two("float[N,3] a, float[1,3] b", "float[N,3] y, float[1,3] z"),
    "input `b` was float[N,3], and is now float[N,1]": two(
        "float[N,3] a, float[N,1] b", nodes="y = Relu(a) z = Add(a, b)"
    ),
    "input `b` was float[N,3], and is now float[3]": two("float[N,3] a, float[3] b", nodes="y = Relu(a) z = Add(a, b)"),
    # These two are still declared as they were.
    "output `z` was float[N,3], and is now float[N,6]": two(nodes="y = Relu(a) z = Concat<axis = 1>(b, b)"),
    "output `z` was float[N,3], and is now float[1,3]": two(nodes="y = Relu(a) z = ReduceMax<axes = [0]>(b)"),
}
HARMLESS = {
    "other operators": two(nodes="y = Tanh(a) z = Abs(b)"),
    "inputs in another order": two("float[N,3] b, float[N,3] a"),
    "another name for an axis": two("float[B,3] a, float[B,3] b", "float[B,3] y, float[B,3] z"),
    "an axis made dynamic": two("float[N,C] a, float[N,C] b", "float[N,C] y, float[N,C] z"),
    "-1 for a dynamic axis": two("float[-1,3] a, float[-1,3] b"),
    "a last output": two(outputs="float[N,3] y, float[N,3] z, float[N,3] w", nodes="y = Relu(a) z = Neg(b) w = Abs(b)"),
    "an optional input": with_default(
        two("float[N,3] a, float[N,3] b, float[1,3] c", nodes="y = Relu(a) z = Add(b, c)"), "c"
    ),
    "a default for an input": with_default(two(), "b"),
}


@pytest.mark.parametrize("message", BREAKING)
def test_what_breaks_an_old_caller_is_one_error(project, message):
    assert old_call_works(TWO)
    assert not old_call_works(BREAKING[message])
    code, model = diff(project, TWO, BREAKING[message])
    assert (code, messages(model)) == (1, [message])
    assert [(each["rule"], each["severity"]) for each in model["breaking_changes"]] == [("breaking-change", "error")]


@pytest.mark.parametrize("change", HARMLESS)
def test_what_an_old_caller_survives_is_shown_and_passes(project, change):
    assert old_call_works(HARMLESS[change])
    code, model = diff(project, TWO, HARMLESS[change])
    assert (code, messages(model), model["status"]) == (0, [], "modified")


def test_outputs_that_swap_places_are_a_warning(project):
    swapped = two(outputs="float[N,3] z, float[N,3] y")
    code, model = diff(project, TWO, swapped)
    assert (code, messages(model)) == (1, ["output `y` has moved from position 0 to 1"])
    assert diff(project, TWO, swapped, "--fail-on", "error")[0] == 0


def test_inputs_with_initializers(project):
    optional = with_default(two(), "b")
    assert messages(diff(project, optional, TWO)[1]) == ["input `b` has lost its default, and must now be supplied"]
    code, model = diff(project, optional, with_default(two("float[N,3] a"), "b"))
    assert (code, [finding["severity"] for finding in model["breaking_changes"]]) == (0, ["note"])


def test_an_input_that_is_listed_twice_is_not_added(project):
    code, model = diff(project, TWO, two("float[N,3] a, float[N,3] b, float[N,3] b"))
    assert (code, model["inputs"]) == (0, [])


def test_the_items_of_a_sequence_count(project):
    old, new = (parse(f"(seq({item}) s) => (int64 n)", "n = SequenceLength(s)") for item in ("float[N]", "int64[N]"))
    assert messages(diff(project, old, new)[1]) == ["input `s` was seq(float[N]), and is now seq(int64[N])"]


def test_a_retrained_model_names_its_changed_weights(project):
    code, model = diff(project, linear(0), linear(1))
    assert (code, model["graph_changed"], model["same_weights"]) == (0, False, 1)
    (weight,) = model["weights"]
    assert weight.items() >= {"name": "w", "change": "changed", "old": "float[8,4]", "new": "float[8,4]"}.items()


def test_the_same_model_does_not_differ(project):
    assert diff(project, linear(), linear())[1]["status"] == "unchanged"
    assert project.run("diff", "--isolated", "old.onnx", "new.onnx").out == "The models do not differ.\n"


def test_weights_are_compared_by_value_however_they_are_stored(project):
    save(project, "old.onnx", linear())
    save(project, "new.onnx", linear(), data="new.data")
    (model,) = json.loads(project.run("diff", "old.onnx", "new.onnx", "--format", "json").out)["models"]
    assert (model["weights"], model["same_weights"]) == ([], 2)


def test_renumbered_weights_are_followed(project):
    old = linear(weight="onnx::MatMul_7")
    for seed, change in enumerate(["renamed", "changed"]):
        (weight,) = diff(project, old, linear(seed, weight="onnx::MatMul_12"))[1]["weights"]
        assert (weight["old_name"], weight["name"], weight["change"]) == ("onnx::MatMul_7", "onnx::MatMul_12", change)


def test_weights_that_were_not_read_are_not_called_the_same(project):
    _, model = diff(project, linear(0), linear(1), "--skip-weights")
    assert (model["status"], model["same_weights"], model["uncompared_weights"]) == ("modified", 0, 2)


def test_opsets_domains_operators_and_size(project):
    old = parse("(float[N] x) => (float[N] y)", "h = Relu(x) y = Relu(h)")
    versions = {"ir_version": 9, "opset": 18, "imports": ', "com.microsoft" : 1'}
    new = parse("(float[N] x) => (float[N] y)", "h = Relu(x) y = com.microsoft.Gelu(h)", **versions)
    onnx.helper.set_model_props(new, {"classes": "cat,dog"})
    code, model = diff(project, old, new)
    assert code == 0
    assert model["properties"] == [{"name": "ir_version", "change": "changed", "old": "8", "new": "9"}]
    assert model["opsets"] == [
        {"name": "ai.onnx", "change": "changed", "old": "17", "new": "18"},
        {"name": "com.microsoft", "change": "added", "new": "1"},
    ]
    assert model["metadata"] == [{"name": "classes", "change": "added", "new": "cat,dog"}]
    counts = {each["name"]: (each["old"], each["new"]) for each in model["operators"]}
    assert counts == {"Relu": (2, 1), "com.microsoft.Gelu": (0, 1)}
    assert (model["old"]["bytes"], model["new"]["bytes"]) == (old.ByteSize(), new.ByteSize())


@pytest.mark.parametrize(
    ("nodes", "changed"),
    [
        ("p = Elu<alpha = 2.0>(a) q = Neg(b) y = Sub(p, q)", True),
        ("p = Elu<alpha = 1.0>(a) q = Neg(b) y = Sub(q, p)", True),
        ("s = Neg(b) r = Elu<alpha = 1.0>(a) y = Sub(r, s)", False),
    ],
)
def test_attributes_and_wiring_count_but_names_and_order_do_not(project, nodes, changed):
    old = two(outputs="float[N,3] y", nodes="p = Elu<alpha = 1.0>(a) q = Neg(b) y = Sub(p, q)")
    assert diff(project, old, two(outputs="float[N,3] y", nodes=nodes))[1]["graph_changed"] is changed


def test_weights_that_swap_roles_are_other_wiring(project):
    signature = "(float[2] x) => (float[2] y) <float[2] a = {0, 1}, float[2] b = {6, 7}>"
    old, new = (parse(signature, f"h = Mul(x, {first}) y = Add(h, {second})") for first, second in ("ab", "ba"))
    _, model = diff(project, old, new)
    assert (model["graph_changed"], model["same_weights"]) == (True, 2)


def test_findings_new_and_gone(project):
    inputs = "float[N,3] a, float[N,3] b, float[N,3] c"
    old, new = (two(inputs, nodes=f"y = Relu(a) z = Neg({read})") for read in "bc")
    code, model = diff(project, old, new)
    subjects = [[finding["subject"] for finding in model[key]] for key in ("new_findings", "gone_findings")]
    assert (code, subjects) == (0, [["b"], ["c"]])


def test_an_intended_break_can_be_allowed_but_not_deselected(project):
    broken = BREAKING["input `b` was removed"]
    project.write(".onnxlint.toml", 'select = ["validity"]')
    assert diff(project, TWO, broken)[0] == 1
    assert diff(project, TWO, broken, "--ignore", "breaking-change")[0] == 0
    for subject, code in [("a", 1), ("b", 0)]:
        project.write(".onnxlint.toml", f'[[allow]]\nrule = "breaking-change"\nsubject = "{subject}"\nreason = "v2"')
        assert diff(project, TWO, broken)[0] == code
    assert project.run("check", ".").out.count("unused-allow") == 0


def test_the_text_report(repository):
    result = repository.run("diff", "examples/fusion/good.onnx", "examples/fusion/folded.onnx", "--isolated")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert result.code == 1
    assert lines[:2] == [
        "modified: examples/fusion/good.onnx -> examples/fusion/folded.onnx",
        "- input lidar float[batch,4,16,16]",
    ]
    assert "error[breaking-change]: input `lidar` was removed" in lines
    assert "= note: `batch` must be 1: `Concat` node `/Concat` now fails if `batch` is 2" in lines
    assert lines[-1].startswith("The models differ: 2 breaking changes")


def test_hostile_names_stay_text(project):
    name = "a|b`<img src=x>\n::error::[x](http://example.com)\x1b[2J##[group]"
    new = linear(1, weight=name + "w")
    new.graph.input[0].name = new.graph.node[0].input[0] = name
    onnx.helper.set_model_props(new, {name: name})
    diff(project, linear(), new, "--report", "text=text.txt", "--report", "markdown=report.md")
    text, markdown = ((project.folder / file).read_text() for file in ("text.txt", "report.md"))
    for report in (text, markdown):
        assert "\x1b" not in report
        assert "##[" not in report
        assert not any(line.lstrip().startswith("::") for line in report.splitlines())
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert "<img" not in html
    assert "<a " not in html
    assert html.count("<td><code>a|b`&lt;img src=x&gt;") >= 2
    assert "<td><code>w -&gt; a|b`&lt;img src=x&gt;" in html


def test_a_token_in_the_metadata_is_not_printed(project):
    tokens = ["hf_" + letters * 2 for letters in ("qWzKtRbNvLmXcPdYs", "JhGfUeAiOwBnMkTrZ")]
    old, new = linear(), linear()
    for model, token in zip((old, new), tokens, strict=True):
        onnx.helper.set_model_props(model, {"token": token})
    _, model = diff(project, old, new)
    assert [entry["change"] for entry in model["metadata"]] == ["changed"]
    record = project.run("baseline", "new.onnx", "--output", "-").out
    assert "leaked-secret" in record
    assert not any(token in json.dumps(model) + record for token in tokens)


def test_long_lists_are_folded_unless_asked(project):
    def many(value):
        model = linear()
        extra = (onnx.numpy_helper.from_array(np.float32([value + i]), f"k{i}.bias") for i in range(30))
        model.graph.initializer.extend(extra)
        return model

    assert len(diff(project, many(0), many(0.5))[1]["weights"]) == 30
    folded = project.run("diff", "old.onnx", "new.onnx").out
    assert (folded.count("values differ"), "and 20 more" in folded) == (10, True)
    assert project.run("diff", "old.onnx", "new.onnx", "--no-fold").out.count("values differ") == 30


def test_a_model_can_come_from_standard_input(project):
    save(project, "new.onnx", linear(batch=1))
    assert project.run("diff", "-", "new.onnx", input=linear().SerializeToString()).code == 1


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["m.onnx"], "name an old and a new model"),
        (["m.onnx", "."], "`.` is a folder"),
        (["m.onnx", "absent.onnx"], "cannot read `absent.onnx`"),
        (["empty.onnx", "m.onnx"], "cannot compare `empty.onnx`: the file is empty"),
        (["m.onnx", "m.onnx", "--format", "sarif"], "unknown format `sarif`"),
        (["m.onnx", "m.bin", "--output", "m.bin"], "would overwrite the model"),
    ],
)
def test_what_cannot_be_compared_never_passes(project, arguments, error):
    for name in ("m.onnx", "m.bin"):
        save(project, name, linear())
    project.write("empty.onnx", b"")
    result = project.run("diff", *arguments)
    assert result.code == 2
    assert error in result.err


@pytest.mark.unsanitized
def test_weights_larger_than_the_memory_limit_are_compared(project):
    size = 256 << 20
    for name, last in [("old", b"\x01"), ("new", b"\x02")]:
        model = parse("(uint8[N] x) => (uint8[M] y)", "y = Concat<axis = 0>(x, w)")
        tensor = model.graph.initializer.add(name="w", dims=[size], data_type=onnx.TensorProto.UINT8)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=f"{name}.data")
        project.write(f"{name}.onnx", model.SerializeToString())
        with project.write(f"{name}.data", b"").open("r+b") as data:
            data.seek(size - 1)
            data.write(last)
    result = project.run("diff", "old.onnx", "new.onnx", "--format", "json", "--memory-limit", "64")
    assert [weight["change"] for weight in json.loads(result.out)["models"][0]["weights"]] == ["changed"]


@pytest.mark.unsanitized
def test_a_model_is_loaded_under_the_limits(project):
    nodes = " ".join(f"v{i + 1} = Relu(v{i})" for i in range(50_000))
    save(project, "old.onnx", parse("(float[N] v0) => (float[N] v50000)", nodes))
    save(project, "new.onnx", linear())
    result = project.run("diff", "old.onnx", "new.onnx", "--memory-limit", "4")
    assert result.code == 2
    assert "cannot compare `old.onnx`: the analysis ran out of memory" in result.err


def test_a_token_in_a_name_is_not_printed(project):
    token = "hf_" + "qWzKtRbNvLmXcPdYs" * 2
    for named in (linear(name=token), linear(weight=token), linear(batch=token)):
        for models in ((linear(), named), (named, linear())):
            _, model = diff(project, *models)
            assert model["status"] == "modified"
            assert token not in json.dumps(model)


def sized(declared, nodes):
    constants = "<float[4] four = {1, 2, 3, 4}, float[2] pair = {1, 2}, int64[1] eight = {8}>"
    return parse(f"(float[{declared}] x) => (float y) {constants}", f"{nodes} y = ReduceSum<keepdims = 0>(h)")


def widths_that_run(model):
    session, widths = onnxruntime.InferenceSession(model.SerializeToString()), set()
    for width in range(1, 7):
        with contextlib.suppress(Exception):
            session.run(None, {"x": np.ones((2, width), np.float32)})
            widths.add(width)
    return widths


SIZED = {
    "free": sized("2,T", "h = Relu(x)"),
    "declared 4": sized("2,4", "h = Relu(x)"),
    "pinned at 4": sized("2,T", "h = MatMul(x, four)"),
    "unnamed and pinned at 2": sized("2,?", "h = MatMul(x, pair)"),
    "4 by its product": sized("2,T", "h = Reshape(x, eight)"),
    "4 or 1": sized("2,T", "h = Add(x, four)"),
}


@pytest.mark.parametrize("old", SIZED)
def test_a_pin_breaks_exactly_if_a_size_no_longer_runs(project, old):
    ran = widths_that_run(SIZED[old])
    expected = {name: int(not ran <= widths_that_run(new)) for name, new in SIZED.items()}
    assert {name: diff(project, SIZED[old], new)[0] for name, new in SIZED.items()} == expected


def test_a_pin_names_its_node(project):
    (finding,) = diff(project, sized("N,T", "h = Relu(x)"), sized("N,T", "h = MatMul(x, four)"))[1]["breaking_changes"]
    assert finding["message"] == "input `x` is declared float[N,T], but no longer takes every size that it did"
    assert finding["notes"] == ["`T` must be 4: the `MatMul` node that writes `h` now fails if `T` is 1"]
