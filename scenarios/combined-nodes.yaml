# yaml-language-server: $schema=../scenario.schema.json
name: Three combined nodes with two dead give timeouts
description: Losing two of three combined nodes also loses the quorum. The ISR can then never shrink, so acks=all times out, and never gets NotEnoughReplicas.
tags: [quorum, min-isr]

cluster: { controllers: combined }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - kill: 3
  - expect: { safe: acked, orders: { leader: 1, isr: [1, 2] } }
  - kill: 2
  - expect: { safe: timeout, orders: { isr: 2 } }
    for: 2s
