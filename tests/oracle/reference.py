"""What ONNX Runtime and onnx.checker say of a model. Both can crash or spin, so they run in another process."""

import multiprocessing
import os
import resource
import signal
from dataclasses import dataclass

import numpy as np
import onnx
import onnxruntime as ort

from . import feeds

CPU_SECONDS = 2
ADDRESS_SPACE = 3 << 30


@dataclass(frozen=True)
class Verdict:
    """`stage` is `ok`, or where it failed: `check`, `load`, `feed`, `run`, or `died` for a crash or a time-out."""

    stage: str
    message: str = ""

    @property
    def ok(self):
        return self.stage == "ok"


def failure(stage, error):
    return Verdict(stage, " ".join(str(error).split()) or type(error).__name__)


def check(data):
    try:
        onnx.checker.check_model(data, full_check=True)
    except Exception as error:
        return failure("check", error)
    return Verdict("ok")


def open_session(data, optimized=False):
    options = ort.SessionOptions()
    if not optimized:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return ort.InferenceSession(data, options, providers=["CPUExecutionProvider"], enable_fallback=False)


def prepare_run(session, values):
    # OrtValues carry the types that `run` cannot convert, such as bfloat16, but hold neither strings nor sequences.
    if not all(isinstance(value, np.ndarray) and value.dtype != object for value in values.values()):
        return lambda: session.run(None, values)
    wrapped = {
        name: ort.OrtValue.ortvalue_from_numpy_with_onnx_type(array, onnx.helper.np_dtype_to_tensor_dtype(array.dtype))
        for name, array in values.items()
    }
    return lambda: session.run_with_ort_values(None, wrapped)


def execute(data, recorded):
    try:
        session = open_session(data)
    except Exception as error:
        return failure("load", error)
    failures = []
    try:
        for values in feeds.attempts(onnx.ModelProto.FromString(data), recorded):
            run = prepare_run(session, values)
            try:
                run()
            except Exception as error:
                failures.append(failure("run", error))
            else:
                return Verdict("ok")
    except Exception as error:
        failures.append(failure("feed", error))
    return failures[0]


def serve(connection):
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    os.dup2(null, 2)
    while True:
        function, arguments = connection.recv()
        # Processor time, so that a busy machine changes no verdict. The signal kills the process.
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        connection.send(function(*arguments))


class Reference:
    """A process that is started on demand, and again when it has died. Use it in a `with`."""

    def __init__(self):
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["onnx", "onnxruntime"])
        self.process = self.connection = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def check(self, model):
        return self.call(check, model.SerializeToString())

    def execute(self, model, recorded):
        return self.call(execute, model.SerializeToString(), recorded)

    def call(self, function, *arguments):
        is_fresh = self.process is None
        if is_fresh:
            self.connection, theirs = self.context.Pipe()
            self.process = self.context.Process(target=serve, args=(theirs,), daemon=True)
            self.process.start()
            theirs.close()
        try:
            self.connection.send((function, arguments))
            return self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            timed_out = self.process.exitcode == -signal.SIGPROF
            self.stop()
        if timed_out or is_fresh:
            return Verdict("died", "time-out" if timed_out else "crash")
        return self.call(function, *arguments)  # An earlier model may have damaged the heap.

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.join()
            self.connection.close()
            self.process = None
