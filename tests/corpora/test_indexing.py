import numpy as np
import pytest

from annotation.team.resegmenting.changes import join_segments, split_segment
from common.columns import MISSING
from corpora import indexing
from corpora.indexing import update_index
from corpora.models import Document, IndexBlock, Segment, Upload
from corpora.search import Query, search_documents, search_segments
from corpora.text.word_index import Indexer
from corpora.uploads import documents as importing
from corpora.uploads.leftovers import clear_leftovers
from corpora.uploads.lifecycle import discard_upload
from monalign.backup import upgrading
from tests.support.people import Person
from tests.support.transfer import bring_in, take
from workspace.deletion import delete_documents

QUERIES = ["river", "rivers bridge", '"river rose"', "the", "下雨", "zebra", "3"]


@pytest.fixture
def stored(project, lead, monkeypatch):
    """Several blocks of each kind."""
    monkeypatch.setattr(indexing, "_BLOCK_CHARACTERS", 100)
    for upload in range(2):
        text = "The river rose {0} feet. A bridge fell.\n\n今天下雨 at Arle{0}.\n\nRivers have bridges."
        lead.upload({f"{upload}-{number}.txt": text.format(3 * upload + number) for number in range(3)})
    assert project.index_blocks.count() > 4
    return project


@pytest.fixture
def read(monkeypatch):
    """The texts that are indexed from now on."""
    texts, index = [], Indexer.index
    monkeypatch.setattr(Indexer, "index", lambda self, some: texts.extend(some) or index(self, some))
    return texts


def hits(project):
    return [search(project, words) for words in QUERIES for search in (search_segments, search_documents)]


def hits_text_by_text(project):
    segments = [(each.pk, each.text) for each in Segment.objects.of(project).current().in_reading_order()]
    documents = [
        (each.pk, f"{each.title}\n{each.text}") for each in Document.objects.of(project).order_by("pk")
    ]
    return [
        [pk for pk, text in texts if Query(words, "en").found_in(Indexer("en").index([text]))[0]]
        for words in QUERIES
        for texts in (segments, documents)
    ]


def stems_in(project):
    return {stem for block in project.index_blocks.all() for stem in block.stems.split()}


def test_a_search_after_an_import_reads_no_text(stored, read):
    found = hits(stored)
    assert read == []
    assert found == hits_text_by_text(stored) and len(found[0]) == 12


def test_segments_that_are_resegmented_are_found_in_their_places(stored, lead, read):
    first, second, third, *_ = Segment.objects.of(stored).in_reading_order()
    split_segment(member=lead.member, segment=first, at=[9])
    join_segments(member=lead.member, segment=second, other=third)
    search_segments(stored, "river")
    assert len(read) == 3
    assert hits(stored) == hits_text_by_text(stored)
    lead.upload({"more.txt": "A river."})
    read.clear()
    found = hits(stored)
    assert read == [] and found == hits_text_by_text(stored)


def test_no_word_of_a_deleted_document_stays(stored, read):
    assert "arle4" in stems_in(stored)
    delete_documents(project=stored, documents=stored.documents.filter(name="1-1"), judgments=0)
    assert "arle4" not in stems_in(stored) and "arle5" in stems_in(stored)
    read.clear()
    found = hits(stored)
    assert read == [] and found == hits_text_by_text(stored)


@pytest.mark.parametrize("clear", [lambda upload: discard_upload(upload=upload), lambda _: clear_leftovers()])
def test_an_import_that_fails_at_the_end_is_not_found_and_leaves_no_word(stored, lead, monkeypatch, clear):
    def fail(*_):
        raise importing.InputError("No.")

    monkeypatch.setattr(importing, "publish", fail)
    lead.upload({"late.txt": "A zebra."})
    assert "zebra" in stems_in(stored)
    assert search_segments(stored, "zebra") == search_documents(stored, "zebra") == []
    clear(Upload.objects.latest("pk"))
    assert "zebra" not in stems_in(stored)


@pytest.mark.parametrize(
    "spoil", [lambda blocks: blocks.delete(), lambda blocks: blocks.update(analysis="0", stems="\n")]
)
def test_a_missing_or_outdated_index_costs_only_time_until_the_next_start(stored, read, monkeypatch, spoil):
    found = hits(stored)
    spoil(stored.index_blocks.all())
    assert hits(stored) == found and read
    monkeypatch.setattr(upgrading, "call_command", lambda *_, **__: None)
    upgrading.migrate()
    read.clear()
    assert hits(stored) == found and read == []


def test_a_text_in_two_blocks_is_found_once(stored):
    found = hits(stored)
    for block in stored.index_blocks.all():
        block.pk = None
        block.save()
    assert hits(stored) == found


def test_small_uploads_share_a_block_and_an_idle_update_changes_nothing(project, lead):
    for number in range(3):
        lead.upload({f"{number}.txt": f"River {number}."})
    blocks = list(IndexBlock.objects.order_by("kind"))
    assert [block.kind for block in blocks] == ["document", "segment"]
    update_index(project)
    assert list(IndexBlock.objects.order_by("kind")) == blocks


def test_a_project_that_is_brought_in_has_its_index(stored, lead, read):
    newcomer = Person("newcomer")
    bring_in(newcomer, take(lead))
    arrived = newcomer.project
    read.clear()
    found = hits(arrived)
    assert read == [] and found == hits_text_by_text(arrived) and len(found[0]) == 12


def test_the_current_segments_are_the_same_from_the_blocks_as_from_their_table(stored, lead):
    def check():
        rows = Segment.objects.of(stored).current().order_by("pk").values_list("pk", "document")
        found, asked = indexing.segment_documents(stored), np.arange(rows.last()[0] + 9)
        assert found.ids.tolist() == list(dict(rows))
        assert found.of(asked).tolist() == [dict(rows).get(pk, MISSING) for pk in asked]

    check()
    stored.segments.filter(pk=stored.segments.earliest("pk").pk).update(retired=True)
    stored.segments.create(document=stored.documents.first(), name="new", start=0, end=3, content_words=0)
    stored.documents.last().delete()
    check()
    stored.index_blocks.filter(kind="segment").earliest("pk").delete()
    check()
