"""Runs a command beside real Kafka and Redis on loopback: `python -m tests.with_servers wiresieve bench all`."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.fixtures.kafka_broker import AS_SHIPPED, Broker
from tests.fixtures.redis_server import RedisServer

with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
    servers.callback((broker := Broker(Path(folder), java=AS_SHIPPED).start()).stop)
    servers.callback((redis := RedisServer(folder).start()).kill)
    addresses = {"WIRESIEVE_BROKERS": broker.address, "WIRESIEVE_REDIS": redis.url}
    sys.exit(subprocess.run(sys.argv[1:], env=os.environ | addresses).returncode)
