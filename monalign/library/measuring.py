"""`monalign.agreement`, and the work of `monalign agreement` on a table of votes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.candidates.imports.vote_tables import ANNOTATOR, ITEM, ROLES, is_archives, summaries_in
from annotation.labels import POSITIVE, UNSURE, VoteSummary
from annotation.reports.agreement import report
from annotation.reports.agreement.scales import ALPHAS, ScaleAgreement, measure_scale
from common.errors import InputError, check_choice
from common.label_words import fold_label, meaning_of
from corpora.readers.reports import listing
from corpora.readers.rows import Table
from monalign.library.calls import Notify, from_python, reworded
from monalign.library.records import Agreement, AnnotatorPair
from monalign.library.values import as_cells, as_list, as_names, as_rows, as_table, is_collection, wrong

LEVELS = ("nominal", *ALPHAS)

_POSITION = "(position)"
_WHY_UNDEFINED = {
    "no_items": "No item has two votes that are not “unsure”, so agreement is undefined.",
    "one_label": "Every vote has the same label, so kappa and alpha are undefined.",
}


def agreement(
    votes: Iterable[object],
    other: Iterable[object] | None = None,
    *,
    level: str = "nominal",
    positive: Iterable[object] | None = None,
    labels: Mapping[Any, object] | None = None,
    columns: Mapping[str, str] | None = None,
    annotators: Iterable[str] | None = None,
) -> Agreement:
    """Return Krippendorff's alpha, Cohen's kappa and positive agreement, as `monalign agreement` does.

    Give two lists of labels, or a dict with a list for each annotator, or a data frame or records with
    `item`, `annotator` and `label` or with a column for each annotator. None and NaN are no vote.
    `level` is "nominal", "ordinal" or "interval". `labels` counts one label as another: `{"low": 1}`.
    A figure that is undefined is None.
    """
    with from_python():
        notices: list[str] = []
        check_choice("level", level, LEVELS)
        named, roles = as_names("positive", positive), as_cells("columns", columns)
        check_options(level, named, roles, notices.append)
        table = _table(votes, other)
        people = as_names("annotators", annotators)
        if not people and (other is not None or isinstance(votes, Mapping)):
            people = _annotators(table, roles)
        notices += _no_votes(table)
        summaries, counts_as = summaries_in(
            table, people, roles, as_cells("labels", labels), on_scale=level in ALPHAS
        )
        notices += table.notices
        return _record(measure_table(summaries, counts_as, level, named, notices.append), notices)


def check_options(level: str, positive: Sequence[str] | None, roles: Iterable[str], notify: Notify) -> None:
    for role in roles:
        check_choice("column role", role, ROLES)
    if positive and level in ALPHAS:
        notify("The option --positive has no effect on a scale.")


def measure_table(
    summaries: Counter[VoteSummary],
    counts_as: Mapping[str, str],
    level: str,
    positive: Sequence[str] | None,
    notify: Notify,
) -> report.Agreement | ScaleAgreement:
    """The first two arguments are what `summaries_in` gives."""
    if level in ALPHAS:
        return measure_scale(summaries, level)
    named = [counts_as.get(label, label) for label in map(fold_label, positive or ())]
    return measure_nominal(summaries, named, notify)


def measure_nominal(
    summaries: Counter[VoteSummary], named: Sequence[str] | None, notify: Notify, known: Sequence[str] = ()
) -> report.Agreement:
    used = {*known, *(label for summary in summaries for _, label in summary)} - {UNSURE}
    usual = [label for ours in POSITIVE for label in sorted(used) if meaning_of(label) == ours]
    positive = [label for label in dict.fromkeys(map(fold_label, named or usual)) if label in used]
    if used and not positive:
        notify(f"None of the labels ({', '.join(sorted(used))}) is positive; name one with --positive.")
    return report.measure(summaries, [*positive, *sorted(used - set(positive))], positive)


def _table(votes: object, other: object) -> Table:
    if other is not None:
        records = _side_by_side({"first": ("votes", votes), "second": ("other", other)})
    elif isinstance(votes, Mapping):
        records = _side_by_side({name: (f"votes[{name!r}]", each) for name, each in votes.items()})
    else:
        advice = "Read a file with `pandas.read_csv`."
        records = as_rows("votes", votes, "a list, a dict or a data frame", advice)
    if not records:
        raise InputError("`votes` is empty.")
    table = as_table("votes", records, "a record, unless `other` has a second annotator's labels")
    if is_archives(table):
        raise InputError("These are an archive's votes. Give the whole archive to `monalign agreement`.")
    return table


def _side_by_side(columns: Mapping[object, tuple[str, object]]) -> list[dict[object, object]]:
    """Each column comes with what a message calls it."""
    lists = {called: as_list(called, given, "a list of labels") for called, given in columns.values()}
    if len(set(map(len, lists.values()))) > 1:
        lengths = ", ".join(f"`{called}` has {len(each):,}" for called, each in lists.items())
        raise InputError(f"The lists of labels differ in length: {lengths}. Write None for a missing vote.")
    for called, each in lists.items():
        for position, label in enumerate(each):
            if is_collection(label):
                raise wrong(f"{called}[{position}]", "one label", label)
    # With its number first, no row is taken for a sheet's totals because its label is `sum` or `count`.
    rows = enumerate(zip(*lists.values(), strict=True))
    return [{_POSITION: number, **dict(zip(columns, row, strict=True))} for number, row in rows]


def _no_votes(table: Table) -> list[str]:
    """In a file these stand for a gap. Python has None for that, so here they may be meant as labels."""
    written = {cell.strip() for row in table.rows for cell in row.cells.values()}
    gaps = sorted(cell for cell in written if cell and not fold_label(cell))
    return [f"These are read as no vote: {listing(list(map(repr, gaps)))}."] if gaps else []


def _annotators(table: Table, roles: Mapping[str, str]) -> list[str]:
    """A dict's keys are all annotators, whatever their labels, unless they name the columns of a table."""
    if roles or table.column(*ANNOTATOR):
        return []
    if len(names := [name for name in table.columns if name not in (_POSITION, table.column(*ITEM))]) < 2:
        raise InputError("`votes` needs the labels of two annotators or more.")
    return names


def _record(found: report.Agreement | ScaleAgreement, notices: list[str]) -> Agreement:
    if cause := found.undefined.get("alpha"):
        notices.append(_WHY_UNDEFINED[cause])
    nominal = found if isinstance(found, report.Agreement) else None
    low, high = (nominal and nominal.kappa_interval) or (None, None)
    return {
        "level": found.level if isinstance(found, ScaleAgreement) else "nominal",
        "annotators": len(found.annotators),
        "items": found.items,
        "left_out": found.left_out if isinstance(found, ScaleAgreement) else found.waiting + found.unsure,
        "alpha": found.alpha,
        "kappa": nominal.kappa if nominal else None,
        "kappa_low": low,
        "kappa_high": high,
        "positive_agreement": nominal.positive_agreement if nominal else None,
        "pairwise": list(map(_annotator_pair, nominal.pairwise)) if nominal else [],
        "notices": reworded(notices),
    }


def _annotator_pair(two: report.Couple) -> AnnotatorPair:
    low, high = two.kappa_interval or (None, None)
    return {
        "annotator_a": two.annotators[0],
        "annotator_b": two.annotators[1],
        "items": two.items,
        "observed": two.observed,
        "kappa": two.kappa,
        "kappa_low": low,
        "kappa_high": high,
        "positive_agreement": two.positive_agreement,
    }
