"""The profile of the CUDA provider. Its kernels are listed, and none is run, so this needs no GPU."""

import re
import subprocess
from pathlib import Path

from targets.ort.accelerator import accelerator_profile
from targets.ort.registry import Registry
from targets.ort.releases import VERSIONS, Release, install
from targets.ort.tables import Table, restriction_text

PACKAGE = "onnxruntime-gpu"

# Nodes that the provider has a kernel for and still declines. Read in `cuda_execution_provider.cc`, not probed.
DECLINED = [
    (
        ["RNN", "GRU", "LSTM"],
        "given(clip) or given(activation_alpha) or given(activation_beta)",
        "cuDNN has no clipping and no parameters for activations",
        "leave these attributes out",
    ),
    (
        ["RNN", "GRU", "LSTM"],
        "given(activations) and any(activations not in ['Sigmoid', 'Tanh', 'sigmoid', 'tanh'])",
        "cuDNN has only the default activations",
        "use the default activations",
    ),
    (
        ["LSTM"],
        "input_forget != 0 or input[7].given",
        "cuDNN has no coupled gates and no peepholes",
        "use a plain LSTM",
    ),
    (
        ["GRU"],
        "given(linear_before_reset) and linear_before_reset != 1",
        "cuDNN applies the linear layer before the reset gate",
        "train a GRU that applies its reset gate after the linear layer",
    ),
    (
        ["ConvTranspose"],
        "pads[:len(pads) / 2] != pads[len(pads) / 2:] or auto_pad in ['SAME_UPPER', 'SAME_LOWER']",
        "cuDNN pads both sides alike",
        "give equal `pads` on both sides, and crop with a `Slice`",
    ),
]


def stand_in_libraries(wheel: Path, folder: Path) -> Path:
    """NVIDIA's libraries as functions that do nothing, which is enough for the providers to list their kernels."""

    def output_of(*command: str | Path) -> str:
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    # The runtime lists the kernels of all its providers at once, so that of TensorRT must load too.
    providers = [
        wheel / "onnxruntime" / "capi" / f"libonnxruntime_providers_{name}.so" for name in ("cuda", "tensorrt")
    ]
    wanted = set(re.findall(r" U (\w+)(?:@(\S+))?", output_of("nm", "--dynamic", "--undefined-only", *providers)))
    folder.mkdir(exist_ok=True)
    for library in set(re.findall(r"NEEDED.*\[(lib(?:cu|nv).*)\]", output_of("readelf", "--dynamic", *providers))):
        names = [name for name, owner in wanted if owner == library or not (owner or name.startswith("Provider_"))]
        source, script = folder / "functions.c", folder / "versions.map"
        source.write_text("".join(f"long {name}(void) {{ return 0; }}\n" for name in names))
        script.write_text(f"{library} {{ global: *; }};")
        output_of("cc", "-shared", "-fPIC", f"-Wl,--version-script={script}", source, "-o", folder / library)
    return folder


def profile(cache: Path, cpu: Table) -> str:
    version = VERSIONS[-1]
    wheel = install(cache, f"{PACKAGE}-{version}", f"{PACKAGE}=={version}")
    libraries = stand_in_libraries(wheel, cache / "cuda-stand-ins")
    with Release(cache, version, PACKAGE, str(libraries)) as release:
        registry = Registry(release.registry(), "CUDAExecutionProvider")
    if not registry.kernels:
        raise RuntimeError(f"{PACKAGE} {version} lists no CUDA kernels")
    source = f"The kernels that the Linux x86-64 wheel of {PACKAGE} {version} lists; not run on a GPU"
    text = accelerator_profile("ONNX Runtime CUDA", source, registry, cpu, release.name)
    for operators, when, message, advice in DECLINED:
        keys = {"op": operators, "when": when, "effect": "fallback", "message": message, "help": advice}
        text += restriction_text(keys)
    return text
