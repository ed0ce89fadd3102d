"""The HNSW graph of the listed words' vectors."""

from pathlib import Path
from typing import Any

import faiss
import numpy as np

from encoder.compiled import Array

NEIGHBOURS = 10
_DEGREE = 12
_BUILD_BREADTH = 48
_SEARCH_BREADTH = 12


def write_graph(vectors: Array, path: Path) -> None:
    faiss.omp_set_num_threads(1)  # threads would make the graph depend on their timing
    # The vectors are bytes already, so this quantiser loses nothing.
    graph: Any = faiss.index_factory(vectors.shape[1], f"HNSW{_DEGREE},SQ8_direct_signed")
    graph.hnsw.efConstruction, graph.hnsw.efSearch = _BUILD_BREADTH, _SEARCH_BREADTH
    graph.add(vectors.astype(np.float32))
    path.write_bytes(faiss.serialize_index(graph).tobytes())


class Graph:
    """`terms` is the term of each vector that the file was written from."""

    def __init__(self, path: Path, terms: Array) -> None:
        self._graph = faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
        # FAISS marks a missing neighbour with -1, which picks the 0 at the end.
        self._terms = np.append(terms, np.int32(0))

    def nearest(self, vectors: Array) -> Array:
        """The terms nearest to each vector, nearest first. Term 0, which is no word, fills a short row."""
        faiss.omp_set_num_threads(1)
        return self._terms[self._graph.search(vectors.astype(np.float32), NEIGHBOURS)[1]]
