# yaml-language-server: $schema=../scenario.schema.json
name: The leader is isolated
description: A leader that is cut from the cluster goes on acknowledging acks=1, and drops those records when it rejoins. acks=all beside it loses none.
tags: [network, acks, loss]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }
  fast: { topic: orders, acks: 1 }

steps:
  - isolate: leader
  - expect: { orders: { leader: [2, 3], isr: [2, 3] }, safe: acked, fast: acked }

expect:
  fast: { lost: some }
  safe: { lost: none }
