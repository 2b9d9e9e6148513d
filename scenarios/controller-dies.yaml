# yaml-language-server: $schema=../scenario.schema.json
name: The active controller dies
description: Writes do not notice. Another controller takes over, and handles the next failover.
tags: [quorum]

cluster: { controllers: 3 }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - kill: controller
  - expect: { safe: acked, orders: healthy }
  - kill: leader
  - expect: { safe: acked, orders: { leader: [2, 3] } }
