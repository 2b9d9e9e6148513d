"""Runs the librdkafka producer that ships in the confluent-kafka wheel, as a kafka-chaos client.

That script was written for Python 2, and for an older form of Kafka's test protocol. This mends its edges, and leaves
its sending and its delivery reports alone.
"""

import json
import runpy
import sys
from pathlib import Path

import confluent_kafka

FOLDER = Path(confluent_kafka.__file__).parent / "kafkatest"
sys.path.insert(0, str(FOLDER))

from verifiable_client import VerifiableClient  # noqa: E402


def set_config(conf, args):
    conf.clear()
    conf.update(VerifiableClient.read_config_file(args["producer_config"]))
    conf["bootstrap.servers"] = args["conf_bootstrap.servers"]
    conf["acks"] = args["topicconf_request.required.acks"]
    send(None, {"name": "startup_complete"})


def send(_client, line):
    print(json.dumps(line, default=bytes.decode), flush=True)


VerifiableClient.set_config = staticmethod(set_config)
VerifiableClient.send = send
sys.argv = ["--broker-list" if word == "--bootstrap-server" else word for word in sys.argv]
runpy.run_path(str(FOLDER / "verifiable_producer.py"), run_name="__main__")
