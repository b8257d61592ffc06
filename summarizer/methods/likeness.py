"""How alike two documents are, for telling whether they have one story."""

import numpy as np
from scipy import sparse

from summarizer.methods.collection import Collection
from summarizer.methods.vectors import sum_rows, unit_rows

# The shares of likeness: all terms, those that few of these documents have, no names, and pairs of words.
_VIEWS = (0.15, 0.5, 0.15, 0.2)
# A term counts half at this sentence of a document, and in full from this many letters.
_HALF_AT = 3
_FULL_LETTERS = 7


def likeness_vectors(collection: Collection) -> sparse.csr_array:
    """Their products are the likeness. Names count for less, as unrelated stories share people and places."""
    positions = np.arange(len(collection.sentences)) - np.searchsorted(
        collection.document_of, collection.document_of
    )
    telling = ~_taglines(collection)
    early = sparse.csr_array(
        collection.sentence_counts.multiply((telling / (1 + positions / _HALF_AT))[:, None])
    )
    early.eliminate_zeros()
    # Without a background, length is the best sign that a word is rare.
    rarity = np.minimum(list(map(len, collection.terms)), _FULL_LETTERS) * collection.contrast.idf
    terms = sparse.csr_array(sum_rows(early, collection.document_of, collection.size).sqrt().multiply(rarity))
    rare_here = terms.multiply(np.bincount(terms.indices, minlength=len(rarity)).clip(min=1) ** -0.5)
    in_sentences = sparse.csr_array(collection.word_pairs[0].multiply(telling[:, None]))
    pairs = sum_rows(in_sentences, collection.document_of, collection.size).sqrt()
    pair_rarity = collection.contrast.idf[collection.word_pairs[1]].mean(axis=0)
    views = (terms, rare_here, terms.multiply(~collection.is_name), pairs.multiply(pair_rarity))
    return sparse.hstack(
        [share**0.5 * unit_rows(each) for share, each in zip(_VIEWS, views, strict=True)], "csr"
    )


def _taglines(collection: Collection) -> np.ndarray:
    """Sentences that most documents have word for word, as a lesser part. They tell of a site only."""
    holders = np.unique([collection.wordings, collection.document_of], axis=1)[0]
    is_common = np.bincount(holders)[collection.wordings] > max(collection.size / 2, 2)
    terms = collection.sentence_counts.sum(axis=1)
    is_lesser = np.bincount(collection.document_of, np.where(is_common, terms, -terms)) < 0
    return is_common & is_lesser[collection.document_of]
