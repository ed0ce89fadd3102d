"""Companies House's snapshot of persons with significant control: one JSON record a line."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import chain
from pathlib import Path

import msgspec
import polars as pl
from more_itertools import chunked
from msgspec import Struct

from encoder.errors import InputError
from indexes.countries import country_code
from indexes.registry.ownership import Control
from indexes.registry.progress import STEP, report
from indexes.registry.records import HOLDINGS
from indexes.registry.stakes import PERCENT, UNKNOWN, WHOLE, Stake
from indexes.tables import text_lines

_BATCH = 10_000
# The law's own ends: more than 25% up to 50%, more than 50% and less than 75%, and 75% or more.
_BANDS = {
    "25-to-50": Stake(25 * PERCENT + 1, 50 * PERCENT),
    "50-to-75": Stake(50 * PERCENT + 1, 75 * PERCENT - 1),
    "75-to-100": Stake(75 * PERCENT, WHOLE),
    "more-than-25": Stake(25 * PERCENT + 1, WHOLE),
}
_TOO_SMALL_TO_DECLARE = Stake(0, 25 * PERCENT)
_HOLDER = re.compile(r"(individual|corporate-entity|legal-person)-(person-with-significant-control|beneficial-owner)")
_NO_HOLDER = re.compile(r"exemptions|totals#.*|super-secure-.*|.*-statement")
_HOME = re.compile(
    r"(?i)(?<!new )(?<!south )\b(england|wales|scotland|northern ireland|united kingdom|companies house)"
)

log = logging.getLogger(__name__)


class _Name(Struct, gc=False):
    forename: str | None = None
    middle_name: str | None = None
    other_forenames: str | None = None
    surname: str | None = None


class _Address(Struct, gc=False):
    premises: str | None = None
    address_line_1: str | None = None
    address_line_2: str | None = None
    postal_code: str | None = None


class _Birth(Struct, gc=False):
    year: int | None = None
    month: int | None = None


class _Identification(Struct, gc=False):
    country_registered: str | None = None
    place_registered: str | None = None
    registration_number: str | None = None


class _Data(Struct, gc=False):
    kind: str
    name: str | None = None
    name_elements: _Name | None = None
    nationality: str | None = None
    country_of_residence: str | None = None
    address: _Address | None = None
    date_of_birth: _Birth | None = None
    identification: _Identification | None = None
    natures_of_control: tuple[str, ...] | None = None
    ceased_on: str | None = None
    ceased: bool | None = None


class _Record(Struct, gc=False):
    data: _Data
    company_number: str = ""


def read_psc(path: Path) -> pl.DataFrame:
    """The holdings that have not ceased. A record states all that its person holds, so a repeat adds nothing."""
    batches = chunked(_holdings(path), _BATCH)
    parts = [pl.DataFrame(batch, HOLDINGS, orient="row") for batch in batches]
    holdings = pl.concat([pl.DataFrame(schema=HOLDINGS), *parts]).with_columns(pl.col(pl.String).replace("", None))
    return holdings.filter(holdings.hash_rows().is_first_distinct())


def _records(path: Path) -> Iterator[_Record]:
    lines = ((number, line) for number, line in enumerate(text_lines(path, str(path)), 1) if line.strip())
    first = next(lines, (1, ""))
    texts = chain([first], lines)
    if not first[1].rstrip().endswith("}"):  # One document, laid out over many lines.
        texts = chain([(1, "".join(line for _, line in texts))])
    decode = msgspec.json.Decoder(_Record | list[_Record], strict=False).decode
    for number, text in texts:
        try:
            records = decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path} line {number} is not a record of significant control: {error}") from None
        yield from records if isinstance(records, list) else [records]
        if number % STEP == 0:
            report(f"reading {path}", number)


def _holdings(path: Path) -> Iterator[tuple[object, ...]]:
    unknown = Counter[str]()
    for record in _records(path):
        data = record.data
        if not _HOLDER.fullmatch(data.kind):
            unknown[data.kind] += not _NO_HOLDER.fullmatch(data.kind)
        elif not record.company_number:
            raise InputError(f"{path} has an owner with no company_number")
        elif not (data.ceased_on or data.ceased):
            yield record.company_number, None, *_owner(data), *_rights(data.natures_of_control or ())
    for kind, count in (+unknown).items():
        log.warning("%s: %d records of the unknown kind '%s' are not read", path, count, kind[:80])


def _owner(data: _Data) -> tuple[object, ...]:
    """The columns from `name` to `abroad`."""
    address = _text(data.address)
    if data.kind.startswith("individual"):
        birth = data.date_of_birth or _Birth()
        born, birth_date = None, ""
        if birth.year and 1800 < birth.year < 2200 and birth.month and 1 <= birth.month <= 12:
            born, birth_date = date(birth.year, birth.month, 1), f"{birth.year}-{birth.month:02}"
        parts = data.name_elements
        name = _text(parts) if parts and parts.surname and parts.forename else data.name or _text(parts)
        country = country_code(data.nationality or "") or country_code(data.country_of_residence or "")
        return name, born, address, country, birth_date, "person", None, None
    registered = data.identification or _Identification()
    place = registered.country_registered or registered.place_registered or ""
    country = country_code(place) or ("GB" if _HOME.search(place) else "")
    return data.name, None, address, country, None, "organization", registered.registration_number, country != "GB"


def _text(parts: Struct | None) -> str:
    return " ".join(filter(None, msgspec.structs.astuple(parts))) if parts else ""


@lru_cache(maxsize=4096)
def _rights(natures: tuple[str, ...]) -> tuple[int, ...]:
    """The columns from `shares_low` to `control`."""

    def stake(*rights: str) -> Stake:
        held = [nature for nature in natures if any(right in nature for right in rights)]
        bands = [next((band for words, band in _BANDS.items() if words in nature), UNKNOWN) for nature in held]
        if not bands:
            return _TOO_SMALL_TO_DECLARE if natures else UNKNOWN
        # Shares held in person and through a trust may be the same shares, or further ones.
        return Stake(max(band.low for band in bands), min(WHOLE, sum(band.high for band in bands)))

    text = " ".join(natures)
    control = Control.BOARD if "appoint" in text else Control.INFLUENCE if "influence" in text else Control.NONE
    return *stake("ownership-of-shares", "surplus-assets"), *stake("voting-rights"), int(control)
