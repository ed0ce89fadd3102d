"""One record's bytes to its events, whatever the format."""

import logging
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

from encoder.errors import InputError
from indexes.tables import text_lines
from workers.events.event import Event
from workers.events.formats import as_utf8, message_format
from workers.events.json_events import read_json, read_plain_events, read_record
from workers.events.limits import MAX_JSON_BYTES, MAX_LINES, MAX_MESSAGE_BYTES, refuse_size
from workers.events.mapping import FieldMap
from workers.events.nacha import read_nacha
from workers.events.settings import EventSettings
from workers.events.swift_mt import read_mt

if TYPE_CHECKING:
    from workers.events.iso20022 import Iso20022Reader

log = logging.getLogger(__name__)

_AT_ONCE = 128  # so that they stay in the processor's cache, and an odd one slows few others


class EventReader:
    """Raises InputError for faulty settings when it is made, and nothing afterwards."""

    def __init__(self, settings: EventSettings | None = None) -> None:
        self.settings = settings or EventSettings()
        self.fields = FieldMap(self.settings)
        self._is_plain = not self.fields.sources and not self.fields.ignores_own_field
        self._avro = None
        if self.settings.schema_registry:
            from workers.events.avro import AvroReader

            self._avro = AvroReader(self.settings)

    def read(self, payload: bytes | None) -> list[Event]:
        """At least one event. A payload that cannot be read gives one with only `error`."""
        return self.read_each([payload or b""])[0]

    def read_each(self, payloads: Sequence[bytes]) -> list[list[Event]]:
        """What `read` gives for each, in less time."""
        found: list[list[Event]] = []
        for start in range(0, len(payloads), _AT_ONCE):
            some = payloads[start : start + _AT_ONCE]
            plain = zip(read_plain_events(some) if self._is_plain else repeat(None), some, strict=False)
            found += [[event] if event else self._read_safely(payload) for event, payload in plain]
        return found

    def _read_safely(self, payload: bytes) -> list[Event]:
        try:
            return self._read(payload)
        except InputError as error:
            return [Event(error=str(error))]
        except Exception as error:
            # One record must not stop the stream. The exception's text could quote it, so only the type is told.
            log.error("a reader failed with %s", type(error).__name__)
            return [Event(error=f"the reader failed with {type(error).__name__}")]

    def _read(self, payload: bytes) -> list[Event]:
        refuse_size(len(payload), MAX_MESSAGE_BYTES, "the message")
        payload = as_utf8(payload)
        match message_format(payload):
            case "json":
                refuse_size(len(payload), MAX_JSON_BYTES, "the JSON event")
                return read_json(payload, self.fields)
            case "xml":
                return self._iso20022.read(payload)
            case "mt":
                return read_mt(_text(payload))
            case "nacha":
                return read_nacha(_text(payload))
            case "avro":
                if not self._avro:
                    raise InputError("the message looks like Avro, which needs --schema-registry")
                refuse_size(len(payload), MAX_JSON_BYTES, "the Avro event")
                return [read_record(self._avro.read(payload), self.fields)]
            case "compressed":
                raise InputError("the message is compressed: send it unpacked")
        if not payload.strip():
            raise InputError("the message is empty")
        raise InputError("the message is not a JSON object, ISO 20022, SWIFT MT, NACHA or Avro")

    @cached_property
    def _iso20022(self) -> "Iso20022Reader":
        from workers.events.iso20022 import Iso20022Reader

        return Iso20022Reader()


def _text(payload: bytes) -> str:
    if len(payload) > MAX_LINES and max(map(payload.count, (b"\n", b"\r", b"{"))) > MAX_LINES:
        raise InputError(f"the message has more than {MAX_LINES:,} lines or blocks")
    return payload.decode() if payload.isascii() else "".join(text_lines(payload, "the message"))
