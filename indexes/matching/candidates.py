"""The listed names worth a closer look: those that share two telling words with a stretch of text, or one rare one."""

import numpy as np

from encoder.compiled import Array, Record, kernel, prefetch, step
from encoder.text.hashing import key_of
from encoder.text.vocabulary import Role
from indexes.matching.gate import EDGE, GLANCE, Marks, glance
from indexes.matching.links import NEIGHBOUR, Neighbours, exact_term, set_neighbour
from indexes.matching.listed import GAIN_STEPS, NEEDED_BITS, Listed, Queries, kind_beside

CANDIDATE = np.dtype([("text", "i4"), ("name", "i4"), ("anchor", "i4")])
"""`anchor` is the place in the tokens of the word that led to the name."""

# A long text is taken in windows: the anchors in the middle, and the words on each side that may bear them out.
_ANCHORS = 30
_MARGIN = 16
_LONGEST_JOIN = 4
_INITIAL_GAIN = 3 * GAIN_STEPS  # an initial has no neighbours, but may bear out the word beside it


def new_marks(listed: Listed) -> Marks:
    terms = len(listed.terms)
    return Marks(np.zeros(2 * terms, np.uint8), np.zeros(terms, np.int64), np.zeros(len(listed.names), np.int32))


@kernel
def find_candidates(
    queries: Queries, neighbours: Neighbours, listed: Listed, marks: Marks, most: int
) -> tuple[Array, Array]:
    """CANDIDATE records and a GLANCE at each. It stops once it has more than `most`. The marks end as they began."""
    starts = queries.tokens.starts
    candidates, glances = np.empty(len(queries.tokens.rows), CANDIDATE), np.empty(len(queries.tokens.rows), GLANCE)
    linked, ends = np.empty(0, NEIGHBOUR), np.zeros(_ANCHORS + 2 * _MARGIN + 1, np.int64)
    roles = np.empty(len(ends) + 1, np.uint8)
    count = 0
    for text in range(len(starts) - 1):
        for first in range(starts[text], starts[text + 1] - 1, _ANCHORS):
            start, stop = max(starts[text], first - _MARGIN), min(starts[text + 1] - 1, first + _ANCHORS + _MARGIN)
            while not _gather(queries, neighbours, listed, start, stop, linked, ends, roles):
                linked = np.empty(2 * len(linked) + 1024, NEIGHBOUR)
            _mark(linked, ends, stop - start, listed, marks)
            anchors = first - start, min(first + _ANCHORS, stop) - start
            reached = -1
            while reached < 0:
                reached = _walk(linked, ends, roles, anchors, listed, marks, candidates, count)
                if reached < 0:
                    candidates, glances = np.concatenate((candidates, candidates)), np.concatenate((glances, glances))
            reached = _name_once(candidates, count, reached, listed, marks)
            for at in range(count, reached):
                found = candidates[at]
                kind = kind_beside(queries, text, listed.names[found.name])
                glance(glances, at, listed, found.name, marks, roles, found.anchor, kind)
                glances[at].abjad = queries.words[queries.tokens.rows[start + found.anchor]].abjad
                found.text, found.anchor = text, start + found.anchor
            _unmark(linked, ends[stop - start], marks)
            count = reached
            if count > most:
                return candidates[:count], glances[:count]
    return candidates[:count], glances[:count]


@step
def _gather(
    queries: Queries,
    neighbours: Neighbours,
    listed: Listed,
    start: int,
    stop: int,
    linked: Array,
    ends: Array,
    roles: Array,
) -> bool:
    """Word w of the window gets `linked[ends[w]:ends[w + 1]]`: its neighbours, and the terms that it spells when
    joined to the next words. Its role goes in `roles[w]`, with EDGE after the last. False if `linked` is too short.
    """
    rows, count = queries.tokens.rows, 0
    for place in range(len(roles)):
        roles[place] = EDGE
    for place in range(start, stop):
        first, last = neighbours.spans[rows[place], 0], neighbours.spans[rows[place], 1]
        if count + last - first + _LONGEST_JOIN > len(linked):
            return False
        for at in range(first, last):
            linked[count] = neighbours.found[at]
            count += 1
        hashed = queries.words[rows[place]].hash
        for after in range(place + 1, min(place + _LONGEST_JOIN, stop)):
            hashed = hashed * queries.words[rows[after]].power + queries.words[rows[after]].hash
            term = exact_term(listed, key_of(hashed))
            if term:
                set_neighbour(linked[count], term, listed.terms[term].other_rarity, listed.terms[term].person_rarity)
                count += 1
        ends[place - start + 1] = count
        roles[place - start] = Role.LEGAL_FORM.value if queries.tokens.forms[place] else queries.words[rows[place]].role
    return True


@step
def _mark(linked: Array, ends: Array, words: int, listed: Listed, marks: Marks) -> None:
    for place in range(words):
        for at in range(ends[place], ends[place + 1]):
            term = linked[at].term
            prefetch(listed.postings, listed.posting_starts[term])
            prefetch(listed.postings, listed.posting_starts[term] + 16)
            marks.places[term] |= 1 << place
            for kind in range(2):
                marks.gains[2 * term + kind] = max(marks.gains[2 * term + kind], linked[at].gains[kind], 1)


@step
def _unmark(linked: Array, count: int, marks: Marks) -> None:
    for at in range(count):
        term = linked[at].term
        marks.places[term] = marks.gains[2 * term] = marks.gains[2 * term + 1] = 0


@step
def _walk(
    linked: Array,
    ends: Array,
    roles: Array,
    anchors: tuple[int, int],
    listed: Listed,
    marks: Marks,
    candidates: Array,
    first: int,
) -> int:
    """Adds the postings that the marks satisfy, each with its row for a name and its anchor's term for a text.

    Returns the new count, or -1 if there is no room. Few pass, at no pattern, so the inner loop has no branch.
    """
    count, postings, gains = np.uint64(first), listed.postings, marks.gains
    for place in range(anchors[0], anchors[1]):
        has_initial = roles[place - 1] == Role.INITIAL.value or roles[place + 1] == Role.INITIAL.value
        bonus = np.uint8(_INITIAL_GAIN * has_initial)
        for at in range(ends[place], ends[place + 1]):
            term, own, before = linked[at].term, linked[at].gains, count
            start, stop = np.uint32(listed.posting_starts[term]), np.uint32(listed.posting_starts[term + 1])
            if count + stop - start > len(candidates):
                return -1
            for row in range(start, stop):
                partner = np.uint32(postings[row] >> NEEDED_BITS)
                candidates[count].name = row
                count += np.uint64(gains[partner] + own[partner & np.uint32(1)] + bonus >= np.uint8(postings[row]))
            for found in range(before, count):
                prefetch(listed.posting_names, candidates[found].name)
                candidates[found].text, candidates[found].anchor = term, place
    return int(np.int64(count))


@step
def _name_once(candidates: Array, first: int, stop: int, listed: Listed, marks: Marks) -> int:
    """Turns what `_walk` added into one candidate for each mention of a name. Returns the new count."""
    for at in range(first, stop):
        name = candidates[at].name = listed.posting_names[candidates[at].name]
        prefetch(listed.names, name)
        prefetch(marks.offers, name)
    count = first
    for at in range(first, stop):
        term, name, place = candidates[at].text, candidates[at].name, candidates[at].anchor
        last = marks.offers[name]
        if not (first <= last < count and _is_offered(candidates[last], name, place, marks.places[term], listed)):
            prefetch(listed.parts, listed.names[name].start)
            prefetch(listed.weights, listed.names[name].start)
            marks.offers[name], candidates[count].name, candidates[count].anchor = count, name, place
            count += 1
    return count


@step
def _is_offered(last: Record, name: int, place: int, places: int, listed: Listed) -> bool:
    """True if another word of the same mention led to the name. The same word again may begin a new mention."""
    is_repeat = last.anchor != place and places >> last.anchor & 1
    return bool(last.name == name and place - last.anchor <= listed.names[name].words and not is_repeat)
