"""Files of named arrays that say what they hold and in which format."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from encoder.errors import InputError

Arrays = dict[str, NDArray[Any]]


def write_arrays(path: Path, kind: str, file_format: int, arrays: Mapping[str, Any]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, kind=kind, format=file_format, **arrays)
    write_whole(path, content.getvalue())


def write_whole(path: Path, content: bytes) -> Path:
    """A reader sees the old file or the new one, never a part, even if this process is stopped meanwhile."""
    unfinished = path.with_name(f"{path.name}.partial")
    unfinished.write_bytes(content)
    return unfinished.replace(path)


def read_arrays(path: Path, kind: str, newest_format: int) -> tuple[Arrays, str]:
    """The arrays, and a version that hashes the file."""
    content = path.read_bytes()
    try:
        arrays = dict(np.load(io.BytesIO(content)))
        found, file_format = str(arrays.pop("kind")), int(arrays.pop("format"))
    except Exception:  # numpy, zipfile and zlib share no narrower base
        raise InputError(f"{path} is not a {kind} file, or is damaged") from None
    if found != kind:
        raise InputError(f"{path} is a {found} file, not a {kind} file")
    if file_format > newest_format:
        raise InputError(f"{path} has {kind} format {file_format}, which needs a newer Wiresieve")
    return arrays, hashlib.sha256(content).hexdigest()[:12]


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
