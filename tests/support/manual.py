"""The manual's pages, and the examples in them. docs/reference/development.md gives the conventions."""

import re
import shlex
import textwrap
from dataclasses import dataclass

from monalign.cli import COMMANDS
from tests.support.processes import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", *sorted(DOCS.rglob("*.md"))]

_BLOCK = re.compile(
    r"^(?P<indent> *)```(?P<info>[^\n]*)\n(?P<fenced>.*?)^(?P=indent)```$"
    r"|(?<=\n\n)(?P<indented>(?: {4}[^\n]*\n)+)",
    re.MULTILINE | re.DOTALL,
)
_SHELLS = ("", "sh", "bash", "console", "powershell", "ini")
_BARE = re.compile(r"\s*(?:\$ )?(?:\.venv/bin/)?monalign (.*)")
_WRAPPED = re.compile(rf"(?!\s*from ).*[\s/\\]monalign ((?:{'|'.join(COMMANDS)})(?: .*)?)")


def name_of(page):
    return page.relative_to(CHECKOUT).as_posix()


@dataclass(frozen=True)
class Command:
    line: str
    words: list[str]
    is_wrapped: bool
    redirected_to: str | None

    @property
    def is_synopsis(self):
        return any(word.startswith("[") or word.endswith(("...", "…")) for word in self.words)


@dataclass(frozen=True)
class Block:
    language: str
    title: str
    text: str

    def commands(self):
        if self.title or self.language not in _SHELLS:
            return
        for line in self.text.replace("\\\n", " ").splitlines():
            if found := _BARE.fullmatch(line) or _WRAPPED.fullmatch(line):
                words = shlex.split(found[1], comments=True)
                end = next((i for i, word in enumerate(words) if word[0] in "<>|&"), len(words))
                target = words[end + 1] if words[end : end + 1] == [">"] else None
                yield Command(line.strip(), words[:end], found.re is _WRAPPED, target)


def blocks(text):
    for found in _BLOCK.finditer(text):
        info = found["info"] or ""
        title = re.search(r'title="(.*?)"', info)
        body = textwrap.dedent(found["indented"] or found["fenced"])
        yield Block(info.partition(" ")[0], title[1] if title else "", body)


def commands(text):
    return [command for block in blocks(text) for command in block.commands()]


def prose(text):
    return _BLOCK.sub("", text)
