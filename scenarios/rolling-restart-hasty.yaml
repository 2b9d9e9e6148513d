# yaml-language-server: $schema=../scenario.schema.json
name: A hasty rolling restart
description: An open port does not mean that a broker has caught up. Stopping the next one then takes the partition below min ISR.
tags: [restart, min-isr]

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
  - rollingRestart: { gate: port }
  - expect: { safe: acked, orders: healthy }

expect:
  safe: { errors: { NOT_ENOUGH_REPLICAS: some } }
