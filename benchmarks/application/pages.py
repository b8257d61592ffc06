"""Every page and every GET of the API, as routes.txt lists them, and the dearer ways to ask some."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.large_project import LargeProject
from benchmarks.application.line import Line
from tests.support.people import Person
from tests.support.routes import readings

BASELINE = "a bare view writes a row"
_LISTED = 12
# They show single predictions, of which a lead who judges is warned first.
_AFTER_A_WARNING = ("api-automatic-links", "api-own-model-disagreements")


def time_pages(installation: Installation, large: LargeProject) -> list[Figure]:
    """The slowest first. Each is the median of three requests."""
    baseline = Line(installation.bare.url).milliseconds("/", 200, {})

    def timed(name: str, address: str, person: Person, times: int) -> Figure:
        milliseconds = Line(installation.server.url, person.client).milliseconds(address, times)
        return Figure(name, milliseconds, "ms", baseline, BASELINE)

    first_searches = [
        timed(f"first search of the {kind}", address, large.lead, 1)
        for kind in ("segments", "documents")
        for address in [f"{large.lead.url(f'api-{kind}')}?search=wheat"]
    ]
    pages = [timed(f"GET {name}", address, person, 3) for name, address, person in addresses(large)]
    pages.sort(key=lambda page: -page.value)
    return [
        Figure("pages and calls timed", len(pages), ""),
        replace(pages[0], name="  the slowest"),
        replace(pages[0], name="  the median", value=median(page.value for page in pages)),
        *(
            replace(page, is_detail=place >= _LISTED and page.name not in ("GET project", "GET agreement"))
            for place, page in enumerate(pages)
        ),
        *first_searches,
    ]


def addresses(large: LargeProject) -> Iterator[tuple[str, str, Person]]:
    """The reader is a lead who judges too, for whom the pages have the most to work out."""
    topic = large.project.topics.latest("pk")
    one, other = topic.documents.order_by("pk")[:2]
    known = large.arguments | {
        "topic_id": topic.pk,
        "document_id": one.pk,
        "other_id": other.pk,
        "segment_id": one.segments.earliest("pk").pk,
        "delete-upload upload_id": one.upload_id,
        "api-upload-loss upload_id": one.upload_id,
    }
    people = {"admin": large.admin, "owner": large.crowd[0]}
    for name, address, reader in readings(known):
        yield name, address + "confirm=true" * (name in _AFTER_A_WARNING), people.get(reader, large.lead)
