"""A file to its events, each with its source."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from more_itertools import constrained_batches

from encoder.errors import InputError
from workers.events.event import Event
from workers.events.formats import SNIFF_BYTES, as_utf8, message_format
from workers.events.limits import MAX_JSON_BYTES, MAX_MESSAGE_BYTES, refuse_size
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.events.table_events import read_table_events
from workers.screening.decision import Source

Record = tuple[int | None, bytes]
"""The line on which it starts, if the file holds several, and its bytes."""

_BYTES_AT_ONCE = 1 << 16
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_LINE = re.compile(rb'^\{\s*"', re.MULTILINE)
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def read_file(path: Path | str, settings: EventSettings | None = None) -> Iterator[tuple[Event, Source]]:
    """`-` is standard input. A source's `offset` is the line on which a row or JSON record starts.

    A broken record gets an event with `error`. InputError is for a file that is of no use at all.
    """
    reader, name = EventReader(settings), str(path)
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(path).open("rb") as file:
        start = file.read(SNIFF_BYTES)
        text = as_utf8(start)
        kind = message_format(text)
        if not text.strip() and len(start) < SNIFF_BYTES:
            raise InputError(f"{name} is empty")
        if kind in ("xml", "mt", "nacha"):
            yield from _events([(None, start + file.read(MAX_MESSAGE_BYTES))], name, reader)
        elif _is_json(name, kind, text):
            yield from _events(_json_records(start, file, name), name, reader)
        elif kind == "compressed" and not start.startswith(b"PK"):  # A workbook is a zip file.
            raise InputError(f"{name} is compressed: unpack it first")
        else:
            whole = Path(path) if name != "-" and Path(path).is_file() else start + file.read()
            yield from read_table_events(whole, name, reader.fields, reader.settings.number_rows)


def _is_json(name: str, kind: str, start: bytes) -> bool:
    """A table's title may start with a bracket, and the first of some JSON Lines may be broken."""
    if name.lower().endswith(_JSON_SUFFIXES):
        return True
    if kind == "json":
        return not re.match(rb"\s*\[\w", start)
    return not name.lower().endswith((".csv", ".tsv")) and _JSON_LINE.search(start) is not None


def _events(records: Iterable[Record], name: str, reader: EventReader) -> Iterator[tuple[Event, Source]]:
    for some in constrained_batches(records, _BYTES_AT_ONCE, get_len=lambda record: len(record[1]), strict=False):
        for (line, payload), events in zip(some, reader.read_each([payload for _, payload in some]), strict=True):
            digest = sha256(payload).hexdigest()
            for position, event in enumerate(events, 1):
                yield event, Source(digest, position, len(events), None, None, line, name)


def _json_records(start: bytes, file: BinaryIO, name: str) -> Iterator[tuple[int, bytes]]:
    """JSON Lines are streamed. Anything else, such as an array or indented records, is read whole."""
    start += file.readline(MAX_JSON_BYTES)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        start += file.read(MAX_MESSAGE_BYTES)
        refuse_size(len(start), MAX_MESSAGE_BYTES, f"{name}, which is in UTF-16,")
    start = as_utf8(start)
    first, second, *_ = *map(bytes.strip, start.lstrip().split(b"\n", 2)), b""
    if _is_one_object(first) or (_is_one_object(second) and not first.endswith((b"[", b","))):
        return _lines(start, file, 1)
    start += file.read(MAX_MESSAGE_BYTES)
    if len(start) > MAX_MESSAGE_BYTES and first.startswith(b"["):
        refuse_size(len(start), MAX_MESSAGE_BYTES, f"{name} is not JSON Lines and")
    return _documents(start, file)


def _is_one_object(line: bytes) -> bool:
    return line[:1] + line[-1:] == b"{}" and line.count(b"{") == line.count(b"}") and b"\r" not in line


def _documents(start: bytes, file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each whole object in turn. From the first broken one on, each line is a record."""
    text, decode = start.decode(errors="surrogateescape"), json.JSONDecoder(strict=False).raw_decode
    end, line = 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        try:
            after = decode(text, gap.end())[1]
        except (ValueError, RecursionError):
            break
        line += gap[0].count("\n")
        yield line, text[gap.end() : after].encode(errors="surrogateescape")
        line += text.count("\n", gap.end(), after)
        end = after
    else:
        if end:
            if text.lstrip().startswith("[") and "]" not in text[end:]:
                yield line, b"["  # The array was cut short, which this record's error will say.
            end = len(text)
    yield from _lines(text[end:].encode(errors="surrogateescape"), file, line)


def _lines(start: bytes, file: BinaryIO, number: int) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank. Of one that is past the limit, only enough is kept for it to be refused."""
    begun = io.BytesIO(start if start.endswith(b"\n") else start + file.readline(MAX_JSON_BYTES + 1))
    lines = chain(begun, iter(lambda: file.readline(MAX_JSON_BYTES + 3), b""))
    for line_number, line in enumerate(lines, number):
        rest = line
        while len(rest) > MAX_JSON_BYTES and not rest.endswith(b"\n"):
            rest = next(lines, b"")
        if rest is not line:
            yield line_number, line
        elif not line.isspace():
            yield line_number, line.rstrip(b"\r\n")
