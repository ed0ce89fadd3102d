"""`wiresieve topics`."""

from typing import TYPE_CHECKING

import click

from wiresieve.cli.kafka_options import kafka_options

if TYPE_CHECKING:
    from workers.stream.kafka import Kafka


@click.group()
def command() -> None:
    """Set up the topics, and print their schemas."""


@command.command()
@kafka_options()
@click.option(
    "--partitions", type=click.IntRange(1, 10_000), default=6, help="Also the most workers that can share the load."
)
@click.option("--replicas", type=click.IntRange(1, 100), help="Copies of each partition.  [default: the brokers' own]")
@click.option(
    "--mend", is_flag=True, help="Also changes existing topics' settings. A shorter retention deletes records."
)
def create(kafka: "Kafka", partitions: int, replicas: int | None, mend: bool) -> None:
    """Create the missing topics, each with its compaction and retention."""
    from workers.stream import topic_settings
    from workers.stream.topics import TOPICS

    created = kafka.create_topics(TOPICS, partitions, replicas or -1)
    for name in created:
        click.echo(f"created {name}")
    differing = topic_settings.differences(kafka, [name for name in TOPICS if kafka.topic(name) not in created])
    if mend:
        topic_settings.mend(kafka, differing)
    for one in differing:
        click.echo(f"{one}: {'mended' if mend else 'left alone without --mend'}")
    if not created and not differing:
        click.echo("every topic exists with the right settings; partitions and replicas were left as they are")


@command.command()
@click.argument("name")
def schema(name: str) -> None:
    """Print the JSON Schema of the values on a topic, given by its default name."""
    import json

    from workers.ops.schemas import schema

    click.echo(json.dumps(schema(name), indent=2))
