"""The study's course, from all pairs to the alignments, with the hours and the agreement of each phase."""

import numpy as np
from django.db.models import Count

from annotation.exports.contents import Contents, few_on
from annotation.exports.paper_tables import PaperTable
from annotation.labels import DISPUTED, outcome_of, read_summary
from annotation.models import TaskSlot, Verdict, VerdictKind
from annotation.reports.agreement.report import Agreement
from annotation.screening.pace import seconds_spent

# A longer time between two verdicts was a break.
_LONGEST_GAP_SECONDS = 600
_CAPTION = (
    "The course of the annotation. Hours are everyone's together, without breaks; those of the disputes are "
    "estimated from the times between verdicts. Agreement is Cohen's kappa unless it says otherwise."
)


def course_table(contents: Contents) -> PaperTable:
    screening, judged = contents.screening, contents.results.exclude(ballot="")
    rows = [("All pairs in scope", f"{screening.in_scope:,}", "", "")]
    if screening.screened:
        kappa = screening.overlap and screening.overlap.kappa
        agreed = "" if kappa is None else f"{kappa:.3f}"
        rows.append(("Screened", f"{screening.screened:,}", _hours(screening.seconds), agreed))
        rows.append(("Kept in screening", f"{screening.kept:,}", "", ""))
    read = TaskSlot.objects.counted().filter(task__recall_check__project=contents.project)
    if shown := sum(read.values_list("task__size", flat=True)):
        rows.append(
            ("Read in checks of recall, finished or not", f"{shown:,}", _hours(seconds_spent(read)), "")
        )
    summaries = judged.values_list("ballot").annotate(Count("pk"))
    disputed = sum(
        n for summary, n in summaries if outcome_of(dict(read_summary(summary)).values()) == DISPUTED
    )
    voting = sum(each.milliseconds for each in contents.vote_counts) / 1000
    rows += [
        ("Judged", f"{judged.count():,}", _hours(voting), _agreement(contents.agreement)),
        ("Disputed", f"{disputed:,}", _hours(_settling_seconds(contents)) if disputed else "", ""),
        ("Aligned", f"{contents.results.aligned().count():,}", "", ""),
    ]
    return PaperTable("course", _CAPTION, rows, ("Phase", "Pairs", "Hours", "Agreement"))


def _hours(seconds: float | None) -> str:
    return f"{seconds / 3600:,.2f}" if seconds else "not recorded"


def _agreement(measured: Agreement) -> str:
    if measured.kappa is not None:
        return f"{measured.kappa:.3f}"
    return "undefined" if measured.alpha is None else f"alpha {measured.alpha:.3f}"


def _settling_seconds(contents: Contents) -> float | None:
    """A verdict that follows a break counts as long as the others."""
    verdicts = Verdict.objects.filter(kind__in=(VerdictKind.ADJUDICATED, VerdictKind.JOINT))
    times = few_on(verdicts, contents.results).order_by("created_at").values_list("created_at", flat=True)
    gaps = np.diff([each.timestamp() for each in times])
    working = gaps[gaps <= _LONGEST_GAP_SECONDS]
    return float(working.mean()) * len(times) if len(working) else None
