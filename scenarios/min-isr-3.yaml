# yaml-language-server: $schema=../scenario.schema.json
name: Min ISR 3 stops writes when one broker dies
description: Asking for all three copies means that any one failure stops acks=all. Lowering min ISR on the live topic brings writes back.
tags: [min-isr]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 3 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - kill: follower
  - expect: { safe: NotEnoughReplicas, orders: under-min-isr }
  - alter: { orders: { min.insync.replicas: 2 } }
  - expect: { safe: acked, orders: under-replicated }
