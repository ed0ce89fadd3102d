"""`wiresieve sidecar`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wiresieve.cli.kafka_options import kafka_options
from wiresieve.cli.monitoring_options import monitoring_options
from wiresieve.cli.source_options import source_options

if TYPE_CHECKING:
    from indexes.snapshot.register import RegisterSource
    from workers.stream.kafka import Kafka


@click.command()
@source_options
@click.option(
    "--interval",
    type=click.FloatRange(0.1, 86_400),
    metavar="SECONDS",
    help="Between looks at a URL.  [default: 300 for a known publisher, otherwise 15]",
)
@kafka_options(required=False)
@monitoring_options
def command(
    sources: tuple[str, ...],
    out: Path,
    accept_shrink: bool,
    register: "RegisterSource | None",
    interval: float | None,
    kafka: "Kafka | None",
    http: tuple[str, int] | None,
) -> None:
    """Follow the sources and swap snapshots.

    A SOURCE is as for 'index build'. With --brokers, the watchlist-updates topic is followed too.
    """
    from encoder.embedding.embedder import Embedder
    from indexes.snapshot.store import Store
    from workers.monitoring import metrics
    from workers.monitoring.health import serving
    from workers.sidecar.sidecar import Sidecar
    from workers.stream.shutdown import stop_on_signals

    # Workers on this host go first, but a saturated host must still leave a build enough time.
    os.nice(5)
    stop = stop_on_signals()
    sidecar = Sidecar(
        Store(out), sources, Embedder(), kafka, register=register, interval=interval, accept_shrink=accept_shrink
    )
    with serving(http, metrics.SIDECAR, sidecar.health):
        sidecar.run(stop)
