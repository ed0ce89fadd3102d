"""The words with a fixed role, and the words that stand for one another, from the files in data/."""

from collections import defaultdict
from enum import IntEnum
from functools import cache
from itertools import permutations
from pathlib import Path

from nicknames import name_triplets

from encoder.text.words import folded_texts

DATA = Path(__file__).parent / "data"
COMMON_WORDS = DATA / "common_words.txt.xz"
"""Folded words of two Latin letters or more, one a line, which `wiresieve fit words` chooses."""


class Role(IntEnum):
    """Roles from TITLE on are optional: a name is whole without such words."""

    PLAIN = 0
    PATRONYMIC = 1
    NUMBER = 2
    INITIAL = 3
    TITLE = 4
    FILLER = 5
    PARTICLE = 6
    LEGAL_FORM = 7


def groups(file: str) -> list[list[str]]:
    """A data file's lines, each as its comma-separated phrases, folded."""
    lines = [line for line in (DATA / file).read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    phrases = iter(folded_texts([phrase for line in lines for phrase in line.split(",")]))
    return [[next(phrases) for _ in line.split(",")] for line in lines]


@cache
def roles() -> dict[str, Role]:
    files = {"fillers.txt": Role.FILLER, "titles.txt": Role.TITLE, "particles.txt": Role.PARTICLE}
    return {word: role for file, role in files.items() for group in groups(file) for word in group}


@cache
def equivalents() -> dict[str, set[str]]:
    """Each word's equivalents. The relation is not transitive: Al is Albert and Alfred, who are not each other."""
    pairs = [pair for group in groups("equivalents.txt") for pair in permutations(group, 2)]
    for name, _, nickname in name_triplets():
        if name.isalpha() and nickname.isalpha():
            pairs += [(name, nickname), (nickname, name)]
    found = defaultdict(set)
    for word, other in pairs:
        found[word.replace(" ", "")].add(other.replace(" ", ""))
    return dict(found)
