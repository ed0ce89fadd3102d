"""Entries and their searchable names as a folder of files, memory-mapped so that a host's workers share one copy."""

import hashlib
import mmap
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from encoder.embedding.embedder import Embedder
from encoder.lexicon import Lexicon
from encoder.text.hashing import KeyTable, offsets
from encoder.text.vocabulary import DATA
from encoder.text.word_table import Spellings
from indexes.entries import Entry, Watchlist
from indexes.matching.common_words import common_word_arrays, read_common_words
from indexes.matching.graph import Graph, write_graph
from indexes.matching.identifiers import identifier_table
from indexes.matching.listed import Listed
from indexes.matching.name_arrays import name_arrays

PREPARED_FROM = 10_000
"""Names. Preparing the common words takes seconds, which a change to a smaller list should not wait for."""

_NAMES_KEPT = 20_000

_GRAPH = "words.hnsw"
_TABLES = ("exact", "keys", "identifiers")
_WRITERS = "common_words graph identifiers keys likeness links listed name_arrays name_index postings runs"
_ENTRY = msgspec.msgpack.Decoder(tuple[str, Entry])


def index_recipe(embedder: Embedder) -> str:
    """Changes whenever the same entries would give different files."""
    return hashlib.sha256(embedder.version.encode() + _writers_digest()).hexdigest()[:16]


@cache
def _writers_digest() -> bytes:
    here = Path(__file__).parent
    files = [*DATA.parent.glob("*.py"), *DATA.glob("*.*"), DATA.parent.parent / "lexicon.py"]
    files += [here / f"{name}.py" for name in _WRITERS.split()]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).digest()


def write_name_index(watchlists: Sequence[Watchlist], folder: Path, embedder: Embedder) -> None:
    entries = [entry for watchlist in watchlists for entry in watchlist.entries]
    lexicon = Lexicon(embedder)
    listed = name_arrays(entries, lexicon)
    packed = [msgspec.msgpack.encode((found.name, entry)) for found in watchlists for entry in found.entries]
    graph_terms = np.flatnonzero(listed.terms["embedded"]).astype(np.int32)
    write_graph(listed.terms["vector"][graph_terms], folder / _GRAPH)
    parts = listed._asdict() | {"identifiers": identifier_table(entries)}
    arrays = {
        **{name: array for name, array in parts.items() if name not in _TABLES},
        **{f"{name}_{part}": array for name in _TABLES for part, array in parts[name]._asdict().items()},
        "digest": np.frombuffer(hashlib.sha256(index_recipe(embedder).encode() + b"".join(packed)).digest(), np.uint8),
        "graph_terms": graph_terms,
        "spellings": lexicon.spellings.text[: lexicon.spellings.starts[len(lexicon)]],
        "spelling_starts": lexicon.spellings.starts[: len(lexicon) + 1],
        "entries": np.frombuffer(b"".join(packed), np.uint8),
        "entry_starts": offsets(np.array([len(entry) for entry in packed], np.int64)),
    }
    if len(listed.names) >= PREPARED_FROM:
        arrays |= common_word_arrays(listed, Graph(folder / _GRAPH, graph_terms).nearest, embedder)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


class NameIndex:
    """Every file is mapped on opening, so the index outlives its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
        tables = {name: KeyTable._make(self.arrays[f"{name}_{part}"] for part in KeyTable._fields) for name in _TABLES}
        self.listed = Listed._make((self.arrays | tables)[name] for name in Listed._fields)
        self.identifiers = tables["identifiers"]
        self.common = read_common_words(self.arrays)
        self.nearest = Graph(folder / _GRAPH, self.arrays["graph_terms"]).nearest
        self.digest = self.arrays["digest"].tobytes().hex()
        self._spellings = Spellings(self.arrays["spellings"], self.arrays["spelling_starts"])
        self._names: dict[int, tuple[int, list[str]]] = {}

    def __len__(self) -> int:
        return len(self.arrays["entry_starts"]) - 1

    def touch(self) -> None:
        """Maps every page now, so that the first batches do not wait for each in turn."""
        for array in self.arrays.values():
            array.reshape(-1).view(np.uint8)[:: mmap.PAGESIZE].sum()

    def entry(self, number: int) -> tuple[str, Entry]:
        """The entry's list and the entry."""
        return _ENTRY.decode(self._packed(number))

    def entries(self) -> Iterator[tuple[str, Entry]]:
        return map(self.entry, range(len(self)))

    def entry_version(self, number: int) -> str:
        """Changes whenever the list changes what it says of the entry."""
        return hashlib.sha256(self._packed(number)).hexdigest()[:16]

    def name(self, number: int) -> tuple[int, list[str]]:
        """Which of its entry's names this is, and its words in spoken order."""
        if number not in self._names:
            if len(self._names) > _NAMES_KEPT:
                self._names.clear()
            start, _, alias, _, words, *_ = self.listed.names[number].item()
            self._names[number] = alias, self._spellings.chosen(self.listed.parts[start : start + words])
        return self._names[number]

    def spelling(self, term: int) -> str:
        return self._spellings.run(term, term + 1)[0]

    def _packed(self, number: int) -> memoryview:
        start, stop = self.arrays["entry_starts"][number : number + 2].tolist()
        return self.arrays["entries"].data[start:stop]


def unstored_index(watchlists: Sequence[Watchlist], embedder: Embedder) -> NameIndex:
    """One that leaves no file behind."""
    with tempfile.TemporaryDirectory() as folder:
        write_name_index(watchlists, Path(folder), embedder)
        return NameIndex(Path(folder))
