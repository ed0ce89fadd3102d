"""`wiresieve clearances`."""

from typing import TYPE_CHECKING

import click

from encoder.errors import InputError
from wiresieve.cli.kafka_options import kafka_options

if TYPE_CHECKING:
    from workers.stream.kafka import Kafka


@click.command()
@kafka_options()
def command(kafka: "Kafka") -> None:
    """List the standing clearances and confirmed matches: one ruling a line."""
    from msgspec import json

    from workers.clearances.lookup import read_ledger

    kafka.reach()
    ledger = read_ledger(kafka)
    for ruling in ledger.rulings.values():
        if ruling.clearance or ruling.confirmed:
            click.echo(json.encode(ruling))
    if ledger.unreadable:
        raise InputError(
            f"no clearance applies, as these rulings cannot be read: {', '.join(sorted(ledger.unreadable))}"
        )
