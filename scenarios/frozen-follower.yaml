# yaml-language-server: $schema=../scenario.schema.json
name: acks=all waits for the whole ISR
description: >-
  Two healthy copies meet min ISR 2, yet one frozen follower makes writes time out until it leaves the ISR.
  The records that timed out are in the log.
tags: [isr, acks]

# Keeps the follower in the ISR long enough to watch.
cluster:
  config: { broker.session.timeout.ms: 6000, replica.lag.time.max.ms: 6000 }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all, timeout: 300ms }

steps:
  - { pause: follower, settle: false }
  - expect: { safe: timeout, orders: { isr: 3 } }
  - expect: { safe: acked, orders: { isr: 2 } }
    within: 20s

expect:
  safe: { unknown: some, unknownFound: some, errors: { NOT_ENOUGH_REPLICAS: none } }
