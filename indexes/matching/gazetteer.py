"""Finds embargoed places in addresses, country fields, bank codes and free text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from stdnum.iso7064 import mod_97_10

from encoder.text.scripts import romanised
from indexes.countries import country_code
from indexes.matching.place_words import SOUNDS, Phrase, Role, Words, is_named_after, means_place, split_words
from indexes.matching.places import Place, Places
from indexes.matching.runs import find_runs, run_table

_LONG_WORD = re.compile(rb"[a-z]{7,}")
_LONGEST_PHRASE = 8

_IBAN = r"\d\d(?: ?[A-Z0-9]){11,30}"
_BIC = r"[A-Z0-9]{2}(?:[A-Z0-9]{3,4})?"
_BIC_LABEL = r"(?:\b(?:BIC|SWIFT)(?: CODE)?\W{1,3}|/(?:INS|ACC|INT|INTA|REC)/)"

_ROLES: tuple[Role, ...] = ("names", "shared_names", "towns", "namesakes", "codes")


class PlaceMatch(NamedTuple):
    """`listed` is the name or code that the policy has."""

    place_id: str
    rule: Literal["place-name", "place-misspelt", "country-code", "iban-country", "bic-country"]
    listed: str


class Gazetteer:
    """`suspects` picks the few texts of a batch that are worth a closer look by the other methods."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._codes = {code.upper(): place.id for place in places for code in place.codes}
        self._phrases = {
            b"".join(split_words(name).words): Phrase(place.id, role, name)
            for role in reversed(_ROLES)
            for place in places
            for name in getattr(place, role)
        }
        self._beginnings = {key[:length] for key in self._phrases for length in range(len(key))}
        self._long = [key for key, found in self._phrases.items() if found.role == "names" and _LONG_WORD.match(key)]
        sought = [key for key, found in self._phrases.items() if found.role != "namesakes"]
        self._table = run_table(b"".join(key + b"\0" for key in sought), range(len(sought)))
        two_letters = [code for code in self._codes if len(code) == 2 and code.isalpha()]
        countries = "|".join(two_letters) or "(?!)"
        self._iban = re.compile(rf"({countries}){_IBAN}")
        self._bic = re.compile(rf"[A-Z]{{4}}({countries}){_BIC}")
        self._labelled_bic = re.compile(rf"{_BIC_LABEL}{self._bic.pattern}\b")
        # One pattern a country, as a pattern that starts with fixed letters is searched for many times faster.
        self._bank_codes = [re.compile(rf"{code}(?:\d\d|(?<=\b[A-Z]{{6}}){_BIC}\b)".encode()) for code in two_letters]
        self.in_country = lru_cache(maxsize=1024)(self._in_country)
        self._misspelt = lru_cache(maxsize=1 << 16)(self._nearest)

    def suspects(self, texts: bytes) -> set[int]:
        """The places of the `romanised` texts that hold a place's name or code, or what may be an IBAN or BIC there."""
        found = {run[0] for run in find_runs(texts.translate(SOUNDS, b"'"), self._table)}
        place, counted, capitals = 0, 0, texts.upper()
        for start in sorted(code.start() for pattern in self._bank_codes for code in pattern.finditer(capitals)):
            place, counted = place + texts.count(0, counted, start), start
            found.add(place)
        return found

    def misspelt(self, addresses: Sequence[str]) -> set[int]:
        """The places of the addresses with a word that is one slip away from a long name."""
        sounds = romanised(addresses).translate(SOUNDS, b"'")
        if not self._has_slip(sounds):
            return set()
        return {place for place, address in enumerate(sounds.split(b"\0")) if self._has_slip(address)}

    def _in_country(self, text: str) -> list[PlaceMatch]:
        code = text.strip().upper()
        code = code if code in self._codes else country_code(text)
        if code in self._codes:
            return [PlaceMatch(self._codes[code], "country-code", code)]
        return self.in_address(text)

    def in_bank_code(self, text: str) -> list[PlaceMatch]:
        """A field that is meant for an IBAN or a BIC, so a wrong check digit excuses nothing."""
        value = re.sub(r"^(?:IBAN|BIC|SWIFT)\b|[\W_]", "", romanised([text]).upper().decode().strip())
        if found := self._iban.fullmatch(value):
            return [PlaceMatch(self._codes[found[1]], "iban-country", found[1])]
        if found := self._bic.fullmatch(value):
            return [PlaceMatch(self._codes[found[1]], "bic-country", found[1])]
        return []

    def in_address(self, text: str) -> list[PlaceMatch]:
        return [*self._named(text, is_address=True), *self._bank_codes_in(text)]

    def in_text(self, text: str) -> list[PlaceMatch]:
        return [*self._named(text, is_address=False), *self._bank_codes_in(text)]

    def _has_slip(self, sounds: bytes) -> bool:
        return any(map(self._misspelt, _LONG_WORD.findall(sounds)))

    def _nearest(self, word: bytes) -> Phrase | None:
        found = process.extractOne(word, self._long, scorer=OSA.distance, score_cutoff=1)
        return self._phrases[found[0]] if found else None

    def _bank_codes_in(self, text: str) -> Iterator[PlaceMatch]:
        """Among words, an IBAN must have the right check digits and a BIC a label: SECURITY is no Cuban bank."""
        text = text.upper()
        for found in self._iban.finditer(text):
            value = found[0].replace(" ", "")
            if any(mod_97_10.is_valid(value[4:length] + value[:4]) for length in _word_ends(found[0])):
                yield PlaceMatch(self._codes[found[1]], "iban-country", found[1])
        for found in self._labelled_bic.finditer(text):
            yield PlaceMatch(self._codes[found[1]], "bic-country", found[1])

    def _named(self, text: str, *, is_address: bool) -> Iterator[PlaceMatch]:
        words = split_words(text)
        start = 0
        while start < len(words.words):
            phrase, last = self._longest(words, start)
            if phrase and means_place(phrase, text, words, start, last, is_address):
                yield PlaceMatch(
                    phrase.place_id, "country-code" if phrase.role == "codes" else "place-name", phrase.listed
                )
            elif not phrase and is_address and len(words.words[start]) > 6:
                near = self._misspelt(words.words[start])
                if near and not is_named_after(words, start, start):
                    yield PlaceMatch(near.place_id, "place-misspelt", near.listed)
            start = last + 1

    def _longest(self, words: Words, start: int) -> tuple[Phrase | None, int]:
        """The longest phrase that starts at this word, and its last word."""
        best: tuple[Phrase | None, int] = None, start
        key = b""
        for last in range(start, min(start + _LONGEST_PHRASE, len(words.words))):
            key += words.words[last]
            phrase = self._phrases.get(key)
            # "I ran" is not Iran, but a long name may be split, as the end of a line splits it.
            if phrase and (last == start or len(key) > 7 or len(split_words(phrase.listed).words) > 1):
                best = phrase, last
            if key not in self._beginnings:
                break
        return best


@lru_cache(maxsize=8)
def gazetteer(places: Places) -> Gazetteer:
    return Gazetteer(places.in_force())


def _word_ends(iban: str) -> Iterator[int]:
    """The lengths at which an IBAN written in groups may end, as the next word can look like another group."""
    length = 0
    for group in iban.split():
        length += len(group)
        if length >= 15:
            yield length
