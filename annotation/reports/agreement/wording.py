"""Agreement in plain words, and as plain text."""

from annotation.reports.agreement.report import Agreement, Couple


def gettext_noop(text: str) -> str:
    """Marks text that the pages translate; this module also runs without Django."""
    return text


WHY_UNDEFINED = {
    "no_items": gettext_noop("No pair has two votes yet that are not “unsure”."),
    "single_votes": gettext_noop("Each complete pair has one vote, so there is nothing to compare it with."),
    "one_label": gettext_noop("Every vote has the same label, so chance alone would give full agreement."),
    "no_positive": gettext_noop("Nobody has given a positive vote on these pairs."),
    "many_annotators": gettext_noop(
        "Kappa compares two people, and more have voted: see each two, and alpha."
    ),
}

WIDENED = "widened by about four added pairs as the votes show no spread"

# The bands of Landis and Koch (1977), by their upper ends.
_BANDS = (
    (0.0, gettext_noop("no better than chance")),
    (0.2, gettext_noop("slight")),
    (0.4, gettext_noop("fair")),
    (0.6, gettext_noop("moderate")),
    (0.8, gettext_noop("substantial")),
    (1.0, gettext_noop("almost perfect")),
)


def strength(kappa: float) -> str:
    return next(word for limit, word in _BANDS if round(kappa, 2) <= limit)


def as_lines(agreement: Agreement) -> list[str]:
    lines = [
        f"Pairs: {agreement.items:,}, judged by {len(agreement.annotators):,} annotators; "
        f"{agreement.positive_items:,} have a positive vote",
        f"Left out: {agreement.waiting:,} waiting for a vote, {agreement.unsure:,} unsure"
        + (f", {agreement.single:,} with only one vote" if agreement.single else ""),
        *_figure_lines(agreement),
    ]
    if agreement.aligned_or_not:
        lines += ["", "With the labels merged into aligned and not aligned:"]
        lines += _figure_lines(agreement.aligned_or_not)
    return lines


def _figure_lines(agreement: Agreement) -> list[str]:
    why = {figure: f"undefined. {WHY_UNDEFINED[cause]}" for figure, cause in agreement.undefined.items()}
    lines = [
        f"Cohen's kappa: {why.get('kappa') or _kappa(agreement.pairwise[0])}",
        f"Positive agreement: {why.get('positive_agreement') or format(agreement.positive_agreement, '.3f')}",
        f"Krippendorff's alpha: {why.get('alpha') or format(agreement.alpha, '.3f')}",
    ]
    if len(agreement.pairwise) == 1:
        return [*lines, "", *_table_lines(agreement.pairwise[0], agreement.labels)]
    each_two = [
        f"{' and '.join(two.annotators)}, {two.items:,} pairs: kappa {_kappa(two)}"
        for two in agreement.pairwise
    ]
    return [*lines, "", *each_two] if each_two else lines


def _kappa(annotator_pair: Couple) -> str:
    if annotator_pair.kappa is None or annotator_pair.kappa_interval is None:
        return "undefined, as both gave one label throughout"
    low, high = annotator_pair.kappa_interval
    interval = f"95% interval {low:.3f} to {high:.3f}" + (f", {WIDENED}" if annotator_pair.is_widened else "")
    return f"{annotator_pair.kappa:.3f} ({interval}), {strength(annotator_pair.kappa)}"


def _table_lines(annotator_pair: Couple, labels: list[str]) -> list[str]:
    rows = [
        ["", *labels],
        *([label, *map(str, row)] for label, row in zip(labels, annotator_pair.table, strict=True)),
    ]
    width = max(len(cell) for row in rows for cell in row) + 2
    heading = "Rows: {}; columns: {}".format(*annotator_pair.annotators)
    return [heading, *("".join(cell.rjust(width) for cell in row) for row in rows)]
