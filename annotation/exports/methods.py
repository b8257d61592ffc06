"""A methods paragraph and table for a paper, in Markdown and LaTeX."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from annotation.exports.contents import Contents
from annotation.exports.course import course_table
from annotation.exports.markup import latex, plain
from annotation.exports.paper_tables import PaperTable
from annotation.exports.references import CITATION, WORKS
from annotation.exports.sections import SECTIONS
from annotation.exports.sections.section import Section

_CAPTION = "The corpus and its annotation."


class Methods:
    def __init__(
        self, contents: Contents, subjects: Iterable[Callable[[Contents], Section]] = SECTIONS
    ) -> None:
        sections = [describe(contents) for describe in subjects]
        self.paragraph = " ".join(sentence for section in sections for sentence in section.sentences)
        self.table = PaperTable("corpus", _CAPTION, [row for section in sections for row in section.rows])
        self.works = {key: WORKS[key] for key in sorted(CITATION.findall(self.paragraph)) if key in WORKS}

    def markdown_paragraph(self) -> str:
        return self._cited(plain, lambda key: f" ({WORKS[key].in_text})")

    def as_markdown(self, further: Sequence[PaperTable] = ()) -> str:
        blocks = [self.markdown_paragraph(), *(table.as_markdown() for table in (self.table, *further))]
        if self.works:
            blocks += ["## References", "\n".join(f"- {work.in_full}" for work in self.works.values())]
        return "\n\n".join(blocks) + "\n"

    def as_latex(self, further: Sequence[PaperTable] = ()) -> str:
        paragraph = self._cited(latex, lambda key: rf"~\cite{{{key}}}")
        return "\n\n".join([paragraph, *(table.as_latex() for table in (self.table, *further))]) + "\n"

    def as_bibtex(self) -> str:
        return "\n".join(work.bibtex(key) for key, work in self.works.items())

    def _cited(self, escape: Callable[[str], str], cite: Callable[[str], str]) -> str:
        text, start = "", 0
        for found in CITATION.finditer(self.paragraph):
            if found[1] in WORKS:
                text += self._escaped(escape, self.paragraph[start : found.start()]) + cite(found[1])
                start = found.end()
        return text + self._escaped(escape, self.paragraph[start:])

    @staticmethod
    def _escaped(escape: Callable[[str], str], text: str) -> str:
        return " " * text.startswith(" ") + escape(text.lstrip())


def files(contents: Contents) -> list[tuple[str, list[str]]]:
    # A paper tells of the automatic links too. They are only counted, so this opens no prediction.
    whole = Contents(
        contents.project,
        contents.results,
        replace(contents.options, automatic="all"),
        reviewed=contents.reviewed,
    )
    methods, tables, figures = Methods(whole), [course_table(whole)], []
    if whole.screening.covers_all:
        # It loads scipy, which no other export waits for.
        from annotation.exports.comparison import comparison_of

        if comparison := comparison_of(whole):
            tables, figures = tables + comparison.tables, [("recall.svg", [comparison.figure])]
    return [
        ("methods.md", [methods.as_markdown(tables)]),
        ("methods.tex", [methods.as_latex(tables)]),
        ("references.bib", [methods.as_bibtex()]),
        *figures,
    ]
