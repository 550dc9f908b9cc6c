"""The manual as data: each page's code blocks, code spans, links and anchors."""

import re
from collections import Counter
from dataclasses import dataclass, field

from checkout import ROOT
from markdown_it import MarkdownIt


@dataclass
class Command:
    text: str
    output: str | None = None  # A `console` block shows it.

    @property
    def exit_code(self):
        stated = re.search(r"# exit code (\d)$", self.text)
        return int(stated[1]) if stated else None


@dataclass
class Block:
    place: str
    section: str
    language: str
    text: str
    file: str | None  # The paragraph before it ends in "as `FILE`:".

    @property
    def commands(self):
        if self.language == "console":
            before, *parts = re.split(r"(?m)^\$ (.*)\n", self.text)
            assert not before, f"{self.place}: a `console` block starts with `$ `"
            return list(map(Command, parts[::2], parts[1::2]))
        if self.language == "sh" and not self.file:
            return [Command(line) for line in self.text.replace("\\\n", "").splitlines() if line]
        return []


@dataclass
class Page:
    name: str
    blocks: list[Block] = field(default_factory=list)
    spans: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)


def read_page(path):
    page = Page(path.relative_to(ROOT).as_posix())
    tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))
    section, titles = "", Counter()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            section = title if token.tag == "h2" else section
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")  # As GitHub makes it.
            page.anchors.add(f"{anchor}-{titles[anchor]}" if titles[anchor] else anchor)
            titles[anchor] += 1
        elif token.type == "fence":
            introduction = tokens[index - 2].content if tokens[index - 1].type == "paragraph_close" else ""
            file = re.search(r"\bas\s+`([^`]+)`:$", introduction)
            place = f"{page.name}:{token.map[0] + 1}"
            page.blocks.append(Block(place, section, token.info, token.content, file and file[1]))
        for child in token.children or []:
            if child.type == "code_inline":
                page.spans.append(child.content)
            elif child.type in ("link_open", "image"):
                page.links.append(child.attrGet("href") or child.attrGet("src"))
    return page


PATHS = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md"), *ROOT.glob("editors/*/*.md")]
PAGES = {page.name: page for page in map(read_page, sorted(PATHS))}
