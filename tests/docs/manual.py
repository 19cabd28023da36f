"""The manual's pages, and the examples in them. CONTRIBUTING.md describes the marks."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
PAGES = {page.stem: page for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]}

_BLOCK = re.compile(
    r"(?P<marks>(?:^<!-- [^\n]* -->\n)*)^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.M | re.S
)
_MARK = re.compile(r"<!-- (?:not run(?: `(?P<only>[^`]+)`)?: \S.*|exits (?P<status>\d+)) -->")


@dataclass
class Block:
    language: str
    text: str
    not_run: list[str]  # what contains one of these is not run; everything contains ""
    status: int

    @property
    def file(self):
        """The name in a comment on the first line."""
        named = re.match(r"# (\S+\.\w+)\n", self.text)
        return named and named[1]

    def runs(self, text):
        return not any(part in text for part in self.not_run)

    def commands(self):
        """Each command line, with the output that the page shows for it, or None."""
        if self.language == "console":
            pairs = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", self.text, re.M)
            return [(line, shown or None) for line, shown in pairs]
        return [(line, None) for line in self.text.splitlines()]


def text_of(name):
    return PAGES[name].read_text("utf-8")


def prose_of(name):
    return _BLOCK.sub("", text_of(name))


def blocks_of(name):
    blocks = []
    for found in _BLOCK.finditer(text_of(name)):
        block = Block(found["language"], found["text"], not_run=[], status=0)
        for line in found["marks"].splitlines():
            mark = _MARK.fullmatch(line)
            assert mark, f"{name}: {line} is no mark"
            if mark["status"]:
                block.status = int(mark["status"])
            else:
                assert (mark["only"] or "") in block.text, f"{name}: {line} fits no command"
                block.not_run.append(mark["only"] or "")
        blocks.append(block)
    return blocks
