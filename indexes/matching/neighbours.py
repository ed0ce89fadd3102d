"""Each lexicon word's listed neighbours in one index. They are found once, so a known word costs a look-up."""

import numpy as np

from encoder.compiled import Array, kernel
from encoder.lexicon import Lexicon, with_room
from encoder.text.hashing import offsets
from encoder.text.word_table import find_words
from indexes.matching.likeness import ALL_RULES
from indexes.matching.links import NEIGHBOUR, Neighbours, Runs, link_words
from indexes.matching.name_index import NameIndex

_SOUGHT = -1


class NeighbourCache:
    def __init__(self, index: NameIndex, lexicon: Lexicon, rules: int) -> None:
        self._index, self._lexicon, self._rules = index, lexicon, rules
        self._spans = np.zeros((1, 2), np.int32)
        self._found = np.zeros(1, NEIGHBOUR)
        self.size = 1

    def covering(self, rows: Array) -> Neighbours:
        """Afterwards these rows also have their vectors."""
        self._spans = with_room(self._spans, len(self._lexicon))
        new = _unsought(rows, self._spans)
        if len(new) and self._index.common and self._rules == ALL_RULES:
            table, vectors, prepared = self._index.common
            numbers = find_words(table, self._lexicon.spellings, new)
            common, new, numbers = new[numbers >= 0], new[numbers < 0], numbers[numbers >= 0]
            self._lexicon.records["vector"][common] = vectors.take(numbers, 0)
            self._add(common, _runs_of(prepared.ends[numbers], prepared.ends[numbers + 1], prepared.found))
        if len(new):
            self._lexicon.embed(new)
            words = self._lexicon.records.take(new)
            self._add(new, link_words(words, self._index.listed, self._index.nearest, self._rules))
        return Neighbours(self._spans, self._found)

    def keep(self, rows: Array) -> None:
        """Follows the lexicon, which has been pruned to these rows."""
        spans = with_room(self._spans, rows[-1] + 1).take(rows, 0)
        sought = np.flatnonzero(spans[:, 1]).astype(np.int32)
        runs = _runs_of(spans[sought, 0], spans[sought, 1], self._found)
        self._spans[:], self.size = 0, 1
        self._add(sought, runs)

    def _add(self, rows: Array, runs: Runs) -> None:
        self._found = with_room(self._found, self.size + len(runs.found))
        self.size = _append(rows, runs, Neighbours(self._spans, self._found), self.size)


def _runs_of(starts: Array, stops: Array, found: Array) -> Runs:
    """These stretches of `found`, end to end."""
    ends = offsets(stops - starts)
    return Runs(ends, found.take(np.repeat(starts - ends[:-1], stops - starts) + np.arange(ends[-1])))


@kernel
def _unsought(rows: Array, spans: Array) -> Array:
    """Those of the rows that have no span yet, each once."""
    new, count = np.empty(len(rows), np.int32), 0
    for row in rows:
        if spans[row, 1] == 0:
            new[count], spans[row, 1] = row, _SOUGHT
            count += 1
    for row in new[:count]:
        spans[row, 1] = 0
    return new[:count]


@kernel
def _append(rows: Array, runs: Runs, neighbours: Neighbours, size: int) -> int:
    """Gives each row its run, after the first `size` neighbours. Returns their new number."""
    for place in range(len(rows)):
        neighbours.spans[rows[place], 0] = size + runs.ends[place]
        neighbours.spans[rows[place], 1] = size + runs.ends[place + 1]
    for at in range(len(runs.found)):
        neighbours.found[size + at] = runs.found[at]
    return size + len(runs.found)
