"""A reviewed group's segments and texts."""

from collections.abc import Iterable
from typing import Literal

from aligner.groups import group_type
from annotation.models import ReviewedGroup
from annotation.review.edits import Text
from annotation.review.values import Texts
from common.columns import as_subquery
from corpora.models import Segment


def maker_of(group: ReviewedGroup) -> Literal["verified", "automatic"]:
    return "automatic" if group.is_automatic else "verified"


def type_of(group: ReviewedGroup) -> str:
    return group_type(len(group.a), len(group.b))


def segment_ids(groups: Iterable[ReviewedGroup]) -> list[int]:
    return [pk for group in groups for pk in (*group.a, *group.b)]


def texts_of(group: ReviewedGroup) -> Texts:
    text = dict(Segment.objects.filter(pk__in=as_subquery(segment_ids([group]))).values_list("pk", "text"))
    return Text([text[pk] for pk in group.a]), Text([text[pk] for pk in group.b])
