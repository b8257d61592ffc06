"""What a lead looks at. No page here makes a vote final: each shows the results that its reader knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import date, floatformat
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from annotation.core.results import known_results, open_results
from annotation.core.too_quick import LEAST_MS, MOST_MS
from annotation.models import SetAside, Vote
from annotation.reports.statistics.charts import BlockPlot, Grid, bar
from annotation.reports.statistics.contradictions import contradictions_in
from annotation.reports.statistics.document_map import Ties
from annotation.reports.statistics.forms import PairFilters
from annotation.reports.statistics.habits import habits_of
from annotation.reports.statistics.pages import results_page, topic_choice, vote_rows
from annotation.reports.statistics.pair_table import PairTable
from annotation.reports.statistics.quick_votes import quick_votes
from annotation.reports.statistics.trends import LEAST_BLOCK, Block, trends_of
from common.errors import InputError
from common.pages import back_or, number_in, page_of, require_valid
from corpora.access import lead_view, member_view, while_archived
from corpora.models import Document, Member, Project, Segment

_DOCUMENTS_ON_THE_MAP = 24
PAIRS_ON_A_PAGE = 50


@member_view
@while_archived
@require_POST
def catch_up(request: HttpRequest, member: Member) -> HttpResponse:
    open_results(member)
    return back_or(request, member.project.get_absolute_url())


@lead_view
def trends(request: HttpRequest, member: Member) -> HttpResponse:
    found = trends_of(member.project, known_results(member))
    method = request.GET.get("method", "")
    method = method if method in found.by_score else next(iter(found.by_score), "")
    context: dict[str, Any] = {"trends": found, "method": method, "least": LEAST_BLOCK}
    if found.over_time:
        context["over_time"] = BlockPlot(found.over_time, "positive_agreement", _times(found.over_time))
    if scored := found.by_score.get(method):
        labels = [floatformat((block.start + block.end) / 2, 2) for block in scored]
        context |= {"scored": scored, "by_score": BlockPlot(scored, "positive", labels)}
    return results_page(request, member, "reports/statistics/templates/trends.html", context)


def _times(blocks: Sequence[Block]) -> list[str]:
    pattern = "H:i" if blocks[-1].end - blocks[0].start < timedelta(days=1) else "j M"
    return [date(localtime(block.end), pattern) for block in blocks]


@lead_view
def annotators(request: HttpRequest, member: Member) -> HttpResponse:
    people = habits_of(member.project, known_results(member))
    slowest = max((person.seconds or 0 for person in people), default=0)
    rows = [
        (person, bar(person.seconds, slowest), bar(person.positive), bar(person.others_positive))
        for person in people
    ]
    decisions = SetAside.objects.filter(annotator__project=member.project)
    set_asides = decisions.select_related("annotator", "decided_by", "restored_by").order_by("pk")
    return results_page(
        request,
        member,
        "reports/statistics/templates/annotators.html",
        {"rows": rows, "set_asides": set_asides},
    )


@lead_view
def document_map(request: HttpRequest, member: Member) -> HttpResponse:
    results, topic = known_results(member), number_in(request, "topic")
    ties = Ties(member.project, results.filter(topic=topic) if topic else results)
    page, mapped = page_of(request, ties, 25), ties.best_tied(_DOCUMENTS_ON_THE_MAP)
    documents = _documents(member.project, [*mapped, *(end for tie in page for end in (tie.one, tie.other))])
    on_the_map = sorted((documents[pk] for pk in mapped), key=lambda each: (each.topic_id, each.pk))
    context = {
        "page": page,
        "rows": [(tie, documents[tie.one], documents[tie.other]) for tie in page],
        "grid": Grid(on_the_map, ties.among(mapped)),
        "most": _DOCUMENTS_ON_THE_MAP,
    }
    return results_page(
        request,
        member,
        "reports/statistics/templates/document_map.html",
        context | topic_choice(member.project, topic),
    )


def _documents(project: Project, ids: Iterable[int | None]) -> dict[int, Document]:
    return project.documents.select_related("topic").defer("text", "extra").in_bulk(set(ids) - {None})


@lead_view
def contradictions(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, contradictions_in(known_results(member)), 20)
    found = Segment.objects.with_documents().in_bulk({pk for each in page for pk in (each.a, each.b, each.c)})
    rows = [(each, {"A": found[each.a], "B": found[each.b], "C": found[each.c]}) for each in page]
    return results_page(
        request, member, "reports/statistics/templates/contradictions.html", {"page": page, "rows": rows}
    )


@lead_view
def quick(request: HttpRequest, member: Member) -> HttpResponse:
    results = known_results(member)
    found = list(quick_votes(member.project, results).values_list("pk", "annotator"))
    counts, chosen = Counter(annotator for _pk, annotator in found), number_in(request, "annotator")
    people = member.project.annotators.filter(pk__in=counts).order_by("name")
    page = page_of(request, [pk for pk, annotator in found if chosen in (None, annotator)], 25)
    context = {
        "page": page,
        "rows": vote_rows(member.project, results, list(page)),
        "people": [(person, counts[person.pk]) for person in people],
        "chosen": chosen,
        "least": LEAST_MS / 1000,
        "most": MOST_MS // 1000,
    }
    return results_page(request, member, "reports/statistics/templates/quick_votes.html", context)


@lead_view
def pairs(request: HttpRequest, member: Member) -> HttpResponse:
    table, filters, project = PairTable(member), PairFilters(request.GET), member.project
    try:
        found = table.ids(**require_valid(filters))
    except InputError as error:
        messages.error(request, str(error))
        found = []
    page = page_of(request, found, PAIRS_ON_A_PAGE)
    chosen = filters.cleaned_data
    context = {
        "filters": filters,
        "page": page,
        "rows": table.rows_of(list(page)),
        "is_blind": table.is_blind,
        "people": project.annotators.filter(Exists(Vote.objects.filter(author=OuterRef("pk")))).order_by(
            "name"
        ),
        "annotator": chosen.get("annotator"),
        "documents": _documents(project, (chosen.get("document"), chosen.get("other_document"))).values(),
    }
    return results_page(
        request,
        member,
        "reports/statistics/templates/pairs.html",
        context | topic_choice(project, chosen.get("topic")),
    )
