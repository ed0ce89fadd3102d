"""Letters as small integers, and what compiled code derives from a word's letters alone."""

import re
import string
from collections.abc import Sequence

import numpy as np

from encoder.compiled import Array, Record, kernel, step
from encoder.text.hashing import BASE, extend, key_of, part_hash
from encoder.text.scripts import ARABIC_LETTERS, HEBREW_LETTERS
from encoder.text.words import LONGEST_WORD

LETTERS = " " + string.ascii_lowercase + string.digits
"""A letter's code is its place here. Code 0 is the edge of a word."""

FIRST_DIGIT = LETTERS.index("0")
VOWELS = sum(1 << LETTERS.index(vowel) for vowel in "aeiou")
"""As bits, by code."""

DIGITS_AS_LETTERS = str.maketrans("0123456789", "oizeasgtbg")

WORD = np.dtype(
    [
        ("hash", "u8"),
        ("power", "u8"),  # BASE ** length
        ("key", "u4"),
        ("stem", "u4"),  # the key of the word without a glued particle or legal form, or 0
        ("sound", "u4"),  # the key of its consonant skeleton
        ("classes", "u4"),  # a bit for each class of consonant in it
        ("person_rarity", "f4"),
        ("other_rarity", "f4"),
        ("vowels", "i1"),  # after its first letter
        ("length", "i1"),
        ("digits", "i1"),
        ("role", "u1"),
        ("abjad", "?"),
        ("embedded", "?"),
        ("has_equivalents", "?"),
        ("consonants", "i1"),
        ("vector", "i1", 16),
        ("letters", "u1", LONGEST_WORD),
    ]
)

_ARABIC = "a b t th j h kh d dh r z s sh s d t z a gh f q k l m n h w y p ch zh g v"
_HEBREW = "a b g d h w z h t y k l m n s a p ts q r sh t"
_ABJAD = dict(zip(map(ord, ARABIC_LETTERS + HEBREW_LETTERS), f"{_ARABIC} {_HEBREW}".split(), strict=True))
_ABJAD_RUN = re.compile(f"[{ARABIC_LETTERS}{HEBREW_LETTERS}]+")
_CODES = bytes(max(LETTERS.find(chr(byte)), 0) for byte in range(256))

# Spellings of one sound, longest first. Capitals are final; what stays in lower case is looked up in _SOUND_CLASSES.
_SOUNDS = (
    ("schtsch", "S"), ("shch", "S"), ("tsch", "S"), ("dsch", "K"), ("sch", "S"), ("tch", "S"), ("dzh", "K"),
    ("kh", "H"), ("ph", "F"), ("ch", "S"), ("sh", "S"), ("zh", "K"), ("gh", "K"), ("th", "T"), ("dh", "T"),
    ("tj", "S"), ("sj", "S"), ("dj", "K"), ("ts", "S"), ("tz", "S"), ("cz", "S"), ("ce", "S"), ("ci", "S"),
    ("h ", " "), ("j ", " "),
)  # fmt: skip
_SOUND_CLASSES = ("bp", "fvwF", "cgjkqK", "dtT", "szS", "l", "m", "n", "r", "hH")
_SOUND_CODES = np.array(
    [next((n + 2 for n, group in enumerate(_SOUND_CLASSES) if chr(byte) in group), 1) for byte in range(256)], np.uint8
)
# `held` has a bit for each letter of the spelling, which tells at once that most words lack it.
_SOUND_RULES = np.array(
    [
        (sum({1 << byte % 64 for byte in old.encode()}), [*old.encode().ljust(8)], len(old), ord(new))
        for old, new in _SOUNDS
    ],
    [("held", "i8"), ("spelling", "u1", 8), ("length", "i8"), ("sound", "u1")],
)
_SPACE = 32
_VOWEL = 1
# Two spellings of one name rarely differ in many of these, which rules most pairs of words out at once.
_LETTER_CLASSES = ("bp", "fv", "cgjkqx", "dt", "sz", "l", "m", "n", "r")
_CLASS_BITS = np.array(
    [sum(1 << n for n, group in enumerate(_LETTER_CLASSES) if letter in group) for letter in LETTERS], np.uint32
)


def spell(words: Sequence[str]) -> Array:
    """A WORD record for each word, with the fields filled that its letters decide."""
    records = np.zeros(len(words), WORD)
    written = spoken = " ".join([*words, ""])
    if not written.isascii():
        records["abjad"] = [not word.isascii() for word in words]
        written = _ABJAD_RUN.sub(_in_latin, written)
        spoken = f" {spoken}".replace(" و", " v").replace("وا", "va").replace("و", "u").replace("ו", "u")
        spoken = _ABJAD_RUN.sub(_in_latin, spoken[1:])
    _fill(records, np.frombuffer(written.encode().translate(_CODES), np.uint8))
    _hear(records, np.frombuffer(spoken.replace("x", "KS").encode(), np.uint8))
    return records


def _in_latin(run: re.Match[str]) -> str:
    return run[0].translate(_ABJAD)


@kernel
def _fill(records: Array, written: Array) -> None:
    """`written` holds letter codes, with a 0 after every word."""
    at = 0
    for word in records:
        word.power = 1
        while written[at]:
            code = written[at]
            at += 1
            word.hash = extend(word.hash, code + (64 if word.abjad else 0))
            word.power *= BASE
            word.classes |= _CLASS_BITS[code]
            if word.length < LONGEST_WORD:
                word.letters[word.length] = code
                word.vowels += word.length > 0 and VOWELS >> code & 1
                word.length += 1
                word.digits += code >= FIRST_DIGIT
        word.key = key_of(word.hash)
        at += 1


@kernel
def _hear(records: Array, spoken: Array) -> None:
    """Fills in each word's sound. `spoken` is ASCII, with a space after every word."""
    letters, at = np.empty(len(spoken), np.uint8), 0
    for word in records:
        size = held = 0
        while size == 0 or letters[size - 1] != _SPACE:
            letters[size], held = spoken[at], held | 1 << (spoken[at] & 63)
            size, at = size + 1, at + 1
        for rule in _SOUND_RULES:
            if held & rule.held == rule.held:
                size = _replace(letters, size, rule)
        skeleton, last = np.uint64(1 << 40), 0
        for place in range(size - 1):
            sound = _SOUND_CODES[letters[place]]
            if sound != _VOWEL and sound != last:
                skeleton, last = extend(skeleton, sound), sound
                word.consonants += 1
        word.sound = key_of(skeleton)


@step
def _replace(letters: Array, size: int, rule: Record) -> int:
    """Puts the rule's sound for each of its spellings in `letters[:size]`, and returns the new size."""
    at = kept = 0
    while at < size:
        same = 0
        while same < rule.length and at + same < size and letters[at + same] == rule.spelling[same]:
            same += 1
        letters[kept] = rule.sound if same == rule.length else letters[at]
        at, kept = at + (same if same == rule.length else 1), kept + 1
    return kept


@step
def part_key(letters: Array, start: int, stop: int) -> np.uint32:
    """The key that `letters[start:stop]` would have as a Latin word."""
    return key_of(part_hash(letters, start, stop))
