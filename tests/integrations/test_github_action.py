import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from .files import ROOT, documented
from .github_runner import ACTION, run_action

pytestmark = pytest.mark.unsanitized

BREAKING = "::error title=onnxlint::a change to a model breaks its callers; the summary shows which"


def actionlint(repository, workflow):
    repository.add({"action.yml": (ROOT / "action.yml").read_bytes(), ".github/workflows/w.yml": workflow.encode()})
    return repository.run("actionlint", "-shellcheck=", "-pyflakes=")


def test_actionlint_accepts_the_action_as_documented(origin):
    [workflow] = documented("OWNER/onnxlint@")
    workflow = workflow.replace("OWNER/onnxlint@REVISION", "./")
    done = actionlint(origin, workflow)
    assert (done.returncode, done.stdout) == (0, "")
    assert 'input "path" is not defined' in actionlint(origin, workflow.replace("paths:", "path:")).stdout


def test_actionlint_accepts_the_steps(origin):
    """It does not look into a composite action, so they are handed over as a reusable workflow."""
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    call = {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}
    outputs = {name: spec["value"] for name, spec in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": steps}
    done = actionlint(origin, yaml.safe_dump({"on": {"workflow_call": call}, "jobs": {"action": job}}))
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("lfs", [False, True])
def test_a_pull_request_that_loses_an_input_fails(origin, lfs):
    if lfs:
        origin.use_lfs()
    base = origin.commit({"models/fusion.onnx": "good.onnx"})
    origin.commit({"models/fusion.onnx": "folded.onnx"})
    job = run_action(origin.check_out(), {"sarif": "out.sarif"}, event="pull_request", event_base=base)
    assert (job.code, job.outputs["exit-code"]) == (1, "1"), job.log
    assert any("file=models/fusion.onnx" in line and "`lidar`" in line for line in job.commands)
    assert job.commands[-1] == BREAKING
    assert "constant-folded-input" in job.summary
    assert "breaking-change" in job.summary
    assert Path(job.outputs["markdown"]).read_text() == job.summary
    assert json.loads((origin.folder.parent / "the checkout" / "out.sarif").read_text())["runs"][0]["results"]


def test_new_findings_only_is_one_report_that_passes_over_old_findings(origin):
    base = origin.commit({"old.onnx": "training.onnx", "m.onnx": "good.onnx"})
    origin.commit({"new.onnx": "good.onnx"})
    inputs = {"base": base, "new-findings-only": "true", "sarif": "out.sarif"}
    assert run_action(origin, {"base": base}).code == 1
    job = run_action(origin, inputs)
    assert job.code == 0, job.log
    assert "old.onnx" in (origin.folder / "out.sarif").read_text()

    origin.commit({"new.onnx": "training.onnx", "m.onnx": "folded.onnx"})
    job = run_action(origin, inputs)
    assert job.code == 1, job.log
    assert re.findall("^## .*", job.summary, re.MULTILINE) == ["## Model changes"]
    annotated = set(re.findall(r"file=([\w.]+),.*?title=onnxlint \(([\w-]+)", "\n".join(job.commands)))
    assert {("m.onnx", "breaking-change"), ("m.onnx", "constant-folded-input")} <= annotated
    assert {file for file, _ in annotated} == {"m.onnx", "new.onnx"}


def test_diff_arguments_reach_the_comparison(origin):
    base = origin.commit({"m.onnx": "good.onnx"})
    origin.commit({"m.onnx": "folded.onnx"})
    assert "batch=8" in run_action(origin, {"base": base, "diff-arguments": "--dim=batch=8"}).summary


def test_what_the_target_branch_changed_meanwhile_is_not_blamed_on_the_pull_request(origin):
    stale = origin.commit({"m.onnx": "good.onnx"})
    origin.git("checkout", "--quiet", "-b", "topic")
    origin.commit({"new.onnx": "good.onnx"})
    origin.git("checkout", "--quiet", "main")
    origin.commit({"m.onnx": "folded.onnx"})
    origin.git("merge", "--quiet", "--no-edit", "topic")
    job = run_action(origin.check_out(), {"changed-only": "true"}, event="pull_request", event_base=stale)
    assert (job.code, job.commands) == (0, []), job.log
    assert "new.onnx" in job.summary


def test_without_a_base_all_is_linted(origin):
    origin.commit({"a b/m.onnx": "folded.onnx", "c/m.onnx": "good.onnx", "d/m.onnx": "training.onnx"})
    inputs = {"paths": " a b \r\n\r\nc\r\n", "changed-only": "true", "base": "0" * 40}
    job = run_action(origin, inputs)
    assert job.code == 1
    assert "a b/m.onnx" in job.log
    assert "d/m.onnx" not in job.log
    assert run_action(origin, inputs | {"fail-on": "error"}).code == 0
    assert run_action(origin, inputs | {"arguments": "--ignore\ninterface"}).code == 0


def test_config_baseline_and_a_base_by_name(origin):
    origin.commit({"m.onnx": "folded.onnx", "ci/lint.toml": b'fail-on = "never"'})
    assert origin.run("onnxlint", "baseline", ".", "--output", "known.json").returncode == 0
    origin.git("checkout", "--quiet", "-b", "topic")
    origin.commit({})
    checkout = origin.check_out()
    assert run_action(checkout, {"config": "ci/lint.toml"}).code == 0
    job = run_action(checkout, {"baseline": "known.json", "base": "origin/main"})
    assert job.code == 0, job.log
    assert not checkout.git("status", "--porcelain")


def test_a_plugin_of_the_pull_request_runs_only_with_trust(origin):
    plugin = b"#!/bin/sh\ntouch ran\n"
    base = origin.commit({"m.onnx": "good.onnx", ".onnxlint.toml": b'plugins = ["./rules"]', "rules": plugin})
    (origin.folder / "rules").chmod(0o755)
    for trusted in (False, True):
        job = run_action(origin, {"base": base, "trust-plugins": str(trusted).lower()})
        assert (origin.folder / "ran").exists() == trusted, job.log
        assert ("--trust-plugins" in job.log) != trusted


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"paths": "missing"}, "could not finish"),
        ({"paths": "\n"}, "paths is empty"),
        ({"checkout-path": "missing"}, "names no folder"),
        ({"wheel": "missing.whl"}, "could not be installed"),
        ({"diff": "yes"}, "true or false"),
        ({"new-findings-only": "yes"}, "true or false"),
        ({"new-findings-only": "true", "diff": "false"}, "needs diff"),
        ({"base": "no-such-branch"}, "fetch-depth: 0"),
        ({"base": "main:made"}, "fetch-depth: 0"),
    ],
)
def test_what_cannot_be_checked_fails(origin, inputs, cause):
    origin.commit({"m.onnx": "good.onnx"})
    checkout = origin.check_out()
    job = run_action(checkout, inputs | {"fail-on": "never"})
    assert (job.code, job.outputs["exit-code"]) == (2, "2")
    assert cause in job.commands[-1]
    assert "could not" in job.summary
    assert Path(job.outputs["markdown"]).read_text() == job.summary
    assert "made" not in checkout.git("branch")


@pytest.mark.parametrize("name", ["paths", "checkout-path", "base", "fail-on", "config", "baseline", "arguments"])
@pytest.mark.parametrize(
    "text", ['"; touch ran; `touch ran` $(touch ran)\n::forged::##[forged]', "--upload-pack=touch ran"]
)
def test_an_input_stays_text(origin, name, text):
    origin.commit({"m.onnx": "good.onnx"})
    checkout = origin.check_out()
    job = run_action(checkout, {name: text})
    assert job.code == 2
    assert all(line.startswith("::error ") and "##[" not in line for line in job.commands), job.commands
    assert not checkout.git("status", "--porcelain")


def test_a_file_name_stays_text(origin):
    names = ["--help.onnx", "$(touch ran) *.onnx", "a\n::forged::b.onnx", "##[forged].onnx", "::forged::.onnx"]
    origin.use_lfs()
    base = origin.commit(dict.fromkeys(names, "good.onnx"))
    origin.commit(dict.fromkeys(names, "folded.onnx"))
    checkout = origin.check_out()
    job = run_action(checkout, {"arguments": "--select=constant-folded-input", "base": base})
    assert job.code == 1, job.log
    assert [line.split()[0] for line in job.commands] == ["::warning"] * len(names) + ["::error"]
    assert "##[" not in "".join(job.commands)
    assert not checkout.git("status", "--porcelain")


def test_every_action_that_is_used_is_pinned_to_a_commit():
    [workflow] = map(yaml.safe_load, documented("OWNER/onnxlint@"))
    steps = [*ACTION["runs"]["steps"], *workflow["jobs"]["onnxlint"]["steps"]]
    used = [step["uses"] for step in steps if "uses" in step]
    assert [name for name in used if not re.fullmatch(r"actions/[\w/]+@[0-9a-f]{40}", name)] == [
        "OWNER/onnxlint@REVISION"
    ]


def test_the_documented_workflow_fills_the_cache_that_pull_requests_read():
    [workflow] = map(yaml.safe_load, documented("OWNER/onnxlint@"))
    assert workflow[True]["push"] == {"branches": ["main"]}  # YAML 1.1 reads the key `on` as true.


def test_another_release_of_libonnx_is_another_cache_key(origin, tmp_path):
    source = tmp_path / "action"
    shutil.copytree(ROOT / "tools" / "environments", source / "tools" / "environments")
    output = tmp_path / "output"

    def key():
        variables = {"GITHUB_ACTION_PATH": str(source), "GITHUB_OUTPUT": str(output), "RUNNER_TEMP": str(tmp_path)}
        origin.run(
            "bash", ROOT / "integrations/github/install.sh", "plan", INPUT_WHEEL="", PATH="/usr/bin:/bin", **variables
        )
        return re.findall("^key=(.+)", output.read_text(), re.MULTILINE)[-1]

    first = key()
    (source / ".env" / "libraries-gcc").mkdir(parents=True)
    (source / ".env" / "libraries-gcc" / "onnxlint.stamp").touch()
    assert key() == first
    pin = source / "tools" / "environments" / "libonnx.txt"
    pin.write_text(pin.read_text().replace("onnx==", "onnx==9"))
    assert key() != first


@pytest.mark.parametrize("lfs", [False, True])
def test_a_checkout_that_belongs_to_another_user_as_in_a_container(origin, tmp_path, lfs):
    if lfs:
        origin.use_lfs()
    base = origin.commit({"m.onnx": "good.onnx"})
    head = origin.commit({"m.onnx": "folded.onnx"})
    checkout = origin.check_out()
    for folder in (origin.folder, origin.folder / ".git"):
        origin.git("config", "--global", "--add", "safe.directory", str(folder))
    settings = (tmp_path / ".gitconfig").read_text()
    checkout.variables = checkout.variables | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "safe.directory" in checkout.run("git", "status").stdout
    job = run_action(checkout, {"changed-only": "true"}, event="pull_request", event_base=base, sha=head)
    assert (job.code, job.commands[-1]) == (1, BREAKING), job.log
    assert (tmp_path / ".gitconfig").read_text() == settings


@pytest.mark.parametrize(
    ("beside", "inputs"),
    [
        (None, {}),
        (None, {"paths": "models", "config": "ci/lint.toml"}),
        ("tools", {"paths": "src/my app/models", "config": "src/my app/ci/lint.toml"}),
        ("tools", {"checkout-path": "src/my app", "paths": "models", "config": "ci/lint.toml"}),
        (".", {"paths": "src/my app"}),
    ],
)
def test_a_checkout_with_a_path(origin, beside, inputs):
    base = origin.commit({"models/m.onnx": "good.onnx", "ci/lint.toml": b""})
    head = origin.commit({"models/m.onnx": "folded.onnx"})
    if beside:
        origin.check_out(beside)
    workspace = origin.check_out("src/my app")
    job = run_action(workspace, inputs | {"sarif": "out.sarif"}, event="pull_request", event_base=base, sha=head)
    assert (job.code, job.commands[-1]) == (1, BREAKING), job.log
    assert any("file=models/m.onnx," in line for line in job.commands)
    result = json.loads((workspace.folder / "out.sarif").read_text())["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "models/m.onnx"


def test_a_checkout_is_not_entered_at_the_cost_of_models_beside_it(origin):
    head = origin.commit({"m.onnx": "good.onnx"})
    workspace = origin.check_out("app")
    shutil.copy(ROOT / "examples" / "fusion" / "folded.onnx", workspace.folder)
    assert run_action(workspace, sha=head).code == 1
    job = run_action(workspace, event="pull_request", event_base=head, sha=head)
    assert (job.code, "checkout-path" in job.commands[-1]) == (2, True)


def test_long_reports_share_a_comment(origin):
    names = [f"{'a long name ' * 8}{number}.onnx" for number in range(70)]
    base = origin.commit(dict.fromkeys(names, "good.onnx"))
    origin.commit(dict.fromkeys(names, "folded.onnx"))
    job = run_action(origin, {"base": base})
    comment = Path(job.outputs["markdown"]).read_text()
    assert 50_000 < len(comment) <= 65_536 < len(job.summary)
    assert "does not fit here" in comment
    assert "does not fit here" not in job.summary
    page = MarkdownIt().render(comment)
    assert re.findall("<h2>(.*?)</h2>", page) == ["onnxlint", "Model changes"]
    assert page.count("<details>") == page.count("</details>")


@pytest.mark.parametrize("block", ["```mermaid\na\n\n{}\n```\n", "<details><summary>a</summary>\n\n{}\n</details>\n"])
def test_a_report_is_not_cut_inside_a_block(origin, block):
    (origin.folder / "report.md").write_text("## Title\n\n" + block.format("b" * 200))
    done = origin.run("awk", "-v", "room=150", "-f", ROOT / "integrations/github/shorten.awk", "report.md")
    assert done.stdout.startswith("## Title\n\n**The rest")


def test_the_step_summary_is_added_to(origin, tmp_path):
    base = origin.commit({"m.onnx": "good.onnx"})
    origin.commit({"m.onnx": "folded.onnx"})
    assert run_action(origin, earlier_summary="Earlier\n").summary.startswith("Earlier\n## onnxlint")
    summary = tmp_path / "summary"
    summary.write_text("Earlier\n")
    for command in (["check", "."], ["diff", "--base", base]):
        origin.run("onnxlint", *command, f"--report=markdown={summary}", GITHUB_STEP_SUMMARY=str(summary))
    assert re.findall("^(?:Earlier|## .*)", summary.read_text(), re.MULTILINE) == [
        "Earlier",
        "## onnxlint",
        "## Model changes",
    ]
