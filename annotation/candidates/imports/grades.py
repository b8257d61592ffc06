"""Labels that are grades on a scale, as in STS and SICK. A cut-off says which of them are similar."""

from collections import Counter
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from annotation.candidates.imports.options import WorkOptions
from annotation.labels import NOT, PARTIAL, SIMILAR
from common.errors import InputError
from common.label_words import fold_label
from corpora.readers.cells import number_in
from corpora.readers.reports import listing
from corpora.readers.rows import Table

# A label column with more values than none, partial and similar is a scale.
_MOST_PLAIN_LABELS = 3
_SHARE_OF_TYPING_ERRORS = 0.2


def label_of_grade(written: str, options: WorkOptions) -> str:
    """Empty without a cut-off, or for what is no number."""
    grade = None if options.cutoff is None else number_in(written)
    if grade is None or options.cutoff is None:
        return ""
    if grade >= options.cutoff:
        return SIMILAR
    return PARTIAL if options.partial_cutoff is not None and grade >= options.partial_cutoff else NOT


def graded_column(
    table: Table, score: str | None, taken: Collection[str], options: WorkOptions
) -> str | None:
    """Of gold with no label column: the one that the cut-off applies to. Without one, grades are refused."""
    free = [name for name in table.columns if name not in taken and _has_fractions(table, name)]
    found = [score] if score and table.sample(score) else free
    if options.cutoff is not None:
        if len(found) == 1:
            return found[0]
        message = _("Choose the column of grades that the cut-off applies to (--column label=NAME).")
        raise InputError(f"{message} {table.columns_found()}")
    # Scores that all lie between 0.5 and 1 are rather an aligner's confidence in the pairs that it lists.
    graded = [name for name in found if not all(0.5 <= grade <= 1 for grade in _grades(table, [name]))]
    if graded:
        otherwise = _("If every row is similar, choose no label column (--column label=).")
        raise InputError(f"{_needs_a_cutoff(table, graded[:1])} {otherwise}")
    return None


def check_grades(table: Table, columns: list[str], meanings: Mapping[str, str], options: WorkOptions) -> None:
    """On a scale, 1 does not mean yes, so no row may come in by that meaning."""
    if options.cutoff is None and all(meanings.values()):
        return
    grades = _grades(table, columns)
    if options.cutoff is None:
        unknown = {number_in(written) for written, label in meanings.items() if not label}
        is_scale = len(grades) > _MOST_PLAIN_LABELS or not all(map(float.is_integer, grades))
        if (
            is_scale
            and sum(grades[grade] for grade in grades.keys() & unknown)
            > _SHARE_OF_TYPING_ERRORS * grades.total()
        ):
            raise InputError(_needs_a_cutoff(table, columns))
    elif grades:
        message = _("The grades run from %(low)g to %(high)g, and from %(cutoff)g up they are similar.")
        table.notices.append(message % {"low": min(grades), "high": max(grades), "cutoff": options.cutoff})
    else:
        raise InputError(_("A cut-off was given, but there are no numbers in: %s.") % listing(columns))


def _has_fractions(table: Table, name: str) -> bool:
    cells = [cell for cell in table.sample(name) if fold_label(cell)]
    return all(number_in(cell) is not None for cell in cells) and not all(
        map(str.isdecimal, map(fold_label, cells))
    )


def _grades(table: Table, columns: list[str]) -> Counter[float]:
    numbers = (number_in(row.cell(name)) for row in table.rows for name in columns)
    return Counter(number for number in numbers if number is not None)


def _needs_a_cutoff(table: Table, columns: list[str]) -> str:
    grades = _grades(table, columns)
    message = _(
        "There are grades from %(low)g to %(high)g in %(columns)s. "
        "Give the lowest grade that is similar (--cutoff N)."
    )
    return message % {"low": min(grades), "high": max(grades), "columns": listing(list(map(repr, columns)))}
