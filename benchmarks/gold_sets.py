"""The corpora with gold: DATA_FOLDER/alignment/NAME-LANGUAGE/ holds segments.jsonl and gold.tsv."""

import argparse
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from aligner.gold import Gold, GoldPair, read_gold
from aligner.pool import build_pool
from aligner.pools import Pairs, Pools
from aligner.topics import Topic, topics_of
from corpora.readers import ReadOptions, read_paths
from corpora.readers.files import SourceFile


@dataclass
class GoldSet:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def family(self) -> str:
        """Sets whose names start with the same word share their texts, and count as one corpus."""
        return self.name.partition("-")[0]

    @property
    def language(self) -> str:
        return self.name.rpartition("-")[2]

    @property
    def arguments(self) -> list[str]:
        """What a command needs to read this set."""
        return [str(self.folder / "segments.jsonl"), "--language", self.language]

    @cached_property
    def topics(self) -> list[Topic]:
        reading = read_paths([self.folder / "segments.jsonl"], ReadOptions(language=self.language))
        return topics_of(reading.documents, reading.sides, self.language)

    @cached_property
    def gold(self) -> Gold:
        return read_gold(SourceFile("gold.tsv", (self.folder / "gold.tsv").read_bytes()), self.topics)

    @cached_property
    def pools(self) -> Pools:
        return Pools([build_pool(topic) for topic in self.topics])

    def marked(self, pairs: list[GoldPair]) -> np.ndarray:
        """For each pair of the pools, whether it is one of these."""
        return np.isin(np.arange(len(self.pools)), self.pools.places(*self.pools.numbered(Pairs.of(pairs))))


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    return parser


def gold_sets(data: Path) -> list[GoldSet]:
    sets = [GoldSet(path.parent) for path in sorted(data.glob("alignment/*/gold.tsv"))]
    if not sets:
        raise SystemExit(f"{data} has no alignment/NAME-LANGUAGE/gold.tsv.")
    return sets
