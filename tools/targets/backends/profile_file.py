"""Writes the table of a target's operators. The restrictions, in the file that extends it, are not generated."""

import re
from collections.abc import Mapping, Sequence

from targets.measured.runtimes import RUNTIMES
from targets.profile_toml import PROFILES, toml_lines, toml_value


def write_operators(
    target: str,
    head: Mapping[str, object],
    operators: Mapping[str, object],
    limits: Sequence[Mapping[str, object]] = (),
) -> None:
    text = "# Generated: see docs/maintaining.md.\n"
    text += toml_lines({"format": 1, **head})
    text += "".join(f"\n[[limit]]\n{toml_lines(limit)}" for limit in limits)
    text += "\n[operators]\n" + toml_lines({name: operators[name] for name in sorted(operators)})
    (PROFILES / f"_{target}-operators.toml").write_text(text)
    # A profile keeps the releases of its base only if it lists the same.
    main = PROFILES / (RUNTIMES[target].written + ".toml" if target in RUNTIMES else f"{target}.toml")
    releases = f"releases = {toml_value(head['releases'])}"
    main.write_text(re.sub(r"(?m)^releases = \[.*", releases, main.read_text(), count=1))
