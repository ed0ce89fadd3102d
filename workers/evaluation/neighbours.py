"""Exact search of the listed words' vectors: a word's true neighbours, and how many of them the HNSW graph finds."""

from collections.abc import Sequence
from typing import NamedTuple

import faiss
import numpy as np

from encoder.compiled import Array
from encoder.embedding.embedder import SCALE, Embedder
from encoder.errors import InputError
from encoder.lexicon import Lexicon
from indexes.matching.graph import NEIGHBOURS
from indexes.matching.listed import LONGEST_NAME
from indexes.matching.name_index import NameIndex

_MOST_WORDS = 2000


class Neighbour(NamedTuple):
    """`bearing` is an angle in radians, such that words which differ from the centre in the same way lie together."""

    word: str
    distance: float
    bearing: float


def nearest_words(word: str, indexes: Sequence[NameIndex], embedder: Embedder, count: int) -> list[Neighbour]:
    """The listed words nearest to a folded word, nearest first."""
    centre = _vectors([word] if word else [], embedder)
    if not len(centre):
        raise InputError("give a word of two letters or more; numbers are not embedded")
    found: dict[str, Array] = {}
    for index in indexes:
        terms = _exact_nearest(index, _single_words(index), centre, count)[0]
        found |= {index.spelling(term): index.listed.terms["vector"][term] for term in terms}
    if not found:
        raise InputError("the index holds no embedded words")
    offsets = (np.array(list(found.values())) - centre) / SCALE
    # The two main directions in which the neighbours differ.
    across, up = np.linalg.svd(offsets - offsets.mean(0))[2][:2] @ (offsets - offsets.mean(0)).T
    every = map(Neighbour, found, np.linalg.norm(offsets, axis=1).tolist(), np.arctan2(up, across).tolist())
    return sorted(every, key=lambda neighbour: (neighbour.distance, neighbour.word))[:count]


def graph_recall(words: Sequence[str], index: NameIndex, embedder: Embedder) -> float | None:
    """The share of the words' true nearest listed words that the graph returns, or returns one as near as."""
    distinct = sorted(set(words))
    queries = _vectors(distinct[:: len(distinct) // _MOST_WORDS + 1], embedder)
    truth = _exact_nearest(index, np.arange(len(index.listed.terms)), queries, NEIGHBOURS)
    if not truth.size:
        return None
    vectors, found = index.listed.terms["vector"], index.nearest(queries)
    farthest = ((vectors[truth[:, -1]] - queries) ** 2).sum(1, keepdims=True)
    is_near = ((vectors[found] - queries[:, None]) ** 2).sum(2) <= farthest
    return float((is_near & (found > 0)).sum() / truth.size)


def _vectors(words: Sequence[str], embedder: Embedder) -> Array:
    """As the matcher sees the words, less those that it does not embed."""
    lexicon = Lexicon(embedder)
    rows = lexicon.rows(words)
    lexicon.embed(np.unique(rows))
    records = lexicon.records[rows]
    return np.asarray(records["vector"][records["embedded"]], np.float32)


def _single_words(index: NameIndex) -> Array:
    """The terms that are words of a name, without the compounds that the index makes of them."""
    names = index.listed.names
    places = [names["start"][names["words"] > word] + word for word in range(LONGEST_NAME)]
    return np.unique(index.listed.parts[np.concatenate(places)])


def _exact_nearest(index: NameIndex, among: Array, queries: Array, count: int) -> Array:
    terms = among[index.listed.terms["embedded"][among]]
    if not (len(terms) and len(queries)):
        return np.zeros((len(queries), 0), np.intp)
    _, places = faiss.knn(queries, index.listed.terms["vector"][terms].astype(np.float32), min(count, len(terms)))
    return np.asarray(terms[places])
