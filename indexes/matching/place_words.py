"""Whether a place's name, among the words around it, means that place."""

import re
import tomllib
from pathlib import Path
from typing import Literal, NamedTuple

from encoder.text.scripts import romanised
from indexes.countries import country_code
from indexes.matching.runs import PLAIN

_ALIKE = bytes.maketrans(b"cjywz", b"kiivs")
SOUNDS = PLAIN.translate(_ALIKE)
"""A `bytes.translate` table that also merges the letters that spellings of a place differ in."""
_BREAKS = re.compile(rb"[,;:/|\\*()\n]| - ")
_WORD = re.compile(rb"[0-9]+|[^ 0-9\0]+")
_TAIL = 200

Role = Literal["names", "shared_names", "towns", "namesakes", "codes"]


class Phrase(NamedTuple):
    place_id: str
    role: Role
    listed: str


class Words(NamedTuple):
    """A text's words, and for each the number of its part: commas, line ends and the like divide the parts."""

    words: list[bytes]
    parts: list[int]

    def beside(self, at: int, step: int) -> bytes:
        """The neighbour within the same part, or nothing."""
        other = at + step
        return self.words[other] if 0 <= other < len(self.words) and self.parts[other] == self.parts[at] else b""


def split_words(text: str) -> Words:
    found = Words([], [])
    for number, part in enumerate(_BREAKS.split(romanised([text]).replace(b"'", b""))):
        words = _WORD.findall(part.translate(SOUNDS))
        found.words.extend(words)
        found.parts.extend([number] * len(words))
    return found


_CONTEXT = {
    name: frozenset(split_words(words).words)
    for name, words in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def means_place(phrase: Phrase, text: str, words: Words, start: int, last: int, is_address: bool) -> bool:
    role = phrase.role
    if role == "namesakes" or is_named_after(words, start, last):
        return False
    if role == "names" or (role == "shared_names" and is_address):
        return True
    neighbours = words.beside(start, -1), words.beside(last, 1)
    stands_alone = all(not word or word.isdigit() for word in neighbours)
    if role == "shared_names":
        return stands_alone or not _CONTEXT["cues"].isdisjoint(neighbours)
    is_last = all(word.isdigit() for word in words.words[last + 1 : last + 4])
    if role == "codes":
        # A code has one spelling, so Jr is not IR, and 1012 KP is a Dutch postcode.
        is_placed = is_address and (last == len(words.words) - 1 or not any(neighbours))
        return is_placed and bool(re.search(rf"(?i)(?<!\b\d{{4}} )\b{re.escape(phrase.listed)}\b", text[-_TAIL:]))
    return is_address and (is_last or (stands_alone and not _ends_in_country(text)))


def is_named_after(words: Words, start: int, last: int) -> bool:
    step = -1
    while step > -4 and words.beside(start, step) in _CONTEXT["particles"]:
        step -= 1
    return words.beside(last, 1) in _CONTEXT["after"] or words.beside(start, step) in _CONTEXT["before"]


def _ends_in_country(address: str) -> bool:
    """Then that country decides, or a US state that looks like one: Matanzas, Chile and Kerman, CA 93630."""
    last_part = re.split(r"[,;/\n]", address[-_TAIL:].rstrip(" ,;/\n."))[-1]
    return bool(country_code(re.sub(r"[\d-]", " ", last_part).strip()))
