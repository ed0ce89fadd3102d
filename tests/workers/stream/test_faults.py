import sys

from tests.fixtures.kafka_broker import KEEPS_MARKERS
from tests.workers.stream.fault_run import FAULTS, FaultRun


def test_faults_leave_one_right_decision_an_event(tmp_path, start_broker, redis_server):
    broker = start_broker(version=KEEPS_MARKERS)
    findings = FaultRun(tmp_path, broker.address, broker, redis_server, seed=1).run(60_000, FAULTS)
    broker.stop()
    assert not any(findings.values()), findings


def test_the_audit_fails_when_transactions_are_off(tmp_path, brokers, redis_server):
    worker = [sys.executable, "-m", "tests.workers.stream.without_transactions"]
    run = FaultRun(tmp_path, brokers, None, redis_server, seed=1, worker_command=worker)
    findings = run.run(10_000, ["kill_all"])
    run.topics.delete()
    assert findings["doubled"]
