"""All that a table asks for, checked and compared with the project before anything is written."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from annotation.candidates.imports.entries import Entry, Judgment, Sheet
from annotation.candidates.imports.matching import Ends, Matcher, Passage
from annotation.candidates.imports.model_names import model_notices
from annotation.candidates.imports.options import AS_THEY_ARE, WorkOptions
from annotation.core.pair_ids import ends_of, ids_of
from annotation.models import Pair, Verdict, VerdictKind, Vote, VoteStatus
from common.errors import InputError
from common.label_words import fold_name
from corpora.models import Upload, UploadKind
from corpora.readers.files import split_extension
from corpora.readers.reports import listing
from corpora.readers.rows import Table

# No account's name has a space or brackets, so an imported annotator is never taken for a member.
_MARK = " (imported)"
_GOLD_AUTHOR = "gold"
_COUNTS = (
    *("new_pairs", "known_pairs", "unqueued"),
    *("new_labels", "known_labels", "changed_labels"),
)
_SAMPLE_PAIRS = 5
_SAMPLE_CHARACTERS = 400


@dataclass(slots=True)
class PlannedPair:
    ends: Ends
    score: float | None
    # By `author_key`, with the line of each.
    judgments: dict[str, tuple[Judgment, int]] = field(default_factory=dict)
    id: int = 0
    # Whether its imported votes or gold are to settle it.
    is_taken: bool = False
    was_taken: bool = False
    # The authors whose label the project has already.
    known: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[int, int]:
        one, other = self.ends
        return ends_of(one.id, other.id)


def author_name(annotator: str) -> str:
    return (annotator.removesuffix(_MARK) or _GOLD_AUTHOR) + _MARK


def author_key(annotator: str) -> str:
    return fold_name(author_name(annotator))


class Plan:
    def __init__(self, upload: Upload) -> None:
        self.upload, self.project = upload, upload.project
        self.options = WorkOptions(**upload.options)
        self.name = split_extension(posixpath.basename(upload.files[0][0]))[0]
        self.takes = upload.kind != UploadKind.PAIRS and self.options.settle == AS_THEY_ARE
        self.pairs: list[PlannedPair] = []
        self.counts: Counter[str] = Counter()
        self._failure = ""
        self._model_notices: list[str] = []
        self._sheet = Sheet(Table([], [], ""), upload.kind, self.options, self.project.with_partial)
        try:
            self._read()
        except InputError as error:
            self._failure = str(error)

    def _read(self) -> None:
        options, sheet = self.options, self._sheet
        sheet.load(self.upload)
        entries = sheet.entries()
        matcher = Matcher(self.project, entries, options.topic or self.name)
        pairs: dict[frozenset[Passage], PlannedPair] = {}
        for entry in entries:
            with sheet.noting(entry.line):
                ends = matcher.ends(entry)
                self._merge(pairs.setdefault(frozenset(ends), PlannedPair(ends, entry.score)), entry)
        self.pairs = list(pairs.values())
        self.identify(self.pairs)
        if authors := {judgment.annotator for entry in entries for judgment in entry.judgments}:
            self._model_notices = model_notices([*authors, self.name])
            sheet.table.notices += self._model_notices
        sheet.notice(_("The texts stand in several places, of which the first is taken:"), matcher.repeated)
        sheet.notice(_("The ids have other texts in the project, so the texts count:"), matcher.mismatched)
        if taken := matcher.taken_ids():
            message = _("These ids name other segments too, so new ones get their topic in front: %s.")
            sheet.table.notices.append(message % listing(taken))

    def _merge(self, pair: PlannedPair, entry: Entry) -> None:
        given = {author_key(judgment.annotator): judgment for judgment in entry.judgments}
        for author, judgment in given.items():
            first, line = pair.judgments.get(author, (judgment, entry.line))
            if first.label != judgment.label:
                message = _("%(who)s has another label for this pair on %(place)s %(line)d.")
                who = judgment.annotator or _("The gold")
                raise InputError(message % {"who": who, "place": self._sheet.table.place, "line": line})
        for author, judgment in given.items():
            pair.judgments.setdefault(author, (judgment, entry.line))

    @property
    def new_passages(self) -> list[Passage]:
        return list(dict.fromkeys(end for pair in self.pairs for end in pair.ends if not end.id))

    def identify(self, pairs: list[PlannedPair]) -> None:
        """Gives each the id that it has in the project."""
        ids = ids_of([pair.key for pair in pairs if all(pair.key)])
        for pair in pairs:
            pair.id = ids.get(pair.key, 0)

    def compare(self, pairs: list[PlannedPair]) -> None:
        """Finds what is new; once for each pair. It never looks at the team's labels."""
        self.identify(pairs)
        ids = [pair.id for pair in pairs if pair.id]
        known = Pair.objects.filter(pk__in=ids)
        stored = {row[0]: row for row in known.values_list("pk", "begun", "votes_needed", "calibration")}
        earlier = self._earlier_labels(ids)
        # These were meant for the team's own eyes.
        asked_for = stored.keys() - set(known.not_requested().values_list("pk", flat=True))
        for pair in pairs:
            pair.id, begun, needed, calibration = stored.get(pair.id, (0, False, 1, None))
            is_teams = begun or calibration is not None or pair.id in asked_for
            pair.was_taken = needed == 0
            pair.is_taken = pair.was_taken or (self.takes and not is_teams)
            self.counts["known_pairs" if pair.id else "new_pairs"] += 1
            self.counts["unqueued"] += bool(pair.id and needed and pair.is_taken)
            for author, (judgment, _line) in pair.judgments.items():
                before = earlier.get((pair.id, author))
                if before == judgment.label:
                    pair.known += (author,)
                    self.counts["known_labels"] += 1
                else:
                    self.counts["changed_labels" if before else "new_labels"] += 1

    def _earlier_labels(self, pair_ids: list[int]) -> dict[tuple[int, str], str]:
        rows: Any = Verdict.objects.filter(kind=VerdictKind.IMPORTED)
        if self.upload.kind == UploadKind.VOTES:
            rows = Vote.objects.filter(standing=VoteStatus.IMPORTED)
        rows = rows.filter(pair__in=pair_ids).order_by("pk")
        labels = rows.values_list("pair", "author__name", "label").iterator()
        return {(pair_id, author_key(name)): label for pair_id, name, label in labels}

    def obstacle(self) -> str:
        """Why nothing can be imported; empty if something can."""
        if obstacle := self._failure or self._sheet.why_not(has_pairs=bool(self.pairs)):
            return obstacle
        if self.project.pairs.count() + sum(not pair.id for pair in self.pairs) > settings.MAX_QUEUE_PAIRS:
            message = _(
                "The project would hold more than %s pairs, the limit set by MONALIGN_MAX_QUEUE_PAIRS."
            )
            return message % f"{settings.MAX_QUEUE_PAIRS:,}"
        return ""

    def report(self, new_segments: int) -> dict[str, Any]:
        """With no pair's label and no count by label, as the lead may be among those who judge afresh."""
        taken = sum(pair.is_taken for pair in self.pairs)
        return {
            "taken": taken,
            "for_the_team": len(self.pairs) - taken,
            **{name: self.counts[name] for name in _COUNTS},
            "new_segments": new_segments,
            "sounds_like_a_model": bool(self._model_notices),
            **self._sheet.report(),
        }

    def samples(self) -> list[list[str]]:
        return sample_texts(pair.ends for pair in self.pairs)


def sample_texts(pairs: Iterable[Ends]) -> list[list[str]]:
    return [[end.text[:_SAMPLE_CHARACTERS] for end in ends] for ends in islice(pairs, _SAMPLE_PAIRS)]
