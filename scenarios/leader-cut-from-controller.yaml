# yaml-language-server: $schema=../scenario.schema.json
name: A leader is cut from the controller only
description: The controller replaces it, and it never hears so. Its followers leave, and it goes on acknowledging acks=1 alone.
tags: [network, acks, loss]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }
  fast: { topic: orders, acks: 1 }

steps:
  - partition: { between: leader, and: controllers }
  - expect: { orders: { leader: [2, 3] }, safe: acked, fast: acked }

expect:
  fast: { lost: some }
  safe: { lost: none }
