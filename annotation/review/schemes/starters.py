"""Schemes to begin with. A lead changes them as they like."""

from typing import Annotated, Any, TypedDict

from django.utils.translation import gettext as _

from annotation.review.schemes.questions import CHOICE, EDITS, RATING, SEVERAL, Question, read_questions


class Starter(TypedDict):
    id: str
    name: str
    about: Annotated[str, "What it asks, in a sentence."]
    questions: list[Question]


def starters() -> dict[str, Starter]:
    found = [
        (
            "simplification",
            _("Simplification"),
            _("Each change to the text, and ratings of meaning, fluency and simplicity."),
            _simplification(),
        ),
        (
            "paraphrase",
            _("Paraphrase types"),
            _("How the wording differs, and whether both texts say the same."),
            _paraphrase(),
        ),
        (
            "reuse",
            _("Text reuse"),
            _("How closely the later text follows its source, and whether it says so."),
            _reuse(),
        ),
    ]
    return {
        pk: Starter(id=pk, name=name, about=about, questions=read_questions(questions))
        for pk, name, about, questions in found
    }


def _asking(kind: str, name: str, explanation: str, *options: tuple[str, ...]) -> dict[str, Any]:
    listed = [dict(zip(("name", "help", "sides"), each, strict=False)) for each in options]
    return {"kind": kind, "name": name, "help": explanation, "options": listed}


def _rating(name: str, explanation: str, low_name: str, high_name: str, **scale: int) -> dict[str, Any]:
    ends = {"low_name": low_name, "high_name": high_name}
    return {"kind": RATING, "name": name, "help": explanation, **ends, **scale}


def _simplification() -> list[dict[str, Any]]:
    return [
        _asking(
            EDITS,
            _("Operations"),
            _("What was done to these words?"),
            (_("Easier word"), _("A word or phrase is replaced by one that is easier."), "both"),
            (_("Rewording"), _("The same is said in other words, and no more easily."), "both"),
            (_("Deletion"), _("Information is left out."), "source"),
            (_("Addition"), _("Information, an example or an explanation is added."), "target"),
            (_("Split"), _("One sentence ends here, and another begins.")),
            (_("Merge"), _("Two sentences are joined here.")),
            (_("Reordering"), _("These words have moved."), "both"),
            (_("Grammar"), _("Voice, tense or construction changes, or a small word follows another edit.")),
            (_("Reference"), _("A pronoun gives way to a name or a noun, or the other way round."), "both"),
            (_("Spelling"), _("Only spelling, punctuation or the form of a number changes.")),
        ),
        _rating(_("Meaning"), _("How much of the source's meaning is kept?"), _("None"), _("All")),
        _rating(_("Fluency"), _("How well does the target read?"), _("Broken"), _("Flawless")),
        _rating(_("Simplicity"), _("How does the target compare?"), _("Much harder"), _("Much easier")),
    ]


def _paraphrase() -> list[dict[str, Any]]:
    return [
        _asking(
            EDITS,
            _("Types"),
            _("How do these words differ?"),
            (_("Synonym"), _("Another word with the same sense."), "both"),
            (_("Wider or narrower"), _("A more general or a more specific word."), "both"),
            (_("Opposite"), _("A negated opposite, or the same seen from the other side."), "both"),
            (_("Word form"), _("The same stem in another inflection or part of speech."), "both"),
            (_("Construction"), _("Another voice, clause or way of reporting speech.")),
            (_("Order"), _("The same words in another place."), "both"),
            (_("Free wording"), _("The same content, with no word that answers to another."), "both"),
            (_("Only in one"), _("Content that the other text lacks.")),
            (_("Spelling"), _("Only spelling, punctuation or an abbreviation differs.")),
        ),
        _asking(
            CHOICE,
            _("Relation"),
            _("What follows from what?"),
            (_("Equivalent"), _("Each text follows from the other.")),
            (_("Source says more"), _("The target follows from the source.")),
            (_("Target says more"), _("The source follows from the target.")),
            (_("Overlap"), _("They share content, and each has some of its own.")),
            (_("Contradiction"), _("They can't both be true.")),
        ),
    ]


def _reuse() -> list[dict[str, Any]]:
    return [
        _asking(
            EDITS,
            _("Changes"),
            _("What did the later writer do here?"),
            (_("Omitted"), _("Left out of the source's text."), "source"),
            (_("Added"), _("The later writer's own."), "target"),
            (_("Reworded"), _("The same content in other words."), "both"),
            (_("Altered"), _("A fact, a name or a number is changed."), "both"),
            (_("Moved"), _("The same words in another place."), "both"),
            (_("Variant"), _("Another spelling, or a slip in copying.")),
        ),
        _asking(
            CHOICE,
            _("Closeness"),
            _("How closely is the source followed?"),
            (_("Verbatim"), _("Word for word, or all but.")),
            (_("Lightly revised"), _("The sentences are kept, with some words changed.")),
            (_("Rewritten"), _("The content is kept, in new sentences.")),
            (_("Summarised"), _("Only the gist is kept.")),
            (_("Allusion"), _("A phrase or an image recalls the source.")),
        ),
        _asking(
            SEVERAL,
            _("Signals"),
            _("How does the later text show that it borrows? Choose none if it doesn't."),
            (_("Quotation marks"),),
            (_("Source named"),),
            (_("Unnamed source"), _("Such as “it is said” or “reports say”.")),
        ),
        _rating(_("Certainty"), _("How sure is it that this is reuse?"), _("Chance"), _("Beyond doubt")),
    ]
