"""Documents' names are unique within a topic, and segments' names within a reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from corpora.documents import SourceDocument, Span
from corpora.readers.reports import listing
from corpora.text.terms import fold


class _Names:
    """Gives out each name once, and `name-2`, `name-3` after that, avoiding the names yet to come."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = set(wanted)
        self._uses: Counter[str] = Counter()

    def claim(self, name: str) -> str:
        self._uses[name] += 1
        if self._uses[name] == 1:
            return name
        while (numbered := f"{name}-{self._uses[name]}") in self._wanted:
            self._uses[name] += 1
        return numbered


def plain_spelling(name: str) -> str:
    return " ".join(fold(name).split()).rstrip(".") or name


class Spellings:
    """A topic or side typed as `Flood` once and `flood` elsewhere would silently lose its pairs."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = dict.fromkeys(names)
        self._first = {plain_spelling(name): name for name in reversed(self.names)}

    def __contains__(self, name: str) -> bool:
        return plain_spelling(name) in self._first

    def of(self, name: str) -> str:
        return name if name in self.names else self._first.get(plain_spelling(name), name)


def unify_spellings(
    documents: list[SourceDocument], attribute: str, stored: Spellings, notices: list[str]
) -> None:
    """The project's spelling wins, and else the most frequent."""
    counts = Counter(getattr(document, attribute) for document in documents)
    usual: dict[str, str] = {}
    taken = {
        name: stored.of(name) if name in stored else usual.setdefault(plain_spelling(name), name)
        for name, _ in counts.most_common()
    }
    for document in documents:
        setattr(document, attribute, taken[getattr(document, attribute)])
    if changed := [f"{name} as {spelling}" for name, spelling in taken.items() if name != spelling]:
        notices.append(f"Taken for another spelling of the same {attribute}: {listing(changed)}.")


def name_documents(documents: list[SourceDocument], notices: list[str]) -> list[SourceDocument]:
    """Keep one of the same topic, side, name and text, and number those that share only a name."""
    distinct: dict[tuple[str, ...], SourceDocument] = {}
    topics, repeated, renamed = defaultdict(list), [], []
    for document in documents:
        if (
            distinct.setdefault((document.topic, document.side, document.name, document.text), document)
            is document
        ):
            topics[document.topic].append(document)
        else:
            repeated.append(document.name)
    for members in topics.values():
        names = _Names(document.name for document in members)
        for document in members:
            if (name := names.claim(document.name)) != document.name:
                renamed.append(f"{document.name} as {name}")
                document.name, document.has_made_up_name = name, True
    if repeated:
        notices.append(f"Given more than once, and read once: {listing(repeated)}.")
    if renamed:
        notices.append(f"Different documents had one name, so the later were renamed: {listing(renamed)}.")
    return list(distinct.values())


def name_segments(documents: list[SourceDocument], notices: list[str]) -> None:
    """`DOCUMENT:N` where the file gave no id, with `TOPIC/` in front in a document whose names collide."""
    names = [
        [span.name or f"{document.name}:{number}" for number, span in enumerate(document.segments, 1)]
        for document in documents
    ]
    uses = Counter(name for own in names for name in own)
    for document, own in zip(documents, names, strict=True):
        if any(uses[name] > 1 for name in own):
            own[:] = [
                name if span.name and uses[name] == 1 else f"{document.topic}/{name}"
                for name, span in zip(own, document.segments, strict=True)
            ]
    if max(uses.values(), default=0) > 1:
        unique = _Names(name for own in names for name in own)
        names = [[unique.claim(name) for name in own] for own in names]
    changed = []
    for document, own in zip(documents, names, strict=True):
        for number, (span, name) in enumerate(zip(document.segments, own, strict=True)):
            if span.name != name:
                document.segments[number] = Span(name, span.start, span.end)
                changed += [f"{span.name} as {name}"] if span.name else []
    if changed:
        notices.append(f"Segment ids that were used more than once were renamed: {listing(changed)}.")
