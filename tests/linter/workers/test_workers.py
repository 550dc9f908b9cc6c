"""Limits and signals through the real binary. tests/linter/run/worker_test.cpp has the crashes."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from onnx import TensorProto, helper


@pytest.fixture(autouse=True, params=["fork", "spawn"])
def _way(request, monkeypatch):
    monkeypatch.setenv("ONNXLINT_WORKERS", request.param)


@pytest.fixture(scope="module")
def long_chain():
    nodes = [helper.make_node("Relu", [f"v{index}"], [f"v{index + 1}"]) for index in range(100_000)]
    first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N"]) for name in ("v0", "v100000"))
    graph = helper.make_graph(nodes, "chain", [first], [last])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()


def test_output_is_the_same_for_any_number_of_jobs(project):
    for index in range(30):
        project.model(f"m/{index}.onnx", unused=[f"spare{each}" for each in range(index * 7 % 40)])
    project.write("m/3.onnx", "")
    first, *others = (project.check("m", "--jobs", jobs) for jobs in ("1", "2", "7"))
    assert len(first.files) == 30
    assert others == [first, first]


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("time-limit", "0.001", "time limit of 0.001 s"),
        pytest.param("memory-limit", "2", "limit of 2 MiB", marks=pytest.mark.unsanitized),
    ],
)
def test_a_limit_stops_one_file_and_the_others_finish(project, long_chain, key, value, said):
    project.write("chain.onnx", long_chain)
    project.model("small.onnx", unused=["mask"])
    project.write(".onnxlint.toml", f"[[model]]\npath = 'chain.onnx'\n{key} = {value}")
    result = project.check(".", "--fail-on", "never", "--jobs", "1")
    assert (result.code, result.rules) == (2, ["incomplete-analysis", "unused-input"])
    assert [file["complete"] for file in result.files] == [False, True]
    assert said in result.findings[0]["message"]
    assert project.check("chain.onnx", f"--{key}", "0", "--select", "file").code == 0


def process_state(pid):
    """The state letter and the parent's id, or None if there is no such process."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return state, int(parent)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.fixture
def stalled_run(project, long_chain):
    """A run and its worker, which is frozen in mid-job and so will not end by itself."""
    first = project.write("0.onnx", long_chain)
    for index in range(1, 500):
        first.with_name(f"{index}.onnx").hardlink_to(first)
    command = [project.binary, ".", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    def children():
        states = {int(path.name): process_state(path.name) for path in Path("/proc").glob("[0-9]*")}
        return [pid for pid, state in states.items() if state and state[1] == run.pid]

    def is_reading(pid):
        return any(os.path.realpath(link).endswith(".onnx") for link in Path(f"/proc/{pid}/fd").iterdir())

    # A background job inherits an ignored SIGINT; one that has a handler passes on the default.
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=project.folder, process_group=0, **pipes) as run:
        try:
            [worker] = wait_until(children)
            wait_until(lambda: is_reading(worker))
            os.kill(worker, signal.SIGSTOP)
            yield run, worker
        finally:
            run.kill()
            signal.signal(signal.SIGINT, former)


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_an_interrupted_run_reaps_its_workers(stalled_run, send, number):
    run, worker = stalled_run
    send(run.pid, number)
    assert run.communicate(timeout=60) == (b"", b"")
    assert run.returncode == -number
    assert process_state(worker) is None


def test_workers_die_with_a_killed_run(stalled_run):
    run, worker = stalled_run
    run.kill()
    wait_until(lambda: (process_state(worker) or "Z")[0] == "Z")


def test_a_closed_pipe_ends_the_run_quietly_after_the_report_files(project):
    project.model("a.onnx")
    reader, writer = os.pipe()
    os.close(reader)
    result = project.run("a.onnx", "--report", "json=r.json", stdout=writer)
    os.close(writer)
    assert (result.code, result.err) == (-signal.SIGPIPE, "")
    assert (project.folder / "r.json").read_text() == project.check("a.onnx").out
