"""Numbers distinct words in a hash table that compiled code fills, and can read from a mapped file."""

from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, kernel, step
from encoder.text.hashing import BASE, key_of

_SPACE = 32


class Spellings(NamedTuple):
    """Word w is `text[starts[w]:starts[w + 1] - 1]` in UTF-8, and a space follows it."""

    text: Array
    starts: Array

    def run(self, first: int, stop: int) -> list[str]:
        """The words from `first` up to `stop`."""
        return str(self.text.data[self.starts[first] : self.starts[stop]], "utf-8").split(" ")[:-1]

    def chosen(self, words: Array) -> list[str]:
        return str(spaced(self, words).data, "utf-8").split(" ")[:-1]


class WordTable(NamedTuple):
    """A slot is 0, or a word's key above its number plus 1. The slots are a power of two, and never all taken.

    Words are told apart by their letters, never by key alone. A secret `seed` stops senders from crowding one slot.
    """

    slots: Array
    spellings: Spellings
    seed: int


def empty_table(words: int, letters: int, seed: int) -> WordTable:
    """With room for this many words, and this many bytes of them and their spaces."""
    slots = np.zeros(1 << (words + words // 4).bit_length(), np.uint64)
    return WordTable(slots, Spellings(np.zeros(letters, np.uint8), np.zeros(words + 1, np.int32)), seed)


@kernel
def add_words(table: WordTable, count: int, text: Array, most: int) -> tuple[Array, int]:
    """Each word's number, and the table's new count. The text ends in a space, and has `most` words at most."""
    numbers, total = np.empty(most, np.int32), 0
    known, starts = table.spellings
    start = 0
    for stop in range(len(text)):
        if text[stop] != _SPACE:
            continue
        if start < stop:
            slot, key = _slot(table, text, start, stop)
            if not table.slots[slot]:
                for at in range(stop + 1 - start):
                    known[starts[count] + at] = text[start + at]
                starts[count + 1] = starts[count] + stop + 1 - start
                count += 1
                table.slots[slot] = key << np.uint64(32) | np.uint64(count)
            numbers[total] = np.int32(table.slots[slot]) - 1
            total += 1
        start = stop + 1
    return numbers[:total], count


@kernel
def find_words(table: WordTable, spellings: Spellings, words: Array) -> Array:
    """The table's number for each of these words of `spellings`, or -1."""
    numbers = np.empty(len(words), np.int32)
    for at in range(len(words)):
        slot, _ = _slot(table, spellings.text, spellings.starts[words[at]], spellings.starts[words[at] + 1] - 1)
        numbers[at] = np.int32(table.slots[slot]) - 1
    return numbers


@kernel
def spaced(spellings: Spellings, words: Array) -> Array:
    """These words' bytes, with a space after each."""
    size = 0
    for word in words:
        size += spellings.starts[word + 1] - spellings.starts[word]
    text, size = np.empty(size, np.uint8), 0
    for word in words:
        for at in range(spellings.starts[word], spellings.starts[word + 1]):
            text[size] = spellings.text[at]
            size += 1
    return text


@step
def _slot(table: WordTable, text: Array, start: int, stop: int) -> tuple[int, np.uint64]:
    """The slot that holds `text[start:stop]`, or else the free one where it belongs, and the word's key."""
    hashed = np.uint64(table.seed)
    for at in range(start, stop):
        hashed = (hashed ^ np.uint64(text[at])) * BASE
    key, last = np.uint64(key_of(hashed)), len(table.slots) - 1
    slot = int(np.int64(key)) & last
    while table.slots[slot]:
        if table.slots[slot] >> np.uint64(32) == key:
            at, known = start, table.spellings.starts[np.int32(table.slots[slot]) - 1]
            while at < stop and text[at] == table.spellings.text[known + at - start]:
                at += 1
            if at == stop and table.spellings.text[known + at - start] == _SPACE:
                break
        slot = slot + 1 & last
    return slot, key
