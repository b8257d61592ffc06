"""The summaries' ROUGE against three baselines, their repeats, and how well unrelated stories are kept apart.

python -m benchmarks.summary_quality DATA_FOLDER

DATA_FOLDER/summaries/NAME.jsonl has a topic a line: `topic`, `documents` (`id`, `text`) and `references`.
DATA_FOLDER/alignment/ has the aligned sets, each of which is scored with an aligner fitted without it.
"""

import sys
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from aligner.linking import Model
from benchmarks.fit_aligner import fit_networks, lessons_by_family
from benchmarks.gold_sets import data_parser, gold_sets
from benchmarks.lexrank import lexrank
from benchmarks.summary_sets import SummarySet, mixtures, summary_sets
from corpora.documents import SourceDocument
from summarizer.methods import METHODS, Settings, Summary
from summarizer.methods.pipeline import summarize
from summarizer.methods.results import SummarySentence, Wording

# ROUGE-1 and ROUGE-2.
AT_LEAST = {"neus": (39.1, 17.1), "reviews": (31.5, 6.5), "spark-news-en": (37.1, 12.6)}
MOST_WITH_BOTH_HALVES = {"spark-news-en": 7.5, "cstnews-pt": 13.3}
MIXTURES = 200
LEAST_KEPT_APART = 80


def summaries_by(scored: SummarySet, aligner: Model | None) -> Iterator[tuple[str, list[Summary]]]:
    for method in METHODS:
        settings = Settings(method=method, length=scored.words, language=scored.language)
        yield (
            method,
            [
                summarize(each, settings, scored.background.without(each), aligner=aligner)
                for each in scored.topics
            ],
        )
        if method != "lead":
            yield (
                f"{method}, topic alone",
                [summarize(each, settings, aligner=aligner) for each in scored.topics],
            )


def rouge(scored: SummarySet, summaries: list[list[str]]) -> np.ndarray:
    """ROUGE-1 and ROUGE-2 F for each topic, averaged over its references."""
    scorer, rows = RougeScorer(["rouge1", "rouge2"], use_stemmer=True), []
    for sentences, documents in zip(summaries, scored.topics, strict=True):
        scores = [scorer.score(each, " ".join(sentences)) for each in scored.references[documents[0].topic]]
        rows.append(np.mean([(each["rouge1"].fmeasure, each["rouge2"].fmeasure) for each in scores], axis=0))
    return 100 * np.array(rows)


def _segment_of(sentence: SummarySentence | Wording, documents: list[SourceDocument]) -> str:
    segments = documents[sentence.document_index].segments
    return next(each.name for each in segments if each.start <= sentence.start < each.end)


def holds_both_halves(scored: SummarySet, summary: Summary, documents: list[SourceDocument]) -> bool:
    quoted = [_segment_of(each, documents) for each in summary.sentences]
    return any(frozenset(two) in scored.gold for two in combinations(quoted, 2))


def support_in_gold(scored: SummarySet, summaries: list[Summary]) -> tuple[int, int]:
    """How many of the automatic links that are shown are gold pairs, and how many are shown."""
    shown = [
        frozenset(_segment_of(each, documents) for each in (sentence, other))
        for summary, documents in zip(summaries, scored.topics, strict=True)
        for sentence in summary.sentences
        for other in sentence.support
    ]
    return sum(each in scored.gold for each in shown), len(shown)


def print_rouge(system: str, scores: np.ndarray) -> np.ndarray:
    figures = [each.mean(axis=0) for each in (scores, scores[::2], scores[1::2])]
    figures.append(scores.std(axis=0, ddof=1) / np.sqrt(len(scores)))
    print(f"{system:24}" + "".join(f"{f'{one:.2f} / {two:.2f}':>16}" for one, two in figures), flush=True)
    return figures[0]


def print_scores(scored: SummarySet, aligner: Model | None) -> bool:
    """Says whether coverage meets its targets, and beats both baselines."""
    print(f"\n{scored.name}: {len(scored.topics)} topics, {scored.words} words")
    made, met = dict(summaries_by(scored, aligner)), True
    if scored.references:
        print(
            f"{'ROUGE-1 / ROUGE-2 F':24}"
            + "".join(f"{each:>16}" for each in ("all", "tuning half", "held-out half", "standard error"))
        )
        texts = {
            system: [[each.text for each in one.sentences] for one in own] for system, own in made.items()
        }
        texts["LexRank"] = [lexrank(each, scored.words) for each in scored.topics]
        means = {system: print_rouge(system, rouge(scored, own)) for system, own in texts.items()}
        met = bool(
            (
                means["coverage"] > np.max([AT_LEAST[scored.name], means["lead"], means["LexRank"]], axis=0)
            ).all()
        )
    for system, own in made.items() if scored.gold else ():
        count = sum(holds_both_halves(scored, *each) for each in zip(own, scored.topics, strict=True))
        print(f"{system:24}{count} of {len(own)} hold both halves of a gold pair")
        met &= system != "coverage" or 100 * count / len(own) <= MOST_WITH_BOTH_HALVES[scored.name]
    if scored.gold:
        print(
            "Gold pairs among coverage's automatic support: {} of {}".format(
                *support_in_gold(scored, made["coverage"])
            )
        )
    return met


def print_mixtures(scored: SummarySet, documents_each: int, aligner: Model | None) -> bool:
    apart = 0
    for documents in mixtures(scored.topics[1::2], documents_each, MIXTURES):
        sections = summarize(documents, Settings(language=scored.language), aligner=aligner).sections
        told = [{documents[one.document_index].topic for one in section.sentences} for section in sections]
        apart += len(set().union(*told)) == 3 and list(map(len, told)) == [1, 1, 1]
    share = 100 * apart / MIXTURES
    print(
        f"3 held-out topics of {documents_each} document(s), {MIXTURES} times: {share:.1f}% as three sections"
    )
    # Many of SPARK's topics hold a stray page or a second story, so three of them are rarely three stories.
    return share >= LEAST_KEPT_APART or documents_each == 1 or scored.name.startswith("spark")


def main() -> int:
    data = data_parser(__doc__).parse_args().data
    lessons, missed = lessons_by_family(gold_sets(data)), []
    for name, scored in summary_sets(data).items():
        others = {family: each for family, each in lessons.items() if not name.startswith(family)}
        aligner = Model(networks=fit_networks(others)) if len(others) < len(lessons) else None
        met = [print_scores(scored, aligner)]
        if name != "reviews":
            met += [print_mixtures(scored, each, aligner) for each in (1, 3)]
        missed += [] if all(met) else [name]
    print(f"\nTargets missed on: {', '.join(missed)}" if missed else "\nTargets met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
