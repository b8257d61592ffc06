"""What a check of recall shows, once its passages are read and what they kept is judged."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, cast

from django.db.models import Exists, OuterRef, QuerySet

from aligner.recall_check.automatic import Findings, corpus_f1, corpus_recall
from aligner.recall_check.estimates import Design, Measure, estimate_missed
from aligner.recall_check.losses import without_passages
from annotation.candidates.ranking.changes import segments_differ
from annotation.models import AutomaticVersion, KeptPair, Pair, PairQuerySet, RecallCheck
from annotation.reports.precision.findings import precision_of
from annotation.reports.recall.check.lists import ReadList, ShownPair, read_lists
from annotation.reports.recall.reach import Reach
from corpora.models import Project


@dataclass(frozen=True)
class WithLinks:
    """Of the verified alignments and the automatic links together, as they stood at the draw."""

    version: int
    verified: int
    links: int
    left_out: Annotated[int, "Further links, in topics where too few people could check blind."]
    recall: Measure
    f1: Annotated[Measure | None, "Null until the same version's precision has been checked in all topics."]


@dataclass(frozen=True)
class Recall:
    passages: int
    pairs: int
    gone: Annotated[int, "Further passages, which went with their segments before they were read."]
    hits: Annotated[int, "Alignments that the check found and that were not known."]
    doubtful: Annotated[int, "Kept pairs that are disputed or have gone. They count as missed."]
    known_shown: Annotated[int, "Known alignments that stood unmarked in the lists."]
    known_kept: Annotated[int, "Those of them that the checkers kept."]
    read_by_screener: Annotated[int, "Passages that were read by someone who had screened them."]
    verified: Annotated[int, "The verified alignments that `recall` is about."]
    recall: Measure
    with_links: WithLinks | None
    outdated: Annotated[bool, "Segments have come or gone since the draw."]


@dataclass(frozen=True)
class CheckReport:
    check: RecallCheck
    unread: int
    # Kept pairs without all their votes.
    waiting: int
    # None until nothing is left: the count so far would tempt a lead to stop at a good moment.
    result: Recall | None

    @cached_property
    def read(self) -> int:
        return self.check.tasks.answered().count()

    @property
    def passages(self) -> int:
        """Less those that went before they were read."""
        return self.read + self.unread


def standing_checks(project: Project) -> QuerySet[RecallCheck]:
    """Those that were drawn and not abandoned, newest first."""
    drawn = project.recall_checks.filter(drawn_at__isnull=False, abandoned_at=None)
    return drawn.select_related("ranking__project", "version").defer("ranking__curve").order_by("-pk")


def check_under_way(project: Project) -> RecallCheck | None:
    latest = standing_checks(project).first()
    is_open = latest and (latest.tasks.under_way().exists() or kept_pairs(latest).open().exists())
    return latest if is_open else None


def kept_pairs(check: RecallCheck) -> PairQuerySet:
    return Pair.objects.filter(pk__in=KeptPair.objects.filter(task__recall_check=check).values("pair"))


def reports_on(project: Project, results: PairQuerySet) -> list[CheckReport]:
    """Newest first."""
    return [report_on(check, results) for check in standing_checks(project)]


def finished_recall_checks(project: Project, results: PairQuerySet) -> list[RecallCheck]:
    """Newest first."""
    return [report.check for report in reports_on(project, results) if report.result]


def report_on(check: RecallCheck, results: PairQuerySet) -> CheckReport:
    unread = check.tasks.under_way().count()
    waiting = kept_pairs(check).exclude(Exists(results.filter(pk=OuterRef("pk")))).count()
    lists = [] if unread or waiting else read_lists(check, results)
    return CheckReport(check, unread, waiting, _recall(check, lists, results) if lists else None)


def _recall(check: RecallCheck, lists: list[ReadList], results: PairQuerySet) -> Recall:
    assert check.drawn_at is not None
    every = [pair for each in lists for pair in each.pairs]
    # What is left of a sample is still random, and stands for the passages that have gone too.
    design, scale = without_passages(cast(Design, check.design), check.size, check.size - len(lists))

    def weights(counts: Callable[[ShownPair], bool], among: list[ReadList] = lists) -> list[list[float]]:
        return [[scale * pair.weight for pair in each.pairs if counts(pair)] for each in among]

    hits = sum(pair.is_hit for pair in every)
    missed = estimate_missed(design, check.verified, weights(lambda pair: pair.was_missed))
    verified = Reach(check.ranking, check.drawn_at).count(results.aligned())
    if not missed.exact and verified >= check.verified + missed.high:
        # More has been found since than the check allowed for, so it can speak only of its own day.
        verified = check.verified + hits
    with_links, blind = None, [each for each in lists if each.checks_model]
    if check.version and check.links:
        findings = Findings(
            check.verified_beside_links,
            check.links,
            shown=weights(lambda pair: pair.is_link, blind),
            right=weights(lambda pair: pair.is_link and pair.is_hit and not pair.not_blind, blind),
            missed=weights(lambda pair: pair.was_missed and not pair.is_link, blind),
        )
        with_links = _with_links(check, check.version, design, findings, results)
    return Recall(
        passages=len(lists),
        pairs=len(every),
        gone=check.size - len(lists),
        hits=hits,
        doubtful=sum(pair.is_doubtful for pair in every),
        known_shown=sum(pair.was_known for pair in every),
        known_kept=sum(pair.was_known and pair.is_kept for pair in every),
        read_by_screener=sum(each.read_by_screener for each in lists),
        verified=verified,
        recall=_never_all(missed.recall(verified)),
        with_links=with_links,
        outdated=segments_differ(check.project, check.segments, check.drawn_at),
    )


def _with_links(
    check: RecallCheck, version: AutomaticVersion, design: Design, findings: Findings, results: PairQuerySet
) -> WithLinks:
    precision, f1 = precision_of(version, results), None
    if precision and not precision.left_out and not check.left_out:
        f1 = corpus_f1(design, findings, precision.share, precision.interval)
    recall = _never_all(corpus_recall(design, findings))
    return WithLinks(version.number, findings.verified, check.links, check.left_out, recall, f1)


def _never_all(recall: Measure) -> Measure:
    """A sample can't show that nothing is missing."""
    return replace(recall, bound_only=not recall.exact and (recall.bound_only or recall.value >= 1))
