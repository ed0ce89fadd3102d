"""The words met so far, each described and embedded once. This is the embedding cache's tier in process memory."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, kernel
from encoder.embedding.embedder import Embedder
from encoder.text.legal_forms import mark_legal_forms
from encoder.text.letters import WORD
from encoder.text.records import describe, plain_spelling
from encoder.text.word_table import Spellings, add_words, empty_table, spaced
from encoder.text.words import END, folded_bytes

_MOST_SEEN = 250
_BYTES_A_WORD = 16
_WHOLE = np.dtype((np.void, WORD.itemsize))  # NumPy copies records field by field, which is many times slower


class Tokens(NamedTuple):
    """Texts as lexicon rows: text t is `rows[starts[t]:starts[t + 1] - 1]`, and row 0 follows each text."""

    rows: Array
    starts: Array
    forms: Array


class Lexicon:
    """Rows stay valid until its owner prunes it, to bound its memory. A record has no vector until `embed`."""

    def __init__(self, embedder: Embedder, room: int = 1024) -> None:
        """Up to `room` words need no pause to grow. Room takes memory only as it is used."""
        self._embedder = embedder
        self._fill_table(f"{END} ".encode(), room, _BYTES_A_WORD * room)
        self.records = np.zeros(room, WORD)
        self._times_seen = np.zeros(room, np.uint8)

    @property
    def spellings(self) -> Spellings:
        return self._table.spellings

    def __len__(self) -> int:
        return self._count

    def tokenise(self, texts: Sequence[str]) -> Tokens:
        rows = self._rows(folded_bytes(texts))
        return Tokens(rows, _note_tokens(rows, len(texts), self._times_seen), mark_legal_forms(self.records, rows))

    def rows(self, words: Sequence[str]) -> Array:
        return self._rows(" ".join([*words, ""]).encode())

    def embed(self, rows: Array) -> None:
        """Gives these distinct rows the vectors that they lack."""
        lacking = _lacking_vectors(self.records, rows)
        if len(lacking):
            words = self.spellings.chosen(lacking)
            self.records["vector"][lacking] = self._embedder.embed([*map(plain_spelling, words)])

    def prune(self, most: int) -> Array:
        """Keeps the words that came back most often, and no more than `most`. Returns their former rows, in order."""
        seen = self._times_seen[: len(self)]
        seen[0] = _MOST_SEEN + 1  # END keeps row 0
        kept = np.sort(np.argsort(~seen, kind="stable")[: min(most, np.count_nonzero(seen > 1))]).astype(np.int32)
        self.records.view(_WHOLE)[: len(kept)] = self.records.view(_WHOLE)[kept]
        seen[: len(kept)], seen[len(kept) :] = (seen[kept] + 1) // 2, 0
        self._fill_table(
            spaced(self.spellings, kept).tobytes(), len(self.spellings.starts) - 1, len(self.spellings.text)
        )
        return kept

    def _rows(self, text: bytes) -> Array:
        codes = np.frombuffer(text, np.uint8)
        first, most = len(self), int(np.count_nonzero(codes == ord(" ")))
        letters = int(self.spellings.starts[first])
        if first + most >= len(self.spellings.starts) or letters + len(text) > len(self.spellings.text):
            self._fill_table(self.spellings.text[:letters].tobytes(), 2 * first + most, 2 * letters + 2 * len(text))
        rows, self._count = add_words(self._table, first, codes, most)
        if first < len(self):
            self.records, self._times_seen = with_room(self.records, len(self)), with_room(self._times_seen, len(self))
            self.records.view(_WHOLE)[first : len(self)] = describe(self.spellings.run(first, len(self))).view(_WHOLE)
        return rows

    def _fill_table(self, known: bytes, words: int, letters: int) -> None:
        self._table = empty_table(words, letters, secrets.randbits(63))
        self._count = add_words(self._table, 0, np.frombuffer(known, np.uint8), words)[1]


def with_room(array: Array, size: int) -> Array:
    """The array, or a copy with zeros after it, of at least this length."""
    if size <= len(array):
        return array
    grown = np.zeros((size * 3 // 2, *array.shape[1:]), array.dtype)
    grown.view(np.uint8)[: len(array.view(np.uint8))] = array.view(np.uint8)
    return grown


@kernel
def _note_tokens(rows: Array, texts: int, times_seen: Array) -> Array:
    """Counts each row as seen, and returns the `starts` of Tokens."""
    starts, text = np.zeros(texts + 1, np.int32), 0
    for place in range(len(rows)):
        times_seen[rows[place]] += times_seen[rows[place]] < _MOST_SEEN
        starts[text + 1] = place + 1
        text += rows[place] == 0
    return starts


@kernel
def _lacking_vectors(records: Array, rows: Array) -> Array:
    """A vector has length 1, so zeros stand for none."""
    lacking, count = np.empty(len(rows), np.int32), 0
    for row in rows:
        bits = 0
        for value in records[row].vector:
            bits |= value
        lacking[count] = row
        count += records[row].embedded and not bits
    return lacking[:count]
