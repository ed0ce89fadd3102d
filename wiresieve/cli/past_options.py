"""The options that say where past decisions are, and which of them are meant."""

import functools
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wiresieve.cli.event_options import event_options
from wiresieve.cli.kafka_options import Command, kafka_options
from wiresieve.cli.paths import FILE, FOLDER
from wiresieve.cli.screening_options import policy_option, threshold_option, topic_option
from wiresieve.cli.text_options import finder_model_option
from workers.events.settings import EventSettings

if TYPE_CHECKING:
    from workers.evidence.past import Past
    from workers.stream.kafka import Kafka


def _moment(ctx: click.Context, param: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise click.BadParameter("it must be written like 2026-03-01 or 2026-03-01T14:30+01:00") from None
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    ctx.meta[str(param.name)] = moment
    if {"since", "until"} <= ctx.meta.keys() and ctx.meta["since"] >= ctx.meta["until"]:
        raise click.BadParameter("--until must be after --since, and is itself left out of the period")
    return moment


def period_options(*, required: bool) -> Callable[[Command], Command]:
    since = click.option("--since", required=required, callback=_moment, help="The period's start, in UTC by default.")
    until = click.option("--until", callback=_moment, help="The period's end, which is not part of it.")
    return lambda command: since(until(command))


def past_options(command: Command) -> Command:
    """Hands the command `past`, and `event_ids`, which are the command's arguments."""

    @click.argument("event_ids", nargs=-1)
    @click.option("--archive", type=FOLDER, help="Takes everything from this archive.")
    @click.option("--checksum", help="What `wiresieve archive` printed for it, to prove that it is the same.")
    @click.option("--decisions", type=FILE, help="Takes the decisions from this output of `wiresieve screen`.")
    @click.option("--index", type=click.Path(path_type=Path), help="The folder of snapshots, unless from an archive.")
    @period_options(required=False)
    @kafka_options(required=False)
    @policy_option
    @threshold_option
    @topic_option
    @finder_model_option
    @event_options
    @functools.wraps(command)
    def with_past(
        event_ids: tuple[str, ...],
        archive: Path | None,
        checksum: str | None,
        decisions: Path | None,
        index: Path | None,
        since: datetime | None,
        until: datetime | None,
        kafka: "Kafka | None",
        policy: Path | None,
        threshold: float | None,
        topic: str | None,
        finder_model: Path | None,
        event_settings: EventSettings,
        **others: Any,
    ) -> Any:
        from indexes.matching.policy import load_policy
        from indexes.snapshot.store import Store
        from workers.evidence.from_archive import open_archive
        from workers.evidence.from_files import past_in_file
        from workers.evidence.from_kafka import KafkaPast
        from workers.evidence.past import Selection

        selection = Selection(since, until, frozenset(event_ids))
        opened: AbstractContextManager[Past]
        if archive and not decisions:
            opened = open_archive(archive, selection, checksum)
        elif index and decisions and not (archive or checksum):
            used = load_policy(policy, threshold)
            opened = nullcontext(past_in_file(decisions, selection, Store(index), used, event_settings, topic))
        elif index and kafka and not (archive or checksum):
            opened = nullcontext(KafkaPast(kafka, selection, event_settings).past(Store(index)))
        else:
            raise click.UsageError("give --archive, or --index with either --brokers or --decisions")
        with opened as past:
            return command(past=replace(past, finder=finder_model or past.finder), event_ids=event_ids, **others)

    return with_past
