# yaml-language-server: $schema=../scenario.schema.json
name: The last replica standing loses its unsynced tail
description: >-
  RF 3, min ISR 2 and acks=all. The followers drop out, then the leader loses power and comes back first. Without ELR
  it leads again, and the followers cut their logs to match it. With ELR the partition waits for an intact replica.
tags: [power-loss, elr, last-replica, loss]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - pause: 3
  - expect: { safe: acked }
  - pause: 2
  - expect: { safe: NotEnoughReplicas }
  - powerLoss: 1
  - start: 1
  - expect: { orders: { leader: 1 } }
    when: { elr: false }
  - expect: { orders: offline }
    when: { elr: true }

expect:
  - safe: { lost: some }
    when: { elr: false }
