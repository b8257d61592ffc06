"""From the groups' tallies to what the corpus is made of, and how well its reviewers agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from aligner.groups import GROUP_TYPES
from annotation.labels import VoteSummary
from annotation.reports.agreement import coefficients
from annotation.reports.agreement.report import measure
from annotation.review.schemes.questions import CHOICE, EDITS, RATING, SEVERAL, Kind, Question
from annotation.review.tallies import MATCHINGS, add_up


@dataclass(frozen=True)
class TwoReviewers:
    reviewers: tuple[str, str]
    items: int
    kappa: float | None


@dataclass(frozen=True)
class LabelAgreement:
    """Cohen's kappa compares two people. Where more have reviewed, there are each two's, and alpha."""

    items: Annotated[int, "Those with two answers or more: groups, or edits with the same boundaries."]
    observed: Annotated[float | None, "How often two reviewers said the same."]
    kappa: float | None
    kappa_interval: tuple[float, float] | None
    alpha: Annotated[float | None, "Krippendorff's, for nominal labels."]
    pairwise: list[TwoReviewers]


@dataclass(frozen=True)
class RatingAgreement:
    items: int
    ordinal_alpha: float | None
    interval_alpha: float | None


@dataclass(frozen=True)
class SpanAgreement:
    """F1 between two reviewers, over all groups. No edit matches more than one."""

    edits: Annotated[int, "Of both together."]
    exact: float | None
    overlapping: float | None


@dataclass(frozen=True)
class EditAgreement:
    boundaries: Annotated[SpanAgreement, "Whatever the labels."]
    labelled: Annotated[SpanAgreement, "Two edits match only if they have the same label."]
    own: Annotated[SpanAgreement, "As `boundaries`, without the edits that were proposed just so."]
    proposed: int
    accepted: Annotated[int, "The proposals that a reviewer labelled and left unchanged."]

    @property
    def accepted_share(self) -> float | None:
        return self.accepted / self.proposed if self.proposed else None


@dataclass(frozen=True)
class OptionFigures:
    id: Annotated[str, "An option's id, or a rating. Means are counted at the nearest point, halves upwards."]
    name: str
    groups: Annotated[int, "The settled groups that have it."]
    times: Annotated[int, "An edit may occur several times in a group."]
    agreement: Annotated[LabelAgreement | None, "For each of several choices."] = None


@dataclass(frozen=True)
class QuestionFigures:
    id: str
    name: str
    kind: Kind
    settled: int
    disputed: int
    options: list[OptionFigures]
    mean: Annotated[float | None, "Of the groups' mean ratings."] = None
    labels: Annotated[LabelAgreement | None, "For one choice, and for the labels of edits."] = None
    ratings: RatingAgreement | None = None
    edits: EditAgreement | None = None


@dataclass(frozen=True)
class ReviewFigures:
    groups: Annotated[int, "Those that are complete and up to date. Every figure is about these."]
    automatic: Annotated[int, "Those of them that hold a link which a model made and nobody judged."]
    single: Annotated[int, "Those with one reviewer, who has nobody to agree with."]
    disputed: int
    types: dict[str, int]
    questions: list[QuestionFigures]


@dataclass
class _Sums:
    """Of one question."""

    settled: int = 0
    disputed: int = 0
    groups: Counter[Any] = field(default_factory=Counter)
    times: Counter[Any] = field(default_factory=Counter)
    # By an option of several, or else under None: how many items have each pattern of answers.
    said: dict[str | None, Counter[tuple]] = field(default_factory=lambda: defaultdict(Counter))
    # By matching: the edits, the exact matches and the overlapping ones. Likewise the proposals.
    matched: dict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0, 0]))

    def add(self, kind: str, rest: list[Any], times: int) -> None:
        match kind, rest:
            case "settled", _:
                self.settled += times
            case "disputed", _:
                self.disputed += times
            case "holds", [value, count]:
                self.groups[value] += times
                self.times[value] += times * count
            case "said", [option, said]:
                self.said[option][tuple(map(tuple, said))] += times
            case ("matched", [name, *counts]) | (("proposed" as name), counts):
                for place, count in enumerate(counts):
                    self.matched[name][place] += times * count


def review_figures(
    questions: Iterable[Question], groups: Iterable[tuple[str, bool, bool]], names: Mapping[int, str]
) -> ReviewFigures:
    """Each group is its tally, whether it is automatic and whether it is disputed."""
    rows = list(groups)
    sums: dict[str, _Sums] = defaultdict(_Sums)
    types, single = Counter[str](), 0
    for (kind, question_id, *rest), times in add_up(tally for tally, *_flags in rows):
        if kind == "group":
            types[rest[0]] += times
            single += times * (rest[1] == 1)
        else:
            sums[question_id].add(kind, rest, times)
    return ReviewFigures(
        groups=len(rows),
        automatic=sum(row[1] for row in rows),
        single=single,
        disputed=sum(row[2] for row in rows),
        types={name: types[name] for name in GROUP_TYPES},
        questions=[_figures(each, sums[each.id], names) for each in questions if each.id in sums],
    )


def _figures(question: Question, sums: _Sums, names: Mapping[int, str]) -> QuestionFigures:
    about = (question.id, question.name, question.kind, sums.settled, sums.disputed)
    if question.kind == RATING:
        mean = sum(value * n for value, n in sums.groups.items()) / sums.settled if sums.settled else None
        return QuestionFigures(*about, _points(question, sums), mean, ratings=_of_ratings(sums.said[None]))
    options = [
        OptionFigures(
            each.id,
            each.name,
            sums.groups[each.id],
            sums.times[each.id],
            _of_labels(sums.said[each.id], names) if question.kind == SEVERAL else None,
        )
        for each in question.options
    ]
    labels = _of_labels(sums.said[None], names) if question.kind in (CHOICE, EDITS) else None
    return QuestionFigures(
        *about, options, labels=labels, edits=_of_edits(sums) if question.kind == EDITS else None
    )


def _points(question: Question, sums: _Sums) -> list[OptionFigures]:
    nearest = Counter[int]()
    for mean, groups in sums.groups.items():
        nearest[int((mean + 0.5) // 1)] += groups
    ends = {question.low: question.low_name, question.high: question.high_name}
    return [
        OptionFigures(str(each), f"{each} {ends.get(each, '')}".strip(), nearest[each], nearest[each])
        for each in question.points
    ]


def _of_labels(said: Counter[tuple], names: Mapping[int, str]) -> LabelAgreement:
    summaries = Counter[VoteSummary]()
    for answers, count in said.items():
        # In quotes, as `measure` leaves out the label unsure, and a scheme may have an option of that name.
        summaries[tuple(sorted((names[reviewer], repr(value)) for reviewer, value in answers))] += count
    found = measure(summaries, sorted({label for each in summaries for _name, label in each}), ())
    compared = sum(each.items for each in found.pairwise)
    return LabelAgreement(
        items=found.items,
        observed=sum(each.observed * each.items for each in found.pairwise) / compared if compared else None,
        kappa=found.kappa,
        kappa_interval=found.kappa_interval,
        alpha=found.alpha,
        pairwise=[TwoReviewers(each.annotators, each.items, each.kappa) for each in found.pairwise],
    )


def _of_ratings(said: Counter[tuple]) -> RatingAgreement:
    items = Counter[tuple[float, ...]]()
    for answers, count in said.items():
        if len(answers) > 1:
            items[tuple(sorted(rating for _reviewer, rating in answers))] += count
    return RatingAgreement(
        items.total(), coefficients.ordinal_alpha(items), coefficients.interval_alpha(items)
    )


def _of_edits(sums: _Sums) -> EditAgreement:
    def f1(edits: int, *matches: int) -> SpanAgreement:
        return SpanAgreement(edits, *(2 * each / edits if edits else None for each in matches))

    boundaries, labelled, own = (f1(*sums.matched[name]) for name in MATCHINGS)
    return EditAgreement(boundaries, labelled, own, *sums.matched["proposed"][:2])
