# yaml-language-server: $schema=../scenario.schema.json
name: kafkajs's idempotent producer loses an acknowledged record
description: >-
  When its retries run out, kafkajs gives the failed send's sequence number to the next record. The broker takes that
  for a retry, acknowledges it, and stores nothing. The brokers do nothing wrong.
tags: [client, loss]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  idempotent: { topic: orders, idempotent: true, retries: 1, timeout: 500ms, rate: 20 }
  plain: { topic: orders, idempotent: false, retries: 1, timeout: 500ms, rate: 20 }

steps:
  - kill: follower
  - expect: { "*": acked }

expect:
  idempotent: { lost: some }
  plain: { lost: none }
