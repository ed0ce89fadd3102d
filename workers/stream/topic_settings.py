"""Topics' settings as the brokers have them, since a firm may make or change a topic itself, and their mending."""

from collections.abc import Iterable
from typing import NamedTuple

from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource, ResourceType  # type: ignore[attr-defined]

from encoder.errors import InputError
from workers.stream.kafka import CONNECT_SECONDS, Kafka
from workers.stream.topics import TOPICS


class Difference(NamedTuple):
    topic: str
    setting: str
    found: str
    wanted: str

    def __str__(self) -> str:
        return f"{self.topic} has {self.setting}={self.found}, not {self.wanted}"


def settings_of(kafka: Kafka, names: Iterable[str]) -> dict[str, dict[str, str] | None]:
    """By default name. A topic that does not exist is left out, and one that may not be described has None."""
    existing, admin = kafka.reach().topics, kafka.admin()
    asked = {name: ConfigResource("topic", kafka.topic(name)) for name in names if kafka.topic(name) in existing}
    answers = admin.describe_configs(list(asked.values()), request_timeout=CONNECT_SECONDS) if asked else {}
    return {
        name: None if answers[own].exception() else {key: entry.value for key, entry in answers[own].result().items()}
        for name, own in asked.items()
    }


def differences(kafka: Kafka, names: Iterable[str]) -> list[Difference]:
    """A setting that the brokers do not report counts as right."""
    found = []
    for name, actual in settings_of(kafka, names).items():
        if actual is None:
            raise InputError(f"the settings of {kafka.topic(name)} cannot be read: check the right to describe them")
        found += [
            Difference(kafka.topic(name), key, actual[key], value)
            for key, value in TOPICS[name].settings.items()
            if actual.get(key, value) != value
        ]
    return found


def mend(kafka: Kafka, differing: Iterable[Difference]) -> None:
    by_topic: dict[str, list[ConfigEntry]] = {}
    for one in differing:
        entry = ConfigEntry(one.setting, one.wanted, incremental_operation=AlterConfigOpType.SET)
        by_topic.setdefault(one.topic, []).append(entry)
    admin = kafka.admin()
    for name, entries in by_topic.items():
        topic = ConfigResource(ResourceType.TOPIC, name, incremental_configs=entries)
        if failure := admin.incremental_alter_configs([topic], request_timeout=CONNECT_SECONDS)[topic].exception():
            raise InputError(f"the settings of {name} cannot be changed: {failure.args[0].str()}")
