# yaml-language-server: $schema=../scenario.schema.json
name: Power fails on all brokers
description: Kafka counts on replicas, not on fsync, so three copies in page cache vanish together. flush.messages=1 keeps every acked record.
tags: [power-loss, loss]

topics:
  cached: { config: { min.insync.replicas: 2 } }
  flushed: { config: { min.insync.replicas: 2, flush.messages: 1 } }

producers:
  to-cached: { topic: cached, acks: all }
  to-flushed: { topic: flushed, acks: all }

consumers:
  billing: { topic: cached }

steps:
  - expect: { to-*: acked, billing: reading }
  - powerLoss: brokers

expect:
  to-cached: { lost: some }
  to-flushed: { lost: none }
  # It may resume past records that took the lost ones' offsets.
  billing: { missed: any }
