"""Finds known strings in a whole batch of texts, however they are spaced or punctuated."""

import string
from collections.abc import Sequence
from typing import Any

import numpy as np

from encoder.compiled import Array, kernel, step
from encoder.text.hashing import BASE, KeyTable, extend, key_of, key_table, part_hash, rows_of

_END, _GAP, _NINE = 0, 32, 57
_KEPT = frozenset((string.ascii_letters + string.digits + "\0").encode())
PLAIN = bytes(byte if byte in _KEPT or byte > 127 else _GAP for byte in range(256)).lower()
"""A `bytes.translate` table that leaves lower-case letters, digits and gaps."""

_LONGEST_JOINED = 40
_BIC_LENGTH = 8
_SHORTEST_LABEL = 3
_RUN = np.dtype([("hash", "u8"), ("start", "i8"), ("length", "i8")])


def run_table(strings: bytes, values: Sequence[int]) -> KeyTable:
    """`strings` are `romanised` and translated, one for each value."""
    keys = _keys(np.frombuffer(strings, np.uint8), len(values))
    return key_table(keys, np.array(values, np.uint32))


def find_runs(texts: bytes, table: KeyTable) -> list[tuple[int, int, int, int]]:
    """(text's place, start, stop, value) for each run of whole words whose key the table has. Keys can collide."""
    return sorted(_scan(np.frombuffer(texts, np.uint8), table))


@kernel
def _keys(codes: Array, count: int) -> Array:
    """One key for each zero-terminated string, gaps left out."""
    keys = np.zeros(count, np.uint32)
    place, hashed = 0, np.uint64(0)
    for code in codes:
        if code == _END:
            keys[place] = key_of(hashed)
            place, hashed = place + 1, np.uint64(0)
        elif code != _GAP:
            hashed = extend(hashed, code)
    return keys


@kernel
def _scan(codes: Array, table: KeyTable) -> list[tuple[int, int, int, int]]:
    """`codes` are zero-terminated texts. A run also starts at digits glued to a label, as in IMO9074729, and also
    stops after the first 8 characters of a word as long as a BIC with its branch."""
    found: list[Any] = [(0, 0, 0, 0) for _ in range(0)]
    runs = np.empty(64, _RUN)  # a ring of those that the next word may lengthen, from `oldest` up to `newest`
    place = start = oldest = newest = 0
    while start < len(codes):
        if codes[start] <= _GAP:
            place, oldest = place + (codes[start] == _END), newest if codes[start] == _END else oldest
            start += 1
            continue
        stop, digits, hashed, power = _word(codes, start)
        for number in range(oldest, newest):
            run = runs[number & 63]
            run.hash, run.length = run.hash * power + hashed, run.length + stop - start
        for begin in (start, digits):
            if begin < stop:
                run = runs[newest & 63]
                run.hash = hashed if begin == start else part_hash(codes, begin, stop)
                run.start, run.length = begin, stop - begin
                newest += 1
                if 11 <= stop - begin <= 12:
                    first, last = rows_of(table, key_of(part_hash(codes, begin, begin + _BIC_LENGTH)))
                    found.extend([(place, begin, stop, np.int64(table.rows[row, 1])) for row in range(first, last)])
        for number in range(oldest, newest):
            first, last = rows_of(table, key_of(runs[number & 63].hash))
            for row in range(first, last):
                found.append((place, runs[number & 63].start, stop, np.int64(table.rows[row, 1])))
        while oldest < newest and runs[oldest & 63].length >= _LONGEST_JOINED:
            oldest += 1
        start = stop
    return found


@step
def _word(codes: Array, start: int) -> tuple[int, int, np.uint64, np.uint64]:
    """Where the word stops, where digits follow its label or else its stop, its hash, and BASE to its length."""
    stop, digits, hashed, power = start, len(codes), np.uint64(0), np.uint64(1)
    while codes[np.uint64(stop)] > _GAP:
        code = codes[np.uint64(stop)]
        digits = min(digits, stop if code <= _NINE else len(codes))
        hashed, power = extend(hashed, code), power * BASE
        stop += 1
    return stop, min(digits, stop) if digits - start >= _SHORTEST_LABEL else stop, hashed, power
