"""Simulated payments written as the kinds of JSON event that differ in cost."""

import random
from collections.abc import Callable

import orjson

from workers.bench.bank_messages import Payment
from workers.demo.simulation import simulated_text

_LINES_OF_LONG_TEXT = 30


def _with_further_keys(payment: Payment, rng: random.Random) -> bytes:
    time = f"2026-03-01T12:{rng.randrange(60):02}:{rng.randrange(60):02}Z"
    return orjson.dumps(payment | {"timestamp": time, "channel": rng.choice(["web", "branch", "mobile"])})


def _customer(payment: Payment, rng: random.Random) -> bytes:
    born = f"{rng.randrange(1940, 2005)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
    return orjson.dumps({"id": payment["id"], "parties": [payment["parties"][0] | {"birth_date": born}]})


def _long_text(payment: Payment, rng: random.Random) -> bytes:
    lines = [simulated_text(rng) for _ in range(_LINES_OF_LONG_TEXT)]
    return orjson.dumps({"id": payment["id"], "text": "\n".join(lines)})


WRITERS: dict[str, Callable[[Payment, random.Random], bytes]] = {
    "JSON": lambda payment, _: orjson.dumps(payment),
    "JSON with two further keys": _with_further_keys,
    "JSON, one name with a birth date": _customer,
    "JSON, a line of text alone": lambda payment, _: orjson.dumps({"id": payment["id"], "text": payment["text"]}),
    f"JSON, {_LINES_OF_LONG_TEXT} lines of text": _long_text,
}
