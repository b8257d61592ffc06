"""What an answer or a verdict may say to each kind of question."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from annotation.review.edits import Edit, Span, Text, in_order
from annotation.review.schemes.questions import CHOICE, EDITS, RATING, Question
from common.errors import InputError

MOST_EDITS = 300
# By a question's id: an option's id, a list of them, a rating, a list of edits, or None if it was left open.
Values = dict[str, Any]
Texts = tuple[Text, Text]


def checked_values(questions: Iterable[Question], given: Values, texts: Texts) -> Values:
    """One for each of these questions, in a form in which equal answers are equal."""
    known = {question.id: question for question in questions}
    if unknown := [name for name in given if name not in known]:
        message = _("There is no question %(name)s here: use %(known)s.")
        raise InputError(message % {"name": ascii(unknown[0][:40]), "known": ", ".join(known)})
    values = {}
    for question in known.values():
        try:
            values[question.id] = _value(question, given.get(question.id), texts)
        except InputError as error:
            raise InputError(f"“{question.name}”: {error}") from None
    return values


def _value(question: Question, given: Any, texts: Texts) -> Any:
    if given is None:
        if question.optional:
            return None
        raise InputError(_("It needs an answer."))
    if question.kind == RATING:
        if type(given) is not int or given not in question.points:
            raise InputError(_("A rating is a whole number from %(low)d to %(high)d.") % vars(question))
        return given
    if question.kind == CHOICE:
        return _option(question, given)
    if not isinstance(given, list) or len(given) > MOST_EDITS:
        raise InputError(_("Its answer is a list of at most %d, which may be empty.") % MOST_EDITS)
    if question.kind == EDITS:
        return in_order(_edit(question, each, texts) for each in given)
    return sorted({_option(question, each) for each in given})


def _option(question: Question, given: Any) -> str:
    if given not in question.option_ids:
        raise InputError(_("Its options are %s.") % ", ".join(question.option_ids))
    return given


def _edit(question: Question, given: Any, texts: Texts) -> Edit:
    if not isinstance(given, dict) or given.keys() - {"label", "a", "b"}:
        raise InputError(_("An edit has a “label”, and a span in “a”, in “b” or in both."))
    option = question.options[question.option_ids.index(_option(question, given.get("label")))]
    a, b = _span(given.get("a"), texts[0], _("source")), _span(given.get("b"), texts[1], _("target"))
    sides = "both" if a and b else "source" if a else "target" if b else None
    if sides is None or option.sides not in ("any", sides):
        needs = {
            "any": _("“%s” needs words in one text or in both."),
            "both": _("“%s” needs words in both texts."),
            "source": _("“%s” takes words of the source alone."),
            "target": _("“%s” takes words of the target alone."),
        }
        raise InputError(needs[option.sides] % option.name)
    return Edit(label=option.id, a=a, b=b)


def _span(given: Any, text: Text, side: str) -> Span | None:
    if given is None:
        return None
    if not isinstance(given, list) or [type(each) for each in given] != [int, int]:
        raise InputError(_("A span is a start and an end, such as [0, 5]."))
    start, end = given
    said = {"side": side, "length": len(text.text)}
    if not 0 <= start < end <= len(text.text):
        raise InputError(
            _("A span runs forwards within the %(side)s, which has %(length)d code points.") % said
        )
    if all(start != word[0] for word in text.words) or all(end != word[1] for word in text.words):
        message = _(
            "The span %(span)s cuts a word of the %(side)s. Offsets count code points, not UTF-16 units."
        )
        raise InputError(message % (said | {"span": given}))
    return given
