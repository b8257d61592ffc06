"""The archive's files on how the work went: guidelines, discussions, and resegmenting."""

from collections.abc import Iterator
from typing import Any

from annotation.exports.contents import Contents, few_on
from annotation.exports.tables import Rows, iso_time
from annotation.models import Example, Post


def guideline_records(contents: Contents) -> Iterator[dict[str, Any]]:
    """Guidelines may quote the documents, so their words are left out where any text is withheld."""
    pinned = few_on(Example.objects.all(), contents.results)
    fields = ("added_in", "removed_in", "explanation")
    examples = list(contents.named(pinned, fields, through="pair__", then=["pk"]))

    def words(text: str) -> str | None:
        return None if contents.withheld else text

    for version in contents.project.guideline_versions.order_by("number").iterator(20):
        yield {
            "version": version.number,
            "time": iso_time(version.created_at),
            "summary": words(contents.names.within(version.summary)),
            "text": words(version.text),
            "examples": [
                {"a": a, "b": b, "explanation": words(contents.names.within(explanation))}
                for a, b, _withheld, (added_in, removed_in, explanation) in examples
                if added_in <= version.number and (removed_in is None or version.number < removed_in)
            ],
        }


def discussion_rows(contents: Contents) -> Rows:
    yield ("a", "b", "author", "kind", "label", "text", "time")
    names, posts = contents.names, few_on(Post.objects.all(), contents.chosen)
    fields = ("author", "is_proposal", "label", "text", "created_at")
    for a, b, withheld, rest in contents.named(posts, fields, through="pair__", then=["pk"]):
        author, is_proposal, label, text, time = rest
        kind = "proposal" if is_proposal else "comment"
        yield (a, b, names.by_id[author], kind, label, "" if withheld else names.within(text), iso_time(time))


def resegmenting_rows(contents: Contents) -> Rows:
    yield ("change", "kind", "retired", "new", "entered_by", "time")
    changes = contents.project.recuts.order_by("pk").prefetch_related("old", "new")
    for number, change in enumerate(changes.iterator(200), 1):
        old, new = (
            [segment.name for segment in sorted(segments, key=lambda each: each.start)]
            for segments in (change.old.all(), change.new.all())
        )
        for retired in old:
            for name in new or [""]:
                yield (
                    number,
                    change.kind,
                    retired,
                    name,
                    contents.names.by_id[change.author_id],
                    iso_time(change.created_at),
                )
