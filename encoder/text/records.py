"""All that is known of a word on its own, as one WORD record."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from encoder.compiled import Array, Record, kernel, step
from encoder.text.hashing import BASE, KeyTable, key_of, key_table, rows_of
from encoder.text.letters import DIGITS_AS_LETTERS, part_key, spell
from encoder.text.rarity import UNSEEN, Rarities, rarities, rarity_of
from encoder.text.vocabulary import Role, equivalents, roles

_PATRONYMIC_ENDINGS = (
    *(f"{letter}{ending}" for letter in "vw" for ending in ("ich", "ych", "ic", "itch", "itsch", "itj", "icz", "na")),
    "ichna", "ouna", "euna", "ilich", "ilyich", "ogly",
)  # fmt: skip
_GLUED_BEFORE = "al el ul bin ben ibn abu de van von mrs mr the mv jsc pjsc ojsc cjsc llc ooo oao zao pao"
_GLUED_AFTER = "ltd limited llc jsc inc corp company gmbh ooo plc fze ag sa bv co sarl srl doo ltda"
_LONGEST_BEFORE, _LONGEST_ENDING = 4, 8
_SHORTEST_STEM = 4
_SHORTEST_EMBEDDED = 2

# What a run of letters may be, as bits above those of its Role.
_ROLE_BITS = 7
_HAS_EQUIVALENTS, _IS_PATRONYMIC_ENDING, _IS_GLUED_BEFORE, _IS_GLUED_AFTER = 8, 16, 32, 64

_RARITY_OF_A_DIGIT = 2.0
_VOWELS_RARITY = 2.5
"""What its letters add to the rarity of an Arabic or Hebrew word's sound. The table has no such words."""


def plain_spelling(word: str) -> str:
    """The word with each digit read as the letter that it looks like."""
    return word if word.isalpha() else word.translate(DIGITS_AS_LETTERS)


def describe(words: Sequence[str]) -> Array:
    """A WORD record for each folded word, whole but for its vector."""
    records = spell(words)
    keys = records["key"].copy()
    disguised = np.flatnonzero((records["digits"] > 0) & (records["digits"] <= records["length"] // 2))
    if len(disguised):
        plain = spell([plain_spelling(words[place]) for place in disguised.tolist()])
        keys[disguised], records["sound"][disguised] = plain["key"], plain["sound"]
        records["classes"][disguised] |= plain["classes"]
    _complete(records, keys, _facts_table(), rarities())
    # A key is of the letters as romanised, by which the Hebrew Bennett is the Arabic particle bint.
    for place in np.flatnonzero(records["abjad"] & (records["role"] >= Role.TITLE)).tolist():
        records["role"][place] = roles().get(words[place], Role.PLAIN)
    return records


@kernel
def _complete(records: Array, plain_keys: Array, facts: KeyTable, known: Rarities) -> None:
    """Adds to spelt records their role, stem and rarity. `plain_keys` are those of their plain spellings."""
    for place in range(len(records)):
        word = records[place]
        own = _facts(facts, word.key)
        is_patronymic = not word.abjad and word.digits < word.length and _read_affixes(word, facts)
        word.has_equivalents = own & _HAS_EQUIVALENTS != 0
        word.role = Role.INITIAL.value if word.length == 1 else own & _ROLE_BITS or np.int64(is_patronymic)
        if word.digits > word.length - word.digits:
            word.role = Role.NUMBER.value
            person = other = _RARITY_OF_A_DIGIT * (word.length + 1.0)
        elif word.abjad:
            person = other = rarity_of(known.sound_keys, known.sound_steps, word.sound)[0] + _VOWELS_RARITY
        else:
            person, other = rarity_of(known.word_keys, known.word_steps, plain_keys[place])
        word.person_rarity, word.other_rarity = min(person, UNSEEN), min(other, UNSEEN)
        word.embedded = word.role != Role.NUMBER.value and word.length >= _SHORTEST_EMBEDDED


@step
def _read_affixes(word: Record, facts: KeyTable) -> bool:
    """Sets the stem, less the longest glued start or else end. Returns whether the word ends as a patronymic."""
    length, is_patronymic = int(word.length), False
    ending, power = np.uint64(0), np.uint64(1)
    for start in range(length - 1, max(length - _LONGEST_ENDING, 0) - 1, -1):
        ending, power = ending + np.uint64(word.letters[start]) * power, power * BASE
        found = _facts(facts, key_of(ending))
        is_patronymic |= found & _IS_PATRONYMIC_ENDING != 0
        if found & _IS_GLUED_AFTER and start >= _SHORTEST_STEM:
            word.stem = part_key(word.letters, 0, start)
    for stop in range(2, min(_LONGEST_BEFORE, length - _SHORTEST_STEM) + 1):
        if _facts(facts, part_key(word.letters, 0, stop)) & _IS_GLUED_BEFORE:
            word.stem = part_key(word.letters, stop, length)
    return is_patronymic


@step
def _facts(facts: KeyTable, key: np.uint32) -> int:
    found = 0
    first, stop = rows_of(facts, key)
    for row in range(first, stop):
        found |= int(np.int64(facts.rows[row, 1]))
    return found


@cache
def _facts_table() -> KeyTable:
    kinds = {
        _HAS_EQUIVALENTS: equivalents(),
        _IS_PATRONYMIC_ENDING: _PATRONYMIC_ENDINGS,
        _IS_GLUED_BEFORE: _GLUED_BEFORE.split(),
        _IS_GLUED_AFTER: _GLUED_AFTER.split(),
    }
    facts = [(word, bit) for bit, words in kinds.items() for word in words]
    facts += [(word, role) for word, role in roles().items() if " " not in word]
    return key_table(spell([word for word, _ in facts])["key"], np.array([fact for _, fact in facts]))


@cache
def equivalents_table() -> KeyTable:
    """From a word's key to the keys of its equivalents."""
    words = list(equivalents())
    keys = dict(zip(words, spell(words)["key"].tolist(), strict=True))
    pairs = np.array([(keys[word], keys[other]) for word in words for other in equivalents()[word]], np.uint32)
    return key_table(pairs[:, 0], pairs[:, 1])
