"""Finds a word's listed neighbours: the terms that the graph or a key offers, and a rule accepts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, Record, kernel, prefetch, step
from encoder.text.edits import edit_scratch
from encoder.text.hashing import KeyTable, extend, key_of, rows_of
from encoder.text.letters import part_key
from encoder.text.records import equivalents_table
from encoder.text.vocabulary import Role
from indexes.matching.keys import MOST_KEYS, word_keys
from indexes.matching.likeness import NATS_PER_SLIP, Rule, compare, is_on, shared_rarity
from indexes.matching.listed import GAIN_STEPS, Listed

Nearest = Callable[[Array], Array]
"""From vectors to the terms nearest to each."""

NEIGHBOUR = np.dtype([("term", "i4"), ("gains", "u1", 2)])
"""`gains` is the link's worth to a company and to a person, in units of 1 / GAIN_STEPS nats."""

_MOST_FOUND = 1024
_CROWDED_KEY = 96  # a key that this many terms share says little, and the graph still finds the nearest of them
_LEAST_GAIN = 1.5
# An everyday word such as "rent" is far more often itself than a misspelt Renat.
_RESPELLINGS = (Rule.EDIT_DISTANCE, Rule.PHONETIC, Rule.EMBEDDING)
_FILLER_RARITY = 5.0
_SHORTEST_GLUED = 5
_SHORTEST_SEARCHED_INSIDE = 12


class Neighbours(NamedTuple):
    """Lexicon row r has `found[spans[r, 0]:spans[r, 1]]`. A span of (0, 0) has not been looked for."""

    spans: Array
    found: Array


class Runs(NamedTuple):
    """Word w has `found[ends[w]:ends[w + 1]]`."""

    ends: Array
    found: Array


def link_words(words: Array, listed: Listed, nearest: Nearest, rules: int) -> Runs:
    """`words` are WORD records with their vectors."""
    vectors = words["vector"][words["embedded"]]
    offered = nearest(vectors) if len(vectors) and rules >> Rule.EMBEDDING & 1 else np.zeros((len(vectors), 0), "i4")
    return _link(words, offered, listed, rules, equivalents_table(), edit_scratch())


@kernel
def _link(words: Array, nearest: Array, listed: Listed, rules: int, equivalents: KeyTable, scratch: Array) -> Runs:
    """`nearest` has a row of terms for each word that is embedded."""
    ends = np.zeros(len(words) + 1, np.int32)
    found = np.empty(8 * len(words) + 2 * _MOST_FOUND, NEIGHBOUR)
    keys, offered = np.empty(MOST_KEYS, np.uint32), np.empty(_MOST_FOUND, np.int32)
    count = embedded = 0
    for place in range(len(words)):
        if count + 2 * _MOST_FOUND > len(found):
            found = np.concatenate((found, found))
        word = words[place]
        usual = _FILLER_RARITY if word.role == Role.FILLER.value else min(word.person_rarity, word.other_rarity) + 3.0
        offers = _offer(word, listed.keys, equivalents, keys, offered)
        for at in range(nearest.shape[1] * word.embedded):
            offers = _offer_term(nearest[embedded, at], offered, offers)
        embedded += word.embedded
        for at in range(offers):
            prefetch(listed.terms, offered[at])
        for at in range(offers):
            term = listed.terms[offered[at]]
            rule, slip, _, _ = compare(word, term, rules, equivalents, scratch)
            most = usual if rule in _RESPELLINGS else np.inf
            other = shared_rarity(word, min(word.other_rarity, most), term, term.other_rarity) - NATS_PER_SLIP * slip
            person = shared_rarity(word, min(word.person_rarity, most), term, term.person_rarity) - NATS_PER_SLIP * slip
            if rule == Rule.EXACT or (rule != Rule.NONE and max(other, person) >= _LEAST_GAIN):
                set_neighbour(found[count], offered[at], other, person)
                count += 1
        if word.length >= _SHORTEST_GLUED and not word.abjad and is_on(rules, Rule.JOINED):
            count = _add_pieces(word, listed, found, count)
        ends[place + 1] = count
    return Runs(ends, found[:count])


@step
def set_neighbour(neighbour: Record, term: int, other: float, person: float) -> None:
    neighbour.term = term
    neighbour.gains[0], neighbour.gains[1] = max(other, 0) * GAIN_STEPS, max(person, 0) * GAIN_STEPS


@step
def _offer(word: Record, table: KeyTable, equivalents: KeyTable, keys: Array, offered: Array) -> int:
    """Writes the distinct terms that share a key with the word, and returns their number. Its own comes first."""
    count, own = 0, word_keys(word, keys)
    for at in range(own):
        count = _offer_filed(table, keys[at], at == 0, offered, count)
    if word.has_equivalents:
        first, stop = rows_of(equivalents, word.key)
        for row in range(first, stop):
            count = _offer_filed(table, equivalents.rows[row, 1], True, offered, count)
    return count


@step
def _offer_filed(table: KeyTable, key: np.uint32, always: bool, offered: Array, count: int) -> int:
    first, stop = rows_of(table, key)
    if always or stop - first <= _CROWDED_KEY:
        for row in range(first, stop):
            count = _offer_term(np.int32(table.rows[row, 1]), offered, count)
    return count


@step
def _offer_term(term: np.int32, offered: Array, count: int) -> int:
    for at in range(count):
        if offered[at] == term:
            return count
    if term == 0 or count == len(offered):
        return count
    offered[count] = term
    return count + 1


@step
def exact_term(listed: Listed, key: np.uint32) -> int:
    """The term with this very key, or 0."""
    first, stop = rows_of(listed.exact, key)
    return int(np.int64(listed.exact.rows[first, 1])) if first < stop else 0


@step
def _add_pieces(word: Record, listed: Listed, found: Array, count: int) -> int:
    """Terms glued together in the word: two that make it up or, in a long word, any that is not too short."""
    length, limit = int(word.length), count + _MOST_FOUND
    hashed = np.uint64(0)
    for cut in range(1, length):
        hashed = extend(hashed, word.letters[cut - 1])
        head = exact_term(listed, key_of(hashed))
        tail = exact_term(listed, part_key(word.letters, cut, length)) if head else 0
        if tail:
            count = _add_piece(listed, tail, found, _add_piece(listed, head, found, count))
    for start in range(length - 3 if length >= _SHORTEST_SEARCHED_INSIDE else 0):
        for stop in range(start + (4 if start else 3), min(start + 20, length) + 1):
            term = exact_term(listed, part_key(word.letters, start, stop))
            if term and count < limit:
                count = _add_piece(listed, term, found, count)
    return count


@step
def _add_piece(listed: Listed, term: int, found: Array, count: int) -> int:
    piece = listed.terms[term]
    most = 1.8 * piece.length  # short pieces turn up in any word
    set_neighbour(found[count], term, min(piece.other_rarity, most), min(piece.person_rarity, most))
    return count + 1
