# yaml-language-server: $schema=../scenario.schema.json
name: The coordinator dies, and the offsets topic has RF 3
description: Another broker takes over the group, and its consumers read on.
tags: [consumers]

cluster:
  config: { offsets.topic.replication.factor: 3 }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

consumers:
  billing: { topic: orders }

steps:
  - expect: { billing: reading }
  - kill: coordinator:billing
  - expect: { safe: acked, billing: reading }
    within: 30s
