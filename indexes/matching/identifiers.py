"""Listed identifiers in identifier fields and in free text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from encoder.text.hashing import KeyTable
from encoder.text.scripts import romanised
from indexes.entries import Entry, Identifier
from indexes.matching.runs import PLAIN, find_runs, run_table

_SHORTEST = 5
_LONG_NUMBER = 10
_LONG_INVOICE_NUMBER = 13
_LONG_MIXED = 8
_LOOK_BACK = 40

_BIC = re.compile(rb"[a-z]{6}[a-z0-9]{2}(?:[a-z0-9]{3,4})?")
_FILLERS = rb" *(?:(?:no|nr|num|number|numero|n|code|is|id|card|de|of|[a-z]{2}) +){0,3}\Z"
_LABEL = re.compile(
    rb"\b(?:imo|mmsi|vessel|ship|m ?[vt]|call ?sign|aircraft|tail|msn|pass?ports?|pass?eport|pass?aporte?|reisepass"
    rb"|pass?|ppt|id|identity|identification|dni|cedula|curp|rfc|nit|ruc|nif|cif|cnic|ssn|tin|tax|taxpayer|vat|inn|ogrn"
    rb"|okpo|bik|ein|reg|registration|registry|company|crn|licen[cs]e|lei|isin)" + _FILLERS
)
_INVOICE = re.compile(rb"\b(?:inv|invoice|order|po|bill|receipt|rechnung|facture|factura|fattura)" + _FILLERS)
_COUNTING = b"01234567890123456789 9876543210"


class IdentifierMatch(NamedTuple):
    """`is_distinctive` says that the value could hardly be anything else, wherever it stood."""

    place: int
    entry_number: int
    identifier: Identifier
    is_distinctive: bool


def identifier_table(entries: Sequence[Entry]) -> KeyTable:
    """From identifiers to their entries' numbers, for a NameIndex to store."""
    listed = [(_compared(found), number) for number, entry in enumerate(entries) for found in entry.identifiers]
    listed = [(value, number) for value, number in listed if len(value) >= _SHORTEST]
    return run_table(b"".join(value + b"\0" for value, _ in listed), [number for _, number in listed])


def identifier_suspects(texts: bytes, table: KeyTable) -> set[int]:
    """The places of the `romanised` texts in which `find_identifiers` could find something."""
    return {run[0] for run in find_runs(texts.translate(PLAIN), table)}


def find_identifiers(
    texts: bytes, kinds: Sequence[str], table: KeyTable, entry: Callable[[int], tuple[str, Entry]]
) -> Iterator[IdentifierMatch]:
    """Each entry once for a text. `texts` are `romanised`, and prose unless of the kind `identifier` or `account`."""
    plain = texts.translate(PLAIN)
    listed = cache(lambda number: [(_compared(found), found) for found in entry(number)[1].identifiers])
    reported = set()
    for place, start, stop, number in find_runs(plain, table):
        run = plain[start:stop]
        before = plain[max(start - _LOOK_BACK, 0) : start].rpartition(b"\0")[2]
        is_whole = not (before + plain[stop : stop + _LOOK_BACK].partition(b"\0")[0]).strip()
        for value, found in listed(number):
            if (place, number) in reported or not _is_written(value, found, run, before):
                continue
            is_distinctive = _is_distinctive(value, found, before)
            if is_distinctive or _LABEL.search(before) or _suits_field(found, kinds[place], is_whole):
                reported.add((place, number))
                yield IdentifierMatch(place, number, found, is_distinctive)


def _is_bic(value: bytes, identifier: Identifier) -> bool:
    """An own list may give a BIC without saying so."""
    return identifier.kind in ("bic", "other") and _BIC.fullmatch(value) is not None


def _compared(identifier: Identifier) -> bytes:
    value = romanised([identifier.value]).translate(PLAIN).translate(None, b" \0")
    return value[:8] if _is_bic(value, identifier) else value


def _is_written(value: bytes, identifier: Identifier, run: bytes, before: bytes) -> bool:
    """A field may hold a BIC in groups, but two words within a sentence do not make one."""
    if _is_bic(value, identifier):
        return (run if before.strip() else run.replace(b" ", b"")).startswith(value)
    return run.replace(b" ", b"") == value


def _is_distinctive(value: bytes, identifier: Identifier, before: bytes) -> bool:
    if _is_bic(value, identifier):
        return True
    if value.isalpha() or len(set(value)) < 3 or value in _COUNTING:
        return False
    if value.isdigit():
        return len(value) >= (_LONG_INVOICE_NUMBER if _INVOICE.search(before) else _LONG_NUMBER)
    return len(value) >= _LONG_MIXED or (identifier.kind == "aircraft" and not _INVOICE.search(before))


def _suits_field(identifier: Identifier, kind: str, is_whole: bool) -> bool:
    """A short account number that equals someone's passport number is chance."""
    return is_whole and (kind == "identifier" or (kind == "account" and identifier.kind in ("iban", "other")))
