"""Where the built-in profiles lie, and how their TOML is written."""

import json
from collections.abc import Mapping
from pathlib import Path

PROFILES = Path(__file__).resolve().parents[2] / "linter" / "targets" / "profiles"


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value)


def toml_key(name: str) -> str:
    return name if name.replace("-", "_").isidentifier() else json.dumps(name)


def toml_lines(keys: Mapping[str, object]) -> str:
    return "".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in keys.items())
