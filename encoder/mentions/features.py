"""The numbers that the tagger reads for each word of a text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from encoder.mentions.clusters import Clusters
from encoder.mentions.statistics import Statistics
from encoder.mentions.tokens import SYLLABLES, Tokens
from encoder.text.legal_forms import mark_legal_forms
from encoder.text.rarity import UNSEEN, sound_rarities
from encoder.text.records import describe
from encoder.text.vocabulary import Role
from encoder.text.words import LONGEST_WORD, folded_texts

STEPS = 64
"""Features are whole numbers of this many to a unit."""

WORD_FEATURES = 24
SPACE, JOINED, HYPHEN, COMMA, DOT, AMPERSAND, BREAK, START = range(8)
FEATURES = WORD_FEATURES + START + 1
CACHED_WORDS = 500_000

_SYLLABLE = re.compile(f"[{SYLLABLES}]")
_GAPS = {
    "": JOINED,
    "-": HYPHEN,
    "'": HYPHEN,
    "’": HYPHEN,
    ",": COMMA,
    ".": DOT,
    "&": AMPERSAND,
    "・": SPACE,
    "·": SPACE,
}
_ROLES = [Role.PATRONYMIC, Role.NUMBER, Role.INITIAL, Role.TITLE, Role.FILLER, Role.PARTICLE]
_BEFORE_A_PARTY = frozenset({"to", "from", "for", "by", "of", "with", "an", "fur", "pour", "para", "aan", "ot", "dlya"})


def main_words(written: Sequence[str]) -> list[str]:
    """Each word folded. Where that gives several (al rahman), the longest stands for them."""
    folded = folded_texts([word.replace(".", "") for word in written])
    return [max(parts.split() or [""], key=len)[:LONGEST_WORD] for parts in folded]


def counted_forms(written: Sequence[str], folded: Sequence[str]) -> list[str]:
    """A Chinese or Korean character is counted as itself, since hundreds share each romanisation."""
    return [
        word if len(word) == 1 and _SYLLABLE.match(word) else main for word, main in zip(written, folded, strict=True)
    ]


class Features:
    """Keeps each word's features. They depend on the word alone, so what is kept changes no answer."""

    def __init__(self, clusters: Clusters, statistics: Statistics) -> None:
        self._clusters, self._statistics = clusters, statistics
        self._rows: dict[str, int] = {}
        self._table = np.zeros((0, WORD_FEATURES), np.int16)

    def of(self, tokens: Tokens) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
        """Each word's FEATURES, and the kind of gap before it."""
        self._learn(tokens.words)
        rows = np.fromiter(map(self._rows.__getitem__, tokens.words), np.int64, len(tokens.words))
        gaps = np.fromiter(map(_kind_of_gap, tokens.gaps), np.int64, len(rows))
        gaps[np.diff(tokens.texts, prepend=-1) > 0] = START
        return np.hstack([self._table[rows], STEPS * np.eye(START + 1, dtype=np.int16)[gaps]]), gaps

    def _learn(self, words: list[str]) -> None:
        if len(self._rows) > CACHED_WORDS:
            self._rows.clear()
        new = list(set(words).difference(self._rows))
        if not new:
            return
        start, stop = len(self._rows), len(self._rows) + len(new)
        if stop > len(self._table):
            self._table = np.resize(self._table, (2 * stop, WORD_FEATURES))
        self._table[start:stop] = np.rint(STEPS * self._describe(new))
        self._rows.update(zip(new, range(start, stop), strict=True))

    def _describe(self, written: list[str]) -> NDArray[np.float64]:
        folded = main_words(written)
        records = describe([*folded, ""])
        each_alone = np.column_stack([np.arange(len(folded)), np.full(len(folded), len(folded))]).ravel()
        is_legal_form, records = mark_legal_forms(records, each_alone)[::2] > 0, records[:-1]
        counted = counted_forms(written, folded)
        fits = np.array(self._clusters.fits(folded))
        return np.column_stack(
            [
                fits == 1,
                np.where(fits < 1, fits, 0),
                self._statistics.frequencies_of(counted) / 16,
                np.clip(self._statistics.name_likeness(folded) / 4, -2, 2),
                *((UNSEEN - records[kind]) / 4 for kind in ("person_rarity", "other_rarity")),
                (UNSEEN - sound_rarities(records["sound"])) / 4,
                records["role"][:, None] == _ROLES,
                is_legal_form,
                [word in _BEFORE_A_PARTY for word in folded],
                np.log1p(records["length"]) / 2,
                records["abjad"],
                list(map(str.__ne__, counted, folded)),
                *(list(map(shape, written)) for shape in (str.isupper, str.islower, str.isascii)),
                list(map(str.endswith, written, repeat("."))),
            ]
        )


@lru_cache(4096)
def _kind_of_gap(gap: str) -> int:
    mark = gap.strip(" \xa0\u3000")
    if gap and not mark:
        return SPACE
    return BREAK if mark == "-" and gap != mark else _GAPS.get(mark, BREAK)
