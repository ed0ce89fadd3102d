import time

import pytest

from encoder.errors import InputError
from tests.fixtures.servers import free_port
from workers.stream import kafka as module
from workers.stream.kafka import Kafka


def test_a_rename_beats_the_prefix():
    kafka = Kafka("", renames={"payments": "sepa.out"}, prefix="test-")
    assert (kafka.topic("payments"), kafka.topic("alerts")) == ("sepa.out", "test-alerts")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"renames": {"payment": "x"}}, "no topic 'payment'"),
        ({"renames": {"decisions": "payments"}}, "both be named"),
        ({"renames": {"alerts": "my alerts"}}, "not a topic name"),
        ({"settings": {"consumer.enable.auto.commit": "true"}}, "cannot be changed"),
        ({"settings": {"no.such.thing": "1"}}, "no.such.thing"),
    ],
)
def test_mistakes_are_named(given, cause):
    with pytest.raises(InputError, match=cause):
        Kafka("", **given).producer()


def test_settings_reach_the_clients_that_they_are_for_and_no_repr():
    kafka = Kafka("", {"sasl.password": "hunter2", "producer.linger.ms": "3"})
    assert kafka.settings_for("producer") == {"sasl.password": "hunter2", "linger.ms": "3"}
    assert kafka.settings_for("consumer") == {"sasl.password": "hunter2"}
    assert "hunter2" not in repr(kafka)


def test_unreachable_brokers_are_named_with_the_cause(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match=r"cannot reach Kafka at 127\.0\.0\.1"):
        Kafka(f"127.0.0.1:{free_port()}").create_topics(["alerts"])


def test_no_record_is_lost_while_the_partitions_of_a_new_topic_come_up(topics):
    producer = topics.kafka.producer({"linger.ms": 0})
    for name in ("payments", "onboarding", "decisions", "alerts"):
        topics.create(name, partitions=24)
        for number in range(3000):
            producer.produce(topics.kafka.topic(name), b"%d" % number, b"%d" % number)
            time.sleep(0.0001)
        assert producer.flush(60) == 0
        assert sorted(topics.read(name)) == list(range(3000))
