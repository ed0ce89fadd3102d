"""JSON to events: Wiresieve's own shape by typed decoding, and any other shape through the field map."""

import json
from collections.abc import Sequence
from itertools import compress
from typing import Any, Literal

import msgspec
import numpy as np

from encoder.errors import InputError
from workers.events.event import Event, Party
from workers.events.json_shape import shape_fault
from workers.events.json_walk import TOO_DEEP, Repeated, Walk
from workers.events.limits import MAX_NAME_LENGTH, MAX_TRANSACTIONS, TOO_MANY_TRANSACTIONS, checked
from workers.events.mapping import FieldMap
from workers.events.records import build_event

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


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        record = Repeated(record)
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
        raise InputError(TOO_DEEP) from None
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
    walk = Walk(record, fields)
    event = build_event(walk.values)
    event.error = walk.fault or ("" if fields.sources else shape_fault(record, fields))
    if not (event.error or event.id):
        event.error = "the event has no id"
    return checked(event)
