"""Writing a plan's pairs and their labels, some pairs at a time."""

from collections.abc import Iterator
from itertools import count

from django.utils.translation import gettext as _

from annotation.candidates.imports.plans import Plan, PlannedPair, author_key, author_name
from annotation.core.pairs import add_pairs, ask_for_votes
from annotation.labels import write_summary
from annotation.models import Annotator, ImportedPair, Origin, Pair, Verdict, VerdictKind, Vote, VoteStatus
from common.errors import InputError
from common.label_words import fold_name
from common.transactions import BATCH_ROWS, batches
from corpora.models import UploadKind
from corpora.projects import lock_project

# Pairs and labels together. A larger table in one transaction would keep votes waiting.
MOST_ROWS_AT_ONCE = 5000


class PairStore:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._project = plan, plan.project
        self._positions = count(self._project.pairs.last_position() + 1)
        known = self._project.annotators.filter(user=None).values_list("name", "pk")
        self._authors = {fold_name(name): pk for name, pk in known}
        # An annotator is named as the table first spells it.
        self._spellings = {
            author: judgment.annotator
            for pair in reversed(plan.pairs)
            for author, (judgment, _line) in pair.judgments.items()
        }

    def steps(self) -> list[list[PlannedPair]]:
        """The pairs for each transaction. A pair is never parted from its labels."""
        pairs = self._plan.pairs
        if self._plan.upload.kind != UploadKind.PAIRS:
            # A table of judged pairs is often sorted by label, which the queue must not give away.
            pairs = sorted(pairs, key=lambda pair: hash(pair.key))
        return [pairs] if sum(map(_rows, pairs)) <= MOST_ROWS_AT_ONCE else list(_in_steps(pairs))

    def store(self, pairs: list[PlannedPair]) -> None:
        """Call in a transaction. The team may have worked since the last one, so it compares afresh."""
        lock_project(self._project.pk)
        self._plan.compare(pairs)
        new = [pair for pair in pairs if not pair.id]
        self._add(new)
        self._add_authors({author for pair in pairs for author in pair.judgments})
        self._record(pairs, {pair.id for pair in new})
        self._label(pairs)
        ask_for_votes(self._project.pk, {pair.id: 0 for pair in pairs if pair.is_taken})

    def _add(self, new: list[PlannedPair]) -> None:
        for batch in batches(new):
            ids = add_pairs(self._project, [self._row(pair) for pair in batch])
            if len(ids) < len(batch):
                raise InputError(_("A segment was retired during the import. Try again."))
            # Someone who has compared the two documents side by side has voted on it by now.
            begun = set(Pair.objects.filter(pk__in=ids.values(), begun=True).values_list("pk", flat=True))
            for pair in batch:
                pair.id = ids[pair.key]
                pair.is_taken = pair.is_taken and pair.id not in begun

    def _row(self, pair: PlannedPair) -> Pair:
        a, b = pair.key
        return Pair(
            project_id=self._project.pk,
            topic_id=pair.ends[0].topic_id,
            a_id=a,
            b_id=b,
            origin=Origin.IMPORTED,
            score=pair.score,
            position=next(self._positions),
        )

    def _record(self, pairs: list[PlannedPair], added: set[int]) -> None:
        """Before the labels, so that those older than a pair's first record are known to have none."""
        ImportedPair.objects.bulk_create(
            ImportedPair(
                upload=self._plan.upload,
                pair_id=pair.id,
                labels=write_summary(
                    (self._authors[key], each.label) for key, (each, _line) in pair.judgments.items()
                ),
                added=pair.id in added,
                took=pair.is_taken and self._plan.takes,
                was_taken=pair.was_taken,
            )
            for pair in pairs
        )

    def _label(self, pairs: list[PlannedPair]) -> None:
        upload = self._plan.upload
        judgments = [
            ({"pair_id": pair.id, "author_id": self._authors[author], "label": judgment.label}, judgment.note)
            for pair in pairs
            for author, (judgment, _line) in pair.judgments.items()
            if author not in pair.known
        ]
        if upload.kind == UploadKind.GOLD:
            Verdict.objects.bulk_create(
                Verdict(kind=VerdictKind.IMPORTED, reason=note, **fields) for fields, note in judgments
            )
        else:
            # Jobs are numbered in order, so a later import's vote has the higher sequence.
            Vote.objects.bulk_create(
                Vote(standing=VoteStatus.IMPORTED, sequence=upload.job_id or 0, note=note, **fields)
                for fields, note in judgments
            )

    def _add_authors(self, authors: set[str]) -> None:
        missing = [
            Annotator(project=self._project, name=author_name(self._spellings[author]))
            for author in sorted(authors)
            if author not in self._authors
        ]
        self._authors |= {author_key(each.name): each.pk for each in Annotator.objects.bulk_create(missing)}


def _rows(pair: PlannedPair) -> int:
    return 1 + len(pair.judgments)


def _in_steps(pairs: list[PlannedPair]) -> Iterator[list[PlannedPair]]:
    step, rows = list[PlannedPair](), 0
    for pair in pairs:
        if rows >= BATCH_ROWS:
            yield step
            step, rows = [], 0
        step.append(pair)
        rows += _rows(pair)
    yield step
