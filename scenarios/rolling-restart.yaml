# yaml-language-server: $schema=../scenario.schema.json
name: A rolling restart that waits for the ISR
description: Each broker is back in the ISR before the next one stops, so acks=all is never refused.
tags: [restart]

# Followers copy only ten batches a second, so that a restarted broker needs a while to catch up, as in production.
cluster:
  brokerConfig: { replica.fetch.max.bytes: 1, replica.fetch.min.bytes: 1000000, replica.fetch.wait.max.ms: 100 }

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all, rate: 5 }

steps:
  - rollingRestart: { gate: isr }
  - expect: { safe: acked, orders: healthy }

expect:
  safe: { errors: { NOT_ENOUGH_REPLICAS: none } }
