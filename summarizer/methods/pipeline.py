"""From documents to a summary: analyse, cluster, select, arrange."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from common.errors import InputError
from corpora.documents import SourceDocument
from corpora.text.languages import language_notice
from summarizer.methods import coverage, igr_mmr, lead
from summarizer.methods.background import Background
from summarizer.methods.budget import Budget
from summarizer.methods.clustering import Cluster, cluster_tree
from summarizer.methods.collection import Collection
from summarizer.methods.keywords import heaviest_words
from summarizer.methods.results import Summary, TopicResult
from summarizer.methods.sections import arrange
from summarizer.methods.selection import Selection
from summarizer.methods.sentences import sentences_of
from summarizer.methods.settings import Settings
from summarizer.methods.subtopics import find_subtopics
from summarizer.methods.tree import drawable_tree
from summarizer.methods.word_count import UNSPACED

MAX_DOCUMENTS = 20_000
MAX_CHARACTERS = 30_000_000

# Called with the share of the work that is done. What it raises ends the work, which is how to cancel.
Progress = Callable[[float], None]


def summarize(
    documents: Sequence[SourceDocument],
    settings: Settings,
    background: Background | None = None,
    progress: Progress | None = None,
) -> Summary:
    """One summary of these documents, whatever their topics. `background` must not count them."""
    report = progress or (lambda share: None)
    _check_size(documents)
    sentences = []
    for done, document in enumerate(documents):
        report(0.4 * done / len(documents))
        sentences.append(sentences_of(document, settings.language))
    collection = Collection(documents, sentences, background)
    budget = Budget.of([sentence.text for sentence in collection.sentences], settings)
    report(0.5)
    tree = cluster_tree(collection.document_vectors, settings.alpha)
    report(0.65)
    subtopic_of = find_subtopics(collection, settings)
    report(0.75)
    selection = _select(collection, budget, tree, subtopic_of, settings)
    report(0.95)
    sections = arrange(documents, collection, selection, subtopic_of)
    summary = Summary(
        sections=sections,
        length=int(budget.lengths[selection.sentences].sum()),
        budget=budget.limit,
        settings=settings,
        lambda_used=selection.lambda_used,
        words=heaviest_words(collection, selection.term_weights),
        tree=drawable_tree(collection, tree),
        documents=[document.name for document in documents],
        notices=[
            *_input_notices(documents, collection, settings),
            *_subtopic_notices(subtopic_of, len(sections)),
        ],
    )
    report(1.0)
    return summary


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
    collection: Collection, budget: Budget, tree: Cluster, subtopic_of: np.ndarray, settings: Settings
) -> Selection:
    if settings.method == "igr-mmr":
        return igr_mmr.select(collection, budget, tree, settings.lambda_)
    if settings.method == "lead":
        return lead.select(collection, budget)
    return coverage.select(collection, budget, subtopic_of, settings.language)


def _input_notices(
    documents: Sequence[SourceDocument], collection: Collection, settings: Settings
) -> Iterator[str]:
    if notice := language_notice(settings.language, "sentence"):
        yield notice
    if left_out := sorted(set(range(len(documents))) - set(collection.input_indexes)):
        names = ", ".join(repr(documents[index].name) for index in left_out[:5])
        more = f" and {len(left_out) - 5:,} more" if len(left_out) > 5 else ""
        yield f"Left out for having no words but stop words: {names}{more}."
    if settings.unit == "words" and any(UNSPACED.search(document.text) for document in documents):
        yield "Words are estimated in text written without spaces; a length in characters is exact."


def _subtopic_notices(subtopic_of: np.ndarray, shown: int) -> Iterator[str]:
    if (subtopics := int(subtopic_of.max()) + 1) > shown:
        yield f"The summary quotes {shown:,} of {subtopics:,} subtopics; a longer one may reach more."
