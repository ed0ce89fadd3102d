"""A user's own equivalent names, which give a text further readings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from encoder.text.words import folded_texts, words

Groups = tuple[tuple[str, ...], ...]


def equivalent_readings(texts: Sequence[str], groups: Groups) -> Iterator[tuple[int, str]]:
    """(place in `texts`, the text with one phrase of a group replaced by another)"""
    if not groups:
        return
    swaps = _swaps(groups)
    for place, text in enumerate(f" {folded} " for folded in folded_texts(texts)):
        for first in sorted(swaps.keys() & text.split()):
            yield from ((place, text.replace(old, new)) for old, new in swaps[first] if old in text)


@lru_cache(maxsize=4)
def _swaps(groups: Groups) -> dict[str, list[tuple[str, str]]]:
    """By a phrase's first word: the phrase and its replacement, each folded and between spaces."""
    swaps = defaultdict(list)
    for group in groups:
        for old, new in permutations(map(words, group), 2):
            swaps[old[0]].append((f" {' '.join(old)} ", f" {' '.join(new)} "))
    return dict(swaps)
