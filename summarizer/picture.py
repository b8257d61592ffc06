"""The cluster tree laid out for drawing: the root on the left, and a row for each leaf."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from unicodedata import east_asian_width

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from corpora.models import Document
from summarizer.methods.results import Summary, TreeNode
from summarizer.models import StoredSummary

_ROW, _COLUMN, _MARGIN, _LABEL = 38, 104, 20, 490
_EDGE_CHARACTERS, _LABEL_CHARACTERS = 12, 64
_DOCUMENTS_LISTED = 5


@dataclass
class Branch:
    size: int
    keywords: str
    label: str
    x: int
    y: int = 0
    quoted: bool = False
    # The first few of a leaf's documents.
    documents: list[Document] = field(default_factory=list)
    children: list["Branch"] = field(default_factory=list)

    @property
    def first_keyword(self) -> str:
        return _shortened(self.keywords.partition(", ")[0], _EDGE_CHARACTERS)

    @property
    def short_keywords(self) -> str:
        return _shortened(self.keywords, _LABEL_CHARACTERS)

    @property
    def short_label(self) -> str:
        return _shortened(self.label, _LABEL_CHARACTERS)

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Picture:
    root: Branch
    branches: list[Branch]
    width: int
    height: int


def picture_of(stored: StoredSummary, summary: Summary) -> Picture:
    tree, rows = summary.tree, count()
    quoted = {sentence.document_index for sentence in summary.sentences}
    listed = {pk for leaf in _leaves(tree) for pk in _listed_ids(leaf, stored)}
    documents = Document.objects.only("project", "name", "title").in_bulk(listed)

    def place(node: TreeNode, x: int) -> Branch:
        own = [documents[pk] for pk in _listed_ids(node, stored)]
        branch = Branch(node.size, ", ".join(node.keywords), _label(node, own), x, documents=own)
        branch.children = [place(child, x + _COLUMN) for child in node.children]
        if branch.children:
            branch.y = (branch.children[0].y + branch.children[-1].y) // 2
        else:
            branch.y = _MARGIN + _ROW * next(rows)
            branch.quoted = not quoted.isdisjoint(node.document_indexes)
        return branch

    root = place(tree, _MARGIN)
    branches = list(root.walk())
    width, height = max(each.x for each in branches) + _LABEL, max(each.y for each in branches) + _MARGIN
    return Picture(root, branches, width, height)


def _leaves(node: TreeNode) -> list[TreeNode]:
    return [leaf for child in node.children for leaf in _leaves(child)] or [node]


def _listed_ids(node: TreeNode, stored: StoredSummary) -> list[int]:
    ids = (stored.document_ids[index] for index in node.document_indexes)
    return [pk for pk in ids if pk is not None][:_DOCUMENTS_LISTED]


def _label(node: TreeNode, documents: list[Document]) -> str:
    if node.size == 1:
        return str(documents[0]) if documents else _("A deleted document")
    if node.clusters > 1:
        message = _("%(documents)s documents in %(clusters)s smaller clusters")
        return message % {"documents": f"{node.size:,}", "clusters": f"{node.clusters:,}"}
    return ngettext("%s document", "%s documents", node.size) % f"{node.size:,}"


def _shortened(text: str, room: int) -> str:
    """SVG doesn't wrap text. A wide character takes the room of two."""
    for place, character in enumerate(text):
        room -= 2 if east_asian_width(character) in "WF" else 1
        if room < 0:
            return text[: place - 1].rstrip() + "…"
    return text
