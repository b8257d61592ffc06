"""Users' text, made to stay text in Markdown and LaTeX."""

import re
from collections.abc import Sequence

_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "“": "``",
        "”": "''",
        **dict.fromkeys(map(chr, [*range(32), 127]), " "),
    }
)


def plain(text: str) -> str:
    """One line, which Markdown will show as it is."""
    return re.sub(r"([\\`*_\[\]<>#|&~!$])", r"\\\1", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence}text\n{text}\n{fence}"


def markdown_table(rows: Sequence[Sequence[str]], header: Sequence[str] = ("", "")) -> str:
    head, *body = (
        "|" + "".join(f" {plain(cell)} |" if cell else " |" for cell in row) for row in (header, *rows)
    )
    return "\n".join([head, "|---|" + "---:|" * (len(header) - 1), *body])


def latex(text: str) -> str:
    return text.translate(_LATEX)
