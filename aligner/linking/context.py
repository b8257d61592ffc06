"""What the other pairs' chances and labels say of a pair. Its own label plays no part in any column."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from aligner.linking.contenders import Grid
from aligner.linking.order import Chains
from aligner.linking.wording import Columns, Wording

_SUREST = 1e-3


def context(grid: Grid, chains: Chains, wording: Wording, guess: np.ndarray, labels: np.ndarray) -> Columns:
    """`guess` has each pair's chance so far, and `labels` its label or NaN."""
    known = ~np.isnan(labels)
    chance = np.where(known, labels, guess)
    yield "guess", logit(guess.clip(_SUREST, 1 - _SUREST))
    yield from _rivals(grid, chance, guess)
    yield from _neighbours(grid, chance)
    yield from _order(grid, chains, chance, guess)
    yield from _documents(grid, chance, guess)
    yield from _paths(grid, wording.kinship, chance)
    for name, overlap in wording.overlaps.items():
        yield from ((f"{name}_{kind}", column) for kind, column in overlap.given(chance))
    yield from _lengths(grid, wording.lengths[grid.ends], chance, guess)
    yield from _continuations(grid, wording, chance)
    yield from _surprises(grid, np.where(known, labels - guess, 0), np.where(known, labels, 0), known)


def _root(values: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(values, 0))


def _rivals(grid: Grid, chance: np.ndarray, guess: np.ndarray) -> Columns:
    here, best = grid.in_document.others(chance), grid.in_document.best_other(chance)
    yield "partners_here", np.log1p(here)
    yield "best_rival", best
    yield "lead", np.tanh(np.log((guess + 0.01) / (best + 0.01)))
    yield "partners_elsewhere", np.log1p(_root(grid.in_topic.others(chance) - here) ** 2)
    yield "lead_in_topic", np.tanh(np.log((guess + 0.01) / (grid.in_topic.best_other(chance) + 0.01)))
    yield "both_taken", best.min(axis=0)
    yield "both_free", 1 - best.max(axis=0)
    near = np.maximum(grid.beside(chance, 0, -1), grid.beside(chance, 0, 1))
    yield "taken_far_away", np.maximum(best - near, 0)
    yield "joins_free", near * (1 - best[::-1])


def _neighbours(grid: Grid, chance: np.ndarray) -> Columns:
    before, after = grid.at(chance, -1, -1), grid.at(chance, 1, 1)
    yield "diagonal_before", before
    yield "diagonal_after", after
    for own, other in ((0, -1), (0, 1), (1, -1)):
        yield f"step_{own}_{other}", grid.beside(chance, own, other)
    yield "two_along", grid.beside(chance, 0, -2) + grid.beside(chance, 0, 2)
    yield "skip", grid.beside(chance, -1, -2) + grid.beside(chance, 1, 2)
    yield "two_diagonal", grid.at(chance, -2, -2) + grid.at(chance, 2, 2)
    behind, ahead = grid.beside(chance, 0, -1), grid.beside(chance, 0, 1)
    yield "enclosed", behind * ahead
    yield "on_path", np.maximum(before, behind.max(axis=0)) * np.maximum(after, ahead.max(axis=0))
    yield "corner", (behind[0] + ahead[0]) * (behind[1] + ahead[1])


def _order(grid: Grid, chains: Chains, chance: np.ndarray, guess: np.ndarray) -> Columns:
    width = grid.layout.size[grid.ends[::-1]]
    lift = 0.5 * np.log(width) + 0.5
    weights, own = (0.8 * logit(each.clip(_SUREST, 1 - _SUREST)) + lift for each in (chance, guess))
    posterior = chains.posterior(weights)
    yield "order_support", (posterior.support + np.log(width)).clip(-5, 7)
    yield "order_margin", (posterior.margin + own).clip(-10, 8)
    yield "order_chance", expit(posterior.margin + own)
    rivals = np.maximum(grid.in_document.others(posterior.chance), 0) / np.maximum(1 - posterior.chance, 1e-9)
    odds = np.exp((posterior.margin + own).clip(-30, 30))
    # Its chance if the segment is sure to have some partner.
    yield "order_share", odds / (odds + rivals + 0.01)
    # How much better the order explains the two documents' other links than chance does, for each link.
    odds = np.exp(weights) / width
    rows, counts = np.log1p(grid.in_document.total(odds)), grid.in_document.total(np.ones(1))
    unordered = np.stack([grid.of_documents.total(row) for row in rows / counts])
    unordered += np.log1p(grid.in_document.others(odds)) - rows
    gain = posterior.evidence + np.log(np.maximum(1 - posterior.chance, 1e-9)) - unordered + np.log(width)
    orderliness = np.tanh(gain.mean(axis=0) / (grid.of_documents.others(chance) + 4) / 2)
    yield "orderliness", orderliness
    # Order counts where there is order, which one hidden layer can't well work out for itself.
    ordered = np.maximum(orderliness, 0)
    yield "ordered_margin", ordered * (posterior.margin + own).clip(-10, 4)
    yield "ordered_off_path", ordered * guess * (1 - expit(posterior.margin + own).max(axis=0))
    yield "ordered_support", ordered * (posterior.support + np.log(width)).clip(-5, 7)


def _documents(grid: Grid, chance: np.ndarray, guess: np.ndarray) -> Columns:
    """The kind of alignment that these two documents have, from their own likely links."""
    total, size = grid.of_documents.total, grid.layout.size[grid.ends]
    links, sure = total(guess) + 2, guess**2
    has_partner = guess / np.maximum(grid.in_document.total(guess), 1)
    yield "share_aligned", np.stack([total(row) for row in has_partner]) / (size + 1)
    yield "sureness", (total(sure) + 1) / links
    yield "runs", total(guess * grid.at(guess, 1, 1)) / links
    yield "splits", np.stack([total(guess * row) for row in grid.beside(guess, 0, 1)]) / links
    segments = np.minimum(np.bincount(grid.ends.ravel(), np.tile(guess, 2), len(grid.layout)), 1)
    yield "topic_aligned", np.full(len(grid), segments.mean())
    yield "aligned_around", _around(grid, segments)


def _around(grid: Grid, of_segments: np.ndarray) -> np.ndarray:
    """The sum over the segments before and after each end."""
    index, layout = np.arange(len(grid.layout)), grid.layout
    before, after = np.roll(of_segments, 1), np.roll(of_segments, -1)
    return (before * (index > layout.first) + after * (index < layout.last))[grid.ends]


def _paths(grid: Grid, kinship: sparse.csr_array, chance: np.ndarray) -> Columns:
    """Partners that the two segments have in common, and likely links between segments that resemble them."""
    likely, size = chance > 0.03, len(grid.layout)
    half = sparse.csr_array((chance[likely], (grid.a[likely], grid.b[likely])), shape=(size, size))
    links = half + half.T
    common = grid.dots(links, links)
    yield "common_partners", np.log1p(common)
    yield "share_of_common_partners", _root(common / (grid.in_topic.others(chance).mean(axis=0) + 0.5))
    # This is the sum, over the pair's words, of how often they face each other in likely links.
    facing = grid.dots(kinship @ half, kinship)
    reach = (kinship @ links.sum(axis=1))[grid.ends]
    yield "word_pairs", _root(facing)
    yield "share_of_word_pairs", _root(facing / (np.sqrt(reach[0] * reach[1]) + 0.2))


def _lengths(grid: Grid, lengths: np.ndarray, chance: np.ndarray, guess: np.ndarray) -> Columns:
    """How the joined length of a segment's partners compares with what is usual in these two documents."""
    has_partner = guess / np.maximum(grid.in_document.total(guess), 1)
    aligned = np.stack([grid.of_documents.total(row) for row in has_partner * lengths]) + 200
    expected = lengths * aligned[::-1] / aligned
    others = np.maximum(grid.in_document.others(chance * lengths[::-1]), 0)
    joined = others + lengths[::-1]
    yield "joined_length", np.log(joined / lengths)
    yield "joined_misfit", np.abs(np.log(joined / expected))
    yield "room", np.tanh((expected - others) / lengths[::-1] / 2)
    yield "signed_growth", np.log(aligned[1] / aligned[0])


def _continuations(grid: Grid, wording: Wording, chance: np.ndarray) -> Columns:
    """Signs that the other text carries on from, or leads up to, a likely partner beside it."""
    behind, ahead = grid.beside(chance, 0, -1), grid.beside(chance, 0, 1)
    other, place = grid.ends[::-1], wording.place

    def beside(values: np.ndarray, step: int) -> np.ndarray:
        return np.stack([grid.at(values[0], 0, step), grid.at(values[1], step, 0)])

    earlier, later = beside(place, -1), beside(place, 1)
    yield "text_left_over", ahead * later - behind * earlier
    yield "in_sequence", wording.firmness * (behind * (place - earlier) + ahead * (later - place))
    runs_on, to_next = ~wording.is_sentence, np.sqrt(np.append(wording.kinship.diagonal(1), 0))
    yield "leads_in", ahead * runs_on[other]
    yield "led_in", behind * runs_on[other - 1]
    yield "cohesion", behind * to_next[other - 1] + ahead * to_next[other]


def _surprises(grid: Grid, surprise: np.ndarray, accepted: np.ndarray, known: np.ndarray) -> Columns:
    """How far the labels nearby differ from what was guessed of them."""
    count = known.astype(np.float64)
    yield "label_surprise", grid.in_topic.others(surprise) / np.sqrt(grid.in_topic.others(count) + 1)
    yield "label_surprise_here", np.tanh(grid.in_document.others(surprise))
    yield "label_accepted", np.log1p(_root(grid.in_topic.others(accepted)) ** 2)
    yield "label_rejected", np.log1p(_root(grid.in_topic.others(count - accepted)) ** 2)
    yield "label_both_accepted", np.minimum(grid.in_topic.others(accepted).min(axis=0), 1)
    in_documents = grid.of_documents.others
    yield "label_surprise_of_documents", in_documents(surprise) / (in_documents(count) + 4)
    yield "label_surprise_of_topic", (surprise.sum() - surprise) / (count.sum() - count + 6)
    of_segments = np.bincount(grid.ends.ravel(), np.tile(surprise, 2), len(grid.layout))
    yield "label_surprise_around", np.tanh(_around(grid, of_segments).sum(axis=0) / 2)
