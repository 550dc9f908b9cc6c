"""The third-party notices of a program."""

from __future__ import annotations

from pathlib import Path

from devtool import libraries
from devtool.distribution.conda_packages import installed_packages
from devtool.distribution.licences import gcc_section, licences_of_package, section
from devtool.environments import Environment
from devtool.platforms import Platform, zig_folder

PREAMBLE = """\
Third-party notices for onnxlint

onnxlint is linked statically with the libraries that follow. It contains no library of the operating system.
"""
# The headers of these are compiled in, or their source releases lack the licence that conda-forge's packages have.
PACKAGES = ("cli11", "fmt", "libabseil", "libprotobuf", "nlohmann_json", "tomlplusplus", "utfcpp", "xxhash", "yaml-cpp")
LLVM_LICENCE = "Apache-2.0 WITH LLVM-exception"


def program_notices(platform: Platform | None, toolchain: Environment) -> str:
    """Without a platform, those of GCC's build."""
    libuv = libraries.source("uvloop", toolchain) / "vendor" / "libuv"
    runtime = {("libuv", "MIT"): [libuv / "LICENSE", libuv / "LICENSE-extra"]}
    if platform is None:
        return f"{notices_with(runtime, toolchain)}\n{gcc_section(installed_packages(toolchain))}"
    zig = zig_folder()
    runtime["libc++, libc++abi and libunwind", LLVM_LICENCE] = [zig / "lib/libcxx/LICENSE.TXT"]
    runtime["Zig's compiler runtime", "MIT"] = [zig / "LICENSE"]
    if platform.system == "Windows":
        runtime["The runtime of MinGW-w64", "ZPL-2.1"] = [zig / "lib/libc/mingw/COPYING"]
    return notices_with(runtime, toolchain)


def notices_with(runtime: dict[tuple[str, str], list[Path]], toolchain: Environment) -> str:
    """`runtime` gives the licence files of what depends on the platform, by title and licence."""

    def source(name: str) -> Path:
        return libraries.source(name, toolchain)

    files = {
        ("libonnx", "Apache-2.0"): [source("onnx") / "LICENSE"],
        ("BoringSSL, as gRPC carries it", "Apache-2.0"): [source("grpcio") / "LICENSE"],
        ("utf8proc", "MIT"): [source("duckdb") / "external/duckdb/third_party/utf8proc/LICENSE"],
    }
    sections = [
        section([title], licence, {path.name: path.read_text("utf-8").strip("\n") for path in paths})
        for (title, licence), paths in {**files, **runtime}.items()
    ]
    installed = installed_packages(toolchain)
    by_name = {package.name: package for package in installed}
    sections += [
        section([name], by_name[name].licence, licences_of_package(by_name[name], installed)) for name in PACKAGES
    ]
    return "\n".join([PREAMBLE, *sections])
