"""Reads the texts of a file, and writes the names in them."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec
from more_itertools import chunked
from msgspec import Struct

from encoder.errors import InputError
from encoder.mentions.finder import Finder, Name, redacted
from indexes.linking.records import read_lines
from indexes.tables import SHORT_ROW, column_key, read_table

_BATCH = 2048


class _Line(Struct):
    text: str | None
    id: str | int | None = None


class _Found(Struct):
    event_id: str
    names: list[Name]


class _Redacted(Struct):
    event_id: str
    text: str


def read_texts(path: Path, column: str = "text") -> Iterator[tuple[str, str]]:
    """Each row's id and text, from a table or JSON Lines. A row without an id gets its position among the rows."""
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        for position, record in enumerate(read_lines(path, _Line), 1):
            yield str(position if record.id is None else record.id), record.text or ""
        return
    table = read_table(path, (column, "id", "event_id"))
    if column_key(column) not in table.columns:
        raise InputError(f"{path} has no column '{column}': name the one with the text, as in --text-column Memo")
    text_at = table.columns.index(column_key(column))
    id_at = next((table.columns.index(key) for key in ("id", "eventid") if key in table.columns), None)
    for position, (line, cells, problem) in enumerate(table.rows, 1):
        if problem and problem != SHORT_ROW:
            raise InputError(f"{path} line {line} {problem}")
        yield (id_at is not None and cells[id_at]) or str(position), cells[text_at]


def write_names(finder: Finder, rows: Iterator[tuple[str, str]], out: BinaryIO, *, redact: bool) -> None:
    encoder = msgspec.json.Encoder()
    for batch in chunked(rows, _BATCH):
        found = zip(batch, finder.find([text for _, text in batch]), strict=True)
        if redact:
            out.write(encoder.encode_lines([_Redacted(row[0], redacted(row[1], names)) for row, names in found]))
        else:
            out.write(encoder.encode_lines([_Found(row[0], names) for row, names in found]))
