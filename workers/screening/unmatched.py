"""Remembers the texts that came near no listed name, identifier or place, since most payments repeat their parties."""

import secrets
from collections.abc import Sequence

import numpy as np

from encoder.compiled import Array

_SLOTS = 1 << 21


class Unmatched:
    """A fixed table of salted 64-bit hashes, in which a newcomer takes its slot from an older text.

    It holds no text. A stranger passes for a remembered text about once in 10^13 look-ups, and cannot be made to.
    """

    def __init__(self) -> None:
        self._table = np.zeros(_SLOTS, np.int64)
        self._under: object = None
        self._salt = ""

    def keys(self, texts: Sequence[str], kinds: Array, under: object) -> Array:
        """`under` stands for the lists and the policy. When it changes, so does the salt, and all is forgotten."""
        if under != self._under:
            self._under, self._salt = under, secrets.token_hex(8)
        return np.fromiter(map(hash, map(self._salt.__add__, texts)), np.int64, len(texts)) ^ kinds

    def holds(self, keys: Array) -> Array:
        return np.asarray(self._table[keys & _SLOTS - 1] == keys)

    def add(self, keys: Array) -> None:
        self._table[keys & _SLOTS - 1] = keys
