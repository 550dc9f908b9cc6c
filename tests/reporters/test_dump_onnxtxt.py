"""`dump --format onnxtxt`, read back by onnxlint and by `onnx.parser`."""

import hostile
import numpy as np
import onnx.parser
import pytest
from checkout import ROOT
from onnx import TensorProto, helper, numpy_helper
from oracle.cases import graphs_of
from text_models import parse

EXAMPLES = sorted(ROOT.glob("examples/*/*.onnx"))


def as_text(project, model, name="m.onnx"):
    project.write(name, model.SerializeToString())
    result = project.run("dump", "--format=onnxtxt", name)
    assert (result.code, result.err) == (0, "")
    project.write("m.onnxtxt", result.out)
    return result.out


def tensor_content(tensor):
    array = numpy_helper.to_array(tensor)
    return tensor.data_type, array.shape, array.tolist() if array.dtype == object else array.tobytes()


def content(model):
    """All that decides what it computes."""

    def attribute(each):
        if each.HasField("t"):
            return each.name, tensor_content(each.t)
        return each.name, None if each.HasField("g") else helper.get_attribute_value(each)

    def node(each):
        return each.name, each.domain, each.op_type, [*each.input], [*each.output], [*map(attribute, each.attribute)]

    return [
        (
            [(each.name, each.type) for each in (*graph.input, *graph.output, *graph.value_info)],
            [(each.name, tensor_content(each)) for each in graph.initializer],
            [node(each) for each in graph.node],
        )
        for graph in graphs_of(model)
    ]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_export_is_read_back(project, path):
    model = onnx.load(path)
    assert content(onnx.parser.parse_model(as_text(project, model))) == content(model)
    assert project.run("dump", "m.onnxtxt").out == project.run("dump", "m.onnx").out


def test_each_element_type_keeps_its_bits(project):
    numbers = np.array([0, 1, 2, 3, 1])
    kinds = set(helper.get_all_tensor_dtypes()) - {TensorProto.STRING}
    arrays = [numbers.astype(helper.tensor_dtype_to_np_dtype(kind)) for kind in sorted(kinds)]
    arrays += [
        np.array([0.1, -0.0, 1e-30, 3.4028235e38, np.inf, -np.inf, np.nan], np.float32),
        np.array([0.1, 1e300]),
        np.array([-(2**63), 2**63 - 1]),
        np.array([2**64 - 1], np.uint64),
        np.array(['a"b\\', "größe", ""], object),
        np.zeros((0, 3), np.float32),
    ]
    model = parse("g (float x) => (float y) { y = Neg(x) }")
    model.graph.initializer.extend(numpy_helper.from_array(each, f"t{index}") for index, each in enumerate(arrays))
    text = as_text(project, model)
    assert content(onnx.parser.parse_model(text)) == content(model)
    assert project.run("dump", "--format=onnxtxt", "m.onnxtxt").out == text


def test_subgraphs_functions_and_odd_names_are_read_back(project):
    model = parse(
        """g (bool "float", float["a b",?] "0", seq(float[]) s) => (float[] "y/1") {
             ["a node"] "y/1" = If("float") <then_branch = a () => (float[] t) { t = local.Scale<by = 2.0>("0") },
                                             else_branch = b () => (float[] t) { t = Clip("0", "", "0") }>
           }
           <domain: "local", opset_import: ["" : 17]>
           Scale <by> (x) => (z) { z = Elu<alpha: float = @by>(x) }""",
        imports=', "local" : 1',
    )
    assert onnx.parser.parse_model(as_text(project, model)) == model


def test_large_weights_stay_in_the_binary_model(project):
    model = parse("g (float[N,2100] x) => (float[N,2100] y) { y = MatMul(x, w) }")
    weight = np.ones((2100, 2100), np.float32)
    weight[7, 7] = np.nan
    model.graph.initializer.append(numpy_helper.from_array(weight, "w"))
    text = as_text(project, model)
    assert len(text) < 1000
    assert project.check("--select=numerics", "m.onnxtxt").rules == ["non-finite-weight"]
    read = onnx.parser.parse_model(text)
    onnx.load_external_data_for_model(read, str(project.folder))
    assert content(read) == content(model)


def test_hostile_text_is_disarmed_and_what_is_lost_is_said(project):
    hostile.save_chain(project, "m.onnx")
    text = project.run("dump", "--format=onnxtxt", "m.onnx").out
    assert "# Not kept: control characters" in text
    assert all(each.isprintable() or each in "\n\t" for each in text)
    assert not any(line.lstrip().startswith("::") or "##[" in line for line in text.splitlines())
    names = [node.name for node in onnx.parser.parse_model(text).graph.node]
    assert names[-len(hostile.MARKUP) :] == hostile.MARKUP


def test_it_takes_no_annotations(project):
    project.model("m.onnx")
    result = project.run("dump", "--format=onnxtxt", "--cost", "m.onnx")
    assert (result.code, result.out) == (2, "")
    assert "prints the model as it is" in result.err
