"""`wiresieve bench`."""

import json
import pkgutil
import signal
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wiresieve.cli.kafka_options import kafka_options
from wiresieve.cli.paths import EXISTING
from wiresieve.cli.screening_options import redis_option
from workers.bench import benchmarks

if TYPE_CHECKING:
    from workers.stream.kafka import Kafka


@click.command(epilog=f"Benchmarks: {', '.join(module.name for module in pkgutil.iter_modules(benchmarks.__path__))}.")
@click.argument("chosen", nargs=-1, metavar="[BENCHMARK]...")
@click.option("--watchlist", type=EXISTING, help="The list to screen against. By default a simulated one.")
@click.option("--earlier-watchlist", type=EXISTING, help="For rescreen: the list as it was before --watchlist.")
@click.option(
    "--real-names",
    multiple=True,
    type=EXISTING,
    help="A table with a column 'name', or a folder of them, in place of simulated names. Repeatable.",
)
@click.option("--repeats", type=click.FloatRange(0, 1), default=0.5, help="The share of parties that were seen before.")
@click.option("--scale", type=click.FloatRange(0.001, 100), default=1.0, help="Multiplies the size of every run.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object a line.")
@kafka_options(required=False)
@redis_option
def command(
    chosen: tuple[str, ...],
    watchlist: Path | None,
    earlier_watchlist: Path | None,
    real_names: tuple[Path, ...],
    repeats: float,
    scale: float,
    as_json: bool,
    kafka: "Kafka | None",
    redis: str | None,
) -> None:
    """Measure speed and memory: the short benchmarks, those named, or `all`.

    Without --brokers it uses the embedded broker. With them, it makes topics of its own and deletes them.
    """
    from wiresieve import Screener
    from workers.bench.bench import Bench
    from workers.bench.catalogue import choose

    # So that being stopped also ends its processes and deletes its topics.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    modules = choose(chosen)
    with tempfile.TemporaryDirectory(prefix="wiresieve-bench-") as folder:
        bench = Bench(Path(folder), Screener, watchlist, real_names, kafka, redis, repeats, scale, earlier_watchlist)
        conditions = bench.conditions()
        click.echo(json.dumps(conditions) if as_json else "\n".join(map(": ".join, conditions.items())))
        for name, module in modules.items():
            if not as_json:
                click.echo(f"\n{name}: {str(module.__doc__).splitlines()[0]}")
            for figure in module.run(bench):
                digits = 0 if figure.value >= 100 or isinstance(figure.value, int) else 1 if figure.value >= 10 else 2
                line = f"  {figure.name:<52}{figure.value:>12,.{digits}f} {figure.unit}".rstrip()
                click.echo(json.dumps({"benchmark": name, **figure._asdict()}) if as_json else line)
