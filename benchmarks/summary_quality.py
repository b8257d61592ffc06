"""ROUGE of the three methods and of sumy's LexRank, and how well unrelated stories are kept apart.

python -m benchmarks.summary_quality DATA_FOLDER

DATA_FOLDER/summaries/NAME.jsonl has a topic a line: `topic`, `documents` (`id`, `text`) and `references`.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.lexrank import lexrank
from corpora.documents import SourceDocument
from corpora.readers import ReadOptions, read_paths
from summarizer.methods import METHODS, Settings
from summarizer.methods.pipeline import summarize, summarize_topics

WORD_LIMITS = {"neus": 60, "reviews": 50}
AT_LEAST = {"neus": (38.5, 16.4), "reviews": (30.0, 6.3)}
MIXTURES = 100


@dataclass
class Topic:
    documents: list[SourceDocument]
    references: list[str]


def read_topics(path: Path) -> list[Topic]:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    topics = {row["topic"]: Topic([], row["references"]) for row in rows}
    for document in read_paths([path], ReadOptions()).documents:
        topics[document.topic].documents.append(document)
    return list(topics.values())


def summaries_by(documents: list[SourceDocument], settings: Settings) -> list[list[str]]:
    """A topic that gets no summary is scored as an empty one."""
    summaries = (result.summary for result in summarize_topics(documents, settings))
    return [[sentence.text for sentence in summary.sentences] if summary else [] for summary in summaries]


def systems(topics: list[Topic], words: int) -> Iterator[tuple[str, list[list[str]]]]:
    everything = [document for topic in topics for document in topic.documents]
    for method in METHODS:
        settings = Settings(method=method, length=words)
        yield method, summaries_by(everything, settings)
        if method != "lead":
            yield f"{method}, topic alone", [summaries_by(topic.documents, settings)[0] for topic in topics]
    yield "LexRank", [lexrank(topic.documents, words) for topic in topics]


def rouge(summaries: list[list[str]], topics: list[Topic]) -> np.ndarray:
    """ROUGE-1 and ROUGE-2 F for each topic, averaged over its references."""
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    rows = []
    for sentences, topic in zip(summaries, topics, strict=True):
        scores = [scorer.score(reference, " ".join(sentences)) for reference in topic.references]
        rows.append(
            np.mean([(score["rouge1"].fmeasure, score["rouge2"].fmeasure) for score in scores], axis=0)
        )
    return 100 * np.array(rows)


def print_scores(name: str, topics: list[Topic]) -> bool:
    """Says whether coverage reaches its floor and beats both baselines."""
    print(f"\n{name}: {len(topics)} topics, {WORD_LIMITS[name]} words; ROUGE-1 / ROUGE-2 F")
    print(f"{'':24}{'all':>14}{'tuning half':>14}{'held-out half':>15}{'standard error, all':>21}")
    means = {}
    for system, summaries in systems(topics, WORD_LIMITS[name]):
        scores = rouge(summaries, topics)
        means[system] = scores.mean(axis=0)
        figures = [means[system], scores[::2].mean(axis=0), scores[1::2].mean(axis=0)]
        figures.append(scores.std(axis=0, ddof=1) / np.sqrt(len(scores)))
        cells = [f"{one:.1f} / {two:.1f}" for one, two in figures]
        print(f"{system:24}{cells[0]:>14}{cells[1]:>14}{cells[2]:>15}{cells[3]:>21}", flush=True)
    to_beat = np.max([AT_LEAST[name], means["lead"], means["LexRank"]], axis=0)
    return bool((np.minimum(means["coverage"], means["coverage, topic alone"]) > to_beat).all())


def print_mixtures(topics: list[Topic], documents_each: int) -> None:
    draw = random.Random(0)
    quoted = apart = 0
    for _ in range(MIXTURES):
        stories = [topic.documents[:documents_each] for topic in draw.sample(topics, 3)]
        documents = [document for story in stories for document in story]
        sections = summarize(documents, Settings()).sections
        told = [{documents[one.document_index].topic for one in section.sentences} for section in sections]
        quoted += len(set().union(*told)) == 3
        apart += len(set().union(*told)) == 3 and list(map(len, told)) == [1, 1, 1]
    print(
        f"3 random topics of {documents_each} document(s) each, mixed {MIXTURES} times: "
        f"all three quoted in {quoted}, as three sections in {apart}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().data / "summaries"
    sets = {name: read_topics(folder / f"{name}.jsonl") for name in WORD_LIMITS}
    missed = [name for name, topics in sets.items() if not print_scores(name, topics)]
    print("\nneus, held-out half, coverage, 100 words")
    for documents_each in (1, 3):
        print_mixtures(sets["neus"][1::2], documents_each)
    print(f"\nTargets missed on: {', '.join(missed)}" if missed else "\nTargets met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
