"""Includes run one way."""

import re

# A folder of `linter/` may include those before it, and no other.
LINTER_ORDER = [
    "model",
    "finding",
    "load",
    "user",
    "ops",
    "analysis",
    "source",
    "engine",
    "targets",
    "fixture",
    "config",
    "fix",
    "dvc",
    "run",
    "git",
    "diff",
    "baseline",
]
LINTER = [f"linter/{folder}" for folder in LINTER_ORDER]

BELOW = {part: set(LINTER[:index]) for index, part in enumerate(LINTER)} | {
    "linter/finding": set(),  # Plain data, which outlives the model.
    "rules": {*LINTER},
    "reporters": {"linter/model", "linter/finding", "linter/engine"},
    "plugins": {*LINTER, "reporters"},
    "views": {*LINTER, "reporters"},
    "cli": {*LINTER, "rules", "reporters", "plugins", "views"},
}


def part_of(path):
    return "/".join(path.split("/")[: 2 if path.startswith("linter/") else 1])


def includes(root, pattern):
    sources = [path for top in {part.split("/")[0] for part in BELOW} for path in (root / top).rglob("*")]
    for path in sorted(path for path in sources if path.suffix in (".h", ".cpp", ".inc")):
        for included in re.findall(pattern, path.read_text(), re.MULTILINE):
            yield path.relative_to(root).as_posix(), included


def test_every_folder_of_the_linter_has_its_place_in_the_order(repository):
    assert {path.name for path in (repository.folder / "linter").iterdir()} == set(LINTER_ORDER)


def test_each_part_includes_only_what_lies_below_it(repository):
    own = list(includes(repository.folder, r'^#include "([^"]*/[^"]*)"'))
    assert len(own) > 100
    against = [(source, to) for source, to in own if part_of(to) not in {part_of(source), *BELOW[part_of(source)]}]
    assert against == []


def test_the_hosts_of_plugins_know_nothing_of_each_other(repository):
    hosted = list(includes(repository.folder, r'^#include "(plugins/(?:toml|process|native)/)'))
    assert hosted
    users = {source for source, host in hosted if source.startswith("plugins/") and not source.startswith(host)}
    assert users == {"plugins/host.cpp"}


def test_libonnx_and_protobuf_stay_in_the_loader_and_the_schemas(repository):
    users = {source for source, _ in includes(repository.folder, r"^#include <((?:onnx|google)/.*?)>")}
    assert {part_of(source) for source in users} == {"linter/load", "linter/ops"}
