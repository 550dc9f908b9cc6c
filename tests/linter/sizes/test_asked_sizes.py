"""`--shape` and `--dim`, a contract's `dims`, and narrower sizes in `diff`."""

import json

import pytest
from text_models import parse


def skip(stride, inputs="float[batch,1,length] x"):
    """It runs where the length is a multiple of `stride`."""
    return parse(f"""g ({inputs}) => (float[?,?,?] y) <float[3] scales = {{1, 1, {stride}}}> {{
      small = MaxPool<kernel_shape = [{stride}], strides = [{stride}]>(x)
      up = Resize(small, "", scales)
      [join] y = Concat<axis = 1>(x, up)
    }}""").SerializeToString()


def decoder(positions):
    return parse(f"""g (float[seq] x, float[past] cache, float[total] mask) => (float[?] y, float[?] z)
      <float[{positions}] table = {{{", ".join(map(str, range(positions)))}}}, int64 one = {{1}}> {{
      all = Concat<axis = 0>(cache, x)
      z = Mul(all, mask)
      from = Size(cache)
      to = Size(all)
      steps = Range(from, to, one)
      [embed] y = Gather(table, steps)
    }}""").SerializeToString()


def errors(result):
    return [finding for finding in result.findings if finding["severity"] == "error"]


@pytest.mark.parametrize(
    "flag", ["--shape=x=2,1,20", "--shape=x=2x1x20", "--shape=x=[2, 1, 20]", "--dim=length=20", "--dim=x_dim2=20"]
)
def test_a_size_that_fails_is_an_error_at_its_node(project, flag):
    project.write("m.onnx", skip(8))
    (error,) = errors(project.check("m.onnx", flag))
    assert error["location"]["node"] == "join"
    assert error["help"] == "`length` must be a multiple of 8, and at least 8: use 16 or 24"
    assert project.check("m.onnx", flag.replace("20", "24")).code == 0


@pytest.mark.parametrize("command", ["inspect", "dump", "targets"])
def test_the_other_commands_say_so_and_exit_with_1(project, command):
    project.write("m.onnx", skip(8))
    refused = project.run(command, "m.onnx", "--dim=length=20")
    assert (refused.code, "`Concat` node `join`" in refused.err, bool(refused.out)) == (1, True, True)
    assert project.run(command, "m.onnx", "--dim=length=24").code == 0


def test_a_selection_does_not_hide_the_answer(project):
    project.write("m.onnx", skip(8))
    assert project.check("m.onnx", "--dim=length=20", "--select=unused-input").rules == ["shape-mismatch"]


def test_other_rules_judge_the_model_as_declared(project):
    text = "g (float[N,4] x) => (float[?,4] y) <int64[2] to = {-1, 2}> { a = Squeeze(x) y = Reshape(a, to) }"
    project.write("m.onnx", parse(text).SerializeToString())
    assert project.check("m.onnx", "--select=all", "--dim=N=2").rules == project.check("m.onnx", "--select=all").rules


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--shape=image=1,1,8"], "no input `image`; it takes `x` float[batch,1,length]"),
        (["--shape=x=1,8"], "`x` has 3 axes, not 2"),
        (["--shape=x=1,3,8"], "axis 1 of `x` is fixed at 1"),
        (["--dim=height=8"], "it has `batch` and `length`"),
        (["--dim=length=8", "--shape=x=1,1,16"], "axis 2 of `x` is also given as 16"),
        (["--dim=length=8", "--dim=length=16"], "`length` is given twice"),
        (["--dim=length=-8"], "a whole number from 0 up"),
        (["--shape=x=1,,8"], "a size is missing"),
        (["--shape=1,1,8"], "image=1,3,224,224"),
    ],
)
def test_sizes_that_do_not_fit_the_declaration_exit_with_2(project, flags, words):
    project.write("m.onnx", skip(8))
    result = project.run("m.onnx", *flags)
    assert result.code == 2
    assert words in result.err


def test_a_name_may_hold_an_equals_sign(project):
    project.write("m.onnx", skip(8, 'float[batch,1,"n=1"] x'))
    assert len(errors(project.check("m.onnx", "--dim=n=1=20"))) == 1


def test_a_step_too_long_to_solve_is_stated_as_it_stands(project):
    text = "g (float[n] x) => (float[?,?] y) <int64[2] to = {-1, 20011}> { y = Reshape(x, to) }"
    project.write("m.onnx", parse(text).SerializeToString())
    assert "`n` must be a multiple of 20011" in project.run("m.onnx").out


def test_conditions_that_were_not_solved_are_said_to_be_unchecked(project):
    inputs = ", ".join(f"float[n{index},2] x{index}" for index in range(500))
    text = (
        f"g ({inputs}) => (float[?,?] y) {{ y = Concat<axis = 1>({', '.join(f'x{index}' for index in range(500))}) }}"
    )
    project.write("m.onnx", parse(text).SerializeToString())
    assert "sizes" in project.check("m.onnx").files[0]["skipped"]


def against(project, model, dims, more=""):
    project.write("m.onnx", model)
    project.write(".onnxlint.toml", f'[[model]]\npath = "m.onnx"\ndims = {{ {dims} }}\n{more}')
    result = project.check("m.onnx", "--select=interface")
    return [(finding["severity"], finding["message"]) for finding in result.findings]


@pytest.mark.parametrize(
    ("dims", "smallest"),
    [
        ("length = { min = 32, max = 1024, step = 32 }", None),
        ("length = { step = 8 }, batch = { min = 1, max = 64 }", None),
        ("length = 512", None),
        ("length = { min = 32, max = 1024, step = 12 }", 44),
        ("length = { max = 64 }", 1),
        ("length = 100", 100),
    ],
)
def test_a_contract_gives_the_smallest_size_that_fails(project, dims, smallest):
    expected = [("error", f"the model does not run if `length` is {smallest}, which the contract allows")]
    assert against(project, skip(8), dims) == (expected if smallest else [])


def test_a_contract_bounds_a_sum_and_takes_the_mask_to_agree(project):
    dims = "seq = { max = 8 }, past = { min = 0, max = %d }, total = { max = 99 }"
    assert against(project, decoder(40), dims % 32) == []
    ((severity, message),) = against(project, decoder(40), dims % 33)
    assert severity == "error"
    assert "`seq` is 8 and `past` is 33" in message


def test_a_contract_may_use_its_own_names_but_no_others(project):
    inputs = 'inputs = { x = "float[n,1,time]" }'
    assert "`length` is 12" in against(project, skip(8), "time = 12", inputs)[0][1]
    assert "no such dynamic dimension" in against(project, skip(8), "time = 8, length = 8")[0][1]


def test_a_contract_says_what_it_could_not_check(project):
    text = "g (float[n] x) => (float[?] y) { a = my.Op(x) y = Relu(a) }"
    findings = against(project, parse(text, imports=', "my" : 1').SerializeToString(), "n = { max = 9 }")
    assert findings == [("note", "the sizes in the contract's `dims` were not checked in full")]


@pytest.mark.parametrize(
    ("dims", "words"),
    [
        ("length = { min = 9, max = 8 }", "has no sizes"),
        ("length = { step = 0 }", "from 1 up"),
        ("length = { least = 1 }", "unknown key `least`"),
        ('length = "8"', "a size, or a table"),
    ],
)
def test_a_mistake_in_dims_is_named(project, dims, words):
    project.write("m.onnx", skip(8))
    project.write(".onnxlint.toml", f'[[model]]\npath = "m.onnx"\ndims = {{ {dims} }}')
    result = project.run("m.onnx")
    assert (result.code, words in result.err) == (2, True), result.err


def breaking_notes(project, old, new):
    project.write("old.onnx", old)
    project.write("new.onnx", new)
    result = project.run("diff", "--format=json", "old.onnx", "new.onnx")
    (model,) = json.loads(result.out)["models"]
    notes = [note for finding in model["breaking_changes"] for note in finding["notes"]]
    assert result.code == bool(notes)
    return notes


def test_narrower_sizes_are_a_breaking_change(project):
    (note,) = breaking_notes(project, skip(4), skip(8))
    assert note == "`length` must be a multiple of 8, and at least 8: `Concat` node `join` now fails if `length` is 4"
    assert breaking_notes(project, skip(8), skip(4)) == []
    assert breaking_notes(project, skip(8), skip(8, "float[n,1,renamed] x")) == []


def test_a_fixed_size_must_be_among_the_new_ones(project):
    assert breaking_notes(project, skip(4, "float[batch,1,16] x"), skip(8)) == []
    assert "`length` is 12" in breaking_notes(project, skip(4, "float[batch,1,12] x"), skip(8))[0]


def test_a_shorter_table_of_positions_is_a_breaking_change(project):
    assert any("at most 39" in note for note in breaking_notes(project, decoder(40), decoder(39)))
    assert breaking_notes(project, decoder(39), decoder(40)) == []
