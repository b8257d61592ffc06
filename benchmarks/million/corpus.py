"""Originals and rewrites whose true links are known, made with a seed from the sentences of Reuters-21578.

Reuters has a fifth of the sentences that are needed. So each original changes many of its words throughout,
coins its own names and draws its own numbers: no text repeats, and the vocabulary grows as a real one does.
"""

import io
import json
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

Words = list[str]

_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9][.?!])\s+(?=[A-Z])")
_SENTENCES_IN_A_DOCUMENT = (21, 80)
# By their ranks in frequency: the words that stay as they are, and those that are replaced by new coinages.
_COMMON, _RARE = 150, 12_000
_CHANGED_IN_AN_ORIGINAL = 0.4
# What a rewrite does with a sentence, and how often.
_FATES = {"copied": 5, "reworded": 65, "split": 10, "joined": 5, "dropped": 15}
# For each sentence, the chances that a new one follows it, and that it moves elsewhere.
_ADDED, _MOVED = 0.1, 0.15
# The share of its words that a rewording replaces or leaves out is drawn between these.
_REWORDING = (0.2, 1.0)


@dataclass
class Corpus:
    # The folders `original` and `rewrite`, with a text file in each for every topic.
    zipped: bytes = b""
    segments: int = 0
    distinct_texts: int = 0
    text_bytes: int = 0
    links: set[int] = field(default_factory=set)


def link_key(one: str, other: str) -> int:
    """Of two texts, either way round."""
    return hash((min(one, other), max(one, other)))


def make_corpus(data: Path, document_pairs: int, seed: int = 1) -> Corpus:
    writer, corpus, buffer, seen = _Writer(_sentences(data), Random(seed)), Corpus(), io.BytesIO(), set[int]()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(document_pairs):
            original, rewrite, links = writer.document_pair()
            for side, texts in (("original", original), ("rewrite", rewrite)):
                archive.writestr(f"{side}/story-{number}.txt", "\n\n".join(texts) + "\n")
                corpus.segments += len(texts)
                corpus.text_bytes += sum(len(text.encode()) for text in texts)
                seen.update(map(hash, texts))
            corpus.links.update(link_key(*link) for link in links)
    corpus.zipped, corpus.distinct_texts = buffer.getvalue(), len(seen)
    return corpus


def _sentences(data: Path) -> list[Words]:
    """In the order of the stories, each once, and without the lines of tables."""
    with lzma.open(data / "scale/reuters.jsonl.xz") as file:
        texts = dict.fromkeys(
            each for line in file for each in _SENTENCE_BREAK.split(json.loads(line)["text"])
        )
    sentences = (re.findall(r"\w[\w',.-]*\w,?|\w", text) for text in texts if text.endswith("."))
    return [words for words in sentences if 8 <= len(words) <= 60]


def _text(words: Words) -> str:
    text = " ".join(words).rstrip(",")
    return f"{text[0].upper()}{text[1:]}."


class _Writer:
    def __init__(self, sentences: list[Words], chance: Random) -> None:
        self._sentences, self._chance = sentences, chance
        counts = Counter(word for words in sentences for word in words if word.isalpha())
        self._vocabulary = [word for word, _count in counts.most_common()]
        self._ranks = {word: rank for rank, word in enumerate(self._vocabulary)}

    def document_pair(self) -> tuple[list[str], list[str], list[tuple[str, str]]]:
        """The original's texts, the rewrite's, and the links between them."""
        size = self._chance.randint(*_SENTENCES_IN_A_DOCUMENT)
        sentences = self._new_sentences(size + size // 4)
        original, spare = sentences[:size], sentences[size:]
        rewrite, links = [], []
        for sources, words in self._rewritten(original, spare):
            place = self._chance.randint(0, len(rewrite)) if self._chance.random() < _MOVED else len(rewrite)
            rewrite.insert(place, _text(words))
            links += [(_text(source), rewrite[place]) for source in sources]
        return list(map(_text, original)), rewrite, links

    def _new_sentences(self, count: int) -> list[Words]:
        """They follow each other in Reuters, so that neighbours are rivals for a link."""
        start = self._chance.randrange(len(self._sentences) - count)
        run = self._sentences[start : start + count]
        changes = {word: self._changed(word) for word in dict.fromkeys(word for each in run for word in each)}
        return [[changes[word] for word in each] for each in run]

    def _changed(self, word: str) -> str:
        if word[0].isdigit():
            return re.sub(r"\d", lambda _digit: str(self._chance.randrange(10)), word)
        rank = self._ranks.get(word, 0)
        if rank < _COMMON or self._chance.random() > _CHANGED_IN_AN_ORIGINAL:
            return word
        if rank > _RARE:
            return word[: len(word) // 2 + 1] + self._like(word)[-4:].lower()
        return self._like(word)

    def _like(self, word: str) -> str:
        """A word that is about as frequent."""
        rank = self._ranks.get(word, _RARE)
        return self._vocabulary[self._chance.randint(rank // 2, min(2 * rank + 5, len(self._vocabulary) - 1))]

    def _rewritten(self, original: list[Words], spare: list[Words]) -> Iterator[tuple[list[Words], Words]]:
        """Each new sentence after those that it was made from."""
        waiting = original[::-1]
        while waiting:
            words, half = waiting[-1], len(waiting.pop()) // 2
            (fate,) = self._chance.choices(list(_FATES), list(_FATES.values()))
            if fate == "copied":
                yield [words], words
            elif fate == "split":
                yield [words], self._reworded(words[:half])
                yield [words], self._reworded(words[half:])
            elif fate == "joined" and waiting:
                following = waiting.pop()
                yield [words, following], self._reworded([*words[: half + 4], "and", *following[-12:]])
            elif fate != "dropped":
                turned = words[half:] + words[:half] if self._chance.random() < 0.25 else words
                yield [words], self._reworded(turned)
            if spare and self._chance.random() < _ADDED:
                yield [], self._reworded(spare.pop())

    def _reworded(self, words: Words) -> Words:
        words = list(words)
        count = max(round(len(words) * self._chance.uniform(*_REWORDING)), 1)
        for place in sorted(self._chance.sample(range(len(words)), count), reverse=True):
            is_left_out = len(words) > 4 and self._chance.random() < 0.25
            words[place : place + 1] = [] if is_left_out else [self._like(words[place])]
        return words
