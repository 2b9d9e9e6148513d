# yaml-language-server: $schema=../../scenario.schema.json
name: A stale batch with kafkajs 2.2.4
description: >-
  A quiet partition gets a new leader, and its old one stays up. The consumer never leaves its group, so it must get each
  record once.

cluster: { kafka: 4.4.0, brokers: 2 }

topics:
  orders: { replicas: [[1, 2]] }
  # Keeps the fetcher of broker 2 busy, so that it is the first to learn of the new leader.
  clicks: { replicas: [[2]] }

producers:
  shop: { topic: orders, rate: 1, key: "order-${id}" }
  site: { topic: clicks, rate: 50, key: "click-${id}" }

apps:
  billing:
    command: [node, billing.mjs]
    id: key
    processed: 'billed (\S+)'

steps:
  - expect: { billing: reading }
  - reassign: { orders: [[2, 1]] }
  - elect: preferred
  - wait: 4s

expect:
  billing: { repeated: none }
