"""Scoring one block of segments against all later ones, and keeping each segment's best partners in a heap.

numba renews a function's stored machine code when its own file changes, so all that these use is here.
"""

from typing import Any, NamedTuple

import numba
import numba.extending
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from aligner.kernel import Rows, compiled
from aligner.scoring import DECIMALS

# Segments in a block. Fewer read the topic more often, and more push the table out of the cache.
LANES = 128
_WORDS = LANES // 64
_MOST_NOTES = 2**16
_UNITS = 10.0**DECIMALS

# Pairs, and their scores in single precision.
Notes = tuple[np.ndarray, np.ndarray]
# Its type hints count an intrinsic's first parameter, which only numba passes.
intrinsic: Any = numba.extending.intrinsic


class Best(NamedTuple):
    """What all threads share. It has a row for each segment."""

    # A heap of the best partners so far.
    scores: np.ndarray
    partners: np.ndarray
    # What a rough score has to exceed.
    bars: np.ndarray
    # The heap's lock.
    in_use: np.ndarray


@intrinsic
def _score_lanes(
    typing: Any, table: Any, terms: Any, weights: Any, first: Any, end: Any, rough: Any
) -> tuple[Any, Any]:
    """`rough[:] = weights[first:end] @ table[terms[first:end]]`, with the sums kept in registers."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        table, terms, weights, first, end, rough = _unpacked(context, builder, signature, values)
        vector = ir.VectorType(ir.FloatType(), LANES)
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{LANES}f32"
        )
        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        rows = builder.bitcast(table, vector.as_pointer())
        with cgutils.for_range(builder, end, start=first) as loop:
            term, weight = (builder.load(builder.gep(each, [loop.index])) for each in (terms, weights))
            row = builder.load(builder.gep(rows, [builder.zext(term, first.type)]), align=4)
            weight = _in_every_lane(builder, builder.fptrunc(weight, ir.FloatType()))
            builder.store(builder.call(multiply_add, [weight, row, builder.load(total)]), total)
        builder.store(builder.load(total), builder.bitcast(rough, vector.as_pointer()), align=4)

    return numba.void(table, terms, weights, first, end, rough), write


@intrinsic
def _passing_lanes(
    typing: Any, rough: Any, lane_bars: Any, lane_groups: Any, bar: Any, group: Any
) -> tuple[Any, Any]:
    """A bit for each lane of `((rough > lane_bars) | (rough > bar)) & (lane_groups != group)`."""
    words = numba.types.UniTuple(numba.uint64, _WORDS)

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        *arrays, bar, group = _unpacked(context, builder, signature, values)
        rough, lane_bars, lane_groups = (
            builder.load(builder.bitcast(each, ir.VectorType(each.type.pointee, LANES).as_pointer()), align=4)
            for each in arrays
        )
        above = (builder.fcmp_ordered(">", rough, each) for each in (lane_bars, _in_every_lane(builder, bar)))
        apart = builder.icmp_signed("!=", lane_groups, _in_every_lane(builder, group))
        bits = builder.bitcast(
            builder.and_(builder.or_(*above), apart), ir.VectorType(ir.IntType(64), _WORDS)
        )
        parts = [builder.extract_element(bits, ir.IntType(32)(word)) for word in range(_WORDS)]
        return context.make_tuple(builder, words, parts)

    return words(rough, lane_bars, lane_groups, numba.float32, numba.int32), write


@intrinsic
def _lowest_bit(typing: Any, word: Any) -> tuple[Any, Any]:
    return numba.int64(word), lambda _context, builder, _signature, values: builder.cttz(
        *values, cgutils.true_bit
    )


@intrinsic
def _swap(typing: Any, flags: Any, place: Any, flag: Any) -> tuple[Any, Any]:
    """Sets a flag and gives what it was, as one step for all threads."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags, place, flag = _unpacked(context, builder, signature, values)
        return builder.atomic_rmw("xchg", builder.gep(flags, [place]), flag, "acq_rel")

    return numba.uint8(flags, numba.int64, numba.uint8), write


def _unpacked(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """With each array as the address of its first value."""
    return [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, numba.types.Array)
        else value
        for kind, value in zip(signature.args, values, strict=True)
    ]


def _in_every_lane(builder: Any, value: Any) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, LANES), None)
    first = builder.insert_element(blank, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


@numba.njit(inline="always")
def offer(scores: np.ndarray, partners: np.ndarray, own: int, score: float, partner: int) -> None:
    """Puts a partner into one segment's heap, which has its worst first. Of equals, the later is worse."""
    if score < scores[own, 0] or (score == scores[own, 0] and partner > partners[own, 0]):
        return
    place, child, size = 0, 1, scores.shape[1]
    while child < size:
        other = min(child + 1, size - 1)
        left, right = scores[own, child], scores[own, other]
        child += (right < left) | ((right == left) & (partners[own, other] > partners[own, child]))
        worse = scores[own, child]
        if score < worse or (score == worse and partner > partners[own, child]):
            break
        scores[own, place], partners[own, place] = worse, partners[own, child]
        place, child = child, 2 * child + 1
    scores[own, place], partners[own, place] = score, partner


@numba.njit(inline="always")
def _bar(score: float, slack: float) -> float:
    """A pair whose rough score is no higher can't equal this score. `slack` covers its relative error."""
    return (score - 1 / _UNITS) * slack


@compiled
def sift(
    start: int, first: int, table: np.ndarray, vectors: Rows, groups: np.ndarray, best: Best, slack: float
) -> tuple[int, Notes]:
    """Scores the block at `start` roughly against the segments from `first` on, until it has many notes.

    Returns where to go on, and the pairs that may be among the best of either of their segments.
    """
    (ends, terms, weights), bars, size = vectors, best.bars, min(LANES, len(groups) - start)
    rough, lane_groups = np.empty(LANES, np.float32), np.zeros(LANES, np.int32)
    lane_bars = np.full(LANES, np.inf, np.float32)
    lane_bars[:size], lane_groups[:size] = bars[start : start + size], groups[start : start + size]
    # Heaps of rough scores raise the block's own bars, so that most notes need no exact score.
    heaps = np.zeros((LANES, best.scores.shape[1]))
    unnamed = np.zeros(heaps.shape, np.int32)
    pairs, scores = np.empty((_MOST_NOTES, 2), np.int32), np.empty(_MOST_NOTES, np.float32)
    other, count = first, 0
    while other < len(groups) and count <= _MOST_NOTES - LANES:
        _score_lanes(table, terms, weights, ends[other], ends[other + 1], rough)
        words = _passing_lanes(rough, lane_bars, lane_groups, bars[other], groups[other])
        for word in range(_WORDS):
            bits = words[word]
            while bits:
                lane = 64 * word + _lowest_bit(bits)
                bits &= bits - np.uint64(1)
                # A segment of the block meets only those after it.
                if start + lane >= other:
                    break
                pairs[count, 0], pairs[count, 1], scores[count] = start + lane, other, rough[lane]
                count += 1
                if rough[lane] > lane_bars[lane]:
                    offer(heaps, unnamed, lane, np.float64(rough[lane]), 0)
                    lane_bars[lane] = max(lane_bars[lane], _bar(heaps[lane, 0] * slack, slack))
        other += 1
    # Another thread's update may be lost here, which only leaves a bar lower than it might be.
    for lane in range(size):
        bars[start + lane] = max(bars[start + lane], lane_bars[lane])
    return other, (pairs[:count], scores[:count])


@compiled
def confirm(
    start: int,
    notes: Notes,
    spread: np.ndarray,
    vectors: Rows,
    names: np.ndarray,
    threshold: float,
    best: Best,
    slack: float,
) -> None:
    """Scores the noted pairs that still pass a bar in double precision, and offers them to their heaps."""
    (ends, terms, weights), (pairs, rough), (scores, partners, bars, in_use) = vectors, notes, best
    for note in range(len(pairs)):
        one, other = pairs[note, 0], pairs[note, 1]
        if rough[note] <= min(bars[one], bars[other]):
            continue
        exact = 0.0
        for entry in range(ends[other], ends[other + 1]):
            exact += weights[entry] * spread[one - start, terms[entry]]
        exact = np.rint(exact * _UNITS) / _UNITS
        for own, partner in ((one, other), (other, one)):
            if exact > threshold and rough[note] > bars[own]:
                while _swap(in_use, own, 1):
                    pass
                offer(scores, partners, own, exact, names[partner])
                bars[own] = max(bars[own], _bar(scores[own, 0], slack))
                _swap(in_use, own, 0)
