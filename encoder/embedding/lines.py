"""Lines of text in, one JSON array a line out."""

from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from typing import BinaryIO

import numpy as np
import orjson
from numpy.typing import NDArray

from encoder.embedding.embedder import Embedder
from encoder.text.words import folded_texts

_READ_BYTES = 1 << 16


def embed_lines(embedder: Embedder, source: BufferedIOBase, sink: BinaryIO) -> None:
    """Answers whatever lines have arrived, so that a program can also ask one word at a time."""
    for lines in _arrivals(source):
        vectors = unit_vectors(embedder, lines).round(5)
        sink.write(orjson.dumps(vectors, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b"],", b"]\n") + b"\n")
        sink.flush()


def as_one_word(texts: Sequence[str]) -> list[str]:
    """Each text folded, with its words joined: Al-Rashid is alrashid, and a text with no letters is empty."""
    return [text.replace(" ", "") for text in folded_texts(texts)]


def unit_vectors(embedder: Embedder, texts: Sequence[str]) -> NDArray[np.float64]:
    vectors = embedder.embed(as_one_word(texts)).astype(np.float64)
    units: NDArray[np.float64] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units


def _arrivals(source: BufferedIOBase) -> Iterator[list[str]]:
    unfinished = bytearray()
    while chunk := source.read1(_READ_BYTES):
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield (unfinished + whole).decode(errors="replace").split("\n")
            unfinished.clear()
        unfinished += rest
    if unfinished:
        yield [unfinished.decode(errors="replace")]
