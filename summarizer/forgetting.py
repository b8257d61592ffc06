"""Taking deleted documents out of the summaries that were made from them."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet

from common.transactions import batches
from corpora.models import Document, Project
from corpora.text.terms import fold
from summarizer.methods import Summary
from summarizer.methods.edits import Edit, places_in, within
from summarizer.methods.facts import Facts
from summarizer.methods.results import TreeNode
from summarizer.methods.telling import told
from summarizer.models import StoredSummary


def forget_documents(*, project: Project, documents: QuerySet[Document]) -> None:
    """Call in the transaction that deletes them."""
    going = set(documents.values_list("pk", flat=True))
    rows = StoredSummary.objects.of(project).values_list("pk", "document_ids")
    for pk in [pk for pk, ids in rows.iterator() if not going.isdisjoint(ids)]:
        stored = StoredSummary.objects.get(pk=pk)
        stored.document_ids = [None if each in going else each for each in stored.document_ids]
        left = {index for index, each in enumerate(stored.document_ids) if each}
        edits = within(_with_strikes_passed_on(stored, left), left)
        summary = _without_deleted(stored.summary, stored.document_ids)
        stored.edits = [edit.to_json() for edit in edits]
        stored.keep(told(summary, summary.shortlist, edits=edits) if summary.shortlist else summary)
        stored.save()


def _with_strikes_passed_on(stored: StoredSummary, left: set[int]) -> Iterator[Edit]:
    """A struck fact stays out, by a wording of it in a document that is left."""
    shortlist = stored.summary.shortlist
    if not (shortlist and stored.edits):
        return
    facts, places = Facts(shortlist, stored.summary.settings.language), places_in(shortlist)
    named = {place for edit in stored.decided for place in edit.places}
    for edit in stored.decided:
        yield edit
        if edit.kind == "struck" and edit.sentence.document_index not in left:
            others = (places[other] for other, _verified in facts.wordings(places.index(edit.sentence)))
            if heir := next(
                (each for each in others if each.document_index in left and each not in named), None
            ):
                yield Edit("struck", heir)


def _without_deleted(summary: Summary, ids: list[int | None]) -> Summary:
    lost = _missing_from({*_keywords(summary)}, [pk for pk in ids if pk is not None])
    summary = summary.without({index for index, pk in enumerate(ids) if pk is None})
    names = [repr(name) for name, pk in zip(summary.documents, ids, strict=True) if pk is None]
    if shortlist := summary.shortlist:
        subtopics = [replace(each, keywords=_kept(each.keywords, lost)) for each in shortlist.subtopics]
        summary = replace(summary, shortlist=replace(shortlist, subtopics=subtopics))
    return replace(
        summary,
        sections=[replace(each, keywords=_kept(each.keywords, lost)) for each in summary.sections],
        words=[word for word in summary.words if word.word not in lost],
        tree=_node(summary.tree, lost),
        documents=["" if pk is None else name for name, pk in zip(summary.documents, ids, strict=True)],
        notices=[notice for notice in summary.notices if not any(name in notice for name in names)],
    )


def _kept(keywords: list[str], lost: set[str]) -> list[str]:
    return [keyword for keyword in keywords if keyword not in lost]


def _node(node: TreeNode, lost: set[str]) -> TreeNode:
    children = [_node(child, lost) for child in node.children]
    return replace(node, keywords=_kept(node.keywords, lost), children=children)


def _keywords(summary: Summary) -> Iterator[str]:
    yield from (word.word for word in summary.words)
    for section in summary.sections:
        yield from section.keywords
    for subtopic in summary.shortlist.subtopics if summary.shortlist else ():
        yield from subtopic.keywords
    nodes = [summary.tree]
    while nodes:
        node = nodes.pop()
        yield from node.keywords
        nodes.extend(node.children)


def _missing_from(keywords: set[str], document_ids: list[int]) -> set[str]:
    """The keywords that none of these documents has."""
    missing = {keyword: fold(keyword) for keyword in keywords}
    for batch in batches(document_ids, 200):
        text = fold("\n".join(Document.objects.filter(pk__in=batch).values_list("text", flat=True)))
        missing = {keyword: folded for keyword, folded in missing.items() if folded not in text}
        if not missing:
            break
    return set(missing)
