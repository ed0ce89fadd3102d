"""JSON to events: Wiresieve's own shape by typed decoding, and any other shape through the field map."""

import json
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Literal

import msgspec
import numpy as np

from encoder.errors import InputError
from workers.events.event import Event, Party
from workers.events.json_shape import shape_fault
from workers.events.limits import (
    FIELD_COST,
    MAX_DEPTH,
    MAX_EVENT_TEXT,
    MAX_FIELD_NAME_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TRANSACTIONS,
    TOO_MANY_TRANSACTIONS,
    TOO_MUCH_TEXT,
    checked,
)
from workers.events.mapping import IGNORED, FieldMap, Target
from workers.events.records import Value, build_event

_TOO_DEEP = f"the event is nested more than {MAX_DEPTH} deep"
_QUOTE, _BACKSLASH = b'"\\'


class _SentParty(Party, forbid_unknown_fields=True):
    field: Literal[""] = ""
    address_field: Literal[""] = ""


class _SentEvent(Event, forbid_unknown_fields=True):
    """An event as a sender may write it: the fields that only a reader fills must be empty."""

    parties: tuple[_SentParty, ...] = ()
    passages: tuple[()] = ()
    amount: str | int | float = ""  # type: ignore[assignment]
    error: Literal[""] = ""
    codes: tuple[()] = ()


_decode = msgspec.json.Decoder(_SentEvent).decode
_decode_any = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


def read_plain_events(payloads: Sequence[bytes]) -> list[Event | None]:
    """Each event that is small, in Wiresieve's own shape and free of faults. `read_json` must look at the others."""
    events: list[Event | None] = []
    for payload in payloads:
        try:
            event = _decode(payload) if len(payload) <= MAX_NAME_LENGTH else None  # Too short to be past any limit.
        except ValueError:
            event = None
        if event and event.id.strip() and ((event.parties and event.parties[0].name.strip()) or event.text.strip()):
            events.append(event)
        else:
            events.append(None)
    if not _lost_no_key(list(compress(payloads, events)), list(filter(None, events))):
        events = [
            e if e and _lost_no_key([payload], [e]) else None for payload, e in zip(payloads, events, strict=True)
        ]
    for read in events:
        if read and type(read.amount) is not str:
            read.amount = str(read.amount)
    return events


def _lost_no_key(payloads: list[bytes], events: list[Event]) -> bool:
    """Decoding keeps only the last of a repeated key, so writing the events again would then take fewer quotes."""
    sent = b"".join(payloads)
    if _BACKSLASH in sent and b"\\u0022" in sent:  # An escaped quote could make up the number.
        return False
    quotes = _quotes(sent)
    return quotes == _quotes(_encode(events)) or quotes == _quotes(_encode([*map(_decode_any, payloads)]))


def _quotes(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == _QUOTE))


class _Repeated(dict[str, Any]):
    """An object in which a key came more than once. `pairs` has every value."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        record = _Repeated(record)
        record.pairs = pairs
    return record


# Only the standard library's decoder shows repeated keys.
DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def read_json(payload: bytes, fields: FieldMap) -> list[Event]:
    """One event, or one for each item of an array."""
    try:
        document = DECODER.decode(payload.decode())
    except UnicodeError:
        raise InputError("the JSON is not in UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"broken JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("broken JSON: a number has too many digits") from None
    records = document if isinstance(document, list) and document else [document]
    if len(records) > MAX_TRANSACTIONS:
        raise InputError(TOO_MANY_TRANSACTIONS)
    if not all(isinstance(record, dict) for record in records):
        raise InputError("an event must be a JSON object")
    return [read_record(record, fields) for record in records]


def read_record(record: dict[str, Any], fields: FieldMap) -> Event:
    """A decoded JSON or Avro record. Without a mapping it is held to Wiresieve's own shape."""
    walk = _Walk(fields)
    walk.into(record, "", "", "", None, 0)
    event = build_event(walk.values)
    event.error = walk.fault or ("" if fields.sources else shape_fault(record, fields))
    if not (event.error or event.id):
        event.error = "the event has no id"
    return checked(event)


class _Walk:
    def __init__(self, fields: FieldMap) -> None:
        self.fields = fields
        self.values: list[Value] = []
        self.fault = ""

    def into(self, value: Any, path: str, field: str, item: str, target: Target | None, depth: int) -> None:
        """`path` has no list positions and `field` has them. `item` is the list item that the value belongs to."""
        if depth > MAX_DEPTH:
            self.fault = _TOO_DEEP
        elif isinstance(value, dict):
            for key, child in self._pairs(value):
                child_path = f"{path}.{key}"[-MAX_FIELD_NAME_LENGTH:] if path else key[-MAX_FIELD_NAME_LENGTH:]
                child_target = self.fields.target(child_path, target)
                if child is None or child_target is IGNORED:
                    continue
                child_field = f"{field}.{key}"[-MAX_FIELD_NAME_LENGTH:] if field else child_path
                if child_target.field == "other" and (" " in key or not key.isascii()):
                    self._add(Target("other"), item, field or "(a key)", key)  # Records can be keyed by name.
                self.into(child, child_path, child_field, item, child_target, depth + 1)
        elif isinstance(value, list | tuple):
            for position, child in enumerate(value):
                child_field = f"{field}[{position}]"
                self.into(child, path, child_field, child_field if isinstance(child, dict) else item, target, depth + 1)
        elif target and value is not None and not isinstance(value, bool):
            self._add(target, item, field, value.decode(errors="replace") if isinstance(value, bytes) else str(value))

    def _pairs(self, record: dict[str, Any]) -> Iterable[tuple[str, Any]]:
        if isinstance(record, _Repeated):
            self.fault = self.fault or "a key comes twice in one object"
            return record.pairs
        return record.items()

    def _add(self, target: Target, item: str, field: str, text: str) -> None:
        if not (text.isascii() and field.isascii()):
            # JSON can spell half of a surrogate pair, which no later step could write.
            field, text = (part.encode(errors="ignore").decode() for part in (field, text))
        if len(self.values) * FIELD_COST > MAX_EVENT_TEXT:
            raise InputError(TOO_MUCH_TEXT)
        if text.strip():
            self.values.append((target, item, field, text))
