"""An admin may also annotate, so nothing here shows a label, a note, an outcome, a score or an origin.

That holds for complete pairs too: their votes come only through `annotation.core.results`.
"""

from django.contrib import admin

from annotation.models import Annotator, Pair, Ranking, Verdict, Vote
from common.read_only_admin import ReadOnlyAdmin


@admin.register(Annotator)
class AnnotatorAdmin(ReadOnlyAdmin):
    list_display = ["name", "project", "user"]
    list_select_related = ["project", "user"]
    list_filter = ["project"]


@admin.register(Ranking)
class RankingAdmin(ReadOnlyAdmin):
    list_display = ["method", "project", "scope", "candidates", "published_at"]
    list_filter = ["project"]


@admin.register(Pair)
class PairAdmin(ReadOnlyAdmin):
    list_display = ["id", "project", "a", "b", "votes_needed"]
    list_filter = ["project"]
    list_select_related = ["project", "a", "b"]


@admin.register(Vote)
class VoteAdmin(ReadOnlyAdmin):
    """Enough to tell someone whether their votes have arrived."""

    list_display = ["uuid", "author", "created_at"]
    list_filter = ["author__project"]
    search_fields = ["author__name"]


@admin.register(Verdict)
class VerdictAdmin(ReadOnlyAdmin):
    list_display = ["id", "author", "kind", "created_at"]
    list_filter = ["author__project"]
