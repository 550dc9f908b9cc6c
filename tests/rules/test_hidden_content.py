"""Payloads and secrets, which are made while the tests run so that the repository holds none."""

import base64
import bz2
import gzip
import io
import lzma
import pickle
import random
import string
import struct
import tarfile
import zipfile
from collections import OrderedDict

import numpy as np
import onnx.parser
import pytest
from onnx import TensorProto, helper, numpy_helper

TEXT = " ".join(random.Random(0).choices(["layer", "norm", "weight", "bias", "head"], k=400)).encode()
CHUNK = 128 << 10


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("notes.txt", TEXT)
    return buffer.getvalue()


PAYLOADS = {
    "an ELF executable": b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack("<HHI", 3, 62, 1) + TEXT,
    "a Windows executable": b"MZ".ljust(0x3C, b"\0") + struct.pack("<I", 0x80).ljust(0x44, b"\0") + b"PE\0\0" + TEXT,
    "a Mach-O executable": struct.pack("<4I", 0xFEEDFACF, 0x0100000C, 0, 2) + TEXT,
    "a zip archive": zipped(),
    "a tar archive": tarfile.TarInfo("notes.txt").tobuf() + TEXT,
    "gzip data": gzip.compress(TEXT),
    "bzip2 data": bz2.compress(TEXT),
    "xz data": lzma.compress(TEXT),
    "a Python pickle": pickle.dumps(OrderedDict(text=TEXT), 2),
    "a script": b"#!/bin/sh\necho " + TEXT,
}


def plain_model(*tensors):
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["" : 21]> g (float[N,3] x) => (float[N,3] y) { [act] y = Relu(x) }'
    )
    model.graph.initializer.extend(tensors)
    return model


def findings(project, rule, model, *flags):
    project.write("m.onnx", model if isinstance(model, bytes) else model.SerializeToString())
    return project.check("--select", rule, "m.onnx", *flags).findings


def field(number, content):
    """A field in protobuf's encoding, with numbers of a fixed three bytes."""
    varints = [bytes([n & 127 | 128, n >> 7 & 127 | 128, n >> 14]) for n in (number << 3 | 2, len(content))]
    return b"".join(varints) + content


@pytest.mark.parametrize("dtype", ["f4", "f2", "u1"])
def test_payloads_are_found_anywhere_among_weights(project, dtype):
    weights = np.random.default_rng(0).normal(0, 0.1, 3 * CHUNK).astype(dtype).tobytes()[: 3 * CHUNK]
    offsets = [0, 1001, CHUNK - 3, 2 * CHUNK + 7]
    tensors, expected = [], []
    for index, (kind, payload) in enumerate(PAYLOADS.items()):
        offset = offsets[index % len(offsets)]
        data = weights[:offset] + payload + weights[offset + len(payload) :]
        tensors.append(numpy_helper.from_array(np.frombuffer(data, dtype), f"t{index}"))
        expected.append(
            (f"initializer `t{index}` holds {kind}", f"its header is at byte {offset} of the tensor's 384.0 KiB")
        )
    found = findings(project, "embedded-payload", plain_model(*tensors))
    assert [(each["message"], each["notes"][0]) for each in found] == expected


@pytest.mark.parametrize("protocol", range(6))
def test_every_pickle_protocol_is_found(project, protocol):
    data = np.frombuffer(pickle.dumps(OrderedDict(a=1), protocol), "u1")
    (found,) = findings(project, "embedded-payload", plain_model(numpy_helper.from_array(data, "t")))
    assert found["message"].endswith("a Python pickle")


def test_magic_numbers_among_random_bytes_are_not_payloads(project):
    generator = random.Random(0)
    magics = [b"\x7fELF", b"MZ", b"PK\3\4", b"\x1f\x8b\x08", b"\x80\4", b"\x80\2c", b"BZh9", b"ustar", b"#!/", b"7z"]
    data = b"".join(magic + generator.randbytes(200) for magic in magics * 500)
    tensor = numpy_helper.from_array(np.frombuffer(data, "u1"), "t")
    assert findings(project, "embedded-payload", plain_model(tensor)) == []


def test_payloads_are_found_in_texts(project):
    model = plain_model(helper.make_tensor("words", TensorProto.STRING, [2], [b"cat", zipped()]))
    helper.set_model_props(model, {"blob": "data:" + base64.encodebytes(PAYLOADS["an ELF executable"]).decode()})
    model.graph.node[0].attribute.append(helper.make_attribute("extra", PAYLOADS["gzip data"]))
    assert [each["message"] for each in findings(project, "embedded-payload", model, "--skip-weights")] == [
        "attribute `extra` of `Relu` node `act` holds gzip data",
        "a string of initializer `words` holds a zip archive",
        "metadata entry `blob` of the model holds an ELF executable, in Base64",
    ]


@pytest.mark.parametrize(
    ("extra", "severity", "message"),
    [
        (field(1000, TEXT[:1024]), "warning", "1.0 KiB are hidden in field 1000 in the model"),
        (field(1000, b"v2"), "note", "2 bytes are hidden in field 1000"),
        (field(7, field(1, field(77, zipped()))), "warning", "holds a zip archive"),
        (b"\x9b\x06" + field(1, TEXT) + b"\x9c\x06", "warning", "a protobuf group in the model"),
        (field(7, field(5, field(8, b"w") + field(9, TEXT) + field(9, b""))), "warning", "a later one replaces"),
    ],
    ids=["unknown", "small", "nested", "group", "overwritten"],
)
def test_bytes_that_loaders_skip_are_reported(project, extra, severity, message):
    (found,) = findings(project, "embedded-payload", plain_model().SerializeToString() + extra)
    assert found["severity"] == severity
    assert message in found["message"]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [(bytes(5000), []), (TEXT, ["note"]), (bytes(100) + zipped(), ["warning"])],
    ids=["padding", "unused", "payload"],
)
def test_external_data_is_searched_beyond_its_tensors(project, rest, expected):
    tensor = TensorProto(name="w", dims=[4], data_type=TensorProto.FLOAT, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="m.data")
    project.write("m.data", bytes(16) + rest)
    assert [each["severity"] for each in findings(project, "embedded-payload", plain_model(tensor))] == expected


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


DASHES = "-" * 5
SECRETS = {
    "a Hugging Face token": ("--token hf_{} --epochs 3", made_up(34)),
    "a GitHub token": ("git+https://ghp_{}@example.org/a/b", made_up(36)),
    "an AWS access key": ("id=AKIA{}", made_up(16, string.ascii_uppercase + "234567")),
    "an API key": ("sk-proj-{}", made_up(48)),
    "a JSON Web Token": (f"eyJ{made_up(20)}.eyJ{made_up(30)}.{{}}", made_up(43)),
    "a private key": (f"{DASHES}BEGIN PRIVATE KEY{DASHES}\n{{}}\n{DASHES}END", made_up(64)),
    "a password in a URL": ("postgres://ada:{}@db.example.org/runs", made_up(12)),
    "a key or token": ('{{"wandb_api_key": "{}"}}', made_up(40, "0123456789abcdef")),
}


@pytest.mark.parametrize("kind", SECRETS)
def test_a_secret_is_found_and_never_printed(project, kind):
    template, secret = SECRETS[kind]
    model = plain_model()
    # The node gets another finding, whose excerpt shows its attributes.
    model.graph.node[0].attribute.append(helper.make_attribute("config", template.format(secret)))
    (found,) = findings(project, "leaked-secret", model)
    assert found["message"] == f"attribute `config` of `Relu` node `act` holds {kind}"
    for form in ("text", "json", "sarif"):
        report = project.run("check", "--format", form, "m.onnx").out
        assert "invalid-attribute" in report
        assert secret[:8] not in report


@pytest.mark.parametrize("form", ["text", "json", "sarif", "html", "markdown", "junit", "github", "gitlab"])
def test_a_secret_that_is_a_name_is_printed_by_no_finding(project, form):
    secret = made_up(36)
    name = f"encoder/ghp_{secret}"
    model = plain_model()
    model.graph.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [name]))
    model.graph.node.append(helper.make_node("Relu", ["x"], [f"{name}/out"], name=name, unheard_of=1))
    onnx.save(model, project.folder / "m.onnx")
    report = project.run("check", "--format", form, "m.onnx").out
    assert "unused-input" in report
    assert "invalid-attribute" in report
    assert secret[8:16] not in report


@pytest.mark.parametrize(
    "command",
    [
        "dump",
        "dump --format json",
        "dump --format listing",
        "inspect",
        "inspect --format json",
        "targets",
        "targets --format json",
        "audit",
        "audit --format json",
        "check --diff",
    ],
)
def test_a_secret_that_is_a_name_is_printed_by_no_view(project, command):
    secret = made_up(36)
    name = f"ghp_{secret}"
    text = f"""<ir_version: 8, opset_import: ["" : 17, "{name}" : 1]>
        {name} (float[{name}] {name}, seq(float[{name}]) items) => (float[{name}] {name}_out)
        <float[2] {name}_weight = ["location" : "{name}.data"]> {{
          [{name}] {name}_out = {name}.{name}({name}, items)
          {name}_dead = Relu({name})
        }}"""
    model = onnx.parser.parse_model(text)
    if command.startswith("targets"):
        del model.graph.initializer[:]  # Else the missing data is all that it speaks of.
    project.write("m.onnx", model.SerializeToString())
    out = project.run(*command.split(), "m.onnx").out
    assert "ghp_[hidden]" in out
    assert secret[8:16] not in out


def test_hidden_names_keep_their_own_fingerprints(project):
    def fingerprints(*lengths):
        model = plain_model()
        for length in lengths:
            model.graph.input.append(helper.make_tensor_value_info(f"hf_{made_up(length)}", TensorProto.FLOAT, [1]))
        found = findings(project, "unused-input", model)
        assert {each["subject"] for each in found} == {"hf_[hidden]"}
        return [each["fingerprint"] for each in found]

    assert fingerprints(34, 35) == fingerprints(34) + fingerprints(35)


def test_secrets_are_found_wherever_text_can_be(project):
    tokens = [f"hf_{made_up(length)}" for length in range(33, 37)]
    model = plain_model(helper.make_tensor("words", TensorProto.STRING, [1], [tokens[0].encode()]))
    model.graph.input[0].doc_string = tokens[1]
    model.functions.add(name="F", domain="local").node.add(op_type="Relu", name="inner", doc_string=tokens[2])
    helper.set_model_props(model, {"hub": tokens[3], "again": tokens[3], "sample": "hf_" + "x" * 34})
    assert sorted(each["message"].split(" holds")[0] for each in findings(project, "leaked-secret", model)) == [
        "a string of initializer `words`",
        "metadata entry `hub` of the model",
        "the doc string of `Relu` node `inner`",
        "the doc string of input `x`",
    ]


@pytest.mark.parametrize("in_tensor", [True, False])
def test_a_baseline_accepts_only_the_payload_that_it_recorded(project, in_tensor):
    def save(text):
        payload = gzip.compress(text, compresslevel=0, mtime=0)
        model = onnx.load(project.model("m.onnx"))
        if in_tensor:
            model.graph.initializer.append(numpy_helper.from_array(np.frombuffer(payload, np.uint8), "table"))
        else:
            model.metadata_props.add(key="notes", value=base64.b64encode(payload).decode())
        project.write("m.onnx", model.SerializeToString())

    project.write(".onnxlint.toml", 'baseline = "base.json"\nselect = ["embedded-payload"]')
    save(TEXT)
    assert project.run("baseline", ".").code == 0
    assert project.check(".").findings == []
    save(TEXT.upper())
    assert project.check(".").rules == ["embedded-payload"]


@pytest.mark.parametrize("names", [1, 40], ids=["few", "more than are passed at once"])
@pytest.mark.parametrize(
    ("rule", "extra", "message"),
    [
        ("embedded-payload", b"\x5a\x02v2", "2 bytes are hidden in field 11"),
        ("embedded-payload", b"\x5b" + field(1, TEXT) + b"\x5c", "a protobuf group"),
        ("leaked-secret", b"\x12\x25hf_" + made_up(34).encode(), "the name of an output"),
        ("deceptive-name", b"\x0a\x03a\nb", "the name of an input"),
        ("leaked-path", b"\x32\x12/home/ada/train.py", "the home folder `/home/ada`"),
    ],
    ids=["unknown", "group", "secret", "deceptive", "path"],
)
def test_nothing_hides_behind_the_plain_names_of_a_node(project, names, rule, extra, message):
    node = helper.make_node("Sum", [f"layers.{index}.output" for index in range(names)], ["sum"], name="total")
    model = plain_model().SerializeToString() + field(7, field(1, node.SerializeToString() + extra))
    (found,) = findings(project, rule, model)
    assert message in found["message"]
