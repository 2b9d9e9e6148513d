# yaml-language-server: $schema=../scenario.schema.json
name: The coordinator dies, and the offsets topic has RF 1
description: The data is safe and writes go on, but the group has nowhere to commit, so its consumers stall.
tags: [consumers]

cluster:
  config: { offsets.topic.replication.factor: 1 }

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
  - expect: { safe: acked, billing: stalled }
    within: 30s
    for: 3s
