"""A lead's last word on a summary: striking, pinning and swapping sentences."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import InputError, Refused
from corpora.models import Document
from corpora.projects import lock_project
from summarizer.loading import load_documents
from summarizer.methods.edits import Edit, Kind, Place, within
from summarizer.methods.sentences import Sentence, sentences_of
from summarizer.methods.shortlist import Listed
from summarizer.methods.telling import extended_shortlist, told
from summarizer.methods.word_count import length_of
from summarizer.models import Source, StoredSummary

ACTIONS: dict[str, Kind | None] = {"strike": "struck", "pin": "pinned", "swap": "swapped", "undo": None}
MOST_EDITS = 200


class Named(NamedTuple):
    """A sentence as a request names it."""

    document_id: int
    start: int


@transaction.atomic
def edit_summary(
    *,
    stored: StoredSummary,
    action: str,
    sentence: Named,
    replaces: Named | None = None,
    seen: str | None = None,
) -> StoredSummary:
    """An edit takes the place of earlier ones that name its sentences. `seen` is the version begun from."""
    lock_project(stored.summary_job.project_id)
    current = StoredSummary.objects.select_related("summary_job").filter(pk=stored.pk).first()
    if current is None or not current.can_be_edited:
        raise Refused(
            _("Only a summary by coverage can be edited. If this is one, make it again."), "not_editable"
        )
    if seen not in (None, current.version):
        raise Refused(
            _("This summary has been edited meanwhile. Look at it, and try again."), "summary_edited"
        )
    if (action == "swap") != (replaces not in (None, sentence)):
        raise InputError(_("A swap, and nothing else, names another sentence that it replaces."))
    places = [_place_of(current, each) for each in (sentence, replaces) if each]
    edits = [edit for edit in current.decided if not {*places} & {*edit.places}]
    if kind := ACTIONS[action]:
        edits.append(
            Edit(kind, places[0], _first_wording(current.decided, places) if kind == "swapped" else None)
        )
    if len(edits) > MOST_EDITS:
        raise Refused(_("A summary takes up to %d edits.") % MOST_EDITS, "too_many_edits")
    _apply(current, edits)
    if kind in ("pinned", "swapped") and (needed := _pinned_length(current)) > current.summary.budget:
        message = _(
            "The pinned sentences would have a length of %(needed)s, and the summary may have %(budget)s. "
            "Take a pin back, or make the summary longer."
        )
        raise Refused(message % {"needed": needed, "budget": current.summary.budget}, "over_budget")
    current.edited_at = timezone.now()
    current.save()
    return current


def _first_wording(earlier: list[Edit], places: list[Place]) -> Place:
    """A second swap replaces what the first did, or that wording would come back."""
    new, old = places
    first = next((edit.replaces for edit in earlier if edit.sentence == old and edit.replaces), old)
    return old if first == new else first


def sentences_in(stored: StoredSummary, document_id: int) -> list[Sentence]:
    if document_id not in stored.document_ids:
        raise InputError(_("This summary was not made from that document."))
    return sentences_of(load_documents([document_id])[document_id], stored.summary.settings.language)


def _place_of(stored: StoredSummary, named: Named) -> Place:
    """The shortlist is asked first, as the document may have been cut anew since."""
    index = stored.document_ids.index(named.document_id) if named.document_id in stored.document_ids else -1
    for each in stored.summary.shortlist.sentences if stored.summary.shortlist else ():
        if (each.document_index, each.start) == (index, named.start):
            return Place(index, each.start, each.end)
    for sentence in sentences_in(stored, named.document_id):
        if sentence.start == named.start:
            return Place(index, sentence.start, sentence.start + len(sentence.text))
    raise InputError(_("No sentence of that document starts at %d.") % named.start)


def _apply(stored: StoredSummary, edits: list[Edit]) -> None:
    summary = stored.summary
    assert summary.shortlist is not None
    wanted = _listed(stored, (place for edit in edits for place in edit.places))
    stored.edits = [edit.to_json() for edit in edits]
    stored.keep(
        told(summary, extended_shortlist(summary.shortlist, wanted, summary.settings.language), edits=edits)
    )


def _listed(stored: StoredSummary, places: Iterable[Place]) -> list[Listed]:
    ids = {place: stored.document_ids[place.document_index] for place in places}
    texts = dict(Document.objects.filter(pk__in=ids.values()).values_list("pk", "text"))
    return [Listed(index, start, texts[pk][start:end]) for (index, start, end), pk in ids.items()]


def _pinned_length(stored: StoredSummary) -> int:
    pinned = _listed(stored, (edit.sentence for edit in stored.decided if edit.kind != "struck"))
    return sum(length_of(each.text, stored.summary.settings.unit) for each in pinned)


def inherit_edits(stored: StoredSummary) -> None:
    """A new run takes those of the summary of the same subject that was edited last."""
    job = stored.summary_job
    if stored.topic_id:
        same = Q(topic=stored.topic_id)
    elif job.source == Source.SEARCH:
        same = Q(summary_job__source=job.source, summary_job__query=job.query)
    else:
        same = Q(summary_job__source=job.source, summary_job__document_ids=job.document_ids)
    edited = StoredSummary.objects.filter(same, summary_job__project=job.project_id, edited_at__isnull=False)
    earlier = edited.only("document_ids", "edits", "edited_at").order_by("edited_at", "pk").last()
    if earlier and stored.can_be_edited:
        new = {pk: index for index, pk in enumerate(stored.document_ids)}
        indexes = {old: new[pk] for old, pk in enumerate(earlier.document_ids) if pk in new}
        _apply(stored, [edit.renumbered(indexes) for edit in within(earlier.decided, indexes)])
        stored.edited_at = earlier.edited_at
