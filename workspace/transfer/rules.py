"""Which models a project file carries, and what their definitions don't say.

Every field and foreign key of a carried model goes along by itself, and so does a many-to-many field
between two carried models. A field that holds ids outside a foreign key needs a line in `ids`.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from operator import index
from typing import Any

import numpy as np
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from aligner.audit import Stratum
from aligner.recall_check.estimates import Design
from annotation.core.pair_ids import give_ids
from annotation.exports.options import Options
from annotation.exports.releases.changes import ALIGNMENT, COUNTS
from annotation.exports.releases.freezing import TAKES
from annotation.labels import POSITIVE, read_summary, write_summary
from annotation.models import PREDICTION, Assignment
from annotation.review.schemes.questions import Question, read_questions
from summarizer.methods import Settings, Summary
from summarizer.methods.edits import Edit
from summarizer.methods.shortlist import Shortlist

# From an id on one side of the transfer to the id on the other. None where the row is not in the file.
Translate = Callable[[int], int | None]


@dataclass(frozen=True)
class Ids:
    """How to rewrite a value that holds ids of one model. `rewrite` raises on a bad value."""

    model: str
    rewrite: Callable[[Any, Translate], Any]
    # The id marks a point in time, and its own row may be gone or in another project.
    as_limit: bool = False


@dataclass(frozen=True)
class Rule:
    only: Q = field(default_factory=Q)
    order: tuple[str, ...] = ("pk",)
    # For new rows whose ids are not the database's to give.
    give_ids: Callable[[list], None] = lambda rows: None
    # Fields that start again from their defaults.
    without: tuple[str, ...] = ()
    # What is written in place of a field's own value.
    values: Mapping[str, Any] = field(default_factory=dict)
    ids: Mapping[str, Ids] = field(default_factory=dict)
    # What a JSON field must hold: a type, `[shape]`, `(shape, ...)` for a list of that length,
    # `{str: shape}` or a function that raises.
    # Without one, a field holds anything of the type of its default.
    shapes: Mapping[str, Any] = field(default_factory=dict)
    # Text in which people are named.
    mentions: tuple[str, ...] = ()
    # By JSON field, the key under which it may list people's names.
    name_lists: Mapping[str, str] = field(default_factory=dict)
    # Bytes in which people are named, so that a file with pseudonyms leaves these rows out.
    names_people: bool = False
    rows_at_once: int = 200


def _vote_summary(summary: str, translate: Translate) -> str:
    return write_summary((translate(author) or 0, label) for author, label in read_summary(summary))


def _links(links: list, translate: Translate) -> list:
    if any(label not in POSITIVE for _a, _b, label in links):
        raise ValueError
    translated = ([translate(a), translate(b), label] for a, b, label in links)
    return [link for link in translated if None not in link]


def _predictions(data: bytes, translate: Translate) -> bytes:
    stored = np.frombuffer(data, PREDICTION).tolist()
    if not all(a < b and 0 <= probability <= 1 for a, b, probability in stored):
        raise ValueError
    translated = ((translate(a), translate(b), probability) for a, b, probability in stored)
    return np.array([each for each in translated if None not in each], PREDICTION).tobytes()


def _fitted_model(model: dict) -> dict:
    """The datasheet names what it used."""
    names = [model.get("semantic_model", ""), *model.get("other_models", [])]
    if not all(isinstance(name, str) for name in names):
        raise ValueError
    return model


def _those_left(ids: list[int], translate: Translate) -> list[int]:
    return list(filter(None, map(translate, ids)))


def _in_place(ids: list[int | None], translate: Translate) -> list[int | None]:
    return [None if each is None else translate(each) for each in ids]


def _zero_for_gone(ids: list[int], translate: Translate) -> list[int]:
    return [translate(each) or 0 for each in ids]


def _stratum(fields: dict[str, Any]) -> Stratum:
    stratum = Stratum(**fields)
    if not 0 <= index(stratum.sampled) <= index(stratum.size) < 2**53 or not isinstance(
        stratum.start, int | None
    ):
        raise ValueError
    return stratum


def _amount(number: float) -> float:
    if not 0 <= number < 2**53:
        raise ValueError
    return number


def _design(design: dict[str, float]) -> dict[str, float]:
    return {name: _amount(design[name]) for name in Design.__annotations__}


def _questions(stored: list[dict[str, Any]]) -> list[Question]:
    questions = read_questions(stored)
    if list(map(asdict, questions)) != stored:
        raise ValueError
    return questions


def _ends(links: list[list[int]], translate: Translate) -> list[list[int]]:
    return [_zero_for_gone([a, b], translate) for a, b in links]


def _alignments(data: bytes, translate: Translate) -> bytes:
    translated = (
        (translate(a), translate(b), label) for a, b, label in np.frombuffer(data, ALIGNMENT).tolist()
    )
    return np.array([each for each in translated if None not in each], ALIGNMENT).tobytes()


def _reviewed(groups: list[list[int]], translate: Translate) -> list[list[int]]:
    return [[task, index(checksum)] for old, checksum in groups if (task := translate(old))]


def _release_options(options: dict[str, str]) -> dict[str, str]:
    if options != {name: getattr(Options.read(options), name) for name in TAKES}:
        raise ValueError
    return options


_SEGMENTS = Ids("corpora.Segment", _zero_for_gone)
_DOCUMENTS = Ids("corpora.Document", _those_left)
_LAST_SEGMENT = {
    "last_segment": Ids("corpora.Segment", lambda last, translate: translate(last) or 0, as_limit=True)
}
_LINKS = {"stored_links": Ids("corpora.Segment", _links)}
_RESERVED = (
    Assignment.objects.reserved().filter(pair=OuterRef("pk")).values("pair").annotate(count=Count("pk"))
)

CARRIED: dict[str, Rule] = {
    "corpora.Project": Rule(
        without=("deleted", "deleting"), shapes={"sides": [str], "renamed_labels": {str: str}}
    ),
    "corpora.GuidelineVersion": Rule(mentions=("author", "summary")),
    "corpora.Upload": Rule(
        only=Q(published_at__isnull=False),
        without=("report",),
        shapes={"files": [(str, int)]},
        name_lists={"options": "annotators"},
    ),
    "corpora.Topic": Rule(),
    "corpora.Document": Rule(only=Q(upload__published_at__isnull=False), shapes={"extra": {str: str}}),
    "corpora.Segment": Rule(only=Q(document__upload__published_at__isnull=False)),
    "annotation.Annotator": Rule(),
    # The record of how pairs were chosen. Without its candidates, a ranking is no longer the current one.
    "annotation.Ranking": Rule(without=("published_at", "curve", "refit_after_vote", "refit_labels")),
    "annotation.Selection": Rule(),
    "annotation.OwnModel": Rule(),
    "annotation.OwnPredictions": Rule(ids={"segments": Ids("corpora.Segment", _in_place)}),
    "annotation.Pair": Rule(
        order=("serial", "pk"),
        without=("serial",),
        give_ids=give_ids,
        values={"free_slots": F("free_slots") + Coalesce(Subquery(_RESERVED.values("count")), 0)},
        ids={"ballot": Ids("annotation.Annotator", _vote_summary)},
    ),
    # A UUID is unique on a server, and the file may come back to the one that it left.
    "annotation.Vote": Rule(without=("uuid",), shapes={"tags": [str]}, mentions=("note",)),
    "annotation.Verdict": Rule(mentions=("reason",)),
    # Reservations end with the move.
    "annotation.Assignment": Rule(only=Q(expires_at=None), without=("expires_at", "put_off_at")),
    "annotation.Sighting": Rule(),
    "annotation.CalibrationRound": Rule(),
    "annotation.Comparison": Rule(ids=_LINKS | {"decided": Ids("corpora.Segment", _those_left)}),
    "annotation.Finish": Rule(ids=_LINKS | _LAST_SEGMENT),
    "annotation.Proposal": Rule(),
    "annotation.ImportedPair": Rule(
        only=Q(upload__published_at__isnull=False), ids={"labels": Ids("annotation.Annotator", _vote_summary)}
    ),
    "annotation.Post": Rule(without=("uuid",), mentions=("text",)),
    "annotation.Tag": Rule(),
    "annotation.Example": Rule(mentions=("explanation",)),
    "annotation.Flag": Rule(mentions=("note",)),
    "annotation.Recut": Rule(),
    "annotation.Allotment": Rule(),
    "annotation.SetAside": Rule(mentions=("reason",)),
    "annotation.Audit": Rule(only=Q(drawn_at__isnull=False), shapes={"strata": [_stratum]}),
    "annotation.AuditPair": Rule(only=Q(audit__drawn_at__isnull=False)),
    "annotation.AutomaticRun": Rule(only=Q(published_at__isnull=False), shapes={"model": _fitted_model}),
    "annotation.TopicPredictions": Rule(
        only=Q(run__published_at__isnull=False), ids={"data": Ids("corpora.Segment", _predictions)}
    ),
    "annotation.AutomaticVersion": Rule(),
    "annotation.OpenedPredictions": Rule(),
    "annotation.PrecisionCheck": Rule(only=Q(drawn_at__isnull=False), ids=_LAST_SEGMENT),
    "annotation.CheckedPair": Rule(only=Q(precision_check__drawn_at__isnull=False)),
    "annotation.Screening": Rule(only=Q(listed_at__isnull=False), mentions=("question",)),
    "annotation.RecallCheck": Rule(only=Q(drawn_at__isnull=False), shapes={"design": _design}),
    "annotation.Task": Rule(
        only=Q(screening=None) | Q(screening__listed_at__isnull=False),
        ids={"candidates": _SEGMENTS},
    ),
    "annotation.Answer": Rule(without=("uuid",), ids={"kept": _SEGMENTS}, mentions=("note",)),
    "annotation.Scheme": Rule(shapes={"questions": _questions}, mentions=("author", "summary")),
    "annotation.Review": Rule(without=("basis",)),
    # The settled values are worked out again from the answers.
    "annotation.ReviewedGroup": Rule(
        without=("tally", "disputed", "decided"),
        ids={"a": _SEGMENTS, "b": _SEGMENTS, "links": Ids("corpora.Segment", _ends)},
    ),
    "annotation.GroupVerdict": Rule(mentions=("reason",)),
    "annotation.Objection": Rule(),
    "annotation.Release": Rule(
        only=Q(frozen_at__isnull=False),
        ids={
            "documents": _DOCUMENTS,
            "alignments": Ids("corpora.Segment", _alignments),
            "reviewed": Ids("annotation.Task", _reviewed),
        },
        shapes={
            "options": _release_options,
            "counts": lambda counts: [index(counts[name]) for name in COUNTS],
        },
        mentions=("note", "authors"),
    ),
    "annotation.ReleaseFile": Rule(only=Q(release__frozen_at__isnull=False), ids={"documents": _DOCUMENTS}),
    "annotation.ReleaseChunk": Rule(
        only=Q(file__release__frozen_at__isnull=False), names_people=True, rows_at_once=4
    ),
    "annotation.TaskSlot": Rule(only=Q(answer__isnull=False) | Q(excluded=True), without=("expires_at",)),
    "annotation.KeptPair": Rule(),
    "annotation.CheckedPassage": Rule(shapes={"weights": [_amount], "known": [int], "automatic": [int]}),
    "summarizer.SummaryJob": Rule(ids={"document_ids": _DOCUMENTS}, shapes={"options": Settings.from_json}),
    "summarizer.StoredSummary": Rule(
        ids={"document_ids": Ids("corpora.Document", _in_place)},
        shapes={"content": Summary.from_json, "shortlist": Shortlist.from_json, "edits": [Edit.from_json]},
    ),
}

LEFT_OUT = {
    "corpora.Member": "Accounts belong to a server.",
    "corpora.Invitation": "It is a secret, and leads to this server.",
    "corpora.UploadChunk": "Only an unfinished upload has any.",
    "corpora.IndexBlock": "Derived: bringing the project in makes them.",
    "annotation.TopicCandidates": "Derived: ranking again makes them.",
    "annotation.CandidateChunk": "Derived: ranking again makes them.",
    "annotation.PoolChunk": "Derived: ranking again makes them.",
    "annotation.Pilot": "Derived: comparing the methods again makes it.",
    "annotation.RecallEstimate": "Derived: the model estimates again.",
    "workspace.Arrival": "It is the transfer itself.",
    "workspace.ArrivalChunk": "It is the transfer itself.",
}
