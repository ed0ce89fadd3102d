import threading

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewTopic

from tests.fixtures.kafka_topics import Topics
from tests.fixtures.servers import free_port, wait_until
from workers.monitoring.health import Health
from workers.stream.writer import Writer


@pytest.fixture
def cluster(start_broker):
    """Transactions are coordinated on the first node, and `decisions` and the offsets lie on the second."""
    first = start_broker()
    topics = Topics(first.address)
    writer = Writer(topics.kafka, "copiers", threading.Event(), Health())
    topics.create("payments")
    address = f"127.0.0.1:{free_port()}"
    own = {"node.id": 2, "process.roles": "broker", "listeners": f"PLAINTEXT://{address}"}
    second = start_broker(own | {"controller.quorum.voters": first.properties["controller.quorum.voters"]})
    names = topics.kafka.topic("decisions"), "__consumer_offsets"
    admin = topics.kafka.admin()
    for created in admin.create_topics([NewTopic(name, 1, replica_assignment=[[2]]) for name in names]).values():
        created.result()
    yield topics, writer, first, second
    topics.close()
    first.stop()
    second.stop()


def test_an_abort_that_the_brokers_left_unmarked_is_never_committed_later(cluster):
    topics, writer, first, second = cluster
    decisions = topics.kafka.topic("decisions")

    class Outage:
        """Between a transaction's records and its commit, their broker is away until the transaction has timed out."""

        def __init__(self, producer):
            self.producer = producer

        def __getattr__(self, name):
            return getattr(self.producer, name)

        def commit_transaction(self, seconds):
            assert self.producer.flush(60) == 0
            second.stop()
            wait_until(lambda: "hence can be skipped" in first.log.read_text(), "the brokers to skip the abort marker")
            second.start()
            self.producer.commit_transaction(seconds)

    with topics.kafka.consumer("copiers") as consumer:
        offsets, membership = [TopicPartition(topics.kafka.topic("payments"), 0, 1)], consumer.consumer_group_metadata()
        writer._producers = list(map(Outage, writer._producers))
        assert not writer.commit([(decisions, b"0", None, None)], offsets, membership)
        assert consumer.committed(offsets, 30)[0].offset < 0
        for value in (b"1", b"2"):
            wait_until(lambda: writer.commit([(decisions, value, None, None)], offsets, membership), "a commit")  # noqa: B023
    assert topics.read("decisions", 2) == [1, 2]
