# yaml-language-server: $schema=../../scenario.schema.json
name: The last known leader returns with every record flushed
description: The steps of affected.yaml, on a topic whose brokers fsync each record before they acknowledge it.

cluster: { kafka: 4.3.2 }

topics:
  orders: { replicas: [[1, 2, 3]], config: { min.insync.replicas: 2, flush.messages: 1 } }

producers:
  shop: { topic: orders, acks: all }

steps:
  - write: { shop: 20 }
  - kill: [2, 3]
  - powerLoss: 1

expect:
  shop: { lost: none }
