# yaml-language-server: $schema=../scenario.schema.json
name: A follower is cut off
description: It leaves the ISR, writes go on without it, and it rejoins once it can catch up.
tags: [network, isr]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

steps:
  - { partition: { between: follower, and: leader }, as: straggler }
  - expect: { orders: { leader: 1, isr: [1, 2] }, safe: acked }
  - reconnect: straggler
  - expect: { orders: healthy, safe: acked }
