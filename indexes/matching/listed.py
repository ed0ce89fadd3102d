"""Listed names and screened texts as the arrays that compiled code reads."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, Record, step
from encoder.lexicon import Tokens
from encoder.text.hashing import KeyTable

LONGEST_NAME = 30
"""In words. A longer listed name is indexed as overlapping pieces."""

FIELD_WIDTHS = (22, 35)
"""Where NACHA and SWIFT MT cut a name off."""

GAIN_STEPS = 8
_PADDING = 7


class Kind(IntEnum):
    """What a listed name or a screened text is."""

    UNSTATED = 0
    PERSON = 1
    ORGANIZATION = 2
    VESSEL = 3
    AIRCRAFT = 4
    FREE_TEXT = 5


KINDS = {None: 0, "person": 1, "organization": 2, "vessel": 3, "aircraft": 4}

NAME = np.dtype(
    [
        ("start", "i4"),  # in `parts`: first its words, then its compounds
        ("entry", "i4"),
        ("alias", "i4"),
        ("weight", "f4"),  # the summed rarity of the words that are not optional
        ("words", "i2"),
        ("parts", "i2"),
        ("given", "i1"),  # how many of a person's words come before the surname
        ("stated", "u1"),  # a Kind
        ("person", "?"),  # as stated, or else as guessed
        ("weak", "?"),
    ]
)

NEEDED_BITS = 8
"""A posting is a partner above this many bits of gain, which it and the anchor need to make the name a candidate.

The partner is twice another of the name's terms, plus 1 for a person. Term 0 is never linked, so it stands for the
anchor alone.
"""


class Listed(NamedTuple):
    """A term is a listed word, or a compound of neighbouring words (jongun), or an acronym."""

    terms: Array  # WORD
    exact: KeyTable  # from its own key to a term
    keys: KeyTable  # from the keys that it shares with similar words
    names: Array  # NAME
    parts: Array  # terms
    forms: Array  # beside `parts`: the family of the legal form that the word is part of
    weights: Array  # beside `parts`: the rarity of a word that is not optional, in units of 1 / GAIN_STEPS nats
    posting_starts: Array  # term t is the anchor of `postings[posting_starts[t]:posting_starts[t + 1]]`
    postings: Array
    posting_names: Array  # beside `postings`


class Queries(NamedTuple):
    """A batch of screened texts."""

    tokens: Tokens
    words: Array  # the lexicon's records
    kinds: Array
    lengths: Array  # in characters


@step
def type_agreement(screened: int, listed: int) -> int:
    """1 if both kinds are stated and the same, -1 if they are stated and differ, and otherwise 0."""
    if screened == Kind.UNSTATED.value or screened == Kind.FREE_TEXT.value or listed == Kind.UNSTATED.value:
        return 0
    return 1 if screened == listed else -1


@step
def kind_beside(queries: Queries, text: int, name: Record) -> int:
    """A name field with far more words than the listed name is searched as free text, so padding hides nothing."""
    words = queries.tokens.starts[text + 1] - queries.tokens.starts[text] - 1
    return Kind.FREE_TEXT.value if words > name.words + _PADDING else int(queries.kinds[text])
