"""How well the annotators agreed."""

from dataclasses import asdict

from annotation.exports.contents import Contents
from annotation.exports.markup import fenced
from annotation.exports.sections.section import Section, in_words
from annotation.reports.agreement.of_project import imported_agreement
from annotation.reports.agreement.report import Agreement
from annotation.reports.agreement.wording import WHY_UNDEFINED, WIDENED, as_lines
from common.wording import counted

_CITED = {
    "Cohen's kappa": "Cohen's kappa [@cohen1960]",
    "Krippendorff's alpha": "Krippendorff's alpha [@krippendorff2011]",
    "Positive agreement": "positive agreement",
}


def agreement(contents: Contents) -> Section:
    measured = contents.agreement
    if not contents.vote_counts and not measured.items and contents.results.exists():
        said = ["No agreement was measured on votes given in Monalign, as no complete pair has any."]
        return Section("Agreement", said, {"agreement": asdict(measured)}, said)
    rows, sentences = _figures(measured), _sentences(measured)
    if merged := measured.aligned_or_not:
        rows += [(f"{name}, aligned or not", value) for name, value in _figures(merged)[:-1]]
    return Section(
        heading="Agreement",
        blocks=["From the independent votes, before any verdict.", fenced("\n".join(as_lines(measured)))],
        data={"agreement": asdict(measured)},
        sentences=sentences,
        rows=rows or [("Agreement", "undefined")],
    )


def imported(contents: Contents) -> Section:
    measured = imported_agreement(contents.project, contents.results, contents.names.by_id)
    if measured is None or not measured.items:
        return Section(data={"imported_agreement": measured and asdict(measured)})
    figures = in_words([f"{_CITED[name]} was {value}" for name, value in _figures(measured)])
    sentence = f"On the imported votes on {counted(measured.items, 'pair')}, {figures}."
    return Section(
        blocks=["Among the imported votes, measured apart:", fenced("\n".join(as_lines(measured)))],
        data={"imported_agreement": asdict(measured)},
        sentences=[sentence] if figures else [],
    )


def _figures(measured: Agreement) -> list[tuple[str, str]]:
    values = (measured.kappa, measured.alpha, measured.positive_agreement)
    return [(name, f"{value:.3f}") for name, value in zip(_CITED, values, strict=True) if value is not None]


def _sentences(measured: Agreement) -> list[str]:
    if measured.alpha is None:
        return [f"Agreement is undefined. {WHY_UNDEFINED[measured.undefined['alpha']]}"]
    figures = in_words([f"{_CITED[name]} was {value}" for name, value in _figures(measured)])
    unsure = f", leaving out {measured.unsure:,} with a vote of “unsure”" if measured.unsure else ""
    sentences = [f"On the independent votes on {counted(measured.items, 'pair')}{unsure}, {figures}."]
    if measured.kappa_interval:
        low, high = measured.kappa_interval
        how = f", {WIDENED}," if measured.pairwise[0].is_widened else ""
        sentences.append(f"Kappa's 95% interval [@fleiss1969]{how} is {low:.3f} to {high:.3f}.")
    elif kappas := [two.kappa for two in measured.pairwise if two.kappa is not None]:
        sentences.append(
            f"Cohen's kappa [@cohen1960] for each two annotators ranged from {min(kappas):.3f} to "
            f"{max(kappas):.3f}."
        )
    return sentences
