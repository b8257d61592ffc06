"""Which two segments a row means: those with its ids, those with its texts, or new ones."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from django.utils.translation import gettext as _

from annotation.candidates.imports.entries import Entry
from common.errors import InputError
from common.formulas import unguarded
from corpora.documents import SourceDocument
from corpora.models import Project, Segment
from corpora.readers.drafts import PARAGRAPH_BREAK, joined_spans
from corpora.storing import layout_of

_BETWEEN_IDS = re.compile(r"\s*(?:\|+|<?-+>|[,;~+/&↔]|__|--)\s*|\s+(?:-\s+)?|[-_]")
_LONGEST_ITEM = 500
# Of a text that the project repeats more often, only these first places are tried.
_MOST_PLACES = 30


@dataclass(eq=False, slots=True)
class Passage:
    """A segment. A new one has no ids until it is stored, and a name only if the table gives one."""

    name: str
    text: str
    topic: str
    id: int = 0
    topic_id: int = 0
    document_id: int = 0
    retired: bool = False
    # Of a new one: 0 in the first column of texts, 1 in the second.
    end: int = 0


Ends = tuple[Passage, Passage]


def _plain(text: str) -> str:
    """The same for a text that went through a spreadsheet or our CSV export."""
    return unicodedata.normalize("NFC", " ".join(unguarded(text).split()))


class Matcher:
    def __init__(self, project: Project, entries: Sequence[Entry], topic: str) -> None:
        """`topic` is for new texts whose row names none."""
        topics = layout_of(project).topics
        self._topic = topics.of(topic)
        for entry in entries:
            entry.topic = topics.of(entry.topic)
        self._by_name: dict[str, Passage] = {}
        self._by_text: dict[str, list[Passage]] = defaultdict(list)
        # What two texts were taken for, whichever came first.
        self._taken: dict[tuple[str, ...], Ends] = {}
        self._new: dict[tuple[str, int | str, str], Passage] = {}
        self._shares_ids = _shares_ids(entries)
        # The lines whose texts stand in several places, and those whose ids have other texts.
        self.repeated: list[int] = []
        self.mismatched: list[int] = []
        self._load(project, entries)

    def _load(self, project: Project, entries: Sequence[Entry]) -> None:
        texts = {_plain(text) for entry in entries for text in entry.texts if text}
        names = {name for entry in entries for name in entry.ids}
        names.update(
            name for entry in entries if not any(entry.texts) for ids in _cuts(entry) for name in ids
        )
        fields = ("name", "text", "document__topic__name", "pk", "document__topic", "document", "retired")
        plain_texts = {}
        for row in Segment.objects.of(project).order_by("pk").values_list(*fields).iterator():
            passage = Passage(*row)
            if passage.name in names:
                self._by_name[passage.name] = passage
            if texts and not passage.retired and (plain := _plain(passage.text)) in texts:
                self._by_text[plain].append(passage)
                plain_texts[passage.id] = (plain, passage)
        self._paired: dict[tuple[str, ...], list[Ends]] = defaultdict(list)
        for a, b in project.pairs.order_by("serial").values_list("a", "b").iterator() if plain_texts else ():
            if a in plain_texts and b in plain_texts:
                (text_a, one), (text_b, other) = plain_texts[a], plain_texts[b]
                self._paired[tuple(sorted((text_a, text_b)))].append((one, other))

    def ends(self, entry: Entry) -> Ends:
        if not any(entry.texts):
            return _checked(*self._named(entry))
        if not all(entry.texts):
            raise InputError(_("One of the two texts is missing."))
        texts = [_plain(text) for text in entry.texts]
        one, other = (self._by_name.get(name) for name in entry.ids)
        if one and other:
            if [_plain(one.text), _plain(other.text)] == texts:
                return _checked(one, other)
            self.mismatched.append(entry.line)
        key = (entry.topic, *sorted(texts), *sorted(entry.ids if self._shares_ids else ()))
        if key not in self._taken:
            self._taken[key] = self._stored(entry, texts) or self._made(entry, texts)
        return self._taken[key]

    def _named(self, entry: Entry) -> list[Passage]:
        if not any(entry.ids) and entry.item:
            found = [ids for ids in _cuts(entry) if all(name in self._by_name for name in ids)]
            if len(found) != 1:
                message = _("The item %r is not two segment ids, such as a:1|b:4, and the row has no texts.")
                raise InputError(message % entry.item[:80])
            entry.ids = found[0]
        for name in entry.ids:
            if not name:
                raise InputError(_("The row doesn't name two segments."))
            if name not in self._by_name:
                raise InputError(_("The project has no segment named %r.") % name[:80])
        return [self._by_name[name] for name in entry.ids]

    def _stored(self, entry: Entry, texts: list[str]) -> Ends | None:
        """Two segments of one topic with these texts: a pair already if there is one, else the first."""
        found = self._paired.get(tuple(sorted(texts)), [])
        found = (
            [ends for ends in found if ends[0].topic == entry.topic] or found or self._places(entry, texts)
        )
        if len(found) > 1:
            self.repeated.append(entry.line)
        return found[0] if found else None

    def _places(self, entry: Entry, texts: list[str]) -> list[Ends]:
        places = [self._by_text.get(text, []) for text in texts]
        places = [[each for each in some if each.topic == entry.topic] or some for some in places]
        found = [
            (one, other)
            for one, other in product(*(some[:_MOST_PLACES] for some in places))
            if one.topic_id == other.topic_id and one is not other
        ]
        return [ends for ends in found if ends[0].document_id != ends[1].document_id] or found

    def _made(self, entry: Entry, texts: list[str]) -> Ends:
        topic = entry.topic or self._topic
        one, other = (
            self._in_topic(texts[end], topic, avoid=texts[1 - end])
            or self._new.setdefault(
                (topic, entry.ids[end] if self._shares_ids else end, texts[end]),
                Passage(entry.ids[end], entry.texts[end], topic, end=end),
            )
            for end in (0, 1)
        )
        return one, other

    def taken_ids(self) -> list[str]:
        """Those that new texts can't keep, as the project or another new text has them."""
        uses = Counter(passage.name for passage in self._new.values() if passage.name)
        return [name for name, count in uses.items() if count > 1 or name in self._by_name]

    def _in_topic(self, text: str, topic: str, avoid: str) -> Passage | None:
        """A text paired with itself needs two segments, so it is stored anew."""
        places = self._by_text.get(text, []) if text != avoid else []
        return next((each for each in places if each.topic == topic), None)


def _shares_ids(entries: Sequence[Entry]) -> bool:
    """Whether an id means one text in whichever column it stands, as in MSRP."""
    texts: dict[tuple[str, str], str] = {}
    return all(
        entry.ids[0] != entry.ids[1] and name and texts.setdefault((entry.topic, name), text) == text
        for entry in entries
        if all(entry.texts)
        for name, text in zip(entry.ids, map(_plain, entry.texts), strict=True)
    )


def _cuts(entry: Entry) -> list[tuple[str, str]]:
    """The ways to read an item as two ids."""
    item = "" if any(entry.ids) or len(entry.item) > _LONGEST_ITEM else entry.item
    return [(item[: gap.start()], item[gap.end() :]) for gap in _BETWEEN_IDS.finditer(item)]


def _checked(one: Passage, other: Passage) -> Ends:
    if one is other:
        raise InputError(_("A segment is paired with itself."))
    if one.topic_id != other.topic_id:
        message = _(
            "The segments are in different topics, %(one)r and %(other)r, and a pair never crosses topics."
        )
        raise InputError(message % {"one": one.topic, "other": other.topic})
    for passage in (one, other):
        if passage.retired:
            raise InputError(_("The segment %r has been retired.") % passage.name)
    return one, other


def new_documents(
    passages: Sequence[Passage], name: str, path: str, sides: Sequence[str]
) -> list[tuple[SourceDocument, list[Passage]]]:
    """In each topic, a document for each of the two columns of texts, with the passages that it holds."""
    groups = defaultdict(list)
    for passage in passages:
        groups[passage.topic, passage.end].append(passage)
    documents = []
    for (topic, end), members in sorted(groups.items(), key=lambda group: group[0][1]):
        own = f"{name}-{'ab'[end]}"
        spans = joined_spans([(each.name or f"{own}:{n}", each.text) for n, each in enumerate(members, 1)])
        text = PARAGRAPH_BREAK.join(each.text for each in members)
        side = sides[end] if len(sides) > 1 else ""
        documents.append((SourceDocument(own, text, spans, topic, side, path=path), members))
    return documents
