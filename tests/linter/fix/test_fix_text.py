"""`--fix` on models in ONNX's text syntax."""

import re
import shutil

import onnx.parser
import pytest
from checkout import ROOT
from edited_models import HEADER, MENDED, TEXT
from google.protobuf import text_format


def fixed(project, text, *flags):
    path = project.write("m.onnxtxt", text)
    assert project.run("--fix", *flags, "m.onnxtxt").err == ""
    return path.read_bytes()


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (
            "dead-node",
            "g (float x) => (float y) {\n\t# Above.\n\td = Neg(x)  # Beside.\n\ty = Elu <alpha=5e-1> ( x )\n}",
            "g (float x) => (float y) {\n\t# Above.\n\t# Beside.\n\ty = Elu <alpha=5e-1> ( x )\n}",
        ),
        (
            "unsorted-nodes",
            "g (float x) => (float y) {\n  # Last.\n  y = Neg(h)  # y\n\n  # First.\n  h = Abs(x)  # h\n}",
            "g (float x) => (float y) {\n  # First.\n  h = Abs(x)  # h\n\n  # Last.\n  y = Neg(h)  # y\n}",
        ),
        (
            "unused-input",
            "g (\n  float x,  # Used.\n  float spare\n) => (float y) { y = Neg(x) }",
            "g (\n  float x  # Used.\n) => (float y) { y = Neg(x) }",
        ),
        (
            "orphan-initializer",
            "g (float x) => (float y) <int64[1] n = {1}> { y = Neg(x) }",
            "g (float x) => (float y) { y = Neg(x) }",
        ),
        (
            "stale-shape",
            "g (float[N, 3] x) => (float[N, 3] y) <float[N, 4] h> { h = Abs(x) y = Neg(h) }",
            "g (float[N, 3] x) => (float[N, 3] y) <float[N, 3] h> { h = Abs(x) y = Neg(h) }",
        ),
    ],
)
def test_only_what_the_fix_changes_is_retyped(project, rule, before, after):
    assert fixed(project, HEADER + before, "--unsafe-fixes", f"--select={rule}").decode() == HEADER + after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_encoding_and_the_line_ends_stay(project, encoding, line_end):
    def saved(text):
        return (("\ufeff" if "16" in encoding else "") + f"# größe 😀\n{text}".replace("\n", line_end)).encode(encoding)

    assert fixed(project, saved(TEXT)) == saved(MENDED)


def test_a_diff_and_a_copy_leave_the_original(project):
    path = project.write("m.onnxtxt", TEXT)
    assert "   h = MatMul(x, w)  # The only layer.\n-  dead = Neg(h)\n" in project.run("--diff", "m.onnxtxt").out
    for copy in ("copy.onnxtxt", "copy.onnx"):
        assert project.run("--fix-output", copy, "m.onnxtxt").code == 0
    assert (path.read_text(), (project.folder / "copy.onnxtxt").read_text()) == (TEXT, MENDED)
    assert [node.op_type for node in onnx.load(project.folder / "copy.onnx").graph.node] == ["MatMul", "Sigmoid"]


def test_protobuf_text_is_refused_and_the_others_are_fixed(project):
    original = text_format.MessageToString(onnx.parser.parse_model(TEXT))
    refused, other = project.write("a.txtpb", original), project.write("b.onnxtxt", TEXT)
    assert "fix" not in project.check("a.txtpb").findings[0]
    result = project.run("--fix", "a.txtpb", "b.onnxtxt")
    assert (result.code, refused.read_text(), other.read_text()) == (2, original, MENDED)
    assert "write a binary copy with `--fix-output`" in result.err


def outer_comments(path):
    """Those that stand inside no node, since a fix may remove that whole."""
    return re.findall(r"^ {0,2}(?:[^ #].*\) +)?(# (?:expect|quiet).*)", path.read_text(), re.MULTILINE)


@pytest.mark.unsanitized
def test_each_fixture_is_fixed_as_its_binary_form_is(project):
    shutil.copytree(ROOT / "tests/rules", project.folder / "rules", ignore=shutil.ignore_patterns("*.py*", "*.onnx"))
    flags = ["--isolated", "--unsafe-fixes", "--skip-weights"]
    compared = set()
    for file in project.check("--isolated", "--select=all", "--skip-weights", "rules").files:
        path = project.folder / file["path"]
        rule = path.parent.name
        if path.suffix != ".onnxtxt" or not any(each["rule"] == rule and "fix" in each for each in file["findings"]):
            continue
        comments = outer_comments(path)
        copy = path.with_suffix(".onnx")
        as_binary = project.run(*flags, f"--select={rule}", "--fix-output", copy, path)
        as_text = project.run(*flags, f"--select={rule}", "--fix", path)
        assert bool(as_text.err) == bool(as_binary.err), (path, as_text.err, as_binary.err)
        if as_text.err or "location" in path.read_text():  # A binary copy has a data file of its own.
            continue
        dumps = [project.run("dump", "--isolated", "--format=onnxtxt", each).out for each in (path, copy)]
        assert dumps[0] == dumps[1] != "", path
        assert all(each in path.read_text() for each in comments), path
        compared.add(rule)
    assert len(compared) >= 15
