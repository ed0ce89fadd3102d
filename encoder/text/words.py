"""Text to folded words. A whole batch is folded as one string, so each rule runs once a batch."""

import re
import string
from collections.abc import Sequence

import numpy as np

from encoder.compiled import Array, kernel
from encoder.text.scripts import ABJAD_LETTERS, romanised

ALPHABET = string.ascii_lowercase + string.digits + ABJAD_LETTERS
"""Every character that a word can hold."""

END = "\x00"
"""The pseudo-word that follows each text's words."""

LONGEST_WORD = 64

_SPACE, _SILENT = 32, 1
_KEPT = frozenset((string.ascii_letters + string.digits + END).encode())
_FOLD = np.array([*bytes(byte if byte in _KEPT or byte > 127 else _SPACE for byte in range(256)).lower()], np.uint8)
_FOLD[[*b"'`"]] = _SILENT  # Sa'id and Said, O'Neil and ONeil

_LONG_NUMBER = 4  # digits. Shorter runs stay in their word, where they may stand for letters (Franco15)
_FEWEST_SPACED_OUT = 5
# Abd al-Rahman, Abdurrahman and Abdel Rahman are all "abdul rahman". Abdullah and Abdullayev are one word.
_SERVANT_OF_GOD = re.compile(rb" abd +(?=[aeiou]l ?l?ah? )")
_SERVANT_OF = re.compile(
    rb" abd *(?:(?:[aeiou]|o[uo])l(?: +(?!lah? )|(?=[a-km-z][a-z]{2}|latif))|[aeiou]([rsnz]) *(?=\1))"
)


def fold(texts: Sequence[str]) -> list[str]:
    """The words of all the texts in order, with END after each text's."""
    return folded_bytes(texts).decode().split()


def folded_bytes(texts: Sequence[str]) -> bytes:
    """What `fold` gives, in UTF-8, with one or more spaces after each word."""
    letters, longest = _close_up(_fold_letters(np.frombuffer(romanised(texts), np.uint8)))
    batch = letters.tobytes()
    if b" abd" in batch:
        batch = _SERVANT_OF.sub(b" abdul ", _SERVANT_OF_GOD.sub(b" abd", batch))
    if longest + len("abd") > LONGEST_WORD:
        return " ".join([*(piece for word in batch.decode().split() for piece in _pieces(word)), ""]).encode()
    return batch


def folded_texts(texts: Sequence[str]) -> list[str]:
    """Each text as its folded words, with one space between."""
    return [text.strip() for text in " ".join(fold(texts)).split(END)[:-1]]


def words(text: str) -> list[str]:
    """One text's folded words."""
    return fold([text])[:-1]


@kernel
def _fold_letters(text: Array) -> Array:
    """Lower case, with spaces for punctuation, before the first word, and around each END and each long number."""
    folded, size, digits = np.empty(3 * len(text) + 1, np.uint8), 1, 0
    folded[0] = _SPACE
    for byte in text:
        letter = _FOLD[byte]
        if letter == _SILENT:
            continue
        is_digit = ord("0") <= letter <= ord("9")
        if letter == 0 or (digits >= _LONG_NUMBER and not is_digit):
            folded[size] = _SPACE
            size += 1
        digits = digits + 1 if is_digit else 0
        folded[size] = letter
        size += 1
        if digits == _LONG_NUMBER:
            for at in range(size, size - _LONG_NUMBER, -1):
                folded[at] = folded[at - 1]
            folded[size - _LONG_NUMBER] = _SPACE
            size += 1
        elif letter == 0:
            folded[size] = _SPACE
            size += 1
    return folded[:size]


@kernel
def _close_up(folded: Array) -> tuple[Array, int]:
    """Makes one word of P U T I N, in place. Returns the text, and the most bytes in a word."""
    size = longest = length = singles = 0  # `singles` words of one letter, one space apart, end where this one starts
    for letter in folded:
        is_single = letter == _SPACE and length == 1
        if singles and not is_single and (length or letter == _SPACE or letter == 0):
            if singles >= _FEWEST_SPACED_OUT:
                first = size - length - 2 * singles
                for at in range(singles):
                    folded[first + at] = folded[first + 2 * at]
                for at in range(first + singles, size - length):
                    folded[at] = _SPACE
                longest = max(longest, singles)
            singles = 0
        singles += is_single and folded[size - 1] != 0
        length = 0 if letter == _SPACE else length + 1
        longest, size = max(longest, length), size + 1
    return folded, longest


def _pieces(word: str) -> list[str]:
    """An over-long word as overlapping pieces, so that no part of it goes unscreened."""
    stride = LONGEST_WORD // 2
    return [word[start : start + LONGEST_WORD] for start in range(0, max(len(word) - stride, 1), stride)]
