"""The profile of the CUDA provider. Its kernels are listed, and none is run, so this needs no GPU."""

import itertools
import re
import subprocess
from pathlib import Path

from targets.ort import cpu, probes
from targets.ort.registry import Registry
from targets.ort.releases import VERSIONS, Release, install
from targets.ort.tables import OPTIMIZED_AWAY, UNTRIED, Table, restriction_text
from targets.profile_toml import toml_lines

PACKAGE = "onnxruntime-gpu"
OLDEST = "1.20.1"
OTHER_PATCHES = {"1.20.1": "1.20.2", "1.22.1": "1.22.0"}  # The two packages do not have the same ones.
DRIVER = "libcuda.so.1"
INTERNAL = {"MemcpyFromHost", "MemcpyToHost"}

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
    # Before 1.23 the provider opens the driver itself, and looks its functions up by name.
    looked_up = set(re.findall(rb"(?<=\0)cu[A-Z]\w+(?=\0)", providers[0].read_bytes()))
    wanted |= {(name.decode(), DRIVER) for name in looked_up}
    needed = re.findall(r"NEEDED.*\[(lib(?:cu|nv).*)\]", output_of("readelf", "--dynamic", *providers))
    for library in {*needed, DRIVER}:
        names = {name for name, owner in wanted if owner == library or not (owner or name.startswith("Provider_"))}
        source, script = folder / "functions.c", folder / "versions.map"
        source.write_text("".join(f"long {name}(void) {{ return 0; }}\n" for name in names))
        script.write_text(f"{library} {{ global: *; }};")
        output_of("cc", "-shared", "-fPIC", f"-Wl,--version-script={script}", source, "-o", folder / library)
    return folder


def kernels_of(cache: Path, version: str) -> Registry:
    wheel = install(cache, f"{PACKAGE}-{version}", f"{PACKAGE}=={version}")
    libraries = stand_in_libraries(wheel, cache / f"cuda-stand-ins-{version}")
    with Release(cache, version, PACKAGE, str(libraries)) as release:
        registry = Registry(release.registry(), "CUDAExecutionProvider")
    if not registry.kernels:
        raise RuntimeError(f"{PACKAGE} {version} lists no CUDA kernels")
    for operator in [each for each in registry.kernels if each.name in INTERNAL or each in OPTIMIZED_AWAY]:
        del registry.kernels[operator]
    return registry


def add_release(table: Table, registry: Registry, on_cpu: Table, index: int) -> None:
    newest = on_cpu.newest[index]
    table.add_release(on_cpu.names[index], registry, newest)
    for operator, opset in itertools.product(OPTIMIZED_AWAY, range(1, newest[""] + 1)):
        table.add(operator, (index, opset))
    # A function that neither provider has a kernel for is expanded. Where the CPU cannot run the parts, this one may.
    for operator in probes.functions() & {each for each in registry.schemas if each.domain in newest}:
        for opset in range(1, newest[operator.domain] + 1):
            schema = registry.schema(operator, opset)
            if not schema or schema.deprecated or not probes.has_body(operator, opset):
                continue
            taken = registry.first_types(operator, opset) | on_cpu.first_types(operator, (index, opset))
            for type_name in schema.allowed.get(("inputs", 0), frozenset()) - taken:
                table.add_type(operator, (index, opset), type_name, UNTRIED)


def profile(cache: Path) -> str:
    versions = VERSIONS[VERSIONS.index(OLDEST) :]
    on_cpu, table = cpu.measure(cache, versions, with_restrictions=False), Table()
    versions = [OTHER_PATCHES.get(version, version) for version in versions]
    for index, version in enumerate(versions):
        add_release(table, kernels_of(cache, version), on_cpu, index)
    head = {
        "format": 1,
        "title": "ONNX Runtime CUDA",
        "source": f"The kernels that the Linux x86-64 wheels of {PACKAGE} {', '.join(versions)} list; not run on a GPU",
        "releases": table.names,
        "fallback": "onnxruntime:{release}",
    }
    text = toml_lines(head) + table.operators_text()
    for operators, when, message, advice in DECLINED:
        keys = {"op": operators, "when": when, "effect": "fallback", "message": message, "help": advice}
        text += restriction_text(keys)
    return text
