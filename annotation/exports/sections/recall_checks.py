"""The checks of recall by passage: all that were finished, so that nobody can pick the best."""

from dataclasses import asdict

from aligner.recall_check.estimates import INTERVAL_LEVEL, Measure
from annotation.exports.contents import Contents
from annotation.exports.sections.section import Section
from annotation.reports.recall.check.findings import Recall, reports_on
from annotation.reports.recall.check.wording import sentences_of
from common.wording import counted, percent_down, percent_up


def checks_of_recall(contents: Contents) -> Section:
    reports = reports_on(contents.project, contents.results)
    finished = [(report.check, report.result) for report in reports if report.result]
    abandoned = contents.project.recall_checks.exclude(abandoned_at=None).count()
    sentences = sentences_of(finished[0][1]) if finished else []
    for _check, earlier in finished[1:]:
        sample = counted(earlier.passages, "passage")
        sentences.append(f"An earlier check of {sample} gives a recall of {_briefly(earlier.recall)}.")
    for count, state in ((len(reports) - len(finished), "not finished"), (abandoned, "abandoned")):
        if count:
            sentences.append(
                f"{counted(count, 'check')} of recall {'was' if count == 1 else 'were'} {state}."
            )
    checks = [
        asdict(result) | {"id": check.pk, "seed": check.seed, "known": check.verified, "design": check.design}
        for check, result in finished
    ]
    data = {"finished": checks, "unfinished": len(reports) - len(finished), "abandoned": abandoned}
    return Section(
        data={"recall_checks": data}, sentences=sentences, rows=_rows(finished[0][1]) if finished else []
    )


def _rows(result: Recall) -> list[tuple[str, str]]:
    shares: dict[str, Measure | None] = {"Recall of the verified alignments": result.recall}
    if result.with_links:
        shares["Recall with the automatic links"] = result.with_links.recall
        shares["F1 with the automatic links"] = result.with_links.f1
    return [(name, _briefly(share)) for name, share in shares.items() if share]


def _briefly(share: Measure) -> str:
    low, value = percent_down(share.low), percent_down(share.value)
    if share.bound_only:
        return f"at least {low}"
    return (
        value if share.exact else f"{value} ({INTERVAL_LEVEL:.0%} interval {low} to {percent_up(share.high)})"
    )
