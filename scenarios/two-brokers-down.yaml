# yaml-language-server: $schema=../scenario.schema.json
name: Two of three brokers down
description: With min ISR 2, acks=all survives one loss and is refused after two. acks=1 is still taken, and old records can still be read.
tags: [min-isr]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }
  fast: { topic: orders, acks: 1 }

steps:
  - kill: 3
  - expect: { safe: acked, fast: acked, orders: under-replicated }
  - kill: 2
  - expect:
      safe: NotEnoughReplicas
      fast: acked
      orders: { state: under-min-isr, readable: true }
