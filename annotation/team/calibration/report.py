"""What a calibration round showed. It stands apart from the project's agreement."""

from collections import Counter
from typing import Any

from annotation.core.results import open_results
from annotation.disputes.decisions import decided_pairs
from annotation.labels import DISPUTED, POSITIVE, UNSURE, read_summary
from annotation.models import Annotator, CalibrationRound, PairQuerySet
from annotation.reports.agreement.of_project import agreement_of
from annotation.team.calibration.rounds import left_to_judge, votes_by_participant
from corpora.models import Member


def progress_in(calibration: CalibrationRound) -> dict[str, Any]:
    """Tells of no label."""
    return {
        "id": calibration.pk,
        "number": calibration.number,
        "started_at": calibration.started_at,
        "closed_at": calibration.closed_at,
        "pairs": calibration.pairs.count(),
        "participants": votes_by_participant(calibration),
    }


def open_report(member: Member, calibration: CalibrationRound) -> dict[str, Any]:
    """Whoever still owes the round a vote gets no results, which would sway the rest of their votes."""
    facts = progress_in(calibration) | {"left": left_to_judge(calibration, Annotator.objects.of(member))}
    if facts["left"]:
        return facts | {"agreement": None, "complete": None, "leanings": [], "differences": []}
    results = open_results(member).filter(calibration=calibration)
    pairs = decided_pairs(member.project, results.order_by("position"))
    differences = [pair for pair in pairs if _dissent(pair) or pair["outcome"] == DISPUTED]
    return facts | {
        "agreement": agreement_of(member.project, results, calibration=calibration),
        "complete": len(pairs),
        "leanings": _leanings(calibration, results),
        "differences": sorted(differences, key=_dissent, reverse=True),
    }


def _dissent(pair: dict[str, Any]) -> int:
    labels = Counter(vote["label"] for vote in pair["votes"])
    return labels.total() - max(labels.values(), default=0)


def _leanings(calibration: CalibrationRound, results: PairQuerySet) -> list[dict[str, Any]]:
    """For each person: their positive and unsure votes, and how often nobody else gave their label."""
    names = dict(calibration.project.annotators.values_list("pk", "name"))
    counts: dict[str, Counter[str]] = {}
    for summary in results.values_list("ballot", flat=True):
        votes = read_summary(summary)
        given = Counter(label for _author, label in votes)
        for author, label in votes:
            counts.setdefault(names[author], Counter()).update(
                votes=1,
                positive=int(label in POSITIVE),
                unsure=int(label == UNSURE),
                alone=int(given[label] == 1 < len(votes)),
            )
    return [{"name": name, **counts[name]} for name in sorted(counts)]
