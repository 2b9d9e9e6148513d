# yaml-language-server: $schema=../scenario.schema.json
name: A second broker dies during a roll
description: Maintenance uses up the one failure that RF 3 with min ISR 2 allows for. RF 4 still takes writes. Neither loses a record.
tags: [restart, min-isr]

cluster: { brokers: 4 }

matrix:
  replicationFactor: [3, 4]
  topic: { config: { min.insync.replicas: 2 } }
  producer: { acks: all, rate: 50 }

steps:
  - stop: 1
  - expect: { "*-all": acked }
  - kill: leader
  - expect: { rf3-all: NotEnoughReplicas, rf4-all: acked }
  - start: 1
  - expect: { "*-all": acked }
