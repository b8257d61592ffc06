"""A table for a paper, in Markdown and LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from annotation.exports.markup import latex, markdown_table, plain


@dataclass(frozen=True)
class PaperTable:
    """Its first column is set to the left, and the others to the right."""

    label: str
    caption: str
    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    # Above the header: a title, and how many columns it spans.
    groups: Sequence[tuple[str, int]] = ()

    def as_markdown(self) -> str:
        """Markdown has no spans, so a group's title stands before each of its columns'."""
        if not self.header:
            return markdown_table(self.rows)
        titles = [title for title, span in self.groups for _ in range(span)]
        header = [f"{title} {name}" for title, name in zip_longest(titles, self.header, fillvalue="")]
        return f"{markdown_table(self.rows, header)}\n\n{plain(self.caption)}"

    def as_latex(self) -> str:
        spans = " & ".join(rf"\multicolumn{{{span}}}{{c}}{{{latex(title)}}}" for title, span in self.groups)
        head = [rf"{line} \\" for line in (spans, " & ".join(map(latex, self.header))) if line]
        kind = "table*" if self.groups else "table"
        lines = [
            rf"\begin{{{kind}}}",
            r"\centering",
            rf"\begin{{tabular}}{{l{'r' * max(len(self.header) - 1, 1)}}}",
            r"\hline",
            *([*head, r"\hline"] if head else []),
            *(" & ".join(map(latex, row)) + r" \\" for row in self.rows),
            r"\hline",
            r"\end{tabular}",
            rf"\caption{{{latex(self.caption)}}}",
            rf"\label{{tab:{self.label}}}",
            rf"\end{{{kind}}}",
        ]
        return "\n".join(lines)
