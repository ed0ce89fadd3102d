"""Turns entries' names into the arrays of `Listed`."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from encoder.lexicon import Lexicon
from encoder.text.hashing import key_table
from encoder.text.readings import further_readings
from encoder.text.vocabulary import Role
from encoder.text.words import LONGEST_WORD, folded_texts
from indexes.entries import Entry
from indexes.matching.keys import all_keys
from indexes.matching.listed import FIELD_WIDTHS, GAIN_STEPS, KINDS, LONGEST_NAME, NAME, Listed
from indexes.matching.postings import postings

_SHORT_WORD = 4  # Jong Un and Ali Reza are often written as one word; Vladimir Putin is not
_RAREST_ANCHORS = 3
_ACRONYM_LENGTHS = range(4, 9)


class _Word(NamedTuple):
    text: str
    role: int
    form: int
    person_rarity: float
    other_rarity: float


class _Name(NamedTuple):
    entry: int
    alias: int
    person: bool
    words: list[_Word]
    given: int
    stand_ins: list[str]  # further terms that lead to the name


def name_arrays(entries: Sequence[Entry], lexicon: Lexicon) -> Listed:
    """The lexicon, which must be new, ends up holding the terms."""
    parts: list[str] = []
    names, forms, weights, is_anchor = [], [], [], []
    for entry_number, alias, person, words, given, stand_ins in _names(entries, lexicon):
        entry = entries[entry_number]
        rarity = {w.text: w.person_rarity if person else w.other_rarity for w in _needed(words, person=person)}
        compounds = [term for term in stand_ins if len(term) <= LONGEST_WORD]
        terms = [word.text for word in words] + compounds
        anchors = _anchors(words, rarity, person=person)
        is_anchor += [word.text in anchors for word in words] + [True] * len(compounds)
        facts = (len(words), len(terms), given, KINDS[entry.type], person, entry.names[alias].weak)
        names.append((len(parts), entry_number, alias, sum(rarity.values()), *facts))
        parts += terms
        weights += [rarity.get(word.text, 0) for word in words] + [0] * len(compounds)
        forms += [0 if person else word.form for word in words] + [0] * len(compounds)
    part_rows, name_records = lexicon.rows(parts), np.array(names, NAME)
    lexicon.embed(np.arange(len(lexicon), dtype=np.int32))
    described = lexicon.records[: len(lexicon)]
    steps = (np.array(weights, np.float32) * GAIN_STEPS).astype(np.uint8)
    keys = all_keys(described)
    return Listed(
        described,
        key_table(described["key"][1:], np.arange(1, len(described))),
        key_table(keys[:, 0], keys[:, 1]),
        name_records,
        part_rows,
        np.array(forms, np.uint8),
        steps,
        *postings(name_records, part_rows, steps, np.array(is_anchor, bool), len(described)),
    )


def _names(entries: Sequence[Entry], lexicon: Lexicon) -> Iterator[_Name]:
    """Every reading of every name."""
    owners = [(number, alias) for number, entry in enumerate(entries) for alias in range(len(entry.names))]
    texts = [entries[number].names[alias].text for number, alias in owners]
    for place, reading in list(further_readings(texts)):
        owners.append(owners[place])
        texts.append(reading)
    untyped = [place for place, (number, _) in enumerate(owners) if entries[number].type is None]
    guesses = dict(zip(untyped, map(_looks_personal, _tokenise([texts[n] for n in untyped], lexicon)), strict=True))
    people = [guesses.get(place, entries[number].type == "person") for place, (number, _) in enumerate(owners)]
    halves = [text.partition(",") if person else (text, "", "") for text, person in zip(texts, people, strict=True)]
    # Folding reads across words, so "REHMAN, Abdur" as written has other words than Abdur REHMAN.
    written, spoken = _word_sets(texts), _word_sets([f"{given} {surname}" for surname, _, given in halves])
    for place in [place for place in range(len(texts)) if written[place] != spoken[place]]:
        owners.append(owners[place])
        people.append(True)
        halves.append((texts[place], "", ""))
    in_order = [f"{given} {surname}".strip() for surname, _, given in halves]
    endings = _cut_endings([text * person for text, person in zip(in_order, people, strict=True)])
    given_counts = np.diff(lexicon.tokenise([given for _, _, given in halves]).starts) - 1
    columns = owners, people, _tokenise(in_order, lexicon), given_counts.tolist(), endings
    for (number, alias), person, words, given, cut in zip(*columns, strict=True):
        stride = LONGEST_NAME // 2
        for start in range(0, max(len(words) - stride, 1) if words else 0, stride):
            piece = words[start : start + LONGEST_NAME]
            stand_ins = [*_compounds(piece), *cut] if person else _acronyms(piece)
            yield _Name(number, alias, person, piece, min(given or len(piece), len(piece) - 1), stand_ins)


def _word_sets(texts: list[str]) -> list[list[str]]:
    return [sorted(text.split()) for text in folded_texts(texts)]


def _cut_endings(texts: list[str]) -> list[list[str]]:
    """What is left of the word that a fixed-width field would cut in two."""
    endings: list[list[str]] = [[] for _ in texts]
    for width in FIELD_WIDTHS:
        places = [
            place for place, text in enumerate(texts) if len(text) > width and text[width - 3 : width + 1].isalpha()
        ]
        for place, cut in zip(places, folded_texts([texts[n][:width] for n in places]), strict=True):
            endings[place] += cut.split()[-1:]
    return endings


def _tokenise(texts: list[str], lexicon: Lexicon) -> Iterator[list[_Word]]:
    tokens = lexicon.tokenise(texts)
    role, person, other = (lexicon.records[field].tolist() for field in ("role", "person_rarity", "other_rarity"))
    words = lexicon.spellings.run(0, len(lexicon))
    rows, forms = tokens.rows.tolist(), tokens.forms.tolist()
    for start, stop in pairwise(tokens.starts.tolist()):
        found = zip(rows[start : stop - 1], forms[start : stop - 1], strict=True)
        yield [_Word(words[row], role[row], form, person[row], other[row]) for row, form in found]


def _looks_personal(words: list[_Word]) -> bool:
    if any(word.role == Role.NUMBER for word in words) or (words and words[-1].form and len(words) > 1):
        return False
    return sum(word.other_rarity - word.person_rarity for word in words) >= 0


def _needed(words: list[_Word], *, person: bool) -> list[_Word]:
    """The words that are not optional, or all of them if none is left."""
    if person:
        return [word for word in words if word.role < Role.TITLE] or words
    return [word for word in words if not word.form and word.role != Role.PARTICLE] or words


def _anchors(words: list[_Word], rarity: dict[str, float], *, person: bool) -> list[str]:
    """The words whose postings hold the name. Leaving out its common words keeps every posting list short.

    A match shares two words with a person, so the commonest can go. It shares one of a company's rarest words or, if
    cut off, its first.
    """
    rarest_first = sorted(rarity, key=lambda text: -rarity[text])
    if not person:
        return [*rarest_first[:_RAREST_ANCHORS], next(iter(rarity))]
    patronymics = {word.text for word in words[1:-1] if word.role == Role.PATRONYMIC}
    kept = [text for text in rarest_first if text not in patronymics and len(text) > 1] or rarest_first
    return kept if len(kept) <= 2 and rarity[kept[-1]] > 8 else kept[:-1] or kept


def _compounds(words: list[_Word]) -> list[str]:
    pairs = pairwise(word.text for word in words if word.role != Role.NUMBER)
    return [a + b for a, b in pairs if 1 < min(len(a), len(b)) <= _SHORT_WORD and a.isascii() == b.isascii()]


def _acronyms(words: list[_Word]) -> list[str]:
    """The whole name's, and each run of short words that may be one, such as A.B.C. or EP-IEF."""
    needed = [word.text for word in _needed(words, person=False)]
    runs = [list(run) for is_short, run in groupby(needed, lambda text: len(text) <= 2) if is_short]
    found = ["".join(run) for run in runs if len(run) > 1]
    found += ["".join(needed)] * (len(needed) > 1 and len("".join(needed)) <= 2 * _SHORT_WORD)
    return found + ["".join(text[0] for text in needed)] * (len(needed) in _ACRONYM_LENGTHS)
