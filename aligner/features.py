"""What can be said of a pair before any vote: its texts, its rivals, its neighbours and its place."""

from collections.abc import Iterator

import numpy as np

from aligner.cores import in_threads_if_many
from aligner.keys import find, pair_keys
from aligner.layout import Anchors, Layout
from aligner.similarity import dense_dot_products, similarities
from aligner.topics import Topic

Columns = Iterator[tuple[str, np.ndarray]]

# A softmax at this temperature turns a segment's scores into shares.
_TEMPERATURE = 0.06


def pair_features(topic: Topic, a: np.ndarray, b: np.ndarray, embeddings: np.ndarray | None) -> Columns:
    """Named columns in half precision. The pairs must be sorted by a and then by b.

    Names that start with `signed_` change sign when a and b are swapped; all others stay the same.
    """
    layout = Layout(topic.documents)
    measures = similarities(topic, a, b)
    score = np.sqrt(0.75 * measures["characters"] + 0.25 * measures["terms"])
    in_document = _Rivals(pair_keys(a, layout.document[b]), pair_keys(b, layout.document[a]))
    in_topic = _Rivals(a, b)
    share = np.sqrt(np.prod(in_document.shares(score), axis=0))
    families = (
        _likeness(measures, share),
        _rivalry("document", in_document, score),
        _rivalry("topic", in_topic, score),
        _neighbourhood(layout, a, b, {"score": score, "share": share}),
        _landmarks(layout, a, b, share * score),
        _documents(layout, a, b, score, share),
        _places(layout, a, b),
        _lengths(topic, a, b),
        _meaning(embeddings, in_document, a, b),
    )
    for columns in in_threads_if_many(len(a), _in_half_precision, families):
        yield from columns


def _in_half_precision(columns: Columns) -> list[tuple[str, np.ndarray]]:
    """Each as soon as it is made, so that a whole family waits in little memory."""
    return [(name, values.astype(np.float16)) for name, values in columns]


class _Rivals:
    """Pairs that compete for a segment. Results have two rows: as seen from a, and as seen from b."""

    def __init__(self, keys_a: np.ndarray, keys_b: np.ndarray) -> None:
        self._sets = np.unique(np.concatenate([keys_a, keys_b]), return_inverse=True)[1].reshape(2, -1)

    def total(self, values: np.ndarray) -> np.ndarray:
        weights = np.broadcast_to(values, self._sets.shape).ravel()
        return np.bincount(self._sets.ravel(), weights)[self._sets].astype(np.float32)

    def best(self, values: np.ndarray) -> np.ndarray:
        best = np.zeros(self._sets.max() + 1, values.dtype)
        np.maximum.at(best, self._sets.ravel(), np.broadcast_to(values, self._sets.shape).ravel())
        return best[self._sets]

    def shares(self, score: np.ndarray) -> np.ndarray:
        odds = np.exp(score / _TEMPERATURE)
        # "No partner" competes too, so a weak pair with no rivals doesn't get the whole share.
        return odds / (self.total(odds) + np.float32(np.exp(0.25 / _TEMPERATURE)))


def both_ends(name: str, of_a: np.ndarray, of_b: np.ndarray) -> Columns:
    yield f"{name}_low", np.minimum(of_a, of_b)
    yield f"{name}_high", np.maximum(of_a, of_b)
    yield f"signed_{name}", of_a - of_b


def _likeness(measures: dict[str, np.ndarray], share: np.ndarray) -> Columns:
    yield from measures.items()
    for name in ("characters", "terms", "phrases"):
        yield f"root_{name}", np.sqrt(measures[name])
    yield "share", share


def _rivalry(name: str, rivals: _Rivals, score: np.ndarray) -> Columns:
    best = rivals.best(score)
    yield from both_ends(f"{name}_best", *best)
    yield from both_ends(f"{name}_share", *np.sqrt(rivals.shares(score)))
    yield f"{name}_wins", (score >= best).sum(axis=0)
    count = rivals.total(np.ones(1))
    # A few typical rivals are added, so that the mean says little where there are few real ones.
    yield f"{name}_mean", ((rivals.total(score) + 0.5) / (count + 4)).mean(axis=0)
    yield f"{name}_rivals", np.log(np.minimum(count, 200)).mean(axis=0)


def _neighbourhood(layout: Layout, a: np.ndarray, b: np.ndarray, scores: dict[str, np.ndarray]) -> Columns:
    keys = pair_keys(a, b)
    padded = np.pad(np.stack(list(scores.values())), ((0, 0), (0, 1)))

    def at(step_a: int, step_b: int) -> np.ndarray:
        to_a, to_b, inside = layout.shifted(a, b, step_a, step_b)
        return padded[:, np.where(inside, find(keys, pair_keys(to_a, to_b)), -1)]

    before, after = at(-1, -1), at(1, 1)
    along_a, along_b = np.maximum(at(-1, 0), at(1, 0)), np.maximum(at(0, -1), at(0, 1))
    further = np.maximum.reduce([at(-2, -2), at(-1, -2), at(-2, -1)])
    further += np.maximum.reduce([at(2, 2), at(1, 2), at(2, 1)])
    against = np.maximum(at(1, -1), at(-1, 1))
    for row, name in enumerate(scores):
        yield f"diagonal_{name}_low", np.minimum(before[row], after[row])
        yield f"diagonal_{name}_high", np.maximum(before[row], after[row])
        yield from both_ends(f"beside_{name}", along_a[row], along_b[row])
        yield f"further_{name}", further[row]
        yield f"against_{name}", against[row]


def _landmarks(layout: Layout, a: np.ndarray, b: np.ndarray, confidence: np.ndarray) -> Columns:
    sure = confidence > 0.2
    for name, values in Anchors(layout, a[sure], b[sure]).features(a, b).items():
        yield f"likely_{name}", values


def _documents(layout: Layout, a: np.ndarray, b: np.ndarray, score: np.ndarray, share: np.ndarray) -> Columns:
    """How much the two documents have in common."""
    document_pairs = np.unique(pair_keys(layout.document[a], layout.document[b]), return_inverse=True)[1]
    in_common = np.bincount(document_pairs, score * share)[document_pairs]
    yield "documents_match", in_common / np.sqrt(layout.size[a] * layout.size[b])


def _places(layout: Layout, a: np.ndarray, b: np.ndarray) -> Columns:
    index = np.arange(len(layout)) - layout.first
    relative = (index + 0.5) / layout.size
    gap = np.abs(relative[a] - relative[b])
    yield "place_gap", gap
    yield "root_place_gap", np.sqrt(gap)
    yield "place", relative[a] + relative[b]
    yield from both_ends("from_start", np.log1p(index[a]), np.log1p(index[b]))
    yield from both_ends("opening", 1 / (1 + index[a]), 1 / (1 + index[b]))


def _lengths(topic: Topic, a: np.ndarray, b: np.ndarray) -> Columns:
    yield from both_ends("length", *np.log1p([len(text) for text in topic.texts])[np.stack([a, b])])
    yield from both_ends("words", *np.log1p(topic.content_words)[np.stack([a, b])])


def _meaning(embeddings: np.ndarray | None, rivals: _Rivals, a: np.ndarray, b: np.ndarray) -> Columns:
    meaning = np.zeros(len(a)) if embeddings is None else dense_dot_products(embeddings, a, b)
    yield "semantic", meaning
    yield "semantic_margin", meaning - rivals.best(meaning).mean(axis=0)
