"""What ONNX Runtime's optimizer breaks: the conditions against their witnesses, and those against the real thing."""

import tomllib
from pathlib import Path

import onnxruntime
import pytest
from targets.ort import optimizer, worker
from targets.profile_toml import PROFILES

FAULTS = optimizer.known_faults()
RECORDED = tomllib.loads((PROFILES / "_onnxruntime-optimizer.toml").read_text())["restriction"]


def entries_of(fault):
    return [each for each in RECORDED if (each["op"], each["when"]) == (fault["op"], " ".join(fault["when"].split()))]


def releases_of(entry):
    for span in entry["releases"].split():
        first, _, last = span.replace("+", "-" + optimizer.RELEASES[-1]).partition("-")
        yield from optimizer.RELEASES[optimizer.RELEASES.index(first) : optimizer.RELEASES.index(last or first) + 1]


@pytest.fixture(scope="module")
def said(module_project):
    """By line and release: the messages of the findings."""
    lines = sorted({line for fault in FAULTS for line in fault["witnesses"] + fault["near-misses"]})
    names = [module_project.write(f"{index}.onnx", optimizer.encoded(line)).name for index, line in enumerate(lines)]
    flags = [f"--target=onnxruntime:{release}" for release in optimizer.RELEASES]
    result = module_project.check("--isolated", "--select=unsupported-usage", *flags, *names)
    messages = {int(Path(file["path"]).stem): [each["message"] for each in file["findings"]] for file in result.files}
    return {
        (line, release): [each for each in messages[index] if each.startswith(f"ONNX Runtime {release} ")]
        for index, line in enumerate(lines)
        for release in optimizer.RELEASES
    }


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault["op"])
def test_a_witness_is_reported_in_just_the_releases_that_get_it_wrong(said, fault):
    def reporting(line):
        return {each for each in optimizer.RELEASES if any(fault["message"] in text for text in said[line, each])}

    wrong = {release for entry in entries_of(fault) for release in releases_of(entry)}
    assert wrong, "generate the profile again: see docs/maintaining.md"
    for line in fault["witnesses"]:
        assert reporting(line) == wrong, line
    for line in fault["near-misses"]:
        assert reporting(line) == set(), line


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault["op"])
def test_the_installed_release_does_what_is_recorded(fault):
    installed = onnxruntime.__version__.rpartition(".")[0]
    recorded = next((each["effect"] for each in entries_of(fault) if installed in releases_of(each)), "ok")
    for line, twin in zip(fault["witnesses"], fault.get("twins", fault["witnesses"]), strict=True):
        stage, words = worker.contrast(optimizer.encoded(line), optimizer.encoded(twin))
        assert optimizer.EFFECTS.get(stage, stage) == recorded, words
