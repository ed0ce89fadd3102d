"""How to reach Kafka: the brokers, the user's librdkafka settings and the topics' names."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer
from confluent_kafka.admin import AdminClient, ClusterMetadata  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

from encoder.errors import InputError
from workers.stream.embedded import is_embedded
from workers.stream.topics import TOPICS

Config = Mapping[str, Any]
Client = TypeVar("Client")

CONNECT_SECONDS = 15.0

_EVERY_CLIENT = {
    "client.id": "wiresieve",
    # A broker that is back must be found within a payment's ten seconds.
    "reconnect.backoff.max.ms": 500,
    "enable.metrics.push": False,
}
_CONSUMER = {
    "isolation.level": "read_committed",
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
    "enable.auto.offset.store": False,
    "fetch.wait.max.ms": 100,
    # The default leaves a consumer idle for a second each time that it has filled its queue.
    "fetch.queue.backoff.ms": 10,
    "fetch.error.backoff.ms": 100,
    "queued.max.messages.kbytes": 8192,
}
_PRODUCER = {
    "enable.idempotence": True,
    # With more, a first batch is lost without an error if its partition refuses it but takes the next (KAFKA-15591).
    "max.in.flight.requests.per.connection": 1,
    # A key goes to the partition that Java clients choose for it.
    "partitioner": "murmur2_random",
}
_RESERVED = {
    "group.id": "use --group",
    "transactional.id": "each process makes its own",
    "enable.auto.commit": "offsets are committed with the decisions",
    "enable.idempotence": "transactions need it",
}


@dataclass(frozen=True)
class Kafka:
    """`settings` beat Wiresieve's own. One that starts with `consumer.` or `producer.` is for those clients alone."""

    brokers: str
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    renames: Mapping[str, str] = field(default_factory=dict)
    prefix: str = ""

    def __post_init__(self) -> None:
        for key, advice in _RESERVED.items():
            if {key, f"consumer.{key}", f"producer.{key}"} & self.settings.keys():
                raise InputError(f"the Kafka setting {key} cannot be changed: {advice}")
        for name in self.renames.keys() - TOPICS.keys():
            raise InputError(f"there is no topic '{name}' to rename; the topics are {', '.join(TOPICS)}")
        names = [self.topic(name) for name in TOPICS]
        for name in names:
            if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name):
                raise InputError(f"'{name}' is not a topic name: Kafka allows letters, digits, '.', '_' and '-'")
            if names.count(name) > 1:
                raise InputError(f"two topics cannot both be named '{name}'")

    def topic(self, name: str) -> str:
        """What the topic with this default name is called on the brokers."""
        return self.renames.get(name, self.prefix + name)

    def group(self, name: str) -> str:
        return self.prefix + name

    def consumer(self, group: str, config: Config | None = None) -> Consumer:
        """Reads committed records only, from the earliest if the group is new, and commits nothing by itself."""
        return self._client(Consumer, "consumer", {**_CONSUMER, "group.id": self.group(group), **(config or {})})

    def producer(self, config: Config | None = None) -> Producer:
        return self._client(Producer, "producer", {**_PRODUCER, **(config or {})})

    def admin(self, config: Config | None = None) -> AdminClient:
        return self._client(AdminClient, "admin", {"allow.auto.create.topics": False, **(config or {})})

    def reach(self) -> ClusterMetadata:
        """A command's first check: unreachable brokers are an InputError that gives the cause."""
        causes: list[KafkaError] = []
        admin = self.admin({"error_cb": causes.append, "log_level": 0})
        try:
            return admin.list_topics(timeout=CONNECT_SECONDS)
        except KafkaException as error:
            admin.poll(0)
            cause = next((c for c in causes if c.code() != KafkaError._ALL_BROKERS_DOWN), error.args[0])
            raise InputError(f"cannot reach Kafka at {self.brokers}: {cause.str()}") from None

    def create_topics(self, names: Iterable[str], partitions: int = -1, replicas: int = -1) -> list[str]:
        """Creates those of the topics that are missing, by default at the brokers' own size. Returns their names."""
        cluster = self.reach()
        missing = {self.topic(name): TOPICS[name] for name in names if self.topic(name) not in cluster.topics}
        if is_embedded(cluster):
            # The embedded broker has no request for this, but makes a topic that a producer asks about.
            producer = self.producer()
            for name in missing:
                producer.list_topics(name, timeout=CONNECT_SECONDS)
        elif missing:
            new = [
                NewTopic(name, topic.partitions or partitions, replicas, config=topic.settings)
                for name, topic in missing.items()
            ]
            admin = self.admin()
            for name, created in admin.create_topics(new, request_timeout=2 * CONNECT_SECONDS).items():
                failure = created.exception()
                if failure and failure.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise InputError(f"the topic {name} is missing and cannot be created: {failure.args[0].str()}")
        return list(missing)

    def settings_for(self, role: str) -> dict[str, str]:
        """The user's settings for a `consumer`, `producer` or `admin` client."""
        common = {key: value for key, value in self.settings.items() if not key.startswith(("consumer.", "producer."))}
        own = {key.partition(".")[2]: value for key, value in self.settings.items() if key.startswith(f"{role}.")}
        return common | own

    def _client(self, kind: Callable[[dict[str, Any]], Client], role: str, config: Config) -> Client:
        own = {**_EVERY_CLIENT, "bootstrap.servers": self.brokers, "logger": logging.getLogger("librdkafka"), **config}
        try:
            return kind(own | self.settings_for(role))
        except KafkaException as error:
            raise InputError(f"Kafka settings: {error.args[0].str()}") from None
