# yaml-language-server: $schema=../scenario.schema.json
name: Every replication factor, min ISR and acks through two kills
description: 27 configs take the same two kills at once. Each topic has a partition led by each broker, so every cell is hit.
tags: [min-isr, matrix]

matrix:
  replicationFactor: [1, 2, 3]
  min.insync.replicas: [1, 2, 3]
  acks: [0, 1, all]
  topic: { partitions: 3 }
  producer: { rate: 9 }

steps:
  - kill: 3
  - expect:
      rf1-*: offline
      rf2-isr1-all: acked
      rf3-isr[12]-all: acked
      rf3-isr3-all: NotEnoughReplicas
      rf[23]-*-1: acked
  - kill: 2
  - expect:
      rf2-*: offline
      rf3-isr1-all: acked
      rf3-isr[23]-all: NotEnoughReplicas
      rf3-*-1: acked

expect:
  "*-1": { lost: any }
