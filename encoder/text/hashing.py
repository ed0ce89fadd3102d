"""Word hashes, and a table from keys to values that compiled code can read from a mapped file."""

from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, step

BASE = np.uint64(0x9E3779B97F4A7C15)
"""Hashes are polynomials in BASE, so hash(a + b) is hash(a) * BASE ** len(b) + hash(b): joining words is free."""

_MIX = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


@step
def extend(hashed: np.uint64, code: int) -> np.uint64:
    return hashed * BASE + np.uint64(code)


@step
def part_hash(codes: Array, start: int, stop: int) -> np.uint64:
    hashed = np.uint64(0)
    for at in range(start, stop):
        hashed = extend(hashed, codes[at])
    return hashed


@step
def key_of(hashed: np.uint64) -> np.uint32:
    """The 32 well-mixed bits that tables use."""
    return np.uint32(((hashed ^ (hashed >> _HALF)) * _MIX) >> _HALF)


class KeyTable(NamedTuple):
    """`rows[starts[b]:starts[b + 1]]` are the (key, value) pairs in bucket b. A key may have many values.

    `present` has a bit for the low bits of each key. Most keys that are asked for are absent, and it says so at once.
    """

    present: Array
    starts: Array
    rows: Array


def key_table(keys: Array, values: Array) -> KeyTable:
    # With counts NumPy sorts, which is many times faster on millions of pairs than its hash set.
    pairs, _ = np.unique(keys.astype(np.uint64) << _HALF | values.astype(np.uint64), return_counts=True)
    keys = pairs >> _HALF
    buckets = len(pairs) + 1
    sizes = np.bincount((keys * np.uint64(buckets) >> _HALF).astype(np.int64), minlength=buckets)
    present = np.zeros(16 << buckets.bit_length(), bool)
    present[keys % len(present)] = True
    rows = np.column_stack([keys, pairs]).astype(np.uint32)
    return KeyTable(np.packbits(present, bitorder="little"), offsets(sizes), rows)


def offsets(sizes: Array) -> Array:
    """Where each run starts when runs of these sizes lie end to end, and last where they stop."""
    starts = np.zeros(len(sizes) + 1, np.int32)
    starts[1:] = sizes.cumsum()
    return starts


@step
def rows_of(table: KeyTable, key: np.uint32) -> tuple[int, int]:
    """The range of the table's rows that have this key."""
    if not table.present[np.uint64(key >> 3) & np.uint64(len(table.present) - 1)] >> (key & 7) & 1:
        return 0, 0
    bucket = np.int64(np.uint64(key) * np.uint64(len(table.starts) - 1) >> _HALF)
    first, stop = int(table.starts[bucket]), int(table.starts[bucket + 1])
    while first < stop and table.rows[first, 0] != key:
        first += 1
    while stop > first and table.rows[stop - 1, 0] != key:
        stop -= 1
    return first, stop
