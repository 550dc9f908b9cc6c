"""Sphinx's settings for the manual's site. The README is its first page, and the README's tables are its menu."""

import re
from typing import Any

project = "onnxlint"
html_title = project
html_theme = "furo"
html_show_copyright = False
html_copy_source = False
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "examples/README.md"]
# Sphinx would still walk these, and follow the link from Wine's folder to the whole file system.
exclude_patterns = [".*", "build", "dist", "**/node_modules"]
myst_heading_anchors = 4
highlight_language = "none"
# The samples of JSON and Python leave parts out, so they need not parse.
suppress_warnings = ["misc.highlighting_failure"]
templates_path = ["templates"]
html_additional_pages = {"index": "index.html"}


def add_menu(_app: Any, page: str, source: list[str]) -> None:
    if page != root_doc:
        return
    for group in source[0].partition("\n## Manual\n")[2].split("\n### ")[1:]:
        caption = group.partition("\n")[0]
        pages = "\n".join(dict.fromkeys(re.findall(r"\]\(([^)#]+)\.md\)", group)))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def setup(app: Any) -> None:
    app.connect("source-read", add_menu)
