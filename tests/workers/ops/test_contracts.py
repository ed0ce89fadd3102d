import json
import re
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from tests.fixtures.ops import alert
from tests.fixtures.servers import ROOT, wait_until
from workers.monitoring import metrics
from workers.ops.erasure import forget
from workers.ops.schemas import schema
from workers.stream.topics import TOPICS

MANUAL = (ROOT / "docs/topics.md").read_text()
PARTY = {"name": "Wladimir Lebedew", "type": "person", "birth_date": "1962-04-23", "account": "4471902"}


def test_real_records_of_every_topic_meet_its_schema(topics, start_worker, start_ops, own_store, cli):
    topics.create(*TOPICS)
    start_worker()
    client = start_ops()
    topics.send("payments", *({"id": name, "amount": 12.5, "parties": [PARTY], "own": 1} for name in "ab"))
    topics.send("payments", {"id": "clear", "text": "INV 1"}, {"id": "error", "parties": [{"name": "???"}]})
    topics.send("onboarding", {"id": "c1", "parties": [PARTY]})
    topics.send("watchlist-updates", {"op": "delete", "list": "small", "entry": {"id": "S8"}}, key="small:S8")
    row = wait_until(lambda: client.get("api/alerts?q=lebedew").json()["rows"])[0]
    client.post(f"api/alerts/{row['id']}/verdict", json={"action": "clear", "reviewer": "Ana", "reason": "r"})
    forget(topics.kafka, ["nobody"])
    topics.send("customers", {"format": 1, "event": {"id": "c2", "parties": [PARTY]}}, key="c2")
    done = cli("rescreen", "--once", "--index", own_store.folder, *topics.flags)
    assert done.returncode == 0, done.stderr
    for name in TOPICS:
        Draft202012Validator.check_schema(schema(name))
        for value in filter(None, topics.read(name, 1)):
            Draft202012Validator(schema(name)).validate(value)


@pytest.mark.parametrize(
    ("topic", "value"),
    [
        ("payments", {"parties": []}),
        ("payments", {"id": "1", "parties": [{"name": 5}]}),
        ("payments", {"id": "1", "parties": [{"type": "robot"}]}),
        ("watchlist-updates", {"op": "add", "list": "own", "entry": {"id": "1"}}),
        ("decisions", alert("p1", outcome="maybe")),
        ("verdict-requests", {"action": "release"}),
    ],
)
def test_a_wrong_record_does_not(topic, value):
    assert not Draft202012Validator(schema(topic)).is_valid(value)


def test_the_command_prints_a_schema(cli):
    assert json.loads(cli("topics", "schema", "alerts").stdout)["$ref"] == "#/$defs/Decision"
    assert "decisions" in cli("topics", "schema", "decision").stderr


def test_the_manuals_consumer_runs(topics):
    topics.send("alerts", alert("p1"), alert("p2", outcome="error", hits=[], error="broken JSON"))
    code = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1].replace("localhost:9092", topics.kafka.brokers)
    code = re.sub('"(alerts|case-manager)"', rf'"{topics.kafka.prefix}\1"', code)
    with subprocess.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE, text=True) as consumer:
        lines = [consumer.stdout.readline() for _ in range(2)]
        consumer.kill()
    assert lines == ["p1 alert ['small S1']\n", "p2 error []\n"]


def test_the_manual_states_every_topics_retention():
    stated = dict(re.findall(r"^\| `([a-z-]+)` \|.*\| ([^|]+) \|$", MANUAL, re.MULTILINE))
    for name, topic in TOPICS.items():
        hours = topic.config.get("retention.ms", 0) // 3_600_000
        assert stated[name].startswith(
            "Compacted" if topic.config["cleanup.policy"] == "compact" else {168: "7 days", 2: "2 hours"}[hours]
        ), name


def test_the_manual_has_every_metric_and_alert_rule():
    manual = (ROOT / "docs/monitoring.md").read_text()
    registries = [value for value in vars(metrics).values() if isinstance(value, metrics.CollectorRegistry)]
    families = [family for registry in registries for family in registry.collect() if "wiresieve" in family.name]
    names = {family.name + "_total" * (family.type == "counter") for family in families}
    assert set(re.findall(r"^\| `(wiresieve_\w+)", manual, re.MULTILINE)) == names
    rules = re.findall(r"alert: (\w+)", (ROOT / "deploy/prometheus/rules.yml").read_text())
    assert re.findall(r"^\| `(Wiresieve\w+)", manual, re.MULTILINE) == rules
