"""Every topic, under its default name."""

from dataclasses import dataclass, field

Config = dict[str, str | int]

_HOUR = 3_600_000
_DAY = 24 * _HOUR

_WEEK_OF_RECORDS: Config = {"cleanup.policy": "delete", "retention.ms": 7 * _DAY, "segment.ms": _DAY}
_HOURS_OF_RECORDS: Config = {"cleanup.policy": "delete", "retention.ms": 2 * _HOUR, "segment.ms": _HOUR}
_LAST_OF_EACH_KEY: Config = {"cleanup.policy": "compact", "max.compaction.lag.ms": 14 * _DAY}
# Old values last as long as decisions do, for the archive, and then go for certain, for erasure.
_CUSTOMERS = _LAST_OF_EACH_KEY | {"min.compaction.lag.ms": 7 * _DAY}
# A restart reads all of a table's topic, so it is compacted soon. A row may wrap a decision of the largest size.
_TABLE: Config = {
    "cleanup.policy": "compact",
    "segment.ms": _HOUR,
    "max.compaction.lag.ms": _DAY,
    "delete.retention.ms": _HOUR,
    "max.message.bytes": 16 * 2**20,
}


@dataclass(frozen=True)
class Topic:
    """`config` is what the topic is created with. It has the partitions asked for, unless `partitions` fixes them."""

    holds: str
    config: Config = field(default_factory=_WEEK_OF_RECORDS.copy)
    partitions: int | None = None

    @property
    def settings(self) -> dict[str, str]:
        return {key: str(value) for key, value in self.config.items()}


TOPICS = {
    "payments": Topic("payments to screen"),
    "onboarding": Topic("new customers to screen"),
    "watchlist-updates": Topic("single additions, changes and removals of listed parties", _LAST_OF_EACH_KEY),
    "decisions": Topic("one decision for every event"),
    "alerts": Topic("every decision that is not clear"),
    "dead-letters": Topic("records that could not be screened, byte for byte"),
    "summaries": Topic("what each worker did lately, without customer data", _HOURS_OF_RECORDS),
    "verdict-requests": Topic("what analysts ask to be done about alerts"),
    "verdicts": Topic("the answer to each such request, for the payment engine"),
    "rulings": Topic("each judged alert, with any standing clearance or confirmed match", _LAST_OF_EACH_KEY),
    "customers": Topic("the customers to rescreen", _CUSTOMERS),
    "customer-matches": Topic("what each customer matches now", _CUSTOMERS),
    "match-changes": Topic("customers' new, changed and ended matches"),
    "rescreening-state": Topic("how far rescreening has come", _LAST_OF_EACH_KEY),
    "rescreenings": Topic("a record of each completed rescreening, without customer data", _LAST_OF_EACH_KEY),
    "setups": Topic("every policy and field mapping that decisions were made with", _LAST_OF_EACH_KEY),
    "held-payments": Topic("the fingerprint of each held payment, for workers to find stripping", _TABLE, 1),
    "ops-alerts": Topic("the dashboard's table of alerts", _TABLE, 1),
    "ops-verdicts": Topic("the dashboard's table of verdicts", _TABLE, 1),
    "ops-cases": Topic("the dashboard's table of cases", _TABLE, 1),
    "ops-windows": Topic("the dashboard's counts, without customer data", _TABLE, 1),
    "ops-erasures": Topic("hashes of erased customers, for the dashboard to forget", partitions=1),
}

INPUTS = ("payments", "onboarding")
"""The topics that workers screen."""
