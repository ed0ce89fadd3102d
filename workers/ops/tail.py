"""Follows the alerts, for a person at a terminal."""

import threading
from collections.abc import Iterator

from confluent_kafka import Message
from rich.text import Text

from encoder.errors import InputError
from encoder.terminal import printable
from workers.screening.reasons import briefly
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.stored import read_decision

_SECONDS_BETWEEN_LOOKS = 0.2


def last_alerts(kafka: Kafka, count: int, stop: threading.Event | None) -> Iterator[Message]:
    """The last `count`, and then each new one until `stop` is set, if there is one."""
    kafka.create_topics(["alerts"])
    with History(kafka, "alerts") as history:
        starts, ends = history.starts(), history.ends()
        # Transaction markers and aborted records take up offsets too, so one step back may not be enough.
        reach, last = 2 * count + 2, list[Message]()
        while count:
            begin = {partition: max(end - reach, starts.get(partition, 0)) for partition, end in ends.items()}
            last = sorted(history.between(begin, ends), key=lambda record: record.timestamp()[1])[-count:]
            if len(last) == count or begin == starts:
                break
            reach *= 8
        yield from last
        while stop and not stop.wait(_SECONDS_BETWEEN_LOOKS):
            read_to, ends = ends, history.ends()
            yield from history.between(read_to, ends)


def readable(record: Message) -> Text:
    place = f"{record.partition()}/{record.offset()}"
    try:
        decision = read_decision(record.value())
    except InputError:
        return Text(f"the record at {place} is not a decision", "yellow")
    style = "bold red" if decision.outcome == "alert" else "bold yellow"
    text = Text.assemble(
        (printable(decision.time[:19].replace("T", " ")), "dim"),
        (f"  {decision.outcome.upper()}  ", style),
        (printable(decision.event_id), "bold"),
        (f"  at {place}", "dim"),
        f"\n    {printable(decision.error)}" if decision.error else "",
    )
    for hit in decision.hits:
        text.append(f"\n    {hit.score:.2f}", style).append(printable(f"  {hit.value}  ~  {hit.listed_name}"))
        about = f"{hit.list} {hit.entry_id} in {hit.field}{', cleared' if hit.cleared else ''}"
        text.append("\n          " + printable(f"{about}: {', '.join(map(briefly, hit.evidence))}"), "dim")
    return text
