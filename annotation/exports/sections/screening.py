"""The quick pass that chose the pairs worth judging."""

from dataclasses import asdict

from annotation.exports.contents import Contents
from annotation.exports.markup import plain
from annotation.exports.sections.section import Section, in_words
from annotation.models import Screening, TaskSlot
from annotation.reports.screening.figures import Overlap
from common.wording import counted


def screening(contents: Contents) -> Section:
    if not contents.project.screenings.exists() or not contents.screening.screened:
        return Section()
    found, done = contents.screening, TaskSlot.objects.counted().values("task__screening")
    phases = list(contents.project.screenings.filter(pk__in=done).order_by("pk"))
    people = [each for each in found.screeners if each.pairs]
    which = (
        f"all {found.screened:,} pairs in scope"
        if found.covers_all
        else _part(found.screened, found.in_scope, phases)
    )
    time = f", in {found.seconds / 3600:,.2f} hours" if found.seconds else ""
    questions = [question_of(contents, each) for each in phases]
    asked = in_words([f"“{each}”" for each in dict.fromkeys(questions) if each])
    sentences = [
        f"Reading one passage against many, {counted(len(people), 'screener')} went through {which} and kept "
        f"{found.kept:,} for judging{time}.",
        *([f"They were asked: {asked}"] if asked else []),
        *([_agreement(found.overlap)] if found.overlap else []),
        f"A screening is no vote, and the {counted(found.screened_out, 'pair')} screened out are no judged "
        "negatives.",
    ]
    if aside := sum(each.set_aside for each in found.screeners):
        sentences.append(f"The answers for {counted(aside, 'passage')} were set aside.")
    data = asdict(found) | {
        "screeners": {
            contents.names.by_id[each.id]: {"pairs": each.pairs, "kept": each.kept} for each in people
        },
        "phases": [
            {
                "question": question,
                "best": each.best,
                "order": each.order,
                "overlap_percent": each.overlap_percent,
            }
            for each, question in zip(phases, questions, strict=True)
        ],
    }
    rows = [("Pairs screened", f"{found.screened:,}"), ("Pairs kept in screening", f"{found.kept:,}")]
    return Section("Screening", [plain(" ".join(sentences))], {"screening": data}, sentences, rows)


def question_of(contents: Contents, phase: Screening) -> str | None:
    """As guidelines do, it may quote the documents."""
    return None if contents.withheld else contents.names.within(phase.question)


def _part(screened: int, in_scope: int, phases: list[Screening]) -> str:
    how = ", chosen from the best ranked," if any(each.best for each in phases) else ""
    return f"{screened:,} of the {in_scope:,} pairs in scope{how}"


def _agreement(overlap: Overlap) -> str:
    kappa = "is undefined" if overlap.kappa is None else f"was {overlap.kappa:.3f}"
    return (
        f"Two people screened {overlap.pairs:,} of the pairs and agreed on {overlap.same:.1%}; their kappa "
        f"{kappa}, and one keep was enough."
    )
