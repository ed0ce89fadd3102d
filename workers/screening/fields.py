"""The texts of a batch of events, flattened for the matcher, and the way back from a text to its field."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array
from indexes.matching.listed import KINDS, Kind
from workers.events.event import Event

LONGEST_QUOTED = 500
"""How much of a field a hit repeats."""

_TEXT = Kind.FREE_TEXT.value


class Field(NamedTuple):
    """`party` is the place among the event's parties of the one that the field belongs to."""

    name: str
    party: int | None
    is_name: bool
    runs_on_from: str = ""
    is_address: bool = False


class Chosen(NamedTuple):
    """Some of a batch's texts, and their places among all."""

    texts: list[str]
    places: Array


class Texts:
    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self.texts: list[str] = []
        self.with_birth_date: list[int] = []
        self._starts: list[int] = []
        texts, kinds, starts = self.texts, bytearray(), self._starts
        # Field names are made only for the few texts that need one, by `fields`, which must keep this order.
        for event in events:
            starts.append(len(texts))
            for party in event.parties:
                if party.name:
                    if party.birth_date:
                        self.with_birth_date.append(len(texts))
                    texts.append(party.name)
                    kinds.append(KINDS[party.type])
                if party.address:
                    texts.append(party.address)
                    kinds.append(_TEXT)
            if event.text:
                texts.append(event.text)
                kinds.append(_TEXT)
            for passage in event.passages:
                texts.append(passage.text)
                kinds.append(_TEXT)
        self.kinds = np.frombuffer(kinds, np.uint8)

    def chosen(self, is_chosen: Array) -> Chosen:
        return Chosen(list(compress(self.texts, is_chosen.tolist())), np.flatnonzero(is_chosen))

    def field(self, place: int) -> tuple[int, Field]:
        """The place of the text's event, and its field there."""
        number = bisect_right(self._starts, place) - 1
        return number, next(islice(fields(self._events[number]), place - self._starts[number], None))


def fields(event: Event) -> Iterator[Field]:
    for place, party in enumerate(event.parties):
        if party.name:
            yield Field(party.field or f"parties[{place}].name", place, True)
        if party.address:
            yield Field(party.address_field or f"parties[{place}].address", place, False, is_address=True)
    if event.text:
        yield Field("text", None, False)
    for passage in event.passages:
        yield Field(passage.field, None, False, passage.runs_on_from, passage.is_address)
