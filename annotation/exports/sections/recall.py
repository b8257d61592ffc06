"""How much of what there is to find was found."""

from dataclasses import asdict

from annotation.exports.contents import Contents
from annotation.exports.sections.recall_checks import checks_of_recall
from annotation.exports.sections.section import Section
from annotation.reports.recall.estimates import AuditReport, Estimate, latest_audit
from annotation.reports.recall.yields import yield_of
from common.wording import counted, percent_down

_NO_ESTIMATE = (
    "Recall was not estimated: pairs that nobody judged may hold further alignments, and are no negatives."
)


def effort(contents: Contents) -> Section:
    rankings = contents.project.rankings
    # A project that came from another server has the record of its rankings, but no current one.
    ranking = rankings.current() or rankings.filter(pairs_in_scope__gt=0).order_by("pk").last()
    found = yield_of(contents.project, contents.results, ranking.pairs_in_scope if ranking else 0)
    if found.recent_per_hour is None:
        return Section(data={"yield": None})
    pace = "the team's recent pace" if found.pace_is_measured else "an assumed pace"
    text = (
        f"The {counted(found.judged, 'pair')} judged from the queue gave "
        f"{counted(found.found, 'alignment')}, "
        f"{found.recent_found:,} of them in the last {found.recent_pairs:,}. At {pace} of "
        f"{found.seconds_per_pair:.1f} seconds a pair, that last yield is about "
        f"{found.recent_per_hour:,.1f} an hour."
    )
    data = {name: value for name, value in asdict(found).items() if name != "points"}
    data["pairs_in_scope"] = ranking.pairs_in_scope if ranking else None
    return Section(heading="Yield", blocks=[text], data={"yield": data})


def recall(contents: Contents) -> Section:
    checked, audited = checks_of_recall(contents), _audit(contents)
    sentences, rows = checked.sentences + audited.sentences, checked.rows or audited.rows
    if not rows:
        sentences, rows = [_NO_ESTIMATE, *sentences], [("Estimated recall", "not estimated")]
    return Section("Recall", [" ".join(sentences)], checked.data | audited.data, sentences, rows)


def _audit(contents: Contents) -> Section:
    report = latest_audit(contents.project, contents.results)
    if report is None or report.estimate is None:
        sentences, data, rows = [_why_unfinished(report)] if report else [], None, []
    else:
        audits = contents.project.audits.exclude(drawn_at=None).count()
        sentences, rows = _sentences(report, report.estimate, audits), _rows(report.estimate)
        strata = [stratum | {"hits": hits} for stratum, hits in report.rows]
        data = asdict(report.estimate) | {"seed": report.audit.seed, "strata": strata, "audits": audits}
    unfinished = None
    if report and report.estimate is None:
        unfinished = {name: getattr(report, name) for name in ("sampled", "settled", "disputed", "waiting")}
    figures = {"estimated_recall": data, "unfinished_audit": unfinished}
    return Section(data=figures, sentences=sentences, rows=rows)


def _why_unfinished(report: AuditReport) -> str:
    cause = "a stratum's whole sample went with its segments" if report.broken else "it is not finished"
    return (
        f"An audit of {counted(report.sampled, 'pair')} was drawn, but {cause}: {report.settled:,} settled, "
        f"{report.disputed:,} disputed and {report.waiting:,} without all their votes."
    )


def _sentences(report: AuditReport, estimate: Estimate, audits: int) -> list[str]:
    low, high = estimate.missed_interval
    unjudged = sum(stratum["size"] for stratum in report.audit.strata)
    sentences = [
        f"A random sample of {report.sampled:,} of the {unjudged:,} pairs then unjudged, stratified by rank, "
        f"held {counted(sum(report.hits or []), 'alignment')}.",
        f"From it we estimate that {counted(round(estimate.missed), 'alignment')} went unfound "
        f"(95% interval {low:,} to {high:,}).",
    ]
    if estimate.recall is not None and estimate.recall_bound is not None:
        sentences.append(
            f"Estimated recall is {estimate.recall:.0%}, and with 95% confidence it is at least "
            f"{percent_down(estimate.recall_bound)}, taking the judgments as right."
        )
    if report.gone:
        sentences.append(f"{counted(report.gone, 'further pair')} of the sample went with their segments.")
    if audits > 1:
        sentences.append(f"This was the last of {audits} audits.")
    if report.outdated:
        sentences.append(
            "The documents changed after the sample was drawn, and it does not cover the new ones."
        )
    return sentences


def _rows(estimate: Estimate) -> list[tuple[str, str]]:
    low, high = estimate.missed_interval
    rows = [("Estimated alignments missed (95% interval)", f"{estimate.missed:,.0f} ({low:,} to {high:,})")]
    if estimate.recall is not None and estimate.recall_bound is not None:
        rows.append(("Estimated recall", f"{estimate.recall:.0%}"))
        rows.append(("Lower bound on recall (95%)", percent_down(estimate.recall_bound)))
    return rows
