"""Every page and every GET of the API that a lead can open in this project, as routes.txt lists them."""

import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from django.urls import reverse

from annotation.models import Selection
from benchmarks.application.figures import Figure
from benchmarks.million.team import Caller
from corpora.models import Project
from tests.support.routes import readings

MUST, AIM = 1000, 300
_LISTED = 10
_OF_THE_ALIGNMENT = ("automatic-documents", "api-automatic-links", "api-precision-check-costs")
# They give files.
_DOWNLOADS = ("pairs-to-score", "api-pairs-to-score")


def time_pages(lead: Caller, moment: str) -> list[Figure]:
    """The slowest first. Each is opened twice and the slower visit counts, so that no cache flatters it."""
    pages = [
        Figure(f"    {moment}: {name}", max(_visit(lead, address), _visit(lead, address)), "ms", target=MUST)
        for name, address in addresses(lead.person.project)
    ]
    pages = sorted((replace(page, aim=AIM) for page in pages), key=lambda page: -page.value)
    return [
        Figure(f"the lead's pages and calls {moment}", len(pages), ""),
        replace(pages[0], name=f"  the slowest {moment}"),
        replace(pages[0], name=f"  the median {moment}", value=median(page.value for page in pages)),
        Figure(f"  those past the aim {moment}", sum(page.value > AIM for page in pages), ""),
        *(replace(page, is_detail=place >= _LISTED) for place, page in enumerate(pages)),
    ]


def _visit(lead: Caller, address: str) -> float:
    start = time.perf_counter()
    lead.request("GET", address)
    return 1000 * (time.perf_counter() - start)


def addresses(project: Project) -> Iterator[tuple[str, str]]:
    """Less those of things that this project lacks, such as a summary or a release."""
    own = (reverse("project", args=[project.pk]), reverse("api-project", args=[project.pk]))
    lists = (reverse("projects"), reverse("api-projects"))
    for name, address, reader in readings(_arguments(project), only_known=True):
        is_of_the_project = address.startswith(own) or address.rstrip("?") in lists
        needs_alignment = name in _OF_THE_ALIGNMENT
        if needs_alignment and not project.automatic_versions.exists():
            continue
        if is_of_the_project and reader != "admin" and name not in _DOWNLOADS:
            yield name, address + "confirm=true" * (name == "api-automatic-links")


def _arguments(project: Project) -> dict[str, object]:
    topic, ranking = project.topics.latest("pk"), project.rankings.current()
    one, other = topic.documents.order_by("pk")
    return {
        "project_id": project.pk,
        "topic_id": topic.pk,
        "document_id": one.pk,
        "other_id": other.pk,
        "segment_id": one.segments.earliest("pk").pk,
        "ranking_id": ranking.pk,
        "selection_id": Selection.objects.filter(ranking__project=project).earliest("pk").pk,
        "job_id": project.jobs.earliest("pk").pk,
        "pair_id": project.pairs.complete().filter(votes_needed__gt=0).earliest("pk").pk,
        "member_id": project.members.latest("pk").pk,
        "annotator_id": project.annotators.latest("pk").pk,
        **{
            f"{name} upload_id": one.upload_id
            for name in ("preview", "delete-upload", "api-upload", "api-upload-loss", "api-upload-documents")
        },
    }
