"""The options that every command that screens has in common."""

from pathlib import Path

import click

from wiresieve.cli.paths import FILE

index_option = click.option(
    "--index", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder of snapshots."
)
policy_option = click.option("--policy", type=FILE, help="A policy file, in TOML.")
threshold_option = click.option(
    "--threshold", type=click.FloatRange(0, 1), help="The lowest score that alerts. The default policy has 0.8."
)
topic_option = click.option("--as-topic", "topic", help="The topic that the policy should take the events to be from.")
redis_option = click.option("--redis", metavar="URL", help="A Redis server that caches word embeddings.")
