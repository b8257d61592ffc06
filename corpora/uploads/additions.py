"""What an upload adds to a project: not the texts that it holds already, under whatever name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import basename

from django.utils.translation import gettext as _

from corpora.documents import DEFAULT_TOPIC, SourceDocument
from corpora.models import Document, Project, Scope
from corpora.readers import ReadOptions
from corpora.readers.folders import unpartnered
from corpora.readers.naming import plain_spelling
from corpora.readers.reports import listing
from corpora.storing import FreeNames, checksum

# A topic and a side. Files that were sent in no folder have neither.
_LOOSE = (DEFAULT_TOPIC, "")


@dataclass(frozen=True)
class Copy:
    name: str
    path: str
    # The stored document with the same text.
    same_as: str
    topic: str
    kept: bool


class _Stored:
    def __init__(self, project: Project) -> None:
        self.places: list[tuple[str, str]] = []
        self._names: dict[str, set[str]] = defaultdict(set)
        self._names_of_text: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._places_of_file: dict[tuple[str, str], dict[tuple[str, str], str]] = defaultdict(dict)
        rows = Document.objects.of(project).order_by("pk")
        for topic, side, name, path, digest in rows.values_list(
            "topic__name", "side", "name", "path", "checksum"
        ):
            self.places.append((topic, side))
            self._names[topic].add(plain_spelling(name))
            self._names_of_text[topic, side, digest].append(name)
            self._places_of_file[basename(path), digest].setdefault((topic, side), name)
        self.file_names = {name for name, _digest in self._places_of_file}

    def has(self, document: SourceDocument) -> bool:
        name = plain_spelling(document.name)
        same = self._names_of_text.get((document.topic, document.side, checksum(document.text)), [])
        # If its name was taken when it first came, it was stored under a numbered one.
        numbered = (re.sub(r"-\d+$", "", each) for each in same)
        was_taken = name in self._names.get(document.topic, ())
        return was_taken and name in map(plain_spelling, (*same, *numbered))

    def same_text(self, document: SourceDocument) -> tuple[str, str] | None:
        """A topic and a name. A file that is sent once loose and once in its folder changes its topic."""
        digest = checksum(document.text)
        if names := self._names_of_text.get((document.topic, document.side, digest)):
            return document.topic, names[0]
        places = self._places_of_file.get((basename(document.path), digest), {})
        if (document.topic, document.side) == _LOOSE:
            return next(((topic, name) for (topic, _side), name in places.items()), None)
        is_in_new_folder = document.topic not in self._names and f"{document.topic}/" in document.path
        if is_in_new_folder and not document.side and _LOOSE in places:
            return DEFAULT_TOPIC, places[_LOOSE]
        return None


class Additions:
    def __init__(self, project: Project, documents: Sequence[SourceDocument], options: ReadOptions) -> None:
        self.copies: list[Copy] = []
        self._repeated: list[str] = []
        self._project, self._stored, self._names = project, _Stored(project), FreeNames(project)
        # Folders whose files the project holds loose. Their new files belong with those.
        self._joined: set[str] = set()
        self.documents = [
            self._names.named(replace(each, topic=DEFAULT_TOPIC) if each.topic in self._joined else each)
            for each in [each for each in documents if self._admit(each, options)]
        ]

    def _admit(self, document: SourceDocument, options: ReadOptions) -> bool:
        if self._stored.has(document):
            self._repeated.append(document.name)
            return False
        if not (same := self._stored.same_text(document)):
            return True
        topic, name = same
        choice = options.of_file(document.path).copies
        kept = choice == "keep" or (choice == "keep-named" and not document.has_made_up_name)
        self.copies.append(Copy(document.name, document.path, name, topic, kept))
        if not kept and topic == DEFAULT_TOPIC != document.topic:
            self._joined.add(document.topic)
        return kept

    def unpartnered(self) -> list[str]:
        return unpartnered(self.documents, self._stored.places) if self._pairs_by_side() else []

    def alone(self) -> list[str]:
        """The only documents of their topics, where partners are sought in other documents."""
        if self._pairs_by_side() or self._project.scope == Scope.ALL:
            return []
        sizes = Counter(
            [*(topic for topic, _side in self._stored.places), *(d.topic for d in self.documents)]
        )
        return [document.name for document in self.documents if sizes[document.topic] == 1]

    def _pairs_by_side(self) -> bool:
        return self._project.scope == Scope.CROSS_SIDE or any(document.side for document in self.documents)

    def notices(self) -> list[str]:
        left_out, kept = (
            [f"{copy.name} = {copy.same_as}" for copy in self.copies if copy.kept == is_kept]
            for is_kept in (False, True)
        )
        lists = {
            _("Already in the project, and not added again: %s."): self._repeated,
            _("Already in the project under another name, and not added again: %s."): left_out,
            _("Second copies of texts in the project, so their pairs will be asked twice: %s."): kept,
            _("The same text twice in this upload, so its pairs will be asked twice: %s."): self._twins(),
            _("The project holds files of these folders in the topic “default”, so the rest go there: %s."): (
                sorted(self._joined) if self.documents else []
            ),
            _(
                "The files in %s are named like those of the project's only topic. If the two are sides, "
                "delete the earlier upload, and send both folders with folders as sides."
            ): self._like_a_side(),
            _("Renamed, as another document has the name: %s."): self._names.renamed,
        }
        return [notice % listing(names) for notice, names in lists.items() if names]

    def _like_a_side(self) -> list[str]:
        if len(set(self._stored.places)) != 1 or self._pairs_by_side():
            return []
        new = [document for document in self.documents if document.topic != self._stored.places[0][0]]
        alike = [document.topic for document in new if basename(document.path) in self._stored.file_names]
        return sorted(set(alike)) if len(alike) > len(new) / 2 else []

    def _twins(self) -> list[str]:
        first: dict[tuple[str, str, str], str] = {}
        names = ((d.name, first.setdefault((d.topic, d.side, d.text), d.name)) for d in self.documents)
        return [f"{name} = {earlier}" for name, earlier in names if name != earlier]
