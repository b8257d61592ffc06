"""Summaries as files: what the command writes, with a note on whatever is missing from it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.errors import Refused
from corpora.models import Document, Member, Topic
from jobs.models import State
from summarizer.methods import TopicResult
from summarizer.methods.render import as_markdown, as_text
from summarizer.models import StoredSummary, SummaryJob
from summarizer.reading import Reader

CONTENT_TYPES = {"txt": "text/plain", "md": "text/markdown", "json": "application/json"}


def summary_file(member: Member, stored: StoredSummary, extension: str) -> HttpResponse:
    return _file(member, [stored], stored.title, extension, as_list=False)


def job_file(member: Member, summary_job: SummaryJob, extension: str) -> HttpResponse:
    summaries = list(summary_job.summaries.order_by("title", "pk"))
    if not summaries:
        raise Refused(_("This job has no summary to download."), "no_summary")
    if summary_job.state == State.DONE:
        return _file(member, summaries, summary_job.title, extension, as_list=True)
    message = _(
        "This file is partial: its job has not finished (%(state)s). Topics in it: %(done)s of %(topics)s."
    )
    topics = Topic.objects.published().filter(project=summary_job.project_id).count()
    warning = message % {
        "state": summary_job.state.label.lower(),
        "done": f"{len(summaries):,}",
        "topics": f"{max(topics, len(summaries)):,}",
    }
    return _file(member, summaries, f"partial {summary_job.title}", extension, as_list=True, warning=warning)


def as_json(result: TopicResult, note: str) -> dict[str, Any]:
    content = result.to_json()
    return content | {"notices": [note, *content["notices"]]} if note else content


def _file(
    member: Member,
    summaries: Sequence[StoredSummary],
    title: str,
    extension: str,
    *,
    as_list: bool,
    warning: str = "",
) -> HttpResponse:
    if extension not in CONTENT_TYPES:
        raise Http404
    marked = Document.objects.filter(project=member.project_id, restricted=True)
    restricted, reader = set(marked.values_list("pk", flat=True)), Reader(member)
    results, notes = zip(*(_to_pass_on(reader, stored, restricted) for stored in summaries), strict=True)
    if extension == "json":
        values = [each | {"partial": warning} if warning else each for each in map(as_json, results, notes)]
        content = json.dumps(values if as_list else values[0], ensure_ascii=False, indent=2) + "\n"
    else:
        content = (as_markdown if extension == "md" else as_text)(results, notes, support=True)
        content = f"{warning}\n\n{content}" if warning else content
    name = "-".join(filter(None, ["summary", slugify(title, allow_unicode=True)[:60]]))
    disposition = content_disposition_header(True, f"{name}.{extension}")
    content_type = f"{CONTENT_TYPES[extension]}; charset=utf-8"
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def _to_pass_on(reader: Reader, stored: StoredSummary, restricted: set[int]) -> tuple[TopicResult, str]:
    """The result without the sentences of restricted documents, and its note."""
    if stored.error:
        return stored.result, ""
    summary = reader.read(stored).summary
    allowed = summary.without({index for index, pk in enumerate(stored.document_ids) if pk in restricted})
    notes = [stored.deletion_notice]
    if struck := sum(edit.kind == "struck" for edit in stored.decided):
        notes.append(
            ngettext("A lead has struck %d sentence.", "A lead has struck %d sentences.", struck) % struck
        )
    if withheld := len(summary.sentences) - len(allowed.sentences):
        message = ngettext(
            "%d sentence is left out, as its document is marked as not to be passed on.",
            "%d sentences are left out, as their documents are marked as not to be passed on.",
            withheld,
        )
        notes.append(message % withheld)
    return replace(stored.result, summary=allowed), " ".join(filter(None, notes))
