"""Includes run one way, as CMakeLists.txt declares. The build's `*-links-alone` programs do the same for calls."""

import functools
import re

from checkout import ROOT

DECLARATION = re.compile(r"^onnxlint_layer\(([\w/]+)(?: ON ([a-z_\s]+?))?(?:\s+WITH .*?)?\)", re.MULTILINE | re.DOTALL)
STANDS_ON = {folder: names.split() for folder, names in DECLARATION.findall((ROOT / "CMakeLists.txt").read_text())}
FOLDERS = {folder.rpartition("/")[2]: folder for folder in STANDS_ON}
# What ISO C++ lacks, or has only as a wrapper of the system's.
SYSTEM_HEADER = (
    r"(?:sys|linux|mach)/.*|csignal|filesystem"
    r"|(?:cxxabi|dirent|dlfcn|fcntl|io|libproc|malloc|poll|pthread|pwd|sched|signal|spawn|termios|unistd|uv|windows)\.h"
)


@functools.cache
def within_reach(layer):
    return {layer}.union(*(within_reach(FOLDERS[name]) for name in STANDS_ON[layer]))


def layer_of(path):
    return "/".join(path.split("/")[: 2 if path.startswith("linter/") else 1])


def includes(pattern):
    sources = [
        path for layer in STANDS_ON for path in (ROOT / layer).rglob("*") if path.suffix in (".h", ".cpp", ".inc")
    ]
    for path in sorted(sources):
        for included in re.findall(pattern, path.read_text(), re.MULTILINE):
            yield path.relative_to(ROOT).as_posix(), included


def layers_that_include(header):
    return {layer_of(source) for source, _ in includes(rf"^#include <({header})>")}


def test_every_folder_of_the_linter_is_a_layer():
    assert {f"linter/{path.name}" for path in (ROOT / "linter").iterdir()} <= set(STANDS_ON)


def test_the_manual_lists_the_layers_in_their_order():
    listed = re.findall(r"^\| `([\w/]+)/` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
    assert [folder for folder in listed if folder in STANDS_ON] == list(STANDS_ON)


def test_the_tests_of_the_linter_mirror_its_folders():
    assert {f"linter/{path.name}" for path in (ROOT / "tests" / "linter").iterdir()} <= set(STANDS_ON)


def test_each_layer_includes_only_what_it_stands_on():
    own = list(includes(r'^#include "([^"]*/[^"]*)"'))
    assert len(own) > 100
    assert [(source, to) for source, to in own if layer_of(to) not in within_reach(layer_of(source))] == []


def test_the_hosts_of_plugins_know_nothing_of_each_other():
    hosted = list(includes(r'^#include "(plugins/(?:toml|process|native)/)'))
    assert hosted
    users = {source for source, host in hosted if source.startswith("plugins/") and not source.startswith(host)}
    assert users == {"plugins/host.cpp"}


def test_libonnx_and_protobuf_stay_in_the_loader_and_the_schemas():
    assert layers_that_include(r"(?:onnx|google)/.*?") == {"linter/load", "linter/ops"}


def test_the_operating_system_stays_in_the_platform_layer():
    assert layers_that_include(SYSTEM_HEADER) == {"linter/platform"}


def test_paths_are_those_of_the_platform_layer():
    """The standard ones hold UTF-16 and backslashes on Windows."""
    users = {source for source, _ in includes(r"(std::filesystem::|namespace fs = )")}
    assert users == {f"linter/platform/{name}" for name in ("path.h", "windows/path.h", "windows/path.cpp")}


def test_windows_has_every_name_of_fs_that_is_in_use():
    """CI compiles only the platform layer for Windows."""
    declared = set(re.findall(r"\w+", (ROOT / "linter" / "platform" / "windows" / "path.h").read_text()))
    used = [
        (source, name) for source, name in includes(r"\bfs::(\w+)") if not re.search("/(posix|linux|macos)/", source)
    ]
    assert len(used) > 100
    assert [(source, name) for source, name in used if name not in declared] == []
