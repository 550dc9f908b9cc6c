"""`./dev docs`."""

from __future__ import annotations

from devtool.environments import Recipe
from devtool.processes import ROOT, Command, run, say

DOCS = Recipe("docs", ROOT / "tools" / "environments" / "docs.yml")
SITE = ROOT / "build" / "site"


def make_site() -> None:
    tools = DOCS.ensure()
    # Only a build from nothing notices that another page has lost the heading which a link leads to.
    options: Command = ["--quiet", "--fresh-env", "--fail-on-warning", "--conf-dir", ROOT / "tools" / "site"]
    folders: Command = ["--doctree-dir", SITE.with_suffix(".doctrees"), ROOT, SITE]
    run([tools.program("sphinx-build"), *options, *folders], tools.variables())
    say(f"the manual is in {SITE.relative_to(ROOT)}/index.html")
