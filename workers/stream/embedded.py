"""librdkafka's own small broker, for trying Wiresieve with nothing else installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer
from confluent_kafka.admin import ClusterMetadata  # type: ignore[attr-defined]


@contextmanager
def embedded_broker() -> Iterator[str]:
    """Serves on loopback from a thread of this process, and gives the address.

    It makes topics of four partitions on first use, keeps only the last 5 MB of each partition, and delivers aborted
    records, so it proves no delivery guarantee.
    """
    with Producer({"test.mock.num.brokers": 1, "log_level": 0}) as host:
        (broker,) = host.list_topics(timeout=30).brokers.values()
        yield f"{broker.host}:{broker.port}"


def is_embedded(cluster: ClusterMetadata) -> bool:
    return str(cluster.cluster_id).startswith("mockCluster")
