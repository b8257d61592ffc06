"""The SVSM paper's Table 2 and Figure 1, for a project whose pairs have all been screened."""

from dataclasses import dataclass
from itertools import chain

from aligner.evaluation import RECALL_LEVELS, Evaluation
from aligner.figure import recall_figure
from annotation.exports.contents import Contents
from annotation.exports.paper_tables import PaperTable
from annotation.reports.recall.method_comparisons import evaluate_methods, gold_among
from common.wording import counted

_TITLES = {"cosine": "Cosine", "svsm": "SVSM", "blend": "Blend", "overlap": "Overlap"}


@dataclass(frozen=True)
class Comparison:
    tables: list[PaperTable]
    figure: str


def comparison_of(contents: Contents) -> Comparison | None:
    """None without an alignment to measure against."""
    project, results = contents.project, contents.results
    if not gold_among(results).exists():
        return None
    waiting = project.pairs.exclude(pk__in=results.values("pk"))
    topic_ids = list(project.topics.order_by("pk").values_list("pk", flat=True))
    found = {each.method: each for each in evaluate_methods(project, results, topic_ids, undecided=waiting)}
    methods = [found[name] for name in _TITLES]
    size = f"{counted(methods[0].positives, 'alignment')} among {counted(methods[0].pairs, 'pair')}"
    about = (
        f"Recall is of {size}. Screened-out pairs are assumed to be negative. Identical passages, and pairs "
        "that are disputed or lack votes, are left out. Blend is Monalign's ranking, without this project's "
        "labels."
    )
    figure = recall_figure(methods, f"{size}; screened-out pairs are assumed to be negative.")
    return Comparison([_by_threshold(methods, about), _by_recall(methods, about)], figure)


def _by_threshold(methods: list[Evaluation], about: str) -> PaperTable:
    """Overlap counts words, so it has thresholds of its own."""
    rows = []
    for *shares, overlap in zip(*(each.thresholds for each in methods), strict=True):
        cells = [[f"{each.retrieved:,}", f"{100 * each.recall:.2f}"] for each in (*shares, overlap)]
        rows.append([f"{shares[0].threshold:g}", *chain(*cells[:-1]), f"{overlap.threshold:g}", *cells[-1]])
    *titles, last = _TITLES.values()
    return PaperTable(
        "thresholds",
        f"The pairs that each method retrieves above a threshold T, and their recall in percent. {about}",
        rows,
        header=["T", *["pairs", "recall"] * len(titles), "T", "pairs", "recall"],
        groups=[("", 1), *((title, 2) for title in titles), (last, 3)],
    )


def _by_recall(methods: list[Evaluation], about: str) -> PaperTable:
    rows = [
        [
            _TITLES[each.method],
            *(f"{n:,}" if n else "not reached" for n in map(each.pairs_to_recall, RECALL_LEVELS)),
        ]
        for each in methods
    ]
    header = ["Method", *(f"{level}%" for level in RECALL_LEVELS)]
    return PaperTable(
        "recall", f"The pairs to judge, best first, until a recall is reached. {about}", rows, header
    )
