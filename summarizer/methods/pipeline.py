"""From documents to a summary: analyse, cluster, select, arrange."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from aligner.linking import Model
from common.errors import InputError
from corpora.documents import SourceDocument
from corpora.text.languages import language_notice
from summarizer.methods import coverage, igr_mmr, lead
from summarizer.methods.background import Background
from summarizer.methods.budget import Budget
from summarizer.methods.clustering import Cluster, cluster_tree
from summarizer.methods.keywords import heaviest_words
from summarizer.methods.results import Summary, TopicResult
from summarizer.methods.sections import arrange, section_keywords
from summarizer.methods.selection import Selection
from summarizer.methods.sentences import sentences_of
from summarizer.methods.settings import Settings
from summarizer.methods.shortlist import Subtopic
from summarizer.methods.shortlisting import Candidates, shortlist_of
from summarizer.methods.sifting import Sifted, sift
from summarizer.methods.telling import told
from summarizer.methods.tree import drawable_tree
from summarizer.methods.vectors import members_of
from summarizer.methods.word_count import UNSPACED

MAX_DOCUMENTS = 20_000
MAX_CHARACTERS = 30_000_000
# Of what was left out.
MOST_LISTED = 200

# Called with the share of the work that is done. What it raises ends the work, which is how to cancel.
Progress = Callable[[float], None]


def summarize(
    documents: Sequence[SourceDocument],
    settings: Settings,
    background: Background | None = None,
    progress: Progress | None = None,
    *,
    aligner: Model | None = None,
) -> Summary:
    """One summary of these documents, whatever their topics. `background` must not count them."""
    report = progress or (lambda share: None)
    _check_size(documents)
    sentences = []
    for done, document in enumerate(documents):
        report(0.4 * done / len(documents))
        sentences.append(sentences_of(document, settings.language))
    sifted = sift(documents, sentences, settings, background)
    collection, limit = (
        sifted.collection,
        Budget.of([each.text for own in sentences for each in own], settings).limit,
    )
    budget = Budget.with_limit([sentence.text for sentence in collection.sentences], limit, settings.unit)
    report(0.6)
    tree = cluster_tree(collection.document_vectors, settings.alpha)
    report(0.75)
    selection, candidates = _select(sifted, budget, tree, settings)
    report(0.85)
    subtopics = _listed_subtopics(sifted, candidates) if settings.method == "coverage" else []
    shortlist = shortlist_of(documents, collection, candidates, subtopics, settings.language, aligner)
    unsupported = Summary(
        sections=arrange(documents, collection, selection, sifted.subtopic_of),
        length=int(budget.lengths[selection.sentences].sum()),
        budget=limit,
        settings=settings,
        lambda_used=selection.lambda_used,
        words=heaviest_words(collection, selection.term_weights),
        tree=drawable_tree(collection, tree),
        documents=[document.name for document in documents],
        notices=list(_input_notices(documents, sifted, settings)),
        left_out=sifted.left_out[:MOST_LISTED],
    )
    summary = told(unsupported, shortlist)
    report(1.0)
    return replace(
        summary, notices=[*summary.notices, *_subtopic_notices(sifted.subtopic_of, len(summary.sections))]
    )


def summarize_topics(documents: Sequence[SourceDocument], settings: Settings) -> Iterator[TopicResult]:
    """A result for each topic, in input order, with the other topics as its background."""
    topics: dict[str, list[SourceDocument]] = defaultdict(list)
    for document in documents:
        topics[document.topic].append(document)
    whole = Background.of(documents, settings.language) if len(topics) > 1 else None
    for topic, own in topics.items():
        try:
            yield TopicResult(topic, summarize(own, settings, whole.without(own) if whole else None))
        except InputError as error:
            yield TopicResult(topic, None, str(error))


def _check_size(documents: Sequence[SourceDocument]) -> None:
    if not documents:
        raise InputError("There is nothing to summarise: no documents were given.")
    characters = sum(len(document.text) for document in documents)
    if len(documents) > MAX_DOCUMENTS or characters > MAX_CHARACTERS:
        raise InputError(
            f"One summary takes up to {MAX_DOCUMENTS:,} documents and {MAX_CHARACTERS:,} characters, "
            f"not {len(documents):,} and {characters:,}: divide the documents into topics."
        )


def _select(
    sifted: Sifted, budget: Budget, tree: Cluster, settings: Settings
) -> tuple[Selection, Candidates]:
    """`coverage` only shortlists here, and chooses once the aligner has had its say."""
    collection = sifted.collection
    if settings.method == "coverage":
        candidates = coverage.candidates_of(
            collection, budget, sifted.whole, sifted.subtopic_of, settings.language
        )
        return Selection([], candidates.weights[: len(collection.terms)]), candidates
    is_lead = settings.method == "lead"
    selection = (
        lead.select(collection, budget)
        if is_lead
        else igr_mmr.select(collection, budget, tree, settings.lambda_)
    )
    return selection, Candidates.chosen(collection, selection.sentences)


def _listed_subtopics(sifted: Sifted, candidates: Candidates) -> list[Subtopic]:
    collection = sifted.collection
    listed = set(sifted.subtopic_of[collection.document_of[candidates.sentences]].tolist())
    every = members_of(sifted.subtopic_of)
    # Unless every subtopic can have a sentence, none is owed one.
    are_owed = len(listed) == len(
        np.unique(sifted.subtopic_of[collection.document_of[candidates.opening > 0]])
    )
    return [
        Subtopic(
            section_keywords(collection, members),
            [collection.input_indexes[each] for each in members],
            are_owed,
        )
        for number, members in enumerate(every)
        if number in listed
    ]


def _input_notices(documents: Sequence[SourceDocument], sifted: Sifted, settings: Settings) -> Iterator[str]:
    if notice := language_notice(settings.language, "sentence"):
        yield notice
    absent = set(range(len(documents))) - set(sifted.collection.input_indexes)
    for reason, why in (
        ("stray", "being unrelated to the rest"),
        ("boilerplate", "being boilerplate"),
        (None, "having no words but stop words"),
    ):
        found = (
            absent & {each.document_index for each in sifted.left_out if each.reason == reason}
            if reason
            else absent
        )
        if left_out := sorted(found):
            names = ", ".join(repr(documents[index].name) for index in left_out[:5])
            more = f" and {len(left_out) - 5:,} more" if len(left_out) > 5 else ""
            yield f"Left out for {why}: {names}{more}."
        absent = absent - found
    if settings.unit == "words" and any(UNSPACED.search(document.text) for document in documents):
        yield "Words are estimated in text written without spaces; a length in characters is exact."


def _subtopic_notices(subtopic_of: np.ndarray, shown: int) -> Iterator[str]:
    if (subtopics := int(subtopic_of.max()) + 1) > shown:
        yield f"The summary quotes {shown:,} of {subtopics:,} subtopics; a longer one may reach more."
