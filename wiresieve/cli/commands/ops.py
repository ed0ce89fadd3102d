"""`wiresieve ops`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wiresieve.cli.kafka_options import kafka_options, pairs
from wiresieve.cli.monitoring_options import monitoring_options
from wiresieve.cli.paths import FILE
from wiresieve.cli.screening_options import policy_option, threshold_option

if TYPE_CHECKING:
    from workers.stream.kafka import Kafka


@click.command()
@kafka_options()
@click.option(
    "--index",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of snapshots, for showing list entries and trying names.",
)
@policy_option
@threshold_option
@click.option("--dashboard-host", default="127.0.0.1", help="Any address but loopback needs --login.")
@click.option("--dashboard-port", type=click.IntRange(0, 65535), default=8080)
@click.option(
    "--login",
    "logins",
    multiple=True,
    metavar="NAME=PASSWORD",
    callback=pairs,
    help="An analyst who may use the dashboard. Repeatable; best given in the settings file or the environment.",
)
@click.option("--tls-certificate", type=FILE, help="Serves the dashboard by HTTPS.")
@click.option("--tls-key", type=FILE, help="The certificate's key, if it is in another file.")
@click.option(
    "--hold-hours", type=click.FloatRange(0, 720), default=72, help="How long a held payment is watched for stripping."
)
@click.option(
    "--quiet-seconds",
    type=click.IntRange(min=0),
    default=300,
    help="How long without an event raises an alarm. 0 is never.",
)
@click.option(
    "--most-rows", type=click.IntRange(min=1), default=100_000, help="The most alerts, cases and holds to keep, each."
)
@monitoring_options
def command(
    kafka: "Kafka",
    index: Path | None,
    policy: Path | None,
    threshold: float | None,
    dashboard_host: str,
    dashboard_port: int,
    logins: dict[str, str],
    tls_certificate: Path | None,
    tls_key: Path | None,
    hold_hours: float,
    quiet_seconds: int,
    most_rows: int,
    http: tuple[str, int] | None,
) -> None:
    """Keep cases, counts, held payments and alarms, and serve the dashboard."""
    from workers.ops.dashboard.access import Access
    from workers.stream.shutdown import stop_on_signals

    access = Access(dashboard_host, dashboard_port, logins, tls_certificate, tls_key)
    stop = stop_on_signals()

    from indexes.matching.policy import load_policy
    from workers.monitoring import metrics
    from workers.monitoring.health import serving
    from workers.ops.casebook import Limits
    from workers.ops.dashboard.live_index import LiveIndex
    from workers.ops.service import Ops

    live_index = LiveIndex(index, load_policy(policy, threshold))
    ops = Ops(kafka, live_index, access, Limits(most_rows, hold_hours), quiet_seconds)
    with serving(http, metrics.OPS, ops.health):
        ops.run(stop)
