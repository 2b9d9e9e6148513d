# yaml-language-server: $schema=../scenario.schema.json
name: Lost responses make retries write duplicates
description: The broker stores each attempt, and the client hears of none. A producer that does not retry stores each record at most once.
tags: [network, duplicates]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  retrying: { topic: orders, acks: all, retries: 3, timeout: 300ms, rate: 20 }
  once: { topic: orders, acks: all, retries: 0, timeout: 300ms, rate: 20 }

steps:
  - dropResponses: leader
  - wait: 3s
  - reconnect: leader
  - expect: { "*": acked }

expect:
  retrying: { duplicated: some }
  once: { duplicated: none }
