"""Other kinds of corpus, made from a gold set, so that the aligner is fitted on more than it was given."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from aligner.topics import NO_SIDE, Topic
from benchmarks.gold_sets import GoldSet

Random = np.random.Generator
_WORD = re.compile(r"\w+")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?”]) (?=[A-Z“])")
_MOST_SEGMENTS = 160


@dataclass(frozen=True)
class Piece:
    text: str
    # The gold set's segments that it was made from, each with its topic. Pieces with a common origin,
    # or with aligned origins, are aligned.
    origins: tuple[tuple[int, int], ...]


Documents = list[list[Piece]]


@dataclass(frozen=True, eq=False)
class Example:
    topic: Topic
    # For each two segments: 1 if aligned, 0 if not, NaN if unsure.
    truth: np.ndarray


class Source:
    def __init__(self, gold_set: GoldSet) -> None:
        self.topics, self.language = gold_set.topics, gold_set.language
        self._partners: dict[tuple[int, int], list[tuple[tuple[int, int], float]]] = {}
        for pairs, value in ((gold_set.gold.unsure, np.nan), (gold_set.gold.aligned, 1.0)):
            for topic, a, b in pairs:
                self._partners.setdefault((topic, a), []).append(((topic, b), value))
                self._partners.setdefault((topic, b), []).append(((topic, a), value))

    def documents(self, number: int) -> Documents:
        topic = self.topics[number]
        members = (np.flatnonzero(topic.documents == each).tolist() for each in np.unique(topic.documents))
        return [[Piece(topic.texts[index], ((number, index),)) for index in each] for each in members]

    def partners(self, piece: Piece) -> set[tuple[int, int]]:
        return {partner for origin in piece.origins for partner, _ in self._partners.get(origin, [])}

    def example(self, documents: Documents) -> Example:
        documents = [each for each in documents if each]
        pieces = [piece for each in documents for piece in each]
        places: dict[tuple[int, int], list[int]] = {}
        for place, piece in enumerate(pieces):
            for origin in piece.origins:
                places.setdefault(origin, []).append(place)
        truth = np.zeros((len(pieces), len(pieces)), np.float32)
        for origin, own in places.items():
            for partner, value in [*self._partners.get(origin, []), (origin, 1.0)]:
                cells = np.ix_(own, np.array(places.get(partner, []), int))
                truth[cells] = np.where(truth[cells] == 1, 1, value)
        numbers = np.repeat(np.arange(len(documents)), [len(each) for each in documents])
        texts = [piece.text for piece in pieces]
        return Example(Topic("", self.language, texts, numbers, np.full(len(texts), NO_SIDE)), truth)

    def originals(self) -> Iterator[Example]:
        return (self.example(self.documents(number)) for number in range(len(self.topics)))

    def variations(self, kind: str, segments: int, random: Random) -> Iterator[Example]:
        """Topics of one of the `KINDS`, with about this many segments in all."""
        while segments > 0:
            documents = self.some(random)
            for change, chance in KINDS[kind]:
                if documents and random.random() < chance:
                    documents = [each for each in change(documents, self, random) if each]
            if len(documents) > 1:
                # Long segments cost more.
                segments -= max(sum(1 + len(piece.text) // 300 for each in documents for piece in each), 15)
                yield self.example(documents)

    def some(self, random: Random) -> Documents:
        documents = self.documents(int(random.integers(len(self.topics))))
        if sum(map(len, documents)) <= _MOST_SEGMENTS:
            return documents
        chosen = random.permutation(len(documents))[: random.integers(2, 5)]
        return _excerpt([documents[each] for each in chosen], self, random, _MOST_SEGMENTS // len(chosen))


def _excerpt(documents: Documents, source: Source, random: Random, size: int) -> Documents:
    """A stretch of the first document, and of each other one the stretch that holds most of its partners."""
    start = random.integers(max(len(documents[0]) - size, 0) + 1)
    excerpts = [documents[0][start : start + size]]
    wanted = {partner for piece in excerpts[0] for partner in source.partners(piece)}
    for document in documents[1:]:
        hits = [bool(wanted.intersection(piece.origins)) + random.random() / 100 for piece in document]
        start = np.convolve(hits, np.ones(min(size, len(hits))), "valid").argmax()
        excerpts.append(document[start : start + size])
    return excerpts


def _shortened(documents: Documents, source: Source, random: Random) -> Documents:
    return _excerpt(documents, source, random, int(random.choice([1, 1, 2, 3, 5, 8])))


def _reworded(documents: Documents, source: Source, random: Random, most: float = 0.5) -> Documents:
    """Words of the last document give way to others, mostly from the same topic."""
    usual, salt = random.uniform(0.1, most), int(random.integers(2**30))
    words = _WORD.findall(" ".join(piece.text for each in documents for piece in each))

    def changed(piece: Piece) -> Piece:
        share = random.beta(4 * usual, 4 * (1 - usual))

        def word(match: re.Match[str]) -> str:
            if random.random() >= share:
                return match[0]
            if len(match[0]) <= 3 or random.random() < 0.25:
                return words[random.integers(len(words))]
            code = zlib.crc32(match[0].lower().encode(), salt + int(random.integers(2)))
            return "".join(chr(97 + (code >> 2 * place) % 26) for place in range(len(match[0])))

        return Piece(_WORD.sub(word, piece.text), piece.origins)

    return [*documents[:-1], [changed(piece) for piece in documents[-1]]]


def _sentences(document: list[Piece]) -> list[Piece]:
    """Long segments are cut into sentences, each with an origin of its own."""
    texts = [text for piece in document for text in _SENTENCE_BREAK.split(piece.text)][: _MOST_SEGMENTS // 2]
    return [Piece(text, ((-1, zlib.crc32(text.encode())),)) for text in texts]


def _parts(text: str, count: int, random: Random) -> list[str]:
    words = text.split()
    cuts = np.sort(random.permutation(np.arange(3, len(words) - 2, 3))[: count - 1]).tolist()
    parts = (words[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [" ".join(part).rstrip(",.") + "." for part in parts] if cuts else [text]


def _with_refrains(document: list[Piece], random: Random) -> list[Piece]:
    """Some passages come back, whole or nearly. Each time is a segment of its own."""
    for _ in range(random.integers(1, 4)):
        start = random.integers(len(document))
        passage = document[start : start + random.integers(1, 4)]
        for _ in range(random.integers(1, 5)):
            place, texts = random.integers(len(document) + 1), [each.text.split() for each in passage]
            share = random.choice([0, 0.3])
            texts = [[word for word in each if random.random() >= share] or each for each in texts]
            again = [Piece(" ".join(each), ((-2, int(random.integers(2**40))),)) for each in texts]
            document = document[:place] + again + document[place:]
    return document


def _rewritten(documents: Documents, source: Source, random: Random) -> Documents:
    """A document and a rewrite of it, which splits, drops, adds and rewords."""
    original = _sentences(documents[random.integers(len(documents))])
    if random.random() < 0.4:
        original = _with_refrains(original, random)
    strangers = _sentences(source.some(random)[0])
    splitting, adding = random.choice([0.03, 0.3, 0.8, 1.5, 2.5]), random.choice([0, 0.05, 0.2, 0.4])
    rewrite, padding = [], random.uniform(0, 1 + splitting)
    for piece in _thinned([original], source, random)[0] if random.random() < 0.6 else original:
        parts = _parts(piece.text, 1 + random.poisson(splitting * len(piece.text) / 120), random)
        for part in parts:
            filler = strangers[random.integers(len(strangers))].text.split()[: random.poisson(padding)]
            rewrite.append(Piece(" ".join([*filler, part]), piece.origins))
        while random.random() < adding:
            # An explanation borrows a few words from what it explains.
            added = _parts(strangers[random.integers(len(strangers))].text, 1 + int(splitting), random)[0]
            borrowed = random.permutation(piece.text.split())[: random.integers(3)]
            rewrite.append(Piece(" ".join([*borrowed, added]), ()))
    return _reworded([original, rewrite], source, random, 0.8) if rewrite else []


def _summarised(documents: Documents, source: Source, random: Random) -> Documents:
    """All the documents as one, and a few sentences that each fuse parts of some of theirs."""
    pieces = [piece for each in documents for piece in each]
    if np.mean([len(piece.text) for piece in pieces]) > 300:
        pieces = _sentences(pieces)
    appeal = np.array([len(piece.text) for piece in pieces]) ** 1.5
    places = random.choice(
        len(pieces), min(random.integers(4, 14), len(pieces) // 3), False, appeal / appeal.sum()
    )
    summary = []
    for place in np.sort(places) if random.random() < 0.4 else places:
        others = np.where(
            random.random(2) < 0.5, place + np.arange(1, 3), random.integers(len(pieces), size=2)
        )
        fused = [pieces[each % len(pieces)] for each in [place, *others][: random.integers(1, 4)]]
        text = " ".join(max(_parts(each.text, 2, random), key=len).rstrip(".") for each in fused)
        summary.append(Piece(f"{text}.", tuple(origin for each in fused for origin in each.origins)))
    return _reworded([pieces, summary], source, random, 0.75) if summary else []


def _joined(pieces: list[Piece]) -> Piece:
    return Piece(" ".join(each.text for each in pieces), tuple(o for each in pieces for o in each.origins))


def _in_sections(documents: Documents, source: Source, random: Random) -> Documents:
    """A few collections of long segments, each of which retells some of a common stock."""
    stock, size = dict[tuple, Piece](), int(random.integers(2, 12))
    for _ in range(random.integers(2, 8)):
        sentences = _sentences(source.some(random)[0])
        sections = (_joined(sentences[start : start + size]) for start in range(0, len(sentences), size))
        stock |= {each.origins: each for each in sections}

    def retold(piece: Piece) -> Piece:
        kept = [each for each in _SENTENCE_BREAK.split(piece.text) if random.random() < 0.75]
        return Piece(" ".join(kept) or piece.text, piece.origins)

    pieces = list(stock.values())[: _MOST_SEGMENTS // 3]
    collections = (_thinned([pieces], source, random)[0] for _ in range(random.integers(2, 5)))
    return [
        _reworded([[retold(piece) for piece in each]], source, random, 0.55)[0]
        for each in collections
        if each
    ]


def _thinned(documents: Documents, source: Source, random: Random) -> Documents:
    """Segments go, singly or in runs, so that others lose their partners."""

    def kept(document: list[Piece]) -> list[Piece]:
        share, run = random.uniform(0, 0.6), int(random.choice([1, 1, 2, 4]))
        stays = np.repeat(random.random(len(document)) >= share, run)
        return [piece for piece, stay in zip(document, stays, strict=False) if stay]

    return [kept(each) for each in documents]


def _merged(documents: Documents, source: Source, random: Random) -> Documents:
    """Neighbours are joined: longer sentences in one document, or paragraphs in all."""
    chance, everywhere = random.uniform(0.2, 0.7), random.random() < 0.5

    def joined(document: list[Piece]) -> list[Piece]:
        pieces = document[:1]
        for piece in document[1:]:
            if random.random() < chance:
                pieces[-1] = _joined([pieces[-1], piece])
            else:
                pieces.append(piece)
        return pieces

    return [joined(each) if everywhere or not place else each for place, each in enumerate(documents)]


def _with_strangers(documents: Documents, source: Source, random: Random) -> Documents:
    """Another topic's documents are added, beside these or at their ends."""
    present = {origin for each in documents for piece in each for origin in piece.origins}
    others = [
        [piece for piece in each if not present.intersection(piece.origins)] for each in source.some(random)
    ]
    if random.random() < 0.5:
        return documents + others
    return [each + (others[place] if place < len(others) else []) for place, each in enumerate(documents)]


def _collected(documents: Documents, source: Source, random: Random) -> Documents:
    """Many topics as one, some of them made into rewrites."""
    collected, present = [], set[tuple[int, int]]()
    size, rewriting = random.integers(100, 700), random.choice([0, 0, 0.7])
    for _ in range(20):
        more = _rewritten(documents, source, random) if random.random() < rewriting else documents
        collected += [[piece for piece in each if present.isdisjoint(piece.origins)] for each in more]
        present |= {origin for each in more for piece in each for origin in piece.origins}
        if sum(map(len, collected)) > size:
            break
        documents = source.some(random)
    return collected


def _shuffled(documents: Documents, source: Source, random: Random) -> Documents:
    def mixed(document: list[Piece]) -> list[Piece]:
        starts = random.permutation(np.arange(0, len(document), run))
        return [piece for start in starts for piece in document[start : start + run]]

    run = int(random.choice([1, 1, 3, 6]))
    return [mixed(each) for each in documents]


def _scattered(documents: Documents, source: Source, random: Random) -> Documents:
    """Each segment is a document of its own, on one side or on all."""
    whole = int(random.random() < 0.2)
    return documents[:whole] + [[piece] for each in documents[whole:] for piece in each]


# Each kind's changes, in order, with the chance that each is made.
KINDS: dict[str, list[tuple[Callable[[Documents, Source, Random], Documents], float]]] = {
    "changed": [
        (_shortened, 0.2),
        (_reworded, 0.4),
        (_thinned, 0.5),
        (_merged, 0.25),
        (_with_strangers, 0.15),
        (_shuffled, 0.2),
        (_scattered, 0.25),
    ],
    "rewrites": [(_rewritten, 1), (_merged, 0.15), (_shuffled, 0.08), (_scattered, 0.05)],
    "collections": [(_collected, 1), (_scattered, 0.75)],
    "summaries": [(_summarised, 1)],
    "sections": [(_in_sections, 1), (_shuffled, 0.5), (_scattered, 0.15)],
}
