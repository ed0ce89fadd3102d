"""Streams events through workers while breaking things, then audits every topic against `wiresieve screen`.

The long form: python -m tests.workers.stream.fault_run EVENTS FAULTS [SEED [LIST]]
"""

import csv
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import orjson
import psutil
from confluent_kafka import TopicPartition

from indexes.snapshot.store import Store
from indexes.sources.source import read_source
from tests.fixtures.kafka_broker import KEEPS_MARKERS, Broker
from tests.fixtures.kafka_topics import Topics
from tests.fixtures.redis_server import RedisServer
from tests.fixtures.servers import ROOT, wait_until
from workers.demo.simulation import simulated_names, simulated_payments
from workers.stream.follower import Follower

FAULTS = ["kill", "pause", "swap", "redis_hang", "rebalance", "broker_kill"]
FAULTS += ["full_disk", "redis_kill", "restart", "broker_restart"]
WIRESIEVE = [sys.executable, "-m", "wiresieve"]
PATIENCE = 300


class FaultRun:
    """The list switches between two versions, and the traffic hits entries that only one of them has."""

    def __init__(self, folder, address, broker, redis, seed, base_list=None, worker_command=WIRESIEVE):
        self.folder, self.broker, self.redis, self.worker_command = folder, broker, redis, worker_command
        self.rng, self.topics = random.Random(seed), Topics(address)
        self.listed = list(islice(simulated_names(seed + 1), 110))
        self.own, self.index, self.size = folder / "own.csv", folder / "index", 100
        self.sources = [self.own, *([base_list] if base_list else [])]
        self.listed += [entry.names[0].text for entry in read_source(base_list).entries[:200]] if base_list else []
        self.workers, self.processes, self.versions = [], [], {}
        self.seen = defaultdict(list)
        self.totals = Counter()

    def run(self, events, faults):
        """What the audit found: all zero if nothing went wrong."""
        payloads = self.prepare(events)
        self.topics.create("payments", "onboarding", "decisions", "alerts", partitions=4)
        self.followers = {name: Follower(self.topics.kafka, name) for name in ("decisions", "alerts", "dead-letters")}
        self.followers["summaries"] = Follower(self.topics.kafka, "summaries")
        self.sent, self.allowed = 0, 0
        try:
            self.sidecar = self.start(WIRESIEVE, "sidecar", *self.sources, "--out", self.index)
            self.workers = [self.start_worker(), self.start_worker()]
            with self.feeding(payloads, rate=events / (len(faults) + 1) / 5):
                for number, fault in enumerate(faults, 1):
                    self.allowed = events * number // (len(faults) + 1)
                    self.await_progress()
                    print(f"fault {number}: {fault}, with {self.sent} events sent", flush=True)
                    getattr(self, fault)()
                self.allowed = events
                wait_until(lambda: self.read() >= events, "every decision", PATIENCE)
            self.await_end()
            return self.audit(payloads)
        finally:
            for process in self.processes:
                if process.poll() is None:
                    process.kill()
                    process.wait()
            for follower in self.followers.values():
                follower.close()

    def kill(self):
        self.replace_worker(signal.SIGKILL)

    def kill_all(self):
        for worker in self.workers:
            worker.kill()
        self.workers = [self.start_worker() for _ in self.workers]

    def restart(self):
        assert self.replace_worker(signal.SIGTERM) in (0, -signal.SIGTERM)

    def rebalance(self):
        self.workers.append(self.start_worker())
        self.await_start(self.workers[-1])
        time.sleep(1)
        self.workers.pop(0).terminate()

    def pause(self):
        """Long enough to lose its partitions and for its transaction to time out."""
        sleeper = self.rng.choice(self.workers)
        sleeper.suspend()
        time.sleep(8)
        sleeper.resume()

    def broker_kill(self):
        self.broker.restart(signal.SIGKILL)

    def broker_restart(self):
        self.broker.restart(signal.SIGTERM)

    def redis_kill(self):
        self.redis.kill()
        time.sleep(1)
        self.redis.start()

    def redis_hang(self):
        self.redis.hang()
        time.sleep(2)
        self.redis.wake()

    def full_disk(self):
        """A quota of no bytes on the sidecar and the workers, while the list changes."""
        limited = [self.sidecar, *self.workers]
        for process in limited:
            process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        self.write_list(210 - self.size)
        time.sleep(3)
        for process in limited:
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        self.await_swap()

    def swap(self):
        self.write_list(210 - self.size)
        self.await_swap()

    def prepare(self, events):
        payments = islice(simulated_payments(simulated_names(7), self.listed, 0.5, 0.02, seed=8), events)
        payloads = [orjson.dumps(payment) for payment in payments]
        for number in self.rng.sample(range(1, events), events // 500):
            payloads[number] = payloads[number][:60]
        (self.folder / "events.jsonl").write_bytes(b"\n".join(payloads))
        for size in (110, 100):
            self.write_list(size)
            index = self.folder / f"index-{size}"
            subprocess.run(
                [*WIRESIEVE, "index", "build", *self.sources, "--out", index], check=True, capture_output=True
            )
            self.versions[size] = Store(index).current_version()
        return payloads

    def write_list(self, size):
        self.size = size
        with (self.folder / "next").open("w", newline="") as file:
            csv.writer(file).writerows([("id", "name"), *enumerate(self.listed[:size])])
        (self.folder / "next").replace(self.own)

    def start(self, command, *args):
        log = self.folder / f"{args[0]}-{len(self.processes)}.log"
        with log.open("w") as output:
            process = psutil.Popen([*command, *map(str, args), *self.topics.flags], stderr=output, cwd=ROOT)
        process.log = log
        self.processes.append(process)
        return process

    def start_worker(self):
        return self.start(self.worker_command, "worker", "--index", self.index, "--redis", self.redis.url)

    def replace_worker(self, how):
        victim = self.workers.pop(self.rng.randrange(len(self.workers)))
        victim.send_signal(how)
        status = victim.wait(PATIENCE)
        self.workers.append(self.start_worker())
        return status

    def await_start(self, worker):
        wait_until(lambda: "has started" in worker.log.read_text(), "a worker's start", PATIENCE)

    def await_swap(self):
        wait_until(lambda: Store(self.index).current_version() == self.versions[self.size], "the swap", PATIENCE)

    def await_progress(self):
        """So that each fault meets workers in the middle of their work."""
        for worker in self.workers:
            self.await_start(worker)
        goal = self.sent + 20
        wait_until(lambda: self.read() >= goal, "decisions after a fault", PATIENCE)
        time.sleep(self.rng.random() / 2)

    def await_end(self):
        """A double may come late: when a dead worker's partitions are read again."""
        for topic in ("payments", "onboarding"):
            with self.topics.kafka.consumer(f"wiresieve-{topic}") as group:
                wait_until(lambda: has_committed_all(group, self.topics.kafka.topic(topic)), "offsets", PATIENCE)  # noqa: B023
        for worker in self.workers:
            worker.terminate()
            worker.wait(PATIENCE)
        for name, follower in self.followers.items():
            wait_until(lambda: self.read() and has_read_all(self.topics.kafka, follower), name, PATIENCE)  # noqa: B023

    @contextmanager
    def feeding(self, payloads, rate):
        """Sends at `rate` up to the share allowed so far and slowly beyond it, so that the workers are never idle."""
        producer, done = self.topics.kafka.producer({"message.timeout.ms": 0, "log_level": 0}), threading.Event()

        def feed():
            while self.sent < len(payloads) and not done.wait(0.02):
                count = int(rate / 50) + 1 if self.sent < self.allowed else 1
                for number in range(self.sent, min(self.sent + count, len(payloads))):
                    topic = self.topics.kafka.topic("payments" if number % 10 else "onboarding")
                    producer.produce(topic, payloads[number], str(number))
                    self.sent += 1
                producer.poll(0)

        feeder = threading.Thread(target=feed)
        feeder.start()
        try:
            yield
        finally:
            done.set()
            feeder.join()

    def read(self):
        """Takes in what has been committed, and gives the number of events that have a decision."""
        for name, follower in self.followers.items():
            while records := follower.poll():
                for record in records:
                    if name == "summaries":
                        summary = orjson.loads(record.value())
                        self.totals.update({outcome: summary[outcome] for outcome in ("clear", "alert", "error")})
                    elif name == "dead-letters":
                        self.seen[name, int(record.key())].append(record.value())
                    else:
                        self.totals["decided"] += name == "decisions" and (name, int(record.key())) not in self.seen
                        self.seen[name, int(record.key())].append(essence(record.value()))
        return self.totals["decided"]

    def audit(self, payloads):
        expected = {}
        for size, version in self.versions.items():
            command = [*WIRESIEVE, "screen", self.folder / "events.jsonl", "--index", self.folder / f"index-{size}"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
                expected[version] = [essence(line) for line in screen.stdout]
        found = dict.fromkeys(["lost", "doubled", "different", "wrong alerts", "wrong dead letters"], 0)
        outcomes = Counter()
        for number, payload in enumerate(payloads):
            decisions = self.seen.get(("decisions", number), [])
            found["lost"] += not decisions
            found["doubled"] += len(decisions) > 1
            for version, outcome, _ in decisions[:1]:
                outcomes[outcome] += 1
                outcomes[version] += 1
                found["different"] += decisions[0] != expected[version][number]
                found["wrong alerts"] += self.seen.get(("alerts", number), []) != decisions[: outcome != "clear"]
                letters = self.seen.get(("dead-letters", number), [])
                found["wrong dead letters"] += letters != [payload][: outcome == "error"]
        found["miscounted"] = sum(abs(outcomes[kind] - self.totals[kind]) for kind in ("clear", "alert", "error"))
        print("decisions by outcome and snapshot:", dict(outcomes))
        assert outcomes["clear"] and outcomes["alert"] and outcomes["error"]
        return found


def essence(text):
    """A decision's snapshot and outcome, and a hash of all but its time and its place in a topic or file."""
    decision = orjson.loads(text)
    decision.update(time=None, source=decision["source"]["sha256"])
    for hit in decision["hits"]:
        hit.pop("subjects", None)  # What a clearance could be bound to, which only a worker adds.
    return sys.intern(decision["versions"]["snapshot"]), sys.intern(decision["outcome"]), hash(orjson.dumps(decision))


def partitions_with_ends(consumer, topic):
    partitions = [TopicPartition(topic, number) for number in consumer.list_topics(topic, 60).topics[topic].partitions]
    return partitions, [consumer.get_watermark_offsets(partition, 60)[1] for partition in partitions]


def has_committed_all(group, topic):
    partitions, ends = partitions_with_ends(group, topic)
    return [max(partition.offset, 0) for partition in group.committed(partitions, 60)] == ends


def has_read_all(kafka, follower):
    """Counts the markers that end transactions, and aborted records, as read."""
    with kafka.consumer("audit", {"isolation.level": "read_uncommitted"}) as consumer:
        partitions, ends = partitions_with_ends(consumer, follower.topic)
    return [max(partition.offset, 0) for partition in follower._consumer.position(partitions)] == ends


if __name__ == "__main__":
    events, count, seed = (*map(int, sys.argv[1:4]), 1)[:3]
    faults = list(islice(cycle(FAULTS), count))
    random.Random(seed).shuffle(faults)
    with tempfile.TemporaryDirectory() as scratch:
        broker, redis = Broker(Path(scratch), version=KEEPS_MARKERS).start(), RedisServer(scratch).start()
        try:
            base_list = Path(sys.argv[4]).resolve() if sys.argv[4:] else None
            findings = FaultRun(Path(scratch), broker.address, broker, redis, seed, base_list).run(events, faults)
        finally:
            broker.stop()
            redis.kill()
    print(findings)
    sys.exit(any(findings.values()))
