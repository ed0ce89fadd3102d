"""`wiresieve backtest`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from encoder.errors import InputError
from wiresieve.cli.past_options import past_options
from wiresieve.cli.paths import FILE, FOLDER

if TYPE_CHECKING:
    from workers.evidence.past import Past


@click.command()
@click.option("--new-policy", type=FILE, help="The policy to try.")
@click.option("--new-threshold", type=click.FloatRange(0, 1), help="The general threshold to try.")
@click.option("--new-index", type=FOLDER, help="A folder whose current snapshot has the lists to try.")
@past_options
def command(
    past: "Past",
    event_ids: tuple[str, ...],
    new_policy: Path | None,
    new_threshold: float | None,
    new_index: Path | None,
) -> None:
    """Show which alerts a new policy or list would add or drop on past traffic: one line for each."""
    if not (new_policy or new_index) and new_threshold is None:
        raise click.UsageError("say what to try, with --new-policy, --new-threshold or --new-index")

    from msgspec import json

    from indexes.matching.policy import load_policy
    from indexes.snapshot.store import Store
    from workers.evidence.backtest import backtest
    from workers.evidence.redo import Proposal

    store, policy = Store(new_index) if new_index else None, load_policy(new_policy) if new_policy else None
    effects: Counter[str] = Counter()
    for tested in backtest(past, Proposal(store, policy, new_threshold)):
        effects[tested.effect] += 1
        if event_ids or tested.effect != "same":
            click.echo(json.encode(tested))
    if not effects:
        raise InputError("there is no decision to test on")
    counts = ", ".join(f"{effects[effect]:,} {effect}" for effect in ("added", "dropped", "changed", "unavailable"))
    click.echo(f"{effects.total():,} events; alerts: {counts}", err=True)
    sys.exit(effects["unavailable"] > 0)
