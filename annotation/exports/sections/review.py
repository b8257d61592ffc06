"""The second pass, which answered the lead's questions about the groups."""

from collections.abc import Iterator
from dataclasses import asdict

from django.db.models import Exists, OuterRef

from annotation.exports.contents import Contents
from annotation.exports.markup import markdown_table, plain
from annotation.exports.references import CITATION
from annotation.exports.sections.section import Section, in_words
from annotation.models import Objection, Review, ReviewedGroup, ReviewScope, TaskSlot
from annotation.review.figures.measuring import EditAgreement, LabelAgreement, QuestionFigures, ReviewFigures
from annotation.review.figures.of_project import figures_of
from annotation.review.progress import seconds_spent
from annotation.review.regrouping import review_of
from common.wording import counted

_SCOPES = {
    ReviewScope.VERIFIED: "verified",
    ReviewScope.AUTOMATIC: "automatic",
    ReviewScope.BOTH: "verified and automatic",
}


def review(contents: Contents) -> Section:
    started = review_of(contents.project)
    figures = started and figures_of(contents.project, contents.reviewed, contents.names.by_id)
    if not started or not figures or not figures.groups:
        return Section()
    counts = _counts(contents, started)
    sentences = [*_course(started, figures, counts), *filter(None, map(_agreement, figures.questions))]
    held = [
        (
            each.name,
            option.name,
            f"{option.groups:,}",
            _coefficient(option.agreement) if option.agreement else "",
        )
        for each in figures.questions
        for option in each.options
    ]
    chosen = {"scope": started.groups, "sample": started.sample, "chosen_from": started.chosen_from}
    return Section(
        "The review",
        [
            plain(CITATION.sub("", " ".join(sentences))),
            markdown_table(held, ("question", "answer", "settled groups", "agreement")),
        ],
        {"review": asdict(figures) | chosen | counts | {"scheme_version": contents.project.scheme_version}},
        sentences,
        [("Groups reviewed", f"{figures.groups:,}")],
    )


def _counts(contents: Contents, started: Review) -> dict[str, int]:
    groups, slots = contents.reviewed.up_to_date(), TaskSlot.objects.filter(task__review=started)
    answers = slots.counted().filter(answer__is_objection=False)
    outdated = ReviewedGroup.objects.of(contents.project).filter(
        Exists(answers.filter(task=OuterRef("task")))
    )
    return {
        "reviewers": answers.filter(task__in=groups.values("task")).values("annotator").distinct().count(),
        "in_sample": groups.filter(in_sample=True).count(),
        "decided": groups.filter(decided=True).count(),
        "outdated": outdated.exclude(outdated_at=None).count(),
        "called_wrong": Objection.objects.filter(answer__task__review=started)
        .values("answer__task")
        .distinct()
        .count(),
        "set_aside": slots.set_aside().count(),
        "seconds": round(seconds_spent(started)),
    }


def _course(started: Review, figures: ReviewFigures, counts: dict[str, int]) -> Iterator[str]:
    time = f", in {counts['seconds'] / 3600:,.2f} hours" if counts["seconds"] else ""
    yield (
        f"In a second pass, {counted(counts['reviewers'], 'reviewer')} answered "
        f"{counted(len(figures.questions), 'question')} about {counted(figures.groups, 'group')} of aligned "
        f"segments{time}, without seeing each other's answers."
    )
    if counts["in_sample"]:
        scope = _SCOPES[ReviewScope(started.groups)]
        among = f"{started.chosen_from:,} {scope} groups"
        yield f"Of these, {counts['in_sample']:,} come from a random sample of the {among}."
    remarks = {
        "with a link that a model made and nobody judged": figures.automatic,
        "with one reviewer": figures.single,
        "settled by a verdict": counts["decided"],
        "still in dispute": figures.disputed,
    }
    if said := [f"{count:,} {what}" for what, count in remarks.items() if count]:
        yield f"They include {in_words(said)}."
    if wrong := counts["called_wrong"]:
        yield f"Reviewers called {counted(wrong, 'group')} wrong, which put those links in question."
    if outdated := counts["outdated"]:
        yield f"We left out the answers on {counted(outdated, 'group')} whose links changed afterwards."
    if counts["set_aside"]:
        yield f"We set {counted(counts['set_aside'], 'answer')} aside."


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _coefficient(found: LabelAgreement) -> str:
    name, value = ("alpha", found.alpha) if len(found.pairwise) > 1 else ("kappa", found.kappa)
    return "undefined" if value is None else f"{name} {value:.3f}"


def _agreement(question: QuestionFigures) -> str | None:
    about = f"On “{question.name}”,"
    if question.ratings and question.ratings.items:
        ordinal, interval = _figure(question.ratings.ordinal_alpha), _figure(question.ratings.interval_alpha)
        figures = f"{ordinal} (ordinal) and {interval} (interval)"
        return f"{about} Krippendorff's alpha [@krippendorff2011] was {figures}."
    if question.edits and question.labels:
        return _of_edits(about, question.edits, question.labels) if question.edits.boundaries.edits else None
    if question.labels and question.labels.items:
        return f"{about} agreement was {_coefficient(question.labels)}."
    each = [
        f"{_coefficient(one.agreement)} for “{one.name}”"
        for one in question.options
        if one.agreement and one.agreement.items
    ]
    return f"{about} agreement was {in_words(each)}." if each else None


def _of_edits(about: str, edits: EditAgreement, labels: LabelAgreement) -> str:
    spans, own = edits.boundaries, edits.own
    said = (
        f"{about} the F1 of the spans' boundaries was {_figure(spans.exact)} (exact) and "
        f"{_figure(spans.overlapping)} (overlapping), and agreement on the labels of the "
        f"{counted(labels.items, 'span')} with the same boundaries was {_coefficient(labels)}."
    )
    if edits.accepted_share is None:
        return said
    rest = f"; on the spans that they drew themselves, exact F1 was {_figure(own.exact)}" if own.edits else ""
    return (
        f"{said} All reviewers began from the same proposed spans, which raises agreement on boundaries, and "
        f"they accepted {edits.accepted_share:.1%} of those unchanged{rest}."
    )
