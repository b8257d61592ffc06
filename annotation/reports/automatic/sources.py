"""A version's links and groups, by who made them."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from django.db.models import Count

from aligner.groups import GROUP_TYPES
from annotation.candidates.automatic.links import automatic_links
from annotation.models import AutomaticVersion, PairQuerySet
from annotation.reports.groups.gathering import AUTOMATIC, gatherings

# A group has the last source that any of its links has.
SOURCES = ("identical", "people", "imported", "automatic")


@dataclass(frozen=True)
class SourceCount:
    source: Annotated[str, "`identical`, `people`, `imported` or `automatic`."]
    links: int
    groups: Annotated[dict[str, int], "By type. A group with any automatic link is automatic."]

    @property
    def all_groups(self) -> int:
        return sum(self.groups.values())


def count_by_source(version: AutomaticVersion, results: PairQuerySet) -> list[SourceCount]:
    automatic = sum(len(links) for _topic, links in automatic_links(version, results))
    links, groups = Counter[str]({AUTOMATIC: automatic}), Counter[tuple[str, str]]()
    for settled_by, count in results.aligned().order_by().values_list("settled_by").annotate(Count("pk")):
        links[source_of(settled_by)] += count
    for gathering in gatherings(version.project, results, None, version):
        for pair in gathering.document_pairs():
            for group in gathering.groups(pair, with_automatic=True):
                sources = {source_of(link.settled_by) for link in group.links}
                groups[max(sources, key=SOURCES.index), group.type] += 1
    return [
        SourceCount(name, links[name], {kind: groups[name, kind] for kind in GROUP_TYPES}) for name in SOURCES
    ]


def source_of(settled_by: str) -> str:
    return settled_by if settled_by in SOURCES else "people"
