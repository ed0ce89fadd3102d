"""Checks what a deployment stands on, and says what to fix."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

import redis
from confluent_kafka import KafkaException
from confluent_kafka.admin import ConfigResource, ResourceType  # type: ignore[attr-defined]

from encoder.embedding.embedder import Embedder
from encoder.errors import InputError
from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from workers.screening.screen import Engine
from workers.stream.canaries import send_canaries
from workers.stream.kafka import CONNECT_SECONDS, Kafka
from workers.stream.topic_settings import differences
from workers.stream.topics import TOPICS

# The most that each may be, if a dead worker is to delay no decision by ten seconds.
_BROKER_LIMITS = {
    "group.min.session.timeout.ms": 6000,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
}


class Finding(NamedTuple):
    level: Literal["ok", "warning", "fault"]
    text: str


Check = Callable[[], Iterator[Finding]]


def findings(check: Check) -> Iterator[Finding]:
    """A check that cannot be finished ends with a fault, so that the next one still runs."""
    try:
        yield from check()
    except (InputError, OSError) as error:
        yield Finding("fault", str(error))
    except KafkaException as error:
        yield Finding("fault", f"Kafka refuses a request: {error.args[0].str()}")


def check_kafka(kafka: Kafka) -> Iterator[Finding]:
    try:
        cluster = kafka.reach()
    except InputError as error:
        raise InputError(f"{error}. Check --brokers, and the --kafka settings for TLS and SASL") from None
    admin = kafka.admin()
    yield Finding("ok", f"brokers that answer at {kafka.brokers}: {len(cluster.brokers)}")
    present = [name for name in TOPICS if kafka.topic(name) in cluster.topics]
    if missing := [kafka.topic(name) for name in TOPICS if name not in present]:
        yield Finding("fault", f"missing topics: {', '.join(missing)}. Run 'wiresieve topics create'")
    differing = differences(kafka, present)
    for one in differing:
        level: Literal["fault", "warning"] = "fault" if one.setting == "cleanup.policy" else "warning"
        yield Finding(level, f"{one}. Run 'wiresieve topics create --mend'")
    if not missing and not differing:
        yield Finding("ok", f"all {len(TOPICS)} topics have their compaction and retention")
    for name in map(kafka.topic, present):
        partitions = cluster.topics[name].partitions.values()
        if any(partition.leader < 0 for partition in partitions):
            yield Finding("fault", f"{name} has a partition without a leader. Start the broker that holds it")
        elif len(cluster.brokers) > 1 and any(len(partition.replicas) == 1 for partition in partitions):
            yield Finding("warning", f"{name} has one replica, so losing a broker loses records. Add replicas")
    broker = ConfigResource(ResourceType.BROKER, str(min(cluster.brokers)))
    settings = admin.describe_configs([broker], request_timeout=CONNECT_SECONDS)[broker].result()
    for key, most in _BROKER_LIMITS.items():
        if key in settings and int(settings[key].value) > most:
            yield Finding("warning", f"{key} is {settings[key].value}. For failover in seconds, set it to {most}")


def check_redis(url: str) -> Iterator[Finding]:
    Embedder(url)  # It refuses a faulty URL without repeating the password.
    try:
        with redis.Redis.from_url(url, protocol=2, socket_timeout=3, socket_connect_timeout=3) as client:
            client.set("wiresieve:doctor", "", ex=1)
    except redis.AuthenticationError:
        raise InputError("Redis wants another password. Give it as redis://:PASSWORD@HOST:PORT") from None
    except redis.RedisError as error:
        raise InputError(f"Redis cannot be written to ({type(error).__name__}). Start it, or drop --redis") from None
    yield Finding("ok", "Redis answers and takes writes")


def check_snapshot(store: Store, policy: Policy) -> Iterator[Finding]:
    embedder = Embedder()
    snapshot = store.open(embedder)
    lists = ", ".join(f"{part.name} ({part.parties:,} parties)" for part in snapshot.lists)
    yield Finding("ok", f"snapshot {snapshot.version} is sound: {lists}")
    if send_canaries(Engine(embedder), snapshot, policy) == "found":
        yield Finding("ok", "listed names that were tried are found")
    else:
        yield Finding("fault", "listed names are missed. Check the policy's thresholds, and build the index again")
    confirmations = store.confirmations()
    if not confirmations:
        yield Finding("warning", "no sidecar follows the sources, so the lists will go stale. Run 'wiresieve sidecar'")
    elif (age := datetime.now(UTC) - min(confirmations.values())) > timedelta(days=policy.max_list_age_days):
        yield Finding(
            "fault", f"a source was last confirmed {age.days} days ago, so nothing clears. See the sidecar's log"
        )
    elif age > timedelta(hours=1):
        yield Finding(
            "warning", f"a source was last confirmed {age / timedelta(hours=1):.0f} hours ago. See the sidecar's log"
        )
