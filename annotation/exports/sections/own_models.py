"""The models that a lead brought, and how they compare with the settled pairs."""

from dataclasses import asdict

from annotation.exports.contents import Contents
from annotation.exports.markup import plain
from annotation.exports.sections.section import Section, in_words
from annotation.models import OwnModel
from annotation.reports.own_models.comparing import Against, Compared, ModelComparison
from annotation.reports.own_models.wording import coverage, shown
from common.wording import counted


def own_models(contents: Contents) -> Section:
    models = contents.project.own_models.with_figures()
    compared = [(model, Compared(model, contents.results).summary()) for model in models]
    if not compared:
        return Section()
    paragraphs = [_sentences(*each) for each in compared]
    return Section(
        heading="Predictions of other models",
        blocks=[plain(" ".join(sentences)) for sentences in paragraphs],
        data={"own_models": [_data(*each) for each in compared]},
        sentences=[sentence for each in compared for sentence in _in_brief(*each)],
    )


def _data(model: OwnModel, comparison: ModelComparison) -> dict:
    about = {"name": model.name, "kind": model.kind, "predictions": model.predictions}
    return about | {"cutoff_set_by_a_lead": model.cutoff is not None} | asdict(comparison)


def _introduction(model: OwnModel) -> str:
    return (
        f"The model “{model.name}” gave {model.kind} for {counted(model.predictions, 'pair')}; these are no "
        "votes, settled no pair and are not part of the agreement."
    )


def _sentences(model: OwnModel, comparison: ModelComparison) -> list[str]:
    sentences = [_introduction(model)]
    if not model.gives_labels:
        how = (
            "the middle of its scale" if model.cutoff is None else "set by a lead who could see these figures"
        )
        sentences.append(f"It aligns a pair from a score of {comparison.cutoff:g}, {how}.")
    for whose, against in _parts(comparison):
        sentences += [f"Against {whose}, it has {_figures(against)}."] if against.figures.pairs else []
        sentences += coverage(against)
    return sentences


def _in_brief(model: OwnModel, comparison: ModelComparison) -> list[str]:
    at = "" if model.gives_labels else f" at a cutoff of {comparison.cutoff:g}"
    at += "" if model.cutoff is None else " that we chose"
    return [
        _introduction(model),
        *(
            f"Against {whose} on {counted(against.figures.pairs, 'pair')} (no random sample), it has "
            f"{_figures(against)}{at}."
            for whose, against in _parts(comparison)
            if against.figures.pairs
        ),
    ]


def _parts(comparison: ModelComparison) -> list[tuple[str, Against]]:
    parts = {"the team's labels": comparison.team, "the imported labels": comparison.imported}
    return [(whose, against) for whose, against in parts.items() if against]


def _figures(against: Against) -> str:
    return in_words(
        [f"{name} {shown(getattr(against.figures, name))}" for name in ("precision", "recall", "kappa")]
    )
