"""The topics on which summaries are scored. Every second one, from the first, is for tuning."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from corpora.documents import SourceDocument
from corpora.readers import ReadOptions, read_paths
from summarizer.methods.background import Background


@dataclass(frozen=True)
class SummarySet:
    data: Path
    name: str
    words: int

    @property
    def is_aligned(self) -> bool:
        return "-" in self.name

    @property
    def language(self) -> str:
        return self.name.rpartition("-")[2] if self.is_aligned else "en"

    @property
    def _path(self) -> Path:
        return self.data / (
            f"alignment/{self.name}/segments.jsonl" if self.is_aligned else f"summaries/{self.name}.jsonl"
        )

    @cached_property
    def topics(self) -> list[list[SourceDocument]]:
        topics = defaultdict(list)
        for document in read_paths([self._path], ReadOptions(language=self.language)).documents:
            topics[document.topic].append(document)
        return list(topics.values())

    @cached_property
    def background(self) -> Background:
        return Background.of((document for topic in self.topics for document in topic), self.language)

    @cached_property
    def references(self) -> dict[str, list[str]]:
        """By topic. Those of SPARK's stories are the summaries of spark-summary-en."""
        if not self.is_aligned:
            return {row["topic"]: row["references"] for row in _rows(self._path)}
        found = defaultdict(list)
        for row in _rows(self.data / "alignment/spark-summary-en/segments.jsonl"):
            if row["document"].endswith("-sum") and self.name.startswith("spark"):
                found[row["topic"]].append(row["text"])
        return {topic: [" ".join(sentences)] for topic, sentences in found.items()}

    @cached_property
    def gold(self) -> set[frozenset[str]]:
        """The names of the segments of each aligned pair."""
        lines = self._path.with_name("gold.tsv").read_text("utf-8").splitlines() if self.is_aligned else []
        rows = csv.DictReader(lines, delimiter="\t")
        return {frozenset((row["a"], row["b"])) for row in rows if row["label"] in ("similar", "partial")}


def _rows(path: Path) -> Iterator[dict]:
    return map(json.loads, path.read_text("utf-8").splitlines())


def summary_sets(data: Path) -> dict[str, SummarySet]:
    limits = {"neus": 60, "reviews": 50, "spark-news-en": 100, "cstnews-pt": 100}
    return {name: SummarySet(data, name, words) for name, words in limits.items()}


def mixtures(
    topics: list[list[SourceDocument]], documents_each: int, count: int
) -> Iterator[list[SourceDocument]]:
    """Each is the documents of three random topics."""
    draw = Random(0)
    for _ in range(count):
        yield [document for topic in draw.sample(topics, 3) for document in topic[:documents_each]]
