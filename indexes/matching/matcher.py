"""Finds the listed entries that texts name: tokenise, find candidates, align, score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array
from encoder.embedding.embedder import Embedder
from encoder.lexicon import Lexicon
from encoder.text.readings import further_readings, name_readings
from encoder.text.records import equivalents_table
from indexes.entries import Entry, Name
from indexes.matching.candidates import CANDIDATE, find_candidates, new_marks
from indexes.matching.evidence import Link, word_evidence
from indexes.matching.features import FEATURES
from indexes.matching.forest import forests_version
from indexes.matching.gate import GATED_FROM, Marks, passes
from indexes.matching.hit import Evidence
from indexes.matching.likeness import ALL_RULES
from indexes.matching.listed import Kind, Listed, Queries
from indexes.matching.name_arrays import name_arrays
from indexes.matching.name_index import NameIndex
from indexes.matching.neighbours import NeighbourCache
from indexes.matching.own_equivalents import Groups, equivalent_readings
from indexes.matching.pairing import WIDEST, new_pairing
from indexes.matching.score import scores
from indexes.matching.weighing import Weighed, weigh

_MOST_WORDS = 200_000
_MOST_NEIGHBOURS = 4_000_000
_MOST_CANDIDATES = 2_000_000
_MOST_INDEXES = 3  # the main one, its overlay, and the changes that are being rescreened
_WEIGHED_AT_ONCE = 8192


class TooManyCandidatesError(Exception):
    """The batch would take too much memory. Smaller ones may not."""


class Match(NamedTuple):
    """The best name of one entry for the text at `place`. `exact`: a strong name, with the same words as the text."""

    place: int
    source: NameIndex
    entry_number: int
    score: float
    exact: bool
    name: int
    query: list[str]
    links: list[Link]
    is_text: bool

    @property
    def alias(self) -> int:
        return self.source.name(self.name)[0]

    def evidence(self) -> tuple[Evidence, ...]:
        return word_evidence(self.query, self.source.name(self.name)[1], self.links, is_text=self.is_text)


class Batch(NamedTuple):
    """Texts ready to match. Query q is a reading of the text at `places[q]`; `wordless` texts gave no word."""

    queries: Queries
    places: Array
    wordless: list[int]


class _Search(NamedTuple):
    """What is kept between batches for one index."""

    neighbours: NeighbourCache
    marks: Marks


class Matcher:
    """Holds caches and scratch space, never anything that changes a result. Use it from one thread at a time."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.words_read = 0
        self._pairing = new_pairing()
        self._is_spent = False
        self._forget()

    @property
    def version(self) -> str:
        return f"{self.embedder.version}-{forests_version()}"

    def read(self, texts: Sequence[str], kinds: Sequence[int] | Array, equivalents: Groups = ()) -> Batch:
        """`kinds` holds each text's Kind. A batch is good until the next is read."""
        if self._is_spent:
            self._forget()
        elif len(self._lexicon) > _MOST_WORDS:
            kept = self._lexicon.prune(_MOST_WORDS // 4)
            for search in self._searches.values():
                search.neighbours.keep(kept)
        further = [*further_readings(texts), *equivalent_readings(texts, equivalents)]
        kinds = np.asarray(kinds, np.uint8)
        names = np.flatnonzero(kinds != Kind.FREE_TEXT).tolist()
        further += [(names[at], reading) for at, reading in name_readings([texts[place] for place in names])]
        places = np.concatenate([np.arange(len(texts)), np.array([place for place, _ in further], np.int64)])
        self._is_spent = True  # if a word breaks the lexicon, it must not break the next batch too
        tokens = self._lexicon.tokenise([*texts, *(reading for _, reading in further)])
        self._is_spent = False
        self.words_read += len(tokens.rows) - len(places)
        lengths = np.fromiter(map(len, map(str.strip, texts)), np.int32, len(texts))
        queries = Queries(tokens, self._lexicon.records, kinds[places], lengths[places])
        return Batch(queries, places, np.flatnonzero(np.diff(tokens.starts[: len(texts) + 1]) == 1).tolist())

    def match(self, batch: Batch, index: NameIndex, lowest: float | Array, rules: int = ALL_RULES) -> list[Match]:
        """Every entry that scores at least `lowest`, which may be given by text, once for each text that names it."""
        candidates, glances = self.candidates(batch, index, rules)
        floors = np.maximum(
            lowest[batch.places] if isinstance(lowest, np.ndarray) else [lowest] * len(batch.places), 1e-9
        )
        candidates = candidates[passes(glances) | (floors < GATED_FROM)[candidates["text"]]]
        best: dict[tuple[int, int], tuple[tuple[bool, float, float], Match]] = {}
        for start in range(0, len(candidates), _WEIGHED_AT_ONCE):
            some = candidates[start : start + _WEIGHED_AT_ONCE]
            weighed = self.weigh(some, batch.queries, index.listed, rules)
            found, exact = scores(weighed.features)
            ranks = (exact, found, weighed.features["net_gain"])
            kept = np.flatnonzero(found >= floors[some["text"]])
            kept = kept[np.lexsort([-1.0 * column[kept] for column in reversed(ranks)])]
            places, entries = batch.places[some["text"][kept]], index.listed.names["entry"][some["name"][kept]]
            columns = (kept, places, entries, *(column[kept] for column in ranks))
            for at, place, entry, is_exact, score, gain in zip(*(column.tolist() for column in columns), strict=True):
                rival = best.get((place, entry))
                if rival is None or (is_exact, score, gain) > rival[0]:
                    alignment = self._alignment(batch.queries, some[at].item(), weighed, at)
                    best[place, entry] = (
                        (is_exact, score, gain),
                        Match(place, index, entry, score, is_exact, *alignment),
                    )
        return [match for _, match in best.values()]

    def candidates(self, batch: Batch, index: NameIndex, rules: int = ALL_RULES) -> tuple[Array, Array]:
        """CANDIDATE records, and a GLANCE at each."""
        search, rows = self._search(index, rules), batch.queries.tokens.rows
        neighbours = search.neighbours.covering(rows)
        self._is_spent |= search.neighbours.size > _MOST_NEIGHBOURS
        found = find_candidates(batch.queries, neighbours, index.listed, search.marks, _MOST_CANDIDATES)
        if len(found[0]) > _MOST_CANDIDATES:
            raise TooManyCandidatesError
        return found

    def weigh(self, candidates: Array, queries: Queries, listed: Listed, rules: int = ALL_RULES) -> Weighed:
        return weigh(candidates, queries, listed, rules, equivalents_table(), self._pairing)

    def compare(self, left: Sequence[str], right: Sequence[str]) -> Array:
        """The FEATURES of each given pair of people's names, with the right one as listed."""
        features = np.zeros(len(left), FEATURES)
        for start in range(0, len(left), 8 * _WEIGHED_AT_ONCE):
            part = slice(start, start + 8 * _WEIGHED_AT_ONCE)
            listed = name_arrays([Entry("", (Name(name),), "person") for name in right[part]], Lexicon(self.embedder))
            queries = self.read(left[part], [Kind.PERSON] * len(left[part])).queries
            self._lexicon.embed(np.unique(queries.tokens.rows))
            texts, names = np.unique(listed.names["entry"], return_index=True)
            candidates = np.zeros(len(texts), CANDIDATE)
            candidates["text"], candidates["name"], candidates["anchor"] = texts, names, queries.tokens.starts[texts]
            features[start + texts] = self.weigh(candidates, queries, listed).features
        return features

    def _alignment(
        self, queries: Queries, candidate: tuple[int, int, int], weighed: Weighed, at: int
    ) -> tuple[int, list[str], list[Link], bool]:
        text, name, _ = candidate
        origin = int(weighed.origins[at])
        rows = queries.tokens.rows[origin : min(origin + WIDEST, queries.tokens.starts[text + 1] - 1)]
        links = weighed.links[weighed.link_starts[at] : weighed.link_starts[at + 1]]
        sides = links["words"].T.tolist()
        found = list(zip(*sides, links["rule"].tolist(), links["slip"].tolist(), strict=True))
        return name, self._lexicon.spellings.chosen(rows), found, bool(queries.kinds[text] == Kind.FREE_TEXT)

    def _forget(self) -> None:
        self._lexicon = Lexicon(self.embedder, room=2 * _MOST_WORDS)
        self._searches: dict[tuple[str, int], _Search] = {}

    def _search(self, index: NameIndex, rules: int) -> _Search:
        """Kept by the index's content, so a swap that leaves an index as it was loses nothing."""
        search = self._searches.pop((index.digest, rules), None) or _Search(
            NeighbourCache(index, self._lexicon, rules),
            new_marks(index.listed),
        )
        self._searches = dict(list(self._searches.items())[1 - _MOST_INDEXES :]) | {(index.digest, rules): search}
        return search
