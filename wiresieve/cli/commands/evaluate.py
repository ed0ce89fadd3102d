import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from wiresieve.cli.event_options import event_options
from wiresieve.cli.paths import FILE
from wiresieve.cli.screening_options import policy_option, threshold_option, topic_option

_SHARE = click.FloatRange(0, 1)


@click.command()
@click.argument("labelled", required=False, type=FILE)
@click.option("--index", type=click.Path(file_okay=False, path_type=Path), help="The folder of snapshots.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write this HTML report.")
@policy_option
@threshold_option
@click.option("--compare", multiple=True, type=FILE, help="Another policy file to try alongside. Repeatable.")
@click.option("--each-rule", is_flag=True, help="Also try the policy with each matching rule off in turn.")
@click.option("--target-recall", type=_SHARE, default=0.98, help="Recommend a threshold for this recall.")
@click.option("--target-alert-rate", type=_SHARE, default=0.005, help="And one for this share of clean queries.")
@click.option("--clean", type=FILE, help="Events that should not alert, such as your customers, to add to the test.")
@click.option("--per-kind", type=click.IntRange(1), default=200, help="Cases of each kind in a self-made test.")
@click.option("--sample", type=click.IntRange(1), help="Test only this many cases, drawn at random.")
@click.option("--seed", type=int, default=0, help="Of the self-made test and the sample.")
@topic_option
@event_options
def command(
    report: Path | None,
    policy: Path | None,
    threshold: float | None,
    compare: tuple[Path, ...],
    each_rule: bool,
    target_recall: float,
    target_alert_rate: float,
    **request: Any,
) -> None:
    """Measure match quality and speed, as JSON on stdout.

    LABELLED holds queries with the entry ids that they should find (column 'expected'), name pairs ('name1', 'name2',
    'is_match') or JRC-Names. Without it, a test is made from the index's own names, exact and altered.
    """
    import msgspec

    from workers.evaluation.evaluation import Request, configurations, evaluate
    from workers.evaluation.figures import Targets

    if report:  # what would stop the report should do so before the run
        from workers.evaluation.report import check_destination, render_report

        check_destination(report, [request["labelled"], request["clean"], policy, *compare])
    evaluation = evaluate(
        Request(targets=Targets(target_recall, target_alert_rate), **request),
        configurations(policy, threshold, compare, each_rule=each_rule),
        partial(click.echo, err=True),
    )
    if report:
        report.write_text(render_report(evaluation), encoding="utf-8", errors="replace")
    sys.stdout.buffer.write(msgspec.json.encode(evaluation) + b"\n")
