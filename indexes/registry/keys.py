"""What company numbers and names are compared by."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from encoder.text import scripts, words
from encoder.text.vocabulary import DATA, groups
from encoder.text.words import folded_texts

_BATCH = 50_000
_NOT_IN_A_NUMBER = re.compile(r"\.0$|[\W_]+")
_PADDING = re.compile(r"^([A-Z]*)0+(?=.)")
_LONGEST_FORM = 5
# Screening treats Ltd and GmbH alike. A sure match needs the same form, so only its spellings are merged.
_SHORT_WORDS = {"limited": "ltd", "company": "co", "incorporated": "inc", "corporation": "corp", "private": "pvt"}
_SHORT_FORMS = {"publicltdco": "plc", "ltdliabilitypartnership": "llp", "ltdliabilityco": "llc", "ltdpartnership": "lp"}


def number_key(number: str) -> str:
    """Without punctuation or padding zeros, which spreadsheets drop: `sc 012345` is `SC12345`."""
    if number.isdigit():
        return number.lstrip("0") or "0"
    return _PADDING.sub(r"\1", _NOT_IN_A_NUMBER.sub("", number.upper()))


def folded(texts: Sequence[str]) -> Iterator[str]:
    """`folded_texts`, of however many."""
    for start in range(0, len(texts), _BATCH):
        yield from folded_texts(texts[start : start + _BATCH])


def name_keys(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name's letters and its legal form: `The A & B Group Limited` is (`abgroup`, `ltd`)."""
    forms = _forms()
    for name in folded(names):
        parts = _shortened(name)
        cut, tail, form = len(parts), "", ""
        for start in range(len(parts) - 1, max(0, len(parts) - 1 - _LONGEST_FORM), -1):
            tail = parts[start] + tail
            if tail not in forms:
                break
            if forms[tail]:
                cut, form = start, forms[tail]
        yield "".join(parts[:cut]), form


def _shortened(name: str) -> list[str]:
    return [_SHORT_WORDS.get(word, word) for word in name.split() if word not in ("the", "and")]


@cache
def _forms() -> dict[str, str]:
    """From each legal form without its spaces to its short spelling, and from each other ending of one to ""."""
    spellings = ["".join(_shortened(form)) for family in groups("legal_forms.txt") for form in family]
    forms = {form: form for form in spellings} | _SHORT_FORMS
    return {form[start:]: "" for form in forms for start in range(len(form))} | forms


@cache
def key_recipe() -> str:
    """Changes whenever a number or name could get another key."""
    files = [Path(__file__), Path(words.__file__), Path(scripts.__file__), DATA / "legal_forms.txt"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
