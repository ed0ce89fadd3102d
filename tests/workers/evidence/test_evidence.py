"""One day of a firm, from its worker to its archive."""

import gzip
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from confluent_kafka import TopicPartition

from encoder.errors import InputError
from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from tests.fixtures.compliance import LEBEDEV, OwnIndex, payment
from tests.fixtures.kafka_topics import Topics
from tests.fixtures.servers import wait_until
from workers.clearances.records import Request
from workers.clearances.submit import submit
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.evidence.archive import write_archive
from workers.evidence.backtest import backtest
from workers.evidence.from_archive import open_archive
from workers.evidence.from_kafka import KafkaPast
from workers.evidence.past import Selection
from workers.evidence.redo import Proposal
from workers.evidence.replay import replay
from workers.rescreening.rescreener import Rescreener
from workers.screening.screen import Engine
from workers.stream.topic_settings import Difference, mend
from workers.stream.worker import Worker


@pytest.fixture(scope="module")
def day(brokers, engine, tmp_path_factory):
    folder, topics, stop = tmp_path_factory.mktemp("day"), Topics(brokers), threading.Event()
    index, began = OwnIndex(folder, engine), datetime.now(UTC)
    topics.create("payments", "onboarding", "alerts", "decisions")
    reader = EventReader(EventSettings(ignore=("note",)))
    worker = Worker(topics.kafka, index.store, Engine(), Policy(threshold=0.85), reader)

    def decide(event, topic="payments"):
        count = len(topics.read("decisions"))
        topics.send(topic, event)
        return topics.read("decisions", count + 1)[-1]

    def ask(action, reviewer):
        submit(topics.kafka, Request(action, "p-1", 0, topics.records("alerts", 1)[0].offset(), reviewer, "why"), 120)

    with ThreadPoolExecutor() as pool:
        running = pool.submit(worker.run, stop)
        try:
            assert decide(payment())["outcome"] == "alert"
            ask("clear", "Ana Ruiz"), ask("clear", "Bo Chen")
            wait_until(lambda: decide(payment("cleared"))["outcome"] == "clear")
            ask("revoke", "Ana Ruiz")
            wait_until(lambda: decide(payment("revoked"))["outcome"] == "alert")
            assert decide(payment("ignored", "Jane Smith") | {"note": LEBEDEV})["outcome"] == "clear"
            assert decide(payment("text", "Jane Smith", f"rent for Mr {LEBEDEV}"))["versions"]["finder"]
            held = decide(payment("held", account="GB29NWBK60161331926819") | {"amount": "12.50"})
            hold = {
                "format": 1,
                "alert": "a",
                "event_id": "held",
                "listed_name": LEBEDEV,
                "expires": "2999-01-01T00:00:00Z",
            }
            topics.send("held-payments", hold | {"fingerprint": held["fingerprint"]}, key=b"a")
            stripped = payment("stripped", "Jane Smith", account="GB29NWBK60161331926819") | {"amount": "12.50"}
            wait_until(lambda: decide(stripped).get("resubmits"))
            assert decide(b"\xff\x00\xfe")["outcome"] == "error"
            assert decide(payment("typo", "Zorvan Maritime Tradng"))["outcome"] == "alert"
            decide({"id": "c-1", "parties": [{"name": "Brannock Vellacourt"}]}, "onboarding")
            version = index.publish("S9,Brannock Vellacourt,person")
            wait_until(lambda: decide(payment("later", "Brannock Vellacourt"))["versions"]["snapshot"] == version)
        finally:
            stop.set()
        running.result()
    list(Rescreener(topics.kafka, index.store, engine).run(threading.Event(), once=True))
    source = KafkaPast(topics.kafka, Selection(began, datetime.now(UTC)), EventSettings())
    archive, checksum = write_archive(source, index.store, folder / "archive")
    count = len(topics.read("decisions")) + 1
    assert (archive.gaps, archive.decisions) == ([], count)
    yield SimpleNamespace(
        topics=topics, index=index, source=source, archive=folder / "archive", checksum=checksum, count=count
    )
    topics.close()
    topics.delete()


def test_every_decision_is_reproduced_from_the_archive_alone(day, cli):
    done = cli("replay", "--archive", day.archive, "--checksum", day.checksum)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == f"{day.count} replayed: {day.count} reproduced, 0 different, 0 unavailable\n"
    with gzip.open(day.archive / "verdicts.jsonl.gz") as file:
        assert [json.loads(line)["outcome"] for line in file] == ["released", "approved", "revoked"]


def test_a_decision_is_replayed_from_kafka_with_its_revoked_clearance(day, cli):
    done = cli("replay", "cleared", "c-1", "--index", day.index.folder, *day.topics.flags)
    *_, cleared, onboarded, rescreened = (json.loads(line)["decision"] for line in done.stdout.splitlines())
    assert done.returncode == 0
    assert (cleared["outcome"], cleared["hits"][0]["cleared"]["reviewers"]) == ("clear", ["Ana Ruiz", "Bo Chen"])
    assert (onboarded["outcome"], rescreened["outcome"]) == ("clear", "alert")


def test_replay_trusts_neither_a_decision_nor_its_clearance_marks(day):
    with open_archive(day.archive, Selection()) as past:
        cases = {case.decision.event_id: case for case in past.cases}
        mark = cases["cleared"].decision.hits[0].cleared
        cases["typo"].decision.outcome, cases["typo"].decision.hits[0].cleared = "clear", mark
        cases["later"].decision.outcome, cases["later"].decision.hits = "clear", []
        altered = type(past)(cases.values(), past.store, past.setups, past.rulings)
        assert {found.event_id for found in replay(altered) if found.result != "reproduced"} == {"typo", "later"}


def test_a_changed_or_newer_archive_is_refused(day, tmp_path):
    def refused(folder, cause, checksum=None):
        with pytest.raises(InputError, match=cause), open_archive(folder, Selection(), checksum):
            pass

    copy = shutil.copytree(day.archive, tmp_path / "copy")
    refused(copy, "not the archive with that checksum", "0" * 64)
    (copy / "verdicts.jsonl.gz").write_bytes(gzip.compress(b""))
    refused(copy, "has been changed")
    (copy / "archive.json").write_text('{"format": 2}')
    refused(copy, "needs a newer Wiresieve")
    refused(tmp_path, "not an archive")
    with pytest.raises(InputError, match="never overwritten"):
        write_archive(day.source, day.index.store, copy)


def test_a_backtest_shows_added_and_dropped_alerts(day, own_index):
    def effects(proposal):
        with open_archive(day.archive, Selection(event_ids={"p-1", "ignored", "typo"})) as past:
            return {found.event_id: found.effect for found in backtest(past, proposal)}

    own_index.publish("S10,Jane Smith,person", without=["S1"])
    assert effects(Proposal(own_index.store)) == {"p-1": "dropped", "ignored": "added", "typo": "same"}
    assert effects(Proposal(threshold=1)) == {"p-1": "same", "ignored": "same", "typo": "dropped"}


def test_what_is_no_longer_kept_is_a_gap(day, small_index, tmp_path):
    admin = day.topics.kafka.admin()
    for topic in ("onboarding", "verdicts"):
        for deleted in admin.delete_records([TopicPartition(day.topics.kafka.topic(topic), 0, 1)]).values():
            deleted.result()
    assert not day.source.has_lost("verdicts"), "a quiet topic's older records are no loss"
    mend(day.topics.kafka, [Difference(day.topics.kafka.topic("verdicts"), "retention.bytes", "-1", "1000000")])
    wait_until(lambda: day.source.has_lost("verdicts"))
    archive, _ = write_archive(day.source, Store(small_index), tmp_path / "late")
    verdicts, events, snapshot = archive.gaps
    assert "removed verdicts" in verdicts and "events of 1 decisions" in events and "holds no snapshot" in snapshot
    with open_archive(tmp_path / "late", Selection(event_ids={"c-1", "p-1"})) as past:
        assert [found.result for found in replay(past)] == ["reproduced", "unavailable", "unavailable"]


def test_the_output_of_screen_is_replayed_and_backtested(small_index, tmp_path, cli):
    names, decisions = tmp_path / "names.csv", tmp_path / "decisions.jsonl"
    names.write_text("id,name\n1,Zorvan Maritime Tradng\n2,Jane Smith\n")
    decisions.write_text(cli("screen", names, "--index", small_index).stdout)
    past = "--decisions", decisions, "--index", small_index
    dropped = json.loads(cli("backtest", *past, "--new-threshold", 1).stdout)
    assert (dropped["event_id"], dropped["effect"], dropped["hits_dropped"][0]["entry_id"]) == ("1", "dropped", "S4")
    names.write_text("id,name\n1,Zorvan Maritime Tradng\n2,John Smith\n")
    done = cli("replay", *past)
    assert (done.returncode, done.stderr) == (1, "2 replayed: 1 reproduced, 0 different, 1 unavailable\n")


def test_a_decision_on_stale_lists_is_reproduced(own_index, engine):
    from workers.evidence.past import Case, Past
    from workers.evidence.setups import Setups, setup_of
    from workers.screening.screen import Context

    events = EventReader().read(json.dumps(payment(name="Jane Smith")).encode())
    snapshot, now = own_index.store.open(engine.matcher.embedder), datetime.now(UTC)
    (stale,) = engine.screen(events, Context(snapshot, Policy(), now, None, datetime(2020, 1, 1, tzinfo=UTC)))
    (found,) = replay(Past([Case(stale, events[0], None)], own_index.store, Setups([setup_of(Policy())]), {}))
    assert (found.result, found.decision.outcome) == ("reproduced", "error")
