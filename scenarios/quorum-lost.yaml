# yaml-language-server: $schema=../scenario.schema.json
name: The quorum is lost, and then a leader dies
description: Writes go on with no quorum. But nobody can elect a new leader, so the next failure stops them although two in-sync replicas are up.
tags: [quorum]

cluster: { controllers: 3 }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - kill: [c2, c3]
  - expect: { safe: acked }
  - kill: leader
  - expect: { safe: unavailable, orders: { leader: 1 } }
  - start: c2
  - expect: { safe: acked, orders: { leader: [2, 3] } }
