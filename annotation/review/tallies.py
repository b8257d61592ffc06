"""What one group's answers come to, and what they add to the figures."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

from annotation.review.edits import Edit, Place, boundaries, overlap
from annotation.review.schemes.questions import CHOICE, EDITS, RATING, SEVERAL, Question
from annotation.review.values import Values

# Its kind, a question's id, and what the kind says. `figures.measuring` adds them up.
Fact = tuple[Any, ...]
# The ways in which two reviewers' edits are matched.
MATCHINGS = ("boundaries", "labelled", "own")


@dataclass(frozen=True)
class Given:
    reviewer: int
    values: Values
    # Those that this reviewer was asked, by id.
    questions: dict[str, Question]
    proposed: list[Place]

    def was_offered(self, question: Question, option: str) -> bool:
        return option in self.questions[question.id].option_ids


def agreed_values(questions: Iterable[Question], answers: Sequence[Given]) -> tuple[Values, list[str]]:
    """What needs no verdict, and the ids of the questions that do. Ratings are averaged."""
    agreed: Values = {}
    disputed = []
    for question in questions:
        asked = [each for each in answers if question.id in each.values]
        values = [each.values[question.id] for each in asked]
        if not values:
            continue
        if question.kind == RATING:
            ratings = [each for each in values if each is not None]
            agreed[question.id] = fmean(ratings) if ratings else None
        elif question.kind == SEVERAL and _agree_on_each_label(question, asked):
            agreed[question.id] = sorted({option for each in values for option in each})
        elif all(each == values[0] for each in values):
            agreed[question.id] = values[0]
        else:
            disputed.append(question.id)
    return agreed, disputed


def _ticks(question: Question, asked: Sequence[Given], option: str) -> list[tuple[int, bool]]:
    """An option that a later version added was not turned down by those who came before."""
    offered = [each for each in asked if each.was_offered(question, option)]
    return [(each.reviewer, option in each.values[question.id]) for each in offered]


def _agree_on_each_label(question: Question, asked: Sequence[Given]) -> bool:
    return all(
        len({tick for _who, tick in _ticks(question, asked, each)}) < 2 for each in question.option_ids
    )


def facts_of(questions: Iterable[Question], answers: Sequence[Given], settled: Values) -> Iterator[Fact]:
    """Agreement comes from the answers alone, and what the corpus holds from the settled values."""
    for question in questions:
        if asked := [each for each in answers if question.id in each.values]:
            yield from _of_agreement(question, asked)
            yield from _of_result(question, settled)


def _of_result(question: Question, settled: Values) -> Iterator[Fact]:
    if question.id not in settled:
        yield "disputed", question.id
    elif (value := settled[question.id]) is not None:
        yield "settled", question.id
        held = value if isinstance(value, list) else [value]
        for each, times in Counter(
            each["label"] if question.kind == EDITS else each for each in held
        ).items():
            yield "holds", question.id, each, times


def _of_agreement(question: Question, asked: Sequence[Given]) -> Iterator[Fact]:
    if question.kind in (CHOICE, RATING):
        said = [(each.reviewer, value) for each in asked if (value := each.values[question.id]) is not None]
        yield "said", question.id, None, said
    elif question.kind == SEVERAL:
        for option in question.option_ids:
            yield "said", question.id, option, _ticks(question, asked, option)
    else:
        yield from _of_edits(question.id, asked)


def _of_edits(question_id: str, asked: Sequence[Given]) -> Iterator[Fact]:
    labels: dict[tuple, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in asked:
        for edit in each.values[question_id]:
            labels[boundaries(edit)][each.reviewer].append(edit["label"])
        marked = set(map(boundaries, each.values[question_id]))
        yield "proposed", question_id, len(each.proposed), len(marked & set(map(boundaries, each.proposed)))
    for by_reviewer in labels.values():
        # Where someone gave the same words two labels, nothing says which to compare.
        said = [(reviewer, given[0]) for reviewer, given in by_reviewer.items() if len(given) == 1]
        if len(said) > 1:
            yield "said", question_id, None, said
    for one, other in combinations(asked, 2):
        for matching in MATCHINGS:
            yield "matched", question_id, matching, *_matched(matching, question_id, one, other)


def _matched(matching: str, question_id: str, *two: Given) -> tuple[int, int, int]:
    """How many edits both have together, and how many pairs of them match exactly and by overlap."""

    def label(edit: Edit) -> str:
        return edit["label"] if matching == "labelled" else ""

    def edits(given: Given) -> dict[tuple, Edit]:
        left_out = set(map(boundaries, given.proposed)) if matching == "own" else set()
        marked = given.values[question_id]
        return {(boundaries(each), label(each)): each for each in marked if boundaries(each) not in left_out}

    one, other = map(edits, two)
    overlapping = _most_matches(
        one.values(), other.values(), lambda a, b: label(a) == label(b) and overlap(a, b)
    )
    return len(one) + len(other), len(one.keys() & other.keys()), overlapping


def _most_matches(ones: Iterable[Edit], others: Iterable[Edit], fit: Callable[[Edit, Edit], bool]) -> int:
    """No edit matches twice, or one long span would match everything. This is Kuhn's algorithm."""
    fitting = [[place for place, other in enumerate(others) if fit(one, other)] for one in ones]
    partners: dict[int, int] = {}

    def find_room(one: int, tried: set[int]) -> bool:
        for place in fitting[one]:
            if place not in tried:
                tried.add(place)
                if place not in partners or find_room(partners[place], tried):
                    partners[place] = one
                    return True
        return False

    return sum(find_room(one, set()) for one in range(len(fitting)))


def write_tally(facts: Iterable[Fact]) -> str:
    return "\n".join(json.dumps(fact, separators=(",", ":")) for fact in facts)


def disputed_in(tally: str) -> list[str]:
    """The ids of the questions that have no settled value, as the answers differ."""
    return [question_id for (kind, question_id, *_rest), _times in add_up([tally]) if kind == "disputed"]


def add_up(tallies: Iterable[str]) -> Iterator[tuple[list[Any], int]]:
    """Each fact, and how often it stands there. Most recur, and so are parsed once."""
    lines = Counter[str]()
    for tally in tallies:
        lines.update(tally.splitlines())
    return ((json.loads(line), times) for line, times in lines.items())
