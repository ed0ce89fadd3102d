"""How rare a word is in the population: minus the log of the share of names that hold it, in nats."""

from functools import cache
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, kernel, step
from encoder.text.vocabulary import DATA

TABLE = DATA / "rarity.npz"
UNSEEN = 14.0
"""The rarity of a word that the table lacks."""

STEPS_PER_NAT = 16


class Rarities(NamedTuple):
    """Sorted keys, and a row of steps beside each.

    A word has two columns: among people's names, and among companies' names and ordinary text. A sound has one: all the
    words with it together, among people's names.
    """

    word_keys: Array
    word_steps: Array
    sound_keys: Array
    sound_steps: Array


@cache
def rarities() -> Rarities:
    with np.load(TABLE) as arrays:
        return Rarities(**arrays)


def word_rarities(keys: Array) -> Array:
    """Among people's names."""
    return _first_column(rarities().word_keys, rarities().word_steps, keys)


def sound_rarities(keys: Array) -> Array:
    return _first_column(rarities().sound_keys, rarities().sound_steps, keys)


@kernel
def _first_column(known: Array, steps: Array, keys: Array) -> Array:
    found = np.empty(len(keys))
    for place in range(len(keys)):
        found[place] = rarity_of(known, steps, keys[place])[0]
    return found


@step
def rarity_of(keys: Array, steps: Array, key: np.uint32) -> tuple[float, float]:
    """The key's first and last columns. Keys are spread evenly, so a gap between two tells how far apart they stand."""
    place, last = 0, len(keys) - 1
    for _ in range(4):
        place = min(max(place + int((np.int64(key) - np.int64(keys[place])) * last >> 32), 0), last)
    while place < last and keys[place] < key:
        place += 1
    while place > 0 and keys[place] > key:
        place -= 1
    if keys[place] != key:
        return UNSEEN, UNSEEN
    return steps[place, 0] / STEPS_PER_NAT, steps[place, -1] / STEPS_PER_NAT
