"""How many votes a project asks for a pair."""

from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, Case, Expression, IntegerField, Value, When
from django.db.models.functions import Cast
from django.db.models.lookups import LessThan
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.errors import InputError
from corpora.models import Project

MOST_VOTES = 9
_PRIME = 2**31 - 1


def _lot(a: Any, b: Any) -> Any:
    """From 0 to 99, evenly and always the same for two segment ids, be they numbers or SQL expressions."""
    mixed = (a % _PRIME * 1_103_515_245 + b % _PRIME * 734_294_471 + 12_345) % _PRIME
    # Neighbouring ids would keep their pattern in anything linear. No product leaves 63 bits.
    return mixed * mixed % _PRIME * mixed % _PRIME % 100


@dataclass(frozen=True)
class Rule:
    votes: int
    # With one vote a pair: the share of pairs that get a second, so that agreement can be measured.
    double_percent: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.votes <= MOST_VOTES:
            raise InputError(_("A pair takes from 1 to %d votes.") % MOST_VOTES)
        if not 0 <= self.double_percent < 100:
            raise InputError(_("The share of pairs with a second vote is from 1 to 99 percent."))
        if self.double_percent and self.votes != 1:
            raise InputError(_("A second vote on a share of the pairs goes with one vote on the rest."))

    @classmethod
    def of(cls, project: Project) -> "Rule":
        """As stored now: a job's copy of the project may be older than a lead's change."""
        return cls(*Project.objects.values_list("votes_needed", "double_percent").get(pk=project.pk))

    @property
    def mean(self) -> float:
        return self.votes + self.double_percent / 100

    @property
    def people(self) -> int:
        """How many it takes to finish."""
        return self.votes + bool(self.double_percent)

    def for_pair(self, a: int, b: int) -> int:
        return self.votes + (_lot(a, b) < self.double_percent)

    def in_sql(self) -> Expression:
        if not self.double_percent:
            return Value(self.votes)
        lot = _lot(Cast("a", BigIntegerField()), Cast("b", BigIntegerField()))
        return Case(When(LessThan(lot, self.double_percent), then=2), default=1, output_field=IntegerField())

    def __str__(self) -> str:
        if self.double_percent:
            return _("one vote a pair, and two on a random %d%%") % self.double_percent
        return ngettext("%d vote a pair", "%d votes a pair", self.votes) % self.votes
