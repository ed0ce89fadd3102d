"""A transactional producer that outlasts its errors."""

import logging
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from confluent_kafka import KafkaError, KafkaException, Producer, TopicPartition

from encoder.errors import InputError
from workers.monitoring.health import Health
from workers.stream.kafka import Kafka

log = logging.getLogger(__name__)

Headers = list[tuple[str, str | bytes | None]]
Output = tuple[str, bytes | None, bytes | None, Headers | None]
"""A record to write: its topic's name on the brokers, value, key and headers."""

_CONFIG = {
    # Readers of the output topics wait this long behind the open transaction of a process that died.
    "transaction.timeout.ms": 4000,
    "retry.backoff.ms": 5,
    "retry.backoff.max.ms": 200,
    # Bootstrapping again in place strands the next offset commit. A producer that stays cut off is replaced instead.
    "metadata.recovery.strategy": "none",
    "queue.buffering.max.kbytes": 64 * 1024,
}
_ATTEMPT_SECONDS = 5.0
_ATTEMPTS = 3
_SMALLEST_LIMIT = 4000
_FRAMING_BYTES = 200
_NOT_A_MEMBER = (KafkaError.UNKNOWN_MEMBER_ID, KafkaError.ILLEGAL_GENERATION, KafkaError.FENCED_INSTANCE_ID)


class StoppedError(Exception):
    """The process was asked to stop while it waited."""


class Writer:
    """Retriable errors are retried, abortable ones abort, and a fatal one gets new producers with the same ids.

    Two producers take turns. One that begins while the brokers are still ending its last transaction is put off for
    20 ms, which happened to one batch in four.
    """

    def __init__(self, kafka: Kafka, name: str, stop: threading.Event, health: Health) -> None:
        self._kafka, self._stop, self._health = kafka, stop, health
        self._ids = [f"{kafka.group(name)}-{uuid.uuid4().hex}" for _ in range(2)]
        self._producers = [self._new_producer(own) for own in self._ids]
        self._turn = 0
        self._limit = int(kafka.settings_for("producer").get("message.max.bytes", 1_000_000))

    @property
    def max_bytes(self) -> int:
        """The room for one output's value, key and headers. It falls when a broker refuses a record as too large."""
        return self._limit - _FRAMING_BYTES

    def commit(self, outputs: Sequence[Output], offsets: list[TopicPartition], membership: Any) -> bool:
        """Commits all or nothing. After False the transaction has ended, but only its offsets can tell which way."""
        self._turn = 1 - self._turn
        producer, has_offsets = self._producers[self._turn], False
        try:
            producer.begin_transaction()
            # Offsets go first, so that no record is written by a transaction that is not known to be open.
            if offsets:
                self._retrying(partial(_send_offsets, producer, offsets, membership))
                has_offsets = True
            _produce(producer, outputs)
            self._retrying(producer.commit_transaction)
        except KafkaException as failure:
            error = failure.args[0]
            timed_out = self._recover(error).code() == KafkaError._FENCED
            if timed_out or (has_offsets and not error.retriable()):
                self._abort_again({topic for topic, *_ in outputs}, offsets, membership)
            return False
        return True

    def wait_for_brokers(self, error: KafkaError) -> None:
        log.warning("waiting for Kafka", extra={"cause": error.str()})
        self._health.waiting_for = "Kafka"
        self._health.beat()
        if self._stop.wait(0.1):
            raise StoppedError

    def _retrying(self, call: Callable[[float], object]) -> None:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                call(_ATTEMPT_SECONDS)
                return
            except KafkaException as failure:
                if not (attempts_left and failure.args[0].retriable()):
                    raise
                self.wait_for_brokers(failure.args[0])

    def _recover(self, error: KafkaError) -> KafkaError:
        """Ends the failed transaction, and returns the last error on the way."""
        log.warning("a transaction failed and will be redone", extra={"code": error.name(), "cause": error.str()})
        producer = self._producers[self._turn]
        if error.code() == KafkaError.MSG_SIZE_TOO_LARGE:
            if not error.txn_requires_abort():
                raise InputError(f"a record is larger than Kafka's message.max.bytes, {self._limit}")
            self._halve_limit()
        elif error.txn_requires_abort() or error.code() == KafkaError._STATE:
            try:
                self._retrying(producer.abort_transaction)
                return error
            except KafkaException as failure:
                error = failure.args[0]
                log.warning("the transaction cannot be aborted", extra={"cause": error.str()})
        producer.purge(blocking=False)
        self._producers = [self._new_producer(own) for own in self._ids]
        return error

    def _abort_again(self, topics: set[str], offsets: list[TopicPartition], membership: Any) -> None:
        """Kafka 4.3 and 4.4 do not mark an abort in a partition that has no leader at the time (KAFKA-20734).

        Its readers would wait, until this producer's next commit there made the aborted records count. So the
        producer aborts one more transaction, which touches every partition that the last one could have.
        """
        while True:
            producer = self._producers[self._turn]
            try:
                producer.begin_transaction()
                if _touch(producer, topics):
                    self._retrying(partial(_touch_group, producer, offsets, membership))
                    self._retrying(producer.abort_transaction)
                    return
                error = KafkaError(KafkaError._STATE, "a partition is not available")
            except KafkaException as failure:
                error = failure.args[0]
            self._recover(error)
            self.wait_for_brokers(error)

    def _halve_limit(self) -> None:
        if self._limit <= _SMALLEST_LIMIT:
            raise InputError(f"Kafka refuses records of {self._limit} bytes: raise the topics' max.message.bytes")
        self._limit = max(self._limit // 2, _SMALLEST_LIMIT)
        lowered = {**self._kafka.settings, "producer.message.max.bytes": str(self._limit)}
        self._kafka = replace(self._kafka, settings=lowered)
        log.warning("lowered the size limit of records", extra={"bytes": self._limit})

    def _new_producer(self, transactional_id: str) -> Producer:
        """Initialising also ends whatever transaction the last producer with this id left open."""
        while True:
            producer = self._kafka.producer({**_CONFIG, "transactional.id": transactional_id})
            try:
                self._retrying(producer.init_transactions)
                return producer
            except KafkaException as failure:
                if not failure.args[0].retriable():
                    raise InputError(f"Kafka refuses transactions: {failure.args[0].str()}") from None


def _send_offsets(producer: Producer, offsets: list[TopicPartition], membership: object, seconds: float) -> None:
    """In a thread that can be left behind: if the group's broker has been dropped, librdkafka waits for it for ever."""
    sent: Future[None] = Future()

    def send() -> None:
        try:
            producer.send_offsets_to_transaction(offsets, membership, seconds)
        except Exception as error:
            sent.set_exception(error)
        else:
            sent.set_result(None)

    threading.Thread(target=send, daemon=True).start()
    try:
        sent.result(seconds + 1)
    except TimeoutError:
        raise KafkaException(KafkaError(KafkaError._TIMED_OUT, "the offsets got no answer", fatal=True)) from None


def _touch(producer: Producer, topics: set[str]) -> bool:
    """Writes a record to each of the topics' partitions. False if one was not delivered."""
    errors: list[KafkaError | None] = []
    for topic in topics:
        for partition in producer.list_topics(topic, _ATTEMPT_SECONDS).topics[topic].partitions:
            producer.produce(topic, b"{}", b"aborted", partition, lambda error, _: errors.append(error))
    return producer.flush(_ATTEMPT_SECONDS) == 0 and not any(errors)


def _touch_group(producer: Producer, offsets: list[TopicPartition], membership: object, seconds: float) -> None:
    """A group's partition joins the transaction even if the group then refuses the offsets."""
    try:
        if offsets:
            _send_offsets(producer, offsets, membership, seconds)
    except KafkaException as failure:
        if failure.args[0].code() not in _NOT_A_MEMBER:
            raise


def _produce(producer: Producer, outputs: Sequence[Output]) -> None:
    produce = producer.produce
    for topic, value, key, headers in outputs:
        while True:
            try:
                if headers:
                    produce(topic, value, key, headers=headers)
                else:
                    produce(topic, value, key)
                break
            except BufferError:
                producer.poll(0.01)
