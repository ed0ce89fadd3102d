"""The vectors and listed neighbours of the world's common words, worked out once with the index, not by each worker."""

import lzma
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array
from encoder.embedding.embedder import Embedder
from encoder.text.hashing import offsets
from encoder.text.records import describe
from encoder.text.vocabulary import COMMON_WORDS
from encoder.text.word_table import Spellings, WordTable, add_words, empty_table
from indexes.matching.likeness import ALL_RULES
from indexes.matching.links import Nearest, Runs, link_words
from indexes.matching.listed import Listed

_WORDS_AT_ONCE = 20_000
_MOST_THREADS = 4


class CommonWords(NamedTuple):
    """The table's word w has `vectors[w]`, and run w of `neighbours` under all the rules."""

    table: WordTable
    vectors: Array
    neighbours: Runs


def common_word_arrays(listed: Listed, nearest: Nearest, embedder: Embedder) -> dict[str, Array]:
    """For a NameIndex to store."""
    text = lzma.decompress(COMMON_WORDS.read_bytes()).replace(b"\n", b" ")
    table = empty_table(count := text.count(b" "), len(text), seed=0)
    add_words(table, 0, np.frombuffer(text, np.uint8), count)

    def prepare(first: int) -> tuple[Array, Array, Array]:
        words = table.spellings.run(first, min(first + _WORDS_AT_ONCE, count))
        records = describe(words)
        records["vector"] = vectors = embedder.embed(words)
        ends, found = link_words(records, listed, nearest, ALL_RULES)
        return vectors, np.diff(ends), found

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        vectors, sizes, found = zip(*pool.map(prepare, range(0, count, _WORDS_AT_ONCE)), strict=True)
    return {
        "common_slots": table.slots,
        "common_text": table.spellings.text,
        "common_starts": table.spellings.starts,
        "common_vectors": np.concatenate(vectors),
        "common_ends": offsets(np.concatenate(sizes)),
        "common_found": np.concatenate(found),
    }


def read_common_words(arrays: Mapping[str, Array]) -> CommonWords | None:
    if "common_slots" not in arrays:
        return None
    table = WordTable(arrays["common_slots"], Spellings(arrays["common_text"], arrays["common_starts"]), 0)
    return CommonWords(table, arrays["common_vectors"], Runs(arrays["common_ends"], arrays["common_found"]))
