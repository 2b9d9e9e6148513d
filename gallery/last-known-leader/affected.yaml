# yaml-language-server: $schema=../../scenario.schema.json
name: The last known leader returns damaged
description: >-
  RF 3, min ISR 2, acks=all, ELR and no unclean election. Both followers crash with their logs whole, and then the leader
  loses power. A broker that crashed is not eligible, so Kafka elects the last known leader, and the others cut their logs to match.

cluster: { kafka: 4.3.2 }

topics:
  orders: { replicas: [[1, 2, 3]], config: { min.insync.replicas: 2 } }

producers:
  shop: { topic: orders, acks: all }

steps:
  - write: { shop: 20 }
  - kill: [2, 3]
  - powerLoss: 1

expect:
  shop: { lost: none }
