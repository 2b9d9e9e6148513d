# yaml-language-server: $schema=../scenario.schema.json
name: The leader dies
description: Its successor comes from the ISR, acks=all loses nothing, and a consumer reconnects and sees every acked record.
tags: [failover]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }

consumers:
  billing: { topic: orders }

steps:
  # Broker 2 is next in the replica list, but out of the ISR it cannot be the successor.
  - kill: 2
  - expect: { orders: { isr: [1, 3] }, safe: acked }
  - kill: leader
  - start: 2
  - expect:
      orders: { leader: 3, isr: [2, 3] }
      safe: acked
      billing: reading
    within: 30s

expect:
  safe: { lost: none }
  billing: { missed: none }
