"""From the stack traces in a model to the user's lines of Python."""

import os

import pytest
from hostile import declare, random_node, save_graph
from onnx import TensorProto, helper

NET = """\
import torch

class Head(torch.nn.Module):
    def forward(self, x):
        return torch.randn_like(x)

class Net(torch.nn.Module):
    def forward(
        self,
        x: Tensor["a, mask"],  # mask, too
        größe=(1, mask), *, mask=None,
    ):
        return self.head(x)
"""
LINE = "return torch.randn_like(x)"
SITE = "/opt/env/lib/python3.12/site-packages"


def dynamo(path="/ci/job/models/net.py", code=LINE):
    return (
        f'File "{path}", line 13, in forward\n    return self.head(x)\n'
        f'  File "{path}", line 5, in forward\n    {code}\n           ^^^^^^^^^\n'
        f'  File "{SITE}/torch/nn/functional.py", line 90, in noise\n    return _noise(x)\n'
        '  File "torch/fx/passes/runtime_assert.py", line 24, in insert\n'
    )


def torchscript(path="/ci/job/models/net.py"):
    return (
        f"{SITE}/torch/nn/functional.py(90): noise\n{path}(5): forward\n"
        f"{SITE}/torch/nn/modules/module.py(1768): _slow_forward\n{path}(13): forward\n"
        f"{SITE}/torch/jit/_trace.py(131): wrapper\n{SITE}/torch/onnx/utils.py(547): export\n"
        "/ci/job/export.py(1): <module>\n"
    )


def save(project, trace, path="m.onnx", name="noise", inputs=("x",)):
    is_dynamo = trace.startswith("File")
    node = random_node(name, "x", "y", trace if is_dynamo else None)
    node.doc_string = "" if is_dynamo else trace
    save_graph(project.folder / path, [node], inputs)


def source_of(project, trace, *arguments, path="m.onnx", **options):
    save(project, trace, path)
    result = project.check("--isolated", "--select", "random-operator", project.folder / path, *arguments, **options)
    (finding,) = result.findings
    return finding.get("source")


def found(path="models/net.py", line=5, *, quoted=True, **more):
    place = {"path": path, "line": line, "column": 9, "function": "forward", "in_workspace": True}
    return place | ({"code": LINE} if quoted else {}) | more


def elsewhere(path="/ci/job/models/net.py"):
    return {"path": path, "line": 5, "function": "forward", "in_workspace": False}


@pytest.mark.parametrize("form", [dynamo, torchscript])
@pytest.mark.parametrize("recorded", ["/ci/job/models/net.py", r"C:\My (1)\models\net.py", "../models/./net.py"])
def test_the_innermost_line_of_the_user_is_found_by_its_suffix(project, form, recorded):
    assert source_of(project, form(recorded)) == elsewhere(recorded)
    project.write("models/net.py", NET)
    project.write("net.py", NET)
    assert source_of(project, form(recorded)) == found(quoted=form is dynamo)


@pytest.mark.parametrize(
    "content", [NET.replace("\n", "\r\n"), NET.replace("\n", "\r"), NET.encode("utf-8-sig"), NET.encode("utf-16")]
)
def test_how_the_file_was_saved_makes_no_difference(project, content):
    project.write("models/net.py", content)
    assert source_of(project, dynamo().replace("\n", "\r\n")) == found()


def test_text_and_concise_point_at_the_line_and_name_the_model(project):
    project.write("models/net.py", NET)
    save(project, dynamo(), "a.onnx")
    save(project, dynamo(), "b.onnx")
    text = project.run("a.onnx").out
    assert f"  --> models/net.py:5:9, in `forward`\n   |  {LINE}\n  --> a.onnx, node `noise`" in text
    first, second = project.run("--select=random-operator", "--format=concise", "a.onnx", "b.onnx").out.splitlines()[:2]
    assert first.startswith("models/net.py:5:9: note: ")
    assert first.endswith(" (in a.onnx) [random-operator]")
    assert second.startswith("models/net.py:5:10: ")


def test_a_file_that_is_absent_is_named_but_not_pointed_at(project):
    save(project, dynamo())
    assert "note: it was exported from `/ci/job/models/net.py:5`" in project.run("m.onnx").out
    assert project.run("--format", "concise", "m.onnx").out.startswith("m.onnx:1:1: ")


def test_source_roots_and_the_folders_above_the_model_are_searched(project):
    project.write("src/models/net.py", NET)
    assert source_of(project, dynamo()) == elsewhere()
    assert source_of(project, dynamo(), "--source-root", "src") == found("src/models/net.py")
    assert source_of(project, dynamo(), path="src/out/m.onnx") == found("src/models/net.py")
    project.write(".onnxlint.toml", 'source-roots = ["src"]')
    assert project.check("../m.onnx", cwd="src").findings[0]["source"] == found("models/net.py")
    mistyped = project.run("m.onnx", "--source-root", "scr")
    assert mistyped.code == 2
    assert "`scr` is not a folder" in mistyped.err


def test_a_line_that_moved_is_followed_and_one_that_changed_says_so(project):
    project.write("models/net.py", "# new\n\n" + NET)
    assert source_of(project, dynamo()) == found(line=7)
    project.write("models/net.py", NET)
    assert source_of(project, dynamo(code="return old(x)")) == found(quoted=False, changed=True)
    assert "has changed since the model was exported" in project.run("m.onnx").out
    project.write("models/net.py", "pass\n")
    assert source_of(project, dynamo()) == elsewhere()


@pytest.mark.parametrize("form", [dynamo, torchscript])
def test_an_unrelated_file_of_the_same_name_is_not_blamed(project, form):
    project.write("net.py", "def download():\n" + "    fetch()\n" * 20)
    assert source_of(project, form()) == elsewhere()
    project.write("net.py", NET)
    assert source_of(project, form()) == found("net.py", quoted=form is dynamo)


def test_an_installed_package_counts_only_if_the_workspace_holds_it(project):
    project.write("net.py", NET)
    assert source_of(project, dynamo(f"{SITE}/acme/net.py")) is None
    project.write("acme/net.py", NET)
    assert source_of(project, dynamo(f"{SITE}/acme/net.py")) == found("acme/net.py")


def test_the_call_of_export_is_blamed_only_for_a_model_that_is_all_library_code(project):
    project.write("export.py", "torch.onnx.export(net, x)\n")
    assert source_of(project, torchscript()) == elsewhere()
    assert source_of(project, torchscript(f"{SITE}/timm/net.py"))["path"] == "export.py"


@pytest.mark.parametrize("form", [dynamo, torchscript])
def test_an_input_points_at_its_parameter(project, form):
    project.write("models/net.py", NET)
    save(project, form(), inputs=["x", "mask", "renamed"])
    mask, renamed = project.check("--select", "unused-input", "m.onnx").findings
    assert (mask["source"]["line"], mask["source"]["column"]) == (11, 29)
    assert "source" not in renamed


def test_a_weight_points_at_the_line_that_reads_it(project):
    project.write("models/net.py", NET)
    node = helper.make_node("Add", ["x", "w"], ["y"], doc_string=torchscript())
    short = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[3], raw_data=b"1234")
    save_graph(project.folder / "m.onnx", [node], initializers=[short])
    (finding,) = project.check("--select", "malformed-tensor", "m.onnx").findings
    assert finding["source"] == found(quoted=False)


def test_a_node_without_a_trace_takes_the_line_of_the_node_around_it(project):
    project.write("models/net.py", NET)
    branches = {
        name: helper.make_graph([random_node(name, "x", name)], name, [], [declare(name)])
        for name in ("then_branch", "else_branch")
    }
    nodes = [
        helper.make_node("ReduceMax", ["x"], ["most"], keepdims=0),
        helper.make_node("IsNaN", ["most"], ["broken"]),
        helper.make_node("If", ["broken"], ["y"], doc_string=torchscript(), **branches),
    ]
    save_graph(project.folder / "m.onnx", nodes)
    findings = project.check("--select", "random-operator", "m.onnx").findings
    assert [each["source"] for each in findings] == [found(quoted=False)] * 2


def test_a_token_on_the_line_is_masked(project):
    token = "hf_" + "Kq7Zp2Lm9Xw4Rt6Yb1Nc8Vd3Hs5Gj0FaEu"
    code = f"return fetch('{token}')"
    project.write("models/net.py", NET.replace(LINE, code))
    assert source_of(project, dynamo(code=code))["code"] == "return fetch('hf_[hidden]')"


@pytest.mark.parametrize(
    "trace",
    [
        "settings.py(1): <module>",
        "settings.py(3): forward",
        'File "settings.py", line 1',
        'File "settings.py", line 1, in <module>\n    PASSWORD =',
        'File "settings.py", line 3, in forward\n    return x',
        'File "settings.py", line 3, in forward\n    ~~~ <--- HERE',
        'File "settings.py", line 4, in forward\n    return noise(x)',
    ],
)
def test_no_report_quotes_a_line_that_the_model_does_not_hold(project, trace):
    lines = [
        'PASSWORD = "swordfish"',
        'def forward(x, mask="swordfish"):',
        '    log("swordfish")',
        "    return noise(x)",
    ]
    project.write("settings.py", "\n".join(lines))
    save_graph(project.folder / "old.onnx", [helper.make_node("Relu", ["x"], ["y"])])
    save(project, trace, inputs=["x", "mask"])
    assert any(each.get("source", {}).get("in_workspace") for each in project.check("m.onnx").findings)
    plain = ["text", "json", "markdown"]
    formats = [*plain, "concise", "github", "gitlab", "junit", "sarif", "sarif-strict", "html"]
    for command, names in [
        (["check", "m.onnx"], formats),
        (["audit", "--select=all", "--source-root=.", "m.onnx"], formats),
        (["diff", "old.onnx", "m.onnx"], plain),
    ]:
        project.run(*command, *(f"--report={name}=report.{name}" for name in names))
        for name in names:
            report = project.folder / f"report.{name}"
            assert "swordfish" not in report.read_text(), (command, name)
            report.unlink()
    assert project.run("baseline", "m.onnx", "--output", "known.json").code == 0
    assert "swordfish" not in (project.folder / "known.json").read_text()


def test_nothing_outside_the_workspace_is_read(project):
    outside = project.write("../private/net.py", NET)
    (project.folder / "linked").symlink_to(outside.parent)
    (project.folder / "alias.py").symlink_to(outside)
    project.write("secrets.env", NET)
    (project.folder / "disguised.py").symlink_to("secrets.env")
    os.mkfifo(project.folder / "pipe.py")
    paths = [str(outside), "../private/net.py", "a/../../private/net.py", "linked/net.py", "alias.py"]
    for path in [*paths, "secrets.env", "disguised.py", "pipe.py"]:
        assert source_of(project, dynamo(path)) == elsewhere(path)
    assert not source_of(project, dynamo("secrets.env\0.py"))["in_workspace"]
    assert source_of(project, dynamo("net.py"), "--source-root", "linked") == elsewhere("net.py")
    assert source_of(project, dynamo("net.py"), "--source-root", "../private") == found("../private/net.py")


@pytest.mark.parametrize(
    "trace",
    [
        "Adds noise, as in Smith (2019): section 3",
        'File "a.py", line 0, in f',
        'File "a.py", line 99999999999, in f',
        'File "", line 1',
        'File "<eval_with_key>.3", line 5, in forward',
        'File "/usr/lib/python3.11/runpy.py", line 5, in run',
        'File "' * 100_000,
    ],
    ids=range(7),
)
def test_what_names_no_line_of_the_user_gives_no_source(project, trace):
    assert source_of(project, trace) is None


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("/head/score/Gemm", "head.score"),
        ("/layer1/layer1.0/downsample/downsample.0/Conv", "layer1.0.downsample.0"),
        ("/Relu", None),
        ("node_7", None),
    ],
)
def test_without_a_trace_the_name_gives_the_module(project, name, module):
    save(project, "", name=name)
    assert project.check("m.onnx").findings[0]["location"].get("module") == module
    assert (f", module `{module}`" in project.run("m.onnx").out) == (module is not None)


def test_the_scopes_of_dynamo_give_the_module(project):
    node = random_node("node_7", "x", "y")
    node.metadata_props.add(key="pkg.torch.onnx.name_scopes", value="['', 'head', 'head.score', 'linear']")
    save_graph(project.folder / "m.onnx", [node])
    assert project.check("m.onnx").findings[0]["location"]["module"] == "head.score"
