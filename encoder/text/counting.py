"""Builds the rarity table and the list of common words from public name data."""

import csv
import gzip
import lzma
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from encoder.compiled import Array
from encoder.text.letters import spell
from encoder.text.rarity import STEPS_PER_NAT, UNSEEN
from encoder.text.words import END, fold, folded_texts

Shares = defaultdict[str, float]

_ONE_COUNTRY = 0.15
"""A word that is common in one country counts as this much of its share there: Kim is no rare name in Seoul."""

_ATTESTED = np.exp(-12.5)
_COMMON_AMONG_COMPANIES = 3


def is_held_out(name: str) -> bool:
    """These names are never counted, so that they can stand for unseen customers when the score is fitted."""
    return zlib.crc32(name.encode()) % 4 == 0


def people(data: Path) -> list[tuple[str, str]]:
    """(name, nationality)"""
    return [(row[0], row[1]) for row in tab_rows(data / "names/wikipedia_people/people.tsv.gz")]


def companies(data: Path) -> list[str]:
    files = ("names/gleif/gleif_names.tsv.gz", "names/listed_companies/equities.tsv.gz")
    return [row[0] for file in files for row in tab_rows(data / file)]


def name_forms(data: Path) -> list[str]:
    """Wikidata's spellings of names, in every script."""
    with gzip.open(data / "names/rigour/person_names.txt.gz", "rt", encoding="utf-8") as lines:
        return [form for line in lines for form in line.split(" => ")[0].split(", ")]


def write_rarity_table(data: Path, leave_out: Collection[str], out: Path) -> None:
    """`leave_out` holds names that evaluation uses, in lower case."""
    person, other = _person_shares(data, leave_out), _other_shares(data, leave_out)
    vocabulary = sorted(word for word in person.keys() | other.keys() if word.isascii() and word.isalpha())
    records = spell(vocabulary)
    shares = np.array([(person.get(word, 0), other.get(word, 0)) for word in vocabulary])
    word_keys, word_steps = _steps(records["key"], shares)
    sound_keys, sound_steps = _steps(records["sound"], shares[:, :1])
    np.savez(out, word_keys=word_keys, word_steps=word_steps, sound_keys=sound_keys, sound_steps=sound_steps)


def write_common_words(data: Path, out: Path) -> None:
    """Benchmarks screen Wikipedia's people and the companies, so no word is here for their sake unless it is common."""
    words = set().union(*_census(data), *_romanised(data), _attested(data))
    in_companies = _counts(name for name in companies(data) if not is_held_out(name))
    words |= {word for word, count in in_companies.items() if count >= _COMMON_AMONG_COMPANIES}
    chosen = sorted(word for word in words if word.isascii() and word.isalpha() and len(word) > 1)
    out.write_bytes(lzma.compress("".join(f"{word}\n" for word in chosen).encode()))


def _person_shares(data: Path, leave_out: Collection[str]) -> Shares:
    shares: Shares = defaultdict(float)
    by_nationality = defaultdict(list)
    for name, nationality in people(data):
        if not is_held_out(name) and name.lower() not in leave_out:
            by_nationality[nationality].append(name)
    everyone = [name for names in by_nationality.values() for name in names]
    _add(shares, _counts(everyone), 0.4 / len(everyone))
    for counts in _census(data):
        _add(shares, counts, 0.3 / counts.total())
    for counts in _romanised(data):
        _add(shares, counts, 0.4 / counts.total())
    for names in by_nationality.values():
        _raise(shares, {word: n - 0.9 for word, n in _counts(names).items()}, _ONE_COUNTRY / (len(names) + 300))
    for file, share in (("common-forenames-by-country", 2e-4), ("common-surnames-by-country", 3e-4)):
        with (data / f"names/popular_names/{file}.csv").open(encoding="utf-8-sig") as lines:
            popular = _counts(row["Romanized Name"] for row in csv.DictReader(lines))
        _raise(shares, dict.fromkeys(popular, 1), share)
    _raise(shares, dict.fromkeys(_attested(data), 1), _ATTESTED)
    return shares


def _census(data: Path) -> Iterator[Counter[str]]:
    for file in ("first_names_2020", "surnames_2020"):
        yield _weighted((row[0], int(row[1])) for row in tab_rows(data / f"names/us_census/{file}.tsv.gz"))


def _romanised(data: Path) -> Iterator[Counter[str]]:
    for script in ("russian", "arabic"):
        rows = tab_rows(data / f"names/netranslit/wd_{script}.tokens.tsv.gz")
        yield _weighted((row[0], int(row[2])) for row in rows)


def _attested(data: Path) -> Counter[str]:
    return _counts(form for form in name_forms(data) if max(form, default="") < "ɐ")


def _other_shares(data: Path, leave_out: Collection[str]) -> Shares:
    shares: Shares = defaultdict(float)
    names = [name for name in companies(data) if not is_held_out(name) and name.lower() not in leave_out]
    _add(shares, _counts(names), 1 / len(names))
    tagged = tab_rows(data / "narratives/wnut17/wnut17train.conll")
    ordinary = _counts(row[0] for row in tagged if row[-1] == "O" and row[0].isalpha())
    _add(shares, ordinary, 2 / ordinary.total())
    statements = _counts(row[0] for row in tab_rows(data / "narratives/plaid_sandbox/descriptions.tsv"))
    _add(shares, statements, 0.1 / statements.total())
    return shares


def tab_rows(path: Path) -> Iterator[list[str]]:
    """A tab-separated file's rows after the first."""
    raw = path.read_bytes()
    lines = (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode().split("\n")
    return (line.split("\t") for line in lines[1:] if line.strip())


def _counts(texts: Iterable[str]) -> Counter[str]:
    counts = Counter(fold(list(texts)))
    del counts[END]
    return counts


def _weighted(rows: Iterable[tuple[str, int]]) -> Counter[str]:
    texts, weights = zip(*rows, strict=True)
    counts: Counter[str] = Counter()
    for text, weight in zip(folded_texts(texts), weights, strict=True):
        for word in text.split():
            counts[word] += weight
    return counts


def _add(shares: Shares, counts: Counter[str], weight: float) -> None:
    for word, count in counts.items():
        shares[word] += count * weight


def _raise(shares: Shares, counts: Mapping[str, float], weight: float) -> None:
    for word, count in counts.items():
        shares[word] = max(shares[word], count * weight)


def _steps(keys: Array, shares: Array) -> tuple[Array, Array]:
    """Sorted keys, and the rarity of the summed shares of each, in steps."""
    known, places = np.unique(keys, return_inverse=True)
    totals = np.full((len(known), shares.shape[1]), np.exp(-UNSEEN))
    np.add.at(totals, places, shares)
    return known, np.round(np.maximum(-np.log(totals), 0) * STEPS_PER_NAT).astype(np.uint8)
