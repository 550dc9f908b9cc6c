"""The runtimes that can be asked without their hardware. Each is installed on first use, and its answers are kept."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from targets.ort.releases import ROOT, english_locale, install, minor

HERE = Path(__file__).parent
CACHE = ROOT / ".env" / "measured-runtimes"
LONGEST_KEPT_MESSAGE = 600
CHROMIUM = "/usr/lib/chromium"  # Its Vulkan driver needs no GPU.


class Outcome(NamedTuple):
    # `ok`, or what failed: `load`, `build`, `run`, `misread` or `crash`. It is `unrun` if the model loads and there are
    # no values to try it on, and `skipped` if nothing can be said.
    stage: str
    said: str
    on_cpu: list[str]  # The operator and name of each node that a provider did not take.


@dataclass(frozen=True)
class Runtime:
    judge: str  # A function of judge.py, or a build that judge.mjs knows.
    packages: dict[str, list[str]]  # By version, oldest first. To add a release, add it here.
    environment: dict[str, str] = field(default_factory=dict)
    is_npm: bool = False
    title: str = ""  # Empty for one that has no profile of this kind.
    setting: str = ""  # How it was asked.
    extends: str = ""  # The profile that it takes a part of.
    fallback: str = ""  # For a provider.
    written: str = ""  # A profile that says most of it, so that the generated one adds only what that misses.
    program: str = ""  # One that no package has, and so must be on the PATH.
    goes_by_name: bool = False  # It looks an operator up by its name alone, in whatever domain.
    own_prefix: str = ""  # Of the names of its own operators.
    keys: dict[str, object] = field(default_factory=dict)  # Further keys of its profile.

    @property
    def releases(self) -> list[str]:
        return [minor(version) for version in self.packages]

    @property
    def has_table(self) -> bool:
        """Its profile lists its operators, and takes them from no other."""
        return not self.extends and not self.written

    @property
    def newest(self) -> str:
        return next(reversed(self.packages))

    def folders(self, version: str) -> list[Path]:
        """Those of its Python packages, which are installed on first use."""
        return [install(CACHE, each.replace("==", "-"), each) for each in self.packages[version]]


def each_version(requirements: str, *versions: str) -> dict[str, list[str]]:
    return {version: requirements.format(version).split() for version in versions}


WEB = "1.31.1"
NCNN = "20261020"
OPENVINO = "2025.0.0 2025.1.0 2025.2.0 2025.3.0 2025.4.1 2026.0.0 2026.1.0 2026.2.1 2026.3.1 2026.4.1 2026.5.1"
RUNTIMES = {
    "tensorrt-rtx": Runtime(
        "tensorrt_rtx",
        each_version("tensorrt-rtx-cu12-libs=={0} tensorrt-rtx-cu12-bindings=={0}", "1.7.1.116"),
        title="TensorRT-RTX",
        setting=": parsed, and built for compute capability 8.9 where the sizes are fixed",
        goes_by_name=True,
        own_prefix="TRT_",
        keys={"custom": "unknown"},
    ),
    "opencv": Runtime(
        "opencv",
        each_version("opencv-python-headless=={}", "5.1.0.95"),
        title="OpenCV DNN",
        setting=": read with the default engine, and run on the CPU",
    ),
    "tract": Runtime(
        "tract",
        each_version("tract=={}", "0.23.9"),
        {"RUST_BACKTRACE": "0"},
        title="tract",
        setting=": loaded, optimized and run",
        goes_by_name=True,
        keys={"custom": "unknown", "functions": False},
    ),
    "openvino": Runtime(
        "openvino",
        each_version("openvino=={}", *OPENVINO.split()),
        {"OPENVINO_TELEMETRY_OPTOUT": "1"},  # Importing the package otherwise sends a usage event.
        title="OpenVINO",
        setting=": compiled for the CPU device",
        written="_openvino-written",
    ),
    "ncnn": Runtime(
        "pnnx",
        each_version("pnnx=={0} ncnn==1.0.{0}", NCNN),
        title="ncnn (pnnx)",
        setting=": converted, run, and compared with ONNX Runtime",
        written="_ncnn-written",
    ),
    "ncnn-legacy": Runtime(
        "onnx2ncnn",
        {"20260526": [f"ncnn==1.0.{NCNN}"]},
        title="ncnn (onnx2ncnn)",
        setting=": converted by onnx2ncnn, run, and compared with ONNX Runtime",
        written="_ncnn-legacy-written",
        program="onnx2ncnn",
    ),
    "qnn": Runtime(
        "qnn",
        each_version("onnxruntime-qnn=={} onnxruntime==1.32.0", "2.7.0"),
        title="ONNX Runtime QNN",
        setting=": compiled for the NPU of a Snapdragon 8 Gen 3, and not run",
        fallback="onnxruntime:1.32",
    ),
    "onnxruntime-web": Runtime(
        "wasm",
        each_version("onnxruntime-web@{}", WEB),
        is_npm=True,
        title="ONNX Runtime Web",
        setting=": loaded by the WASM provider under Node",
        extends=f"onnxruntime:{minor(WEB)}",
    ),
    "_onnxruntime-web-asyncify": Runtime(
        "asyncify",
        each_version("onnxruntime-web@{}", WEB),
        is_npm=True,
        title="ONNX Runtime Web (the WebGPU build's WASM)",
        setting=": loaded by the WASM provider of `onnxruntime-web/webgpu` under Node",
        extends=f"onnxruntime:{minor(WEB)}",
    ),
    "onnxruntime-webgpu": Runtime(
        "webgpu",
        each_version("onnxruntime-ep-webgpu==0.5.0 onnxruntime=={}", WEB),
        {
            "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "1",
            "VK_ICD_FILENAMES": f"{CHROMIUM}/vk_swiftshader_icd.json",
            "LD_LIBRARY_PATH": CHROMIUM,
        },
        title="ONNX Runtime WebGPU",
        setting=": loaded on a software adapter, and not run",
        fallback="_onnxruntime-web-asyncify",
    ),
    "onnxruntime": Runtime("onnxruntime", each_version("onnxruntime=={}", WEB)),
}


def start(runtime: Runtime, version: str) -> subprocess.Popen[str]:
    environment = os.environ | runtime.environment | {"OMP_NUM_THREADS": "1", "LOCPATH": str(english_locale(CACHE))}
    packages = runtime.packages[version]
    if runtime.is_npm:
        folder = CACHE / packages[0]
        if not folder.exists():
            subprocess.run(
                ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *packages], check=True
            )
        dist = folder / "node_modules" / "onnxruntime-web" / "dist"
        command = ["node", "--liftoff-only", str(HERE / "judge.mjs"), str(dist), runtime.judge]
    else:
        if runtime.program and not shutil.which(runtime.program):
            raise FileNotFoundError(f"build {runtime.program} {version}, and put it on the PATH")
        environment["PYTHONPATH"] = os.pathsep.join(map(str, [*runtime.folders(version), ROOT / "tools"]))
        command = [sys.executable, "-P", str(HERE / "judge.py"), runtime.judge]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, text=True)


class Worker:
    def __init__(self, runtime: Runtime, version: str) -> None:
        self.runtime, self.version = runtime, version
        self.process: subprocess.Popen[str] | None = None

    def ask(self, path: Path) -> Outcome:
        is_fresh = self.process is None
        self.process = self.process or start(self.runtime, self.version)
        assert self.process.stdin
        assert self.process.stdout
        print(path.resolve(), file=self.process.stdin, flush=True)
        if line := self.process.stdout.readline():
            return Outcome(*json.loads(line))
        self.close()
        # An earlier model may have damaged the heap.
        return Outcome("crash", "crash or time-out", []) if is_fresh else self.ask(path)

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


def outcomes(name: str, version: str, paths: Iterable[Path]) -> dict[Path, Outcome]:
    """Delete the kept answers after changing how a judge asks."""
    CACHE.mkdir(parents=True, exist_ok=True)
    store = CACHE / f"{name}-{version}.jsonl"
    lines = store.read_text().splitlines() if store.exists() else []
    known = {digest: Outcome(*answer) for digest, *answer in map(json.loads, lines)}
    found = {}
    with store.open("a", buffering=1) as file, closing(Worker(RUNTIMES[name], version)) as worker:
        for path in paths:
            digest = hashlib.sha1(path.read_bytes()).hexdigest()
            if digest not in known:
                answer = worker.ask(path)
                if answer.stage == "crash" and not known:
                    raise RuntimeError(f"{name} {version} does not start on this machine")
                known[digest] = answer._replace(said=answer.said[:LONGEST_KEPT_MESSAGE])
                print(json.dumps([digest, *known[digest]]), file=file)
            found[path] = known[digest]
    return found


def native_outcomes(paths: Iterable[Path]) -> dict[Path, Outcome]:
    """Those of ONNX Runtime's CPU provider, which also runs each model."""
    return outcomes("onnxruntime", WEB, paths)
