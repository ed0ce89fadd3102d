"""Every value of a decoded record, with its field and what the field map makes of it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from encoder.errors import InputError
from workers.events.limits import FIELD_COST, MAX_DEPTH, MAX_EVENT_TEXT, MAX_FIELD_NAME_LENGTH, TOO_MUCH_TEXT
from workers.events.mapping import IGNORED, FieldMap, Target
from workers.events.records import Value

TOO_DEEP = f"the event is nested more than {MAX_DEPTH} deep"

_MOST_VALUES = MAX_EVENT_TEXT // FIELD_COST
_PLACES_KEPT = 4096
_OTHER = Target("other")


class Repeated(dict[str, Any]):
    """An object in which a key came more than once. `pairs` has every value."""

    pairs: list[tuple[str, Any]]


@dataclass(eq=False, slots=True)
class _Place:
    """`path` has no list positions and `field` has them. `item` is the list item that a value here belongs to."""

    fields: FieldMap
    path: str = ""
    field: str = ""
    item: str = ""
    target: Target = _OTHER
    depth: int = 0


class Walk:
    """`fault` is why the values are not the whole record, or cannot be trusted."""

    def __init__(self, record: dict[str, Any], fields: FieldMap) -> None:
        self.values: list[Value] = []
        self.fault = ""
        self._into(record, _top(fields))

    def _into(self, value: Any, place: _Place) -> None:
        if place.depth > MAX_DEPTH:
            self.fault = TOO_DEEP
        elif isinstance(value, str):
            self._add(place.target, place.item, place.field, value)
        elif isinstance(value, dict):
            self._into_object(value, place)
        elif isinstance(value, (list, tuple)):
            for position, child in enumerate(value):
                self._into(child, _at(place, position, isinstance(child, dict)))
        elif value is not None and not isinstance(value, bool):
            self._into(value.decode(errors="replace") if isinstance(value, bytes) else str(value), place)

    def _into_object(self, record: dict[str, Any], place: _Place) -> None:
        if isinstance(record, Repeated):
            self.fault = self.fault or "a key comes twice in one object"
        for key, child in record.pairs if isinstance(record, Repeated) else record.items():
            inner = _under(place, key[-MAX_FIELD_NAME_LENGTH:])
            if child is None or inner.target is IGNORED:
                continue
            if inner.target.field == "other" and (" " in key or not key.isascii()):
                self._add(_OTHER, place.item, place.field or "(a key)", key)  # Records can be keyed by name.
            self._into(child, inner)

    def _add(self, target: Target, item: str, field: str, text: str) -> None:
        if not (text.isascii() and field.isascii()):
            # JSON can spell half of a surrogate pair, which no later step could write.
            field, text = field.encode(errors="ignore").decode(), text.encode(errors="ignore").decode()
        if len(self.values) > _MOST_VALUES:
            raise InputError(TOO_MUCH_TEXT)
        if text.strip():
            self.values.append((target, item, field, text))


# A sender's records have one shape, so each place is worked out once.
_top = lru_cache(maxsize=8)(_Place)


@lru_cache(maxsize=_PLACES_KEPT)
def _under(place: _Place, key: str) -> _Place:
    path = f"{place.path}.{key}"[-MAX_FIELD_NAME_LENGTH:] if place.path else key
    field = f"{place.field}.{key}"[-MAX_FIELD_NAME_LENGTH:] if place.field else path
    return _Place(place.fields, path, field, place.item, place.fields.target(path, place.target), place.depth + 1)


@lru_cache(maxsize=_PLACES_KEPT)
def _at(place: _Place, position: int, holds_object: bool) -> _Place:
    field = f"{place.field}[{position}]"
    return _Place(place.fields, place.path, field, field if holds_object else place.item, place.target, place.depth + 1)
