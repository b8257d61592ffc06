"""Which pairs a comparison covers, in the words of the page, the command and the datasheet."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.reports.own_models.comparing import Against


def coverage(against: Against) -> list[str]:
    """Sentences that must go with its figures."""
    figures, sentences = against.figures, []
    if figures.pairs:
        text = ngettext(
            "The figures cover the %(pairs)s settled pair that it has scored; aligned: %(aligned)s.",
            "The figures cover the %(pairs)s settled pairs that it has scored, %(aligned)s of them aligned.",
            figures.pairs,
        )
        sentences += [
            text % {"pairs": f"{figures.pairs:,}", "aligned": f"{figures.both + figures.labels_only:,}"},
            _(
                "These pairs were chosen for judging and are no random sample, so the figures don't hold for "
                "the whole corpus, and recall knows nothing of alignments that nobody was asked about."
            ),
        ]
    if against.chosen_by_it:
        text = _("The model itself chose %s of them, which flatters its recall.")
        sentences.append(text % f"{against.chosen_by_it:,}")
    if against.doubtful:
        text = _("The aligner chose %s of them as doubtful, so they are harder than most.")
        sentences.append(text % f"{against.doubtful:,}")
    if against.unlinked:
        text = _("Left unlinked side by side, and so rejected: %s of them.")
        sentences.append(text % f"{against.unlinked:,}")
    if against.unscored:
        text = _("Settled pairs that it has not scored are left out: %(pairs)s, %(aligned)s of them aligned.")
        sentences.append(
            text % {"pairs": f"{against.unscored:,}", "aligned": f"{against.unscored_aligned:,}"}
        )
    if against.unscored_unlinked:
        text = _("Pairs that were left unlinked side by side, and that it has not scored, are left out: %s.")
        sentences.append(text % f"{against.unscored_unlinked:,}")
    return sentences + _why_undefined(against)


def _why_undefined(against: Against) -> list[str]:
    figures = against.figures
    if not figures.pairs:
        return [_("No settled pair has a prediction, so there is nothing to compare yet.")]
    reasons = [
        (figures.precision, _("Precision is undefined, as the model aligns none of these pairs.")),
        (figures.recall, _("Recall is undefined, as none of these pairs is settled as aligned.")),
        (figures.kappa, _("Kappa is undefined, as both give one and the same label throughout.")),
    ]
    return [reason for figure, reason in reasons if figure is None]


def shown(figure: float | None) -> str:
    return _("undefined") if figure is None else f"{figure:.3f}"
