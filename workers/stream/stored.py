"""Reads a record that bears the version of its format."""

from typing import TypeVar

from msgspec import DecodeError, Struct, json

from encoder.errors import InputError
from workers.screening.decision import Decision

Record = TypeVar("Record")


class _Versioned(Struct, gc=False):
    format: int = 1


_read_version = json.Decoder(_Versioned).decode


def read_stored(content: bytes | None, kind: type[Record], newest: int) -> Record:
    """Raises InputError for a format after `newest` or a faulty record."""
    try:
        if (found := _read_version(content or b"").format) > newest:
            raise InputError(f"a {kind.__name__} record has format {found}, which needs a newer Wiresieve")
        return json.decode(content or b"", type=kind)
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"a {kind.__name__} record cannot be read: {error}") from None


def read_decision(content: bytes | None) -> Decision:
    return read_stored(content, Decision, newest=1)
