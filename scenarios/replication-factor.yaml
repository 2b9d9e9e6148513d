# yaml-language-server: $schema=../scenario.schema.json
name: RF N survives N-1 losses for reading
description: >-
  Committed records stay readable while one replica is left. RF 1 is interrupted by a single restart, and it accepts
  acks=all even with min ISR 2, as Kafka caps min ISR at the number of replicas.
tags: [replication, min-isr]

topics:
  rf1: { replicationFactor: 1, config: { min.insync.replicas: 2 } }
  rf2: { replicationFactor: 2 }
  rf3: { replicationFactor: 3 }

producers:
  to-rf1: { topic: rf1, acks: all, rate: 50 }
  to-rf2: { topic: rf2, acks: all, rate: 50 }
  to-rf3: { topic: rf3, acks: all, rate: 50 }

steps:
  - expect: { to-*: acked }
  - stop: 1
  - expect: { rf1: { state: offline, readable: false }, to-rf1: unavailable, "rf[23]": { readable: true } }
  - start: 1
  - expect: { to-rf1: acked, rf1: { readable: true } }
  - kill: 1
  - expect: { rf2: { readable: true } }
  - kill: 2
  - expect: { rf2: { readable: false }, rf3: { readable: true } }
