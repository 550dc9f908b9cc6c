"""Microsoft's SARIF validator and Mermaid itself read our reports."""

import json
import os
import re
import subprocess

import pytest
from browser import evaluate, needs_chromium
from checkout import ROOT
from hostile import NAMES, PATH_NOT_UTF8, PATHS, STAND_IN, random_node, save_chain, save_graph, save_model

PACKAGES = ["@microsoft/sarif-multitool@5.7.0", "mermaid@11.17.2"]
# That rule would go to the network.
POLICY = """<Properties><Properties Key="SARIF2006.UrisShouldBeReachable.Options">
<Property Key="RuleEnabled" Value="Disabled" Type="Driver.RuleEnabledState"/></Properties></Properties>"""

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def modules():
    folder = ROOT / "build" / "readers"
    subprocess.run(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", *PACKAGES], check=True)
    return folder / "node_modules"


def sarif_errors(modules, project, log, kind):
    project.write("report.sarif", json.dumps(log))
    project.write("policy.xml", POLICY)
    options = ["--config", "policy.xml", "--rule-kind", kind, "--output", "verdict.sarif", "--log", "ForceOverwrite"]
    subprocess.run(
        [modules / ".bin/sarif-multitool", "validate", "report.sarif", *options],
        cwd=project.folder,
        env=os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
        check=True,
    )
    (run,) = json.loads((project.folder / "verdict.sarif").read_text(encoding="utf-8-sig"))["runs"]
    assert run["invocations"][0]["executionSuccessful"]
    return [result for result in run["results"] if result.get("level") == "error"]


@pytest.mark.parametrize(("form", "kind"), [("sarif", "Sarif"), ("sarif", "Gh"), ("sarif-strict", "Sarif")])
def test_the_sarif_validator_finds_no_error(modules, project, form, kind):
    save_chain(project, "chain.onnx")
    for path in [*PATHS, PATH_NOT_UTF8]:
        save_model(project.folder / path, NAMES)
    project.write("broken.onnxtxt", '<ir_version: 8, opset_import: ["" : 17]>\ng (float[1] x) => (float[1] y) { y = }')
    log = json.loads(project.run("--format", form, "--skip-weights", ".", "gone.onnx").out)
    assert sarif_errors(modules, project, log, kind) == []
    log["runs"][0]["results"][0] |= {"ruleIndex": 10_000, "locations": []}
    assert sarif_errors(modules, project, log, kind) != []


@needs_chromium
def test_mermaid_draws_each_name_as_it_is(modules, project, tmp_path):
    # A label holds 40 characters, so each name goes in as overlapping pieces.
    printable = [re.sub(r"[^ -~größe图像]|##(vso)?\[", "", name) for name in NAMES if name != STAND_IN]
    names = sorted({name[start : start + 30] for name in printable for start in range(0, len(name), 15)})
    names += [
        "- item",
        "1. item",
        "# title",
        "www.a.example",
        "fa:fa-car",
        "$$x$$",
        "a\\nb",
        "end",
        "style a:#b;",
        "a<br>b",
    ]
    pictures = []
    for name in names:
        save_graph(project.folder / "m.onnx", [random_node(name, "x", "y")])
        project.write(".onnxlint.toml", '[rules.random-operator]\nseverity = "warning"')
        text = project.run("--select", "random-operator", "--format", "markdown", "m.onnx").out
        pictures.append(text.split("\n```mermaid\n")[1].split("\n```")[0])
    library = (modules / "mermaid/dist/mermaid.min.js").as_uri()
    page = f'<!doctype html><meta charset="utf-8"><body><script src="{library}"></script>'
    probe = f"""
        const labels = [];
        for (const picture of {json.dumps(pictures)}) {{
          document.body.innerHTML = (await mermaid.render(`p${{labels.length}}`, picture)).svg;
          const label = document.querySelector(".node .nodeLabel p");
          labels.push([...label.childNodes].map((part) => part.data ?? part.nodeName));
        }}
        return labels;
    """
    labels = [[part.replace("\u200b", "") for part in label] for label in evaluate(page, probe, tmp_path)]
    assert labels == [["RandomNormalLike", "BR", name] for name in names]
