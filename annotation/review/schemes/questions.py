"""A scheme's questions, and what makes them sound. docs/reference/review.md defines the file."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from itertools import chain, count
from typing import Annotated, Any, Literal, get_args

from django.utils.text import slugify
from django.utils.translation import gettext as _

from common.errors import InputError
from common.label_words import fold_name

Kind = Literal["choice", "several", "rating", "edits"]
CHOICE, SEVERAL, RATING, EDITS = KINDS = get_args(Kind)
# Where an edit with a label may lie: in the source alone, in the target alone, linked across both, or any.
Sides = Literal["any", "source", "target", "both"]

MOST_QUESTIONS = 20
MOST_OPTIONS = 40
MOST_POINTS = 11
LONGEST_NAME = 80
LONGEST_HELP = 500
_LONGEST_ID = 40


@dataclass(frozen=True)
class SchemeOption:
    id: Annotated[str, "Answers and exports hold this, so it stays when the name changes."]
    name: str
    help: str = ""
    sides: Annotated[Sides, "For edits: where one with this label may lie."] = "any"


@dataclass(frozen=True)
class Question:
    id: Annotated[str, "Answers and exports hold this, so it stays when the name changes."]
    name: str
    kind: Kind
    help: str = ""
    options: list[SchemeOption] = field(default_factory=list)
    optional: Annotated[bool, "A choice or a rating may be left open."] = False
    low: int = 1
    high: int = 5
    low_name: str = ""
    high_name: str = ""

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Question":
        return replace(cls(**stored), options=[SchemeOption(**each) for each in stored["options"]])

    @property
    def option_ids(self) -> list[str]:
        return [option.id for option in self.options]

    @property
    def points(self) -> range:
        return range(self.low, self.high + 1)

    def can_follow(self, earlier: "Question") -> bool:
        """Whether the answers to both can be counted together."""
        return (self.kind, self.points) == (earlier.kind, earlier.points)


def read_questions(given: Any, earlier: Iterable[Question] = ()) -> list[Question]:
    """What has no id gets one from its name. `earlier` are the questions of the versions before."""
    if not isinstance(given, list) or not given:
        raise InputError(_("A scheme needs a list of one question or more."))
    if len(given) > MOST_QUESTIONS:
        raise InputError(_("A scheme holds %d questions at most.") % MOST_QUESTIONS)
    questions, known = [], {each.id: each for each in earlier}
    for number, each in enumerate(given, 1):
        with _within(_("Question %d") % number, each):
            questions.append(_question(each))
    _require_distinct(questions, _("Two questions are called “%s”."))
    if sum(each.kind == EDITS for each in questions) > 1:
        raise InputError(_("A scheme has one question of edits. Give that one all the labels."))
    # An earlier question's answers must not be taken for those of another kind or scale.
    for place, question in enumerate(questions):
        unfit = {pk for pk, before in known.items() if not question.can_follow(before)}
        if not question.id or question.id in unfit:
            taken = unfit | {each.id for each in questions}
            questions[place] = replace(question, id=_new_id(question.name, taken))
    return questions


def _question(given: Any) -> Question:
    _require_only(given, Question)
    kind = _one_of(given, "kind", KINDS)
    question = Question(_id(given), _name(given), kind, _text(given, "help", LONGEST_HELP))
    if kind in (CHOICE, RATING):
        if not isinstance(given.get("optional", False), bool):
            raise InputError(_("“optional” is true or false."))
        question = replace(question, optional=given.get("optional", False))
    if kind != RATING:
        return replace(question, options=_options(given.get("options"), kind))
    low, high = given.get("low", question.low), given.get("high", question.high)
    if (
        not all(type(end) is int and abs(end) <= 100 for end in (low, high))
        or not 0 < high - low < MOST_POINTS
    ):
        message = _("A scale runs upwards over 2 to %d whole numbers, such as 1 to 5 or -2 to 2.")
        raise InputError(message % MOST_POINTS)
    names = {end: _text(given, end, LONGEST_NAME) for end in ("low_name", "high_name")}
    return replace(question, low=low, high=high, low_name=names["low_name"], high_name=names["high_name"])


def _options(given: Any, kind: Kind) -> list[SchemeOption]:
    least = 2 if kind == CHOICE else 1
    if not isinstance(given, list) or not least <= len(given) <= MOST_OPTIONS:
        raise InputError(
            _("It needs from %(least)d to %(most)d options.") % {"least": least, "most": MOST_OPTIONS}
        )
    options = []
    for number, written in enumerate(given, 1):
        each = {"name": written} if isinstance(written, str) else written
        with _within(_("option %d") % number, each):
            _require_only(each, SchemeOption)
            sides: Sides = (
                _one_of({"sides": "any"} | each, "sides", get_args(Sides)) if kind == EDITS else "any"
            )
            options.append(SchemeOption(_id(each), _name(each), _text(each, "help", LONGEST_HELP), sides))
    _require_distinct(options, _("Two options are called “%s”."))
    for place, option in enumerate(options):
        options[place] = replace(option, id=option.id or _new_id(option.name, {each.id for each in options}))
    return options


@contextmanager
def _within(place: str, given: Any) -> Iterator[None]:
    name = given.get("name") if isinstance(given, dict) else None
    try:
        yield
    except InputError as error:
        named = f" (“{name[:LONGEST_NAME]}”)" if isinstance(name, str) and name.isprintable() and name else ""
        raise InputError(f"{place}{named}: {error}") from None


def _require_only(given: Any, kind: Any) -> None:
    known = [each.name for each in fields(kind)]
    if not isinstance(given, dict):
        raise InputError(_("It must be an object with the fields %s.") % ", ".join(known))
    if unknown := [name for name in given if name not in known]:
        message = _("The field %(name)s is unknown: use %(known)s.")
        raise InputError(message % {"name": ascii(unknown[0][:40]), "known": ", ".join(known)})


def _one_of(given: dict[str, Any], name: str, choices: Collection[str]) -> Any:
    value = fold_name(str(given.get(name)))
    if value not in choices:
        raise InputError(
            _("“%(name)s” is one of %(choices)s.") % {"name": name, "choices": ", ".join(choices)}
        )
    return value


def _text(given: dict[str, Any], name: str, longest: int) -> str:
    value = given.get(name) or ""
    if not isinstance(value, str) or any(each == "\0" or "\ud800" <= each <= "\udfff" for each in value):
        raise InputError(_("“%s” must be text.") % name)
    if len(value) > longest:
        raise InputError(
            _("“%(name)s” has more than %(longest)d characters.") % {"name": name, "longest": longest}
        )
    return " ".join(value.split())


def _name(given: dict[str, Any]) -> str:
    if name := _text(given, "name", LONGEST_NAME):
        return name
    raise InputError(_("It needs a name."))


def _id(given: dict[str, Any]) -> str:
    value = _text(given, "id", _LONGEST_ID)
    if not all(each.isalnum() or each in "_-" for each in value) or value.startswith("_"):
        raise InputError(_("An id has only letters, digits, hyphens and inner underscores."))
    return value


def _new_id(name: str, taken: Collection[str]) -> str:
    stem = slugify(name, allow_unicode=True).replace("-", "_")[: _LONGEST_ID - 5] or "x"
    return next(each for each in chain([stem], (f"{stem}_{n}" for n in count(2))) if each not in taken)


def _require_distinct(items: Iterable[Question | SchemeOption], message: str) -> None:
    names, ids = set(), set()
    for item in items:
        if fold_name(item.name) in names:
            raise InputError(message % item.name)
        if item.id and item.id in ids:
            raise InputError(_("The id “%s” is used twice.") % item.id)
        names.add(fold_name(item.name))
        ids.add(item.id)
