"""The public names and words that the finder is built from."""

import csv
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import wordfreq

from encoder.text import counting
from encoder.text.counting import tab_rows

SCRIPTS = {"russian": "ru", "arabic": "ar", "hebrew": "he", "katakana": "ja", "chinese": "zh", "korean": "ko"}
LATIN_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "tr", "sv", "cs", "ro", "id", "hu", "fi", "sh")
OTHER_LANGUAGES = (*SCRIPTS.values(), "uk", "fa", "el", "hi")
COMMON_WORDS = {"en": 50_000, "de": 20_000, "ru": 30_000, "ar": 30_000, "zh": 20_000}
COMMON_WORDS_ELSEWHERE = 10_000
_BLOCKS = {"el": ("\u0370", "\u03ff"), "hi": ("\u0900", "\u097f")}


@dataclass(frozen=True)
class Corpus:
    """`unseen` people and companies are never counted, so the tagger learns on names like those it will meet."""

    people: list[str]
    unseen_people: list[tuple[str, str]]  # with their nationality
    companies: list[str]
    unseen_companies: list[str]
    given_names: list[Counter[str]]
    name_words: dict[str, Counter[str]]  # by source
    name_forms: list[str]
    native_names: dict[str, list[list[str]]]  # by country: common surnames and given names in its own script
    languages: dict[str, dict[str, float]]  # each common word's share of the language's text
    statements: list[str]
    sentences: list[list[tuple[str, bool]]]  # each word, and whether it is part of a person's name


def read_corpus(data: Path, leave_out: Collection[str]) -> Corpus:
    """`leave_out` holds names that evaluation uses, in lower case."""
    people = [person for person in counting.people(data) if person[0].lower() not in leave_out]
    companies = [name for name in counting.companies(data) if name.lower() not in leave_out]
    counted = [name for name, _ in people if not counting.is_held_out(name)]
    given, family = (_census(data, file) for file in ("first_names_2020", "surnames_2020"))
    forms = counting.name_forms(data)
    uncounted = {
        language: Counter(form for form in forms if first <= form[:1] <= last)
        for language, (first, last) in _BLOCKS.items()
    }
    return Corpus(
        counted,
        [person for person in people if counting.is_held_out(person[0])],
        [name for name in companies if not counting.is_held_out(name)],
        [name for name in companies if counting.is_held_out(name)],
        [given, Counter(name.split()[0] for name in counted)],
        {"given": given, "family": family, **dict(_transliterated(data)), **uncounted},
        forms,
        _native_names(data),
        {language: _common_words(language) for language in (*LATIN_LANGUAGES, *OTHER_LANGUAGES)},
        [row[0] for row in tab_rows(data / "narratives/plaid_sandbox/descriptions.tsv")],
        read_sentences(data / "narratives/wnut17/wnut17train.conll"),
    )


def read_sentences(path: Path) -> list[list[tuple[str, bool]]]:
    sentences: list[list[tuple[str, bool]]] = [[]]
    for line in path.read_text("utf-8").split("\n"):
        if line.strip():
            sentences[-1].append((line.split("\t")[0], line.endswith("person")))
        else:
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _census(data: Path, file: str) -> Counter[str]:
    rows = tab_rows(data / f"names/us_census/{file}.tsv.gz")
    return Counter({row[0].title(): int(row[1]) for row in rows if " " not in row[0]})


def _transliterated(data: Path) -> Iterator[tuple[str, Counter[str]]]:
    """Name words in each script, and last their Latin spellings."""
    latin: Counter[str] = Counter()
    for script, language in SCRIPTS.items():
        native: Counter[str] = Counter()
        for spelling, letters, count in tab_rows(data / f"names/netranslit/wd_{script}.tokens.tsv.gz"):
            native[letters.replace(" ", "")] += int(count)
            latin[spelling] = max(latin[spelling], int(count))
        yield language, native
    yield "latin", latin


def _native_names(data: Path) -> dict[str, list[list[str]]]:
    names: dict[str, list[list[str]]] = defaultdict(lambda: [[], []])
    for part, file in enumerate(("common-surnames-by-country", "common-forenames-by-country")):
        with (data / f"names/popular_names/{file}.csv").open(encoding="utf-8-sig") as lines:
            for row in csv.DictReader(lines):
                if max(row["Localized Name"], default="") > "ɐ":
                    names[row["Country"]][part].append(row["Localized Name"])
    return dict(names)


def _common_words(language: str) -> dict[str, float]:
    shares = wordfreq.get_frequency_dict(language, "small" if language != "en" else "best").items()
    return dict(islice(shares, COMMON_WORDS.get(language, COMMON_WORDS_ELSEWHERE)))
