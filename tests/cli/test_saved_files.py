"""Files as people save and type them give the result of a clean one, or a message that names the cause."""

import codecs

import onnx
import pytest

MODEL = """# Größe
<ir_version: 8, opset_import: ["" : 17]>
g (
  float[N,3] x,
  float[N] mask,  # expect: `mask`
  float[N] old  # expect: `old`
) => (float[N,3] y) {
  y = Relu(x)
}
"""
CONFIG = """baseline = 'lint/base.json'
targets = ['lint/npu.toml']
plugins = ['lint/policy.toml']
include = ['models/*.txtpb']
exclude = ['models/old/**']

[[model]]
path = 'models/größe.onnxtxt'
outputs = ['logits']

[[allow]]
rule = 'unused-input'
path = 'models/*.txtpb'
reason = 'shipped'
"""
BASELINE = """{
  "version": 1,
  "findings": [
    {"path": "../models/größe.onnxtxt", "rule": "unused-input",
     "graph": "main", "subject": "old", "severity": "warning"},
    {"path": "../models/größe.onnxtxt", "rule": "unused-input",
     "graph": "main", "subject": "gone", "severity": "warning"}
  ]
}
"""
CONFIG_FILE, MODEL_FILE, BASELINE_FILE = ".onnxlint.toml", "models/größe.onnxtxt", "lint/base.json"
PROFILE_FILE, POLICY_FILE = "lint/npu.toml", "lint/policy.toml"
FILES = {
    CONFIG_FILE: CONFIG,
    MODEL_FILE: MODEL,
    BASELINE_FILE: BASELINE,
    PROFILE_FILE: "format = 1\nextends = 'boards/base.toml'\n",
    POLICY_FILE: "[[custom]]\nid = 'acme/small'\npolicy.max-nodes = 0\n",
    "lint/boards/base.toml": "format = 1\n[operators]\nConv = true\n",
    "models/proto.txtpb": str(onnx.parser.parse_model(MODEL)),
    "models/old/empty.onnx": "",
}
# Each of the files has its share in this.
CLEAN = [
    ("acme/small", None),
    ("acme/small", 2),
    ("broken-contract", 7),
    ("unsupported-operator", None),
    ("unsupported-operator", 8),
    ("unused-allow", 6),
    ("unused-input", 5),
]


def crlf(text):
    return text.replace("\n", "\r\n")


SAVINGS = {
    "powershell": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "notepad": lambda text: crlf(text).encode("utf-8-sig"),
    "crlf": crlf,
    "appended-crlf": lambda text: crlf(text).replace("\r\n", "\n", 1),
    "no-last-line-end": str.rstrip,
}
UNREADABLE_SAVINGS = {
    "utf-32": (lambda text: text.encode("utf-32"), "UTF-32"),
    "unmarked-utf-16": (lambda text: text.encode("utf-16-le"), "UTF-16 without a byte order mark"),
}


@pytest.fixture(autouse=True)
def _files(project):
    for name, text in FILES.items():
        project.write(name, text)


def outcome(project):
    result = project.check(".")
    assert (result.code, result.err) == (1, "")
    found = [(finding["rule"], finding["location"].get("line")) for finding in result.findings]
    return sorted(found, key=lambda each: (each[0], each[1] or 0))


def complaint(project, *arguments, **options):
    result = project.check(*arguments or ["."], **options)
    assert result.code == 2
    return result.err


def retype(project, name, old, new):
    assert old in FILES[name]
    project.write(name, FILES[name].replace(old, new))


def rename(project, old, new):
    (project.folder / old).rename(project.folder / new)


@pytest.mark.parametrize("saving", SAVINGS)
def test_encodings_and_line_ends_change_nothing(project, saving):
    clean = project.check(".")
    for name, text in FILES.items():
        project.write(name, SAVINGS[saving](text))
    assert project.check(".") == clean
    assert outcome(project) == CLEAN

    project.write("unused-input/a.onnxtxt", SAVINGS[saving](MODEL))
    assert project.run("test", "unused-input").out == "1 fixture passed.\n"

    project.write(CONFIG_FILE, SAVINGS[saving](CONFIG.replace("unused-input", "unused-inptu")))
    assert "../.onnxlint.toml:12:8: unknown rule `unused-inptu`" in complaint(project, cwd="models")


@pytest.mark.parametrize("saving", UNREADABLE_SAVINGS)
@pytest.mark.parametrize("name", [CONFIG_FILE, BASELINE_FILE, PROFILE_FILE, POLICY_FILE, MODEL_FILE])
def test_another_encoding_is_named(project, name, saving):
    save, cause = UNREADABLE_SAVINGS[saving]
    project.write(name, save(FILES[name]))
    result = project.check(".")
    assert result.code != 0
    assert cause in result.out + result.err


@pytest.mark.parametrize("name", [CONFIG_FILE, MODEL_FILE])
def test_lines_that_end_in_cr_alone_are_named(project, name):
    project.write(name, FILES[name].replace("\n", "\r"))
    result = project.check(".")
    assert result.code != 0
    assert "lines end in CR alone" in result.out + result.err


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CONFIG_FILE, "lint/", "lint\\"),
        (CONFIG_FILE, "models/", ".\\models\\"),
        (CONFIG_FILE, "*.txtpb", "*.TXTPB"),
        (PROFILE_FILE, "boards/", "boards\\"),
        (BASELINE_FILE, "models/", "models\\\\"),
        (BASELINE_FILE, "models/", "./models/"),
        (BASELINE_FILE, "unused-input", "Unused-Input"),
    ],
)
def test_another_spelling_changes_nothing(project, name, old, new):
    retype(project, name, old, new)
    assert outcome(project) == CLEAN


def test_extensions_count_in_any_letter_case(project):
    rename(project, PROFILE_FILE, "lint/npu.TOML")
    rename(project, POLICY_FILE, "lint/policy.TOML")
    retype(project, CONFIG_FILE, ".toml", ".TOML")
    rename(project, "models/proto.txtpb", "models/proto.TxtPb")
    rename(project, MODEL_FILE, "models/größe.ONNXTXT")
    retype(project, BASELINE_FILE, ".onnxtxt", ".ONNXTXT")
    assert outcome(project) == CLEAN


def test_a_python_plugin_in_capitals(project):
    source = "from onnxlint.plugin import model_rule\nmodel_rule('beta/any')(lambda m, c: c.report(m, __name__))"
    project.write("RULES.PY", source)
    result = project.check(MODEL_FILE, "--plugin", "RULES.PY", "--select", "beta/any")
    assert [finding["message"] for finding in result.findings] == ["RULES"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (CONFIG_FILE, "[[model]]", "[[Model]]", "7:3: unknown key `Model`; did you mean `model`?"),
        (CONFIG_FILE, "plugins", "PLUGINS", "did you mean `plugins`?"),
        (CONFIG_FILE, "unused-input", "Unused-Input", "did you mean `unused-input`?"),
        (CONFIG_FILE, "lint/npu.toml", "OnnxRuntime", "did you mean `onnxruntime`?"),
        (CONFIG_FILE, "'lint/npu.toml'", '"lint\\npu.toml"', "2:12: the path has an escape"),
        pytest.param(
            CONFIG_FILE,
            "'models/größe",
            "'C:\\work\\models\\größe",
            "8:8: the path starts with the Windows drive `C:`",
            marks=pytest.mark.not_on_windows,
        ),
        (CONFIG_FILE, "models/größe", "Models/größe", f"it differs from `{MODEL_FILE}` in letter case"),
        (CONFIG_FILE, "models/old", "models/Old", "it differs from `models/old/empty.onnx` in letter case"),
        (CONFIG_FILE, "['models/*.txtpb']", "['Proto.*']", "the pattern `Proto.*` matches no file; it differs"),
        (CONFIG_FILE, "= 'models/*.txtpb'", "= 'Proto.*'", "the pattern `Proto.*` matches no file; it differs"),
        (PROFILE_FILE, "extends", "Extends", "did you mean `extends`?"),
        (POLICY_FILE, "acme/small", "Acme/Small", "in lower-case letters"),
        (BASELINE_FILE, '"subject"', '"Subject"', "base.json:5: write the key `Subject` in lower case"),
        (BASELINE_FILE, '"version"', '"Version"', "base.json:2: write the key `Version` in lower case"),
        (BASELINE_FILE, "models/größe", "models\\fusion", "base.json:4: the `path` of this entry has an escape"),
    ],
)
def test_a_spelling_that_is_refused_is_named(project, name, old, new, cause):
    retype(project, name, old, new)
    assert cause in complaint(project)


def test_names_that_differ_only_in_letter_case_stay_apart(project):
    project.model("a.onnx")
    project.model("A.onnx")
    project.write(CONFIG_FILE, "[[model]]\npath = 'a.onnx'\noutputs = ['logits']")
    assert project.check("a.onnx").rules == ["broken-contract"]
    assert project.check("A.onnx").code == 0


@pytest.mark.parametrize(
    "name",
    [
        *(pytest.param(name, marks=pytest.mark.not_on_windows) for name in (".OnnxLint.toml", ".onnxlint.TOML")),
        ".onnxlint.toml.txt",
    ],
)
def test_a_misnamed_configuration_is_not_passed_over(project, name):
    rename(project, CONFIG_FILE, name)
    assert f"`../{name}` is not read under that name; rename it" in complaint(project, cwd="models")
    assert project.check(MODEL_FILE, "--config", name).err == ""


@pytest.mark.parametrize("table", ["tool.ONNXLint", "Tool.onnxlint"])
def test_a_misspelt_table_of_pyproject_is_not_passed_over(project, table):
    (project.folder / CONFIG_FILE).unlink()
    project.write("pyproject.toml", f"[project]\nname = 'ONNXLint-user'\n[{table}]\nignore = ['interface']")
    assert "pyproject.toml:3:7: write `tool.onnxlint` in lower case" in complaint(project)


def test_the_comments_of_a_fixture_count_in_any_letter_case(project):
    text = "# TARGET: ..\\lint\\npu.toml\n" + MODEL.replace("# expect", "# was")
    project.write("unsupported-operator/a.onnxtxt", text.replace("Relu(x)", "Relu(x)  # Expect: `Relu`"))
    assert project.run("test", "unsupported-operator").out == "1 fixture passed.\n"
