"""Where a check of recall should look."""

from dataclasses import dataclass

from django.db.models import Q

from aligner.adaptive import rank_unasked
from aligner.pool import Pool
from aligner.pools import Labels, Pools
from aligner.recall_check.plan import Plan, plan_check
from annotation.candidates.automatic.links import automatic_links
from annotation.candidates.ranking.pools import Numbering
from annotation.core.blind_checks import topics_not_blind
from annotation.core.pair_ids import Ends
from annotation.models import AutomaticVersion, Origin, PairQuerySet, SettledBy


@dataclass(frozen=True)
class Links:
    """A version's automatic links, in the topics where people can check them blind."""

    ends: set[Ends]
    other_topics: set[int]
    left_out: int


def links_to_check(version: AutomaticVersion | None, results: PairQuerySet) -> Links:
    if version is None:
        return Links(set(), set(), 0)
    not_blind, ends, left_out = topics_not_blind(version.project), set[Ends](), 0
    for topic_id, found in automatic_links(version, results):
        if topic_id in not_blind:
            left_out += len(found)
        else:
            ends.update(found[["a", "b"]].tolist())
    return Links(ends, not_blind, left_out)


def telling_labels(numbering: Numbering, results: PairQuerySet) -> Labels:
    """Less those that people picked by eye. They are nearly all aligned, and would raise every chance."""
    picked = Q(origin__in=(Origin.RECALL, Origin.MANUAL)) | Q(settled_by=SettledBy.IDENTICAL)
    return numbering.labels(results.exclude(picked))


def plan_for(pools: list[Pool], numbering: Numbering, results: PairQuerySet, links: Links) -> Plan:
    """Its chances know nothing of any screening, whose misses the check must find."""
    decided = numbering.pairs(results.values_list("a", "b"))
    aligned = numbering.pairs(results.aligned().values_list("a", "b"))
    chances = rank_unasked(pools, telling_labels(numbering, results), decided)
    return plan_check(Pools(pools), chances, decided, aligned, numbering.pairs(links.ends))
