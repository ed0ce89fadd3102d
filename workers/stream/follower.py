"""Reads a whole topic from its start and stays with it: how a process keeps its copy of a compacted topic."""

import logging
import time
from typing import Self

from confluent_kafka import OFFSET_BEGINNING, KafkaError, KafkaException, Message, TopicPartition

from encoder.errors import InputError
from workers.stream.kafka import Kafka

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = {"missing": 0.5, "present": 30.0}


class Follower:
    """Every committed record of every partition, in each partition's order. A value of None deletes its key.

    It joins no group and commits nothing. A topic that does not exist counts as empty until it appears.
    Use it from one thread.
    """

    def __init__(self, kafka: Kafka, topic: str) -> None:
        """`topic` is the default name, such as `watchlist-updates`."""
        self.topic = kafka.topic(topic)
        self.offsets: dict[int, int] = {}
        """For each partition with records, the offset after the last one that `poll` returned."""
        self._brokers = kafka.brokers
        self._consumer = kafka.consumer("wiresieve-followers", {"enable.partition.eof": True})
        # The consumer's own connection would answer only after its fetch, which waits a tenth of a second.
        self._admin = kafka.admin({"log_level": 0})
        self._partitions: set[int] | None = None
        self._behind: set[int] = set()
        self._next_look = 0.0

    @property
    def caught_up(self) -> bool:
        """Whether the brokers have answered and each partition has been read to its end at least once."""
        return self._partitions is not None and not self._behind

    def poll(self, timeout: float = 0) -> list[Message]:
        """The next records. It waits up to `timeout` for the first, and returns none while the brokers are away."""
        if time.monotonic() >= self._next_look:
            self._look_for_partitions(max(timeout, 0.25))
        first = self._consumer.poll(timeout)
        if first is None:
            return []
        records = []
        for message in (first, *self._consumer.consume(10_000, 0)):
            if (error := message.error()) is None:
                records.append(message)
                self.offsets[message.partition() or 0] = (message.offset() or 0) + 1
            elif error.code() == KafkaError._PARTITION_EOF:
                self._behind.discard(message.partition() or 0)
            else:
                log.warning("cannot read a followed topic", extra={"topic": self.topic, "cause": error.str()})
        return records

    def catch_up(self, patience: float = 30) -> list[Message]:
        """The records up to where `caught_up` holds. Brokers that stay silent for `patience` seconds are an error."""
        records: list[Message] = []
        deadline = time.monotonic() + patience
        while not self.caught_up:
            if more := self.poll(0.05):
                records += more
                deadline = time.monotonic() + patience
            elif time.monotonic() > deadline:
                raise InputError(f"cannot read the topic {self.topic} from Kafka at {self._brokers}")
        return records

    def close(self) -> None:
        self._consumer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _look_for_partitions(self, timeout: float) -> None:
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS["present" if self._partitions else "missing"]
        try:
            found = self._admin.list_topics(self.topic, timeout=timeout).topics[self.topic]
        except KafkaException:
            return
        if found.error and found.error.code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
            log.warning("cannot read a followed topic", extra={"topic": self.topic, "cause": found.error.str()})
            return
        known = self._partitions or set()
        new = found.partitions.keys() - known
        if new:
            self._consumer.incremental_assign([TopicPartition(self.topic, number, OFFSET_BEGINNING) for number in new])
        self._partitions = known | new
        self._behind |= new
