# yaml-language-server: $schema=../scenario.schema.json
name: Min ISR on the brokers only is void under ELR
description: >-
  With ELR, the controller's min.insync.replicas becomes the cluster's default, and outranks the brokers' own files.
  A topic that sets its own is safe.
tags: [min-isr, elr]

cluster:
  brokerConfig: { min.insync.replicas: 2 }

topics:
  inherits: { replicationFactor: 3 }
  explicit: { replicationFactor: 3, config: { min.insync.replicas: 2 } }

producers:
  to-inherits: { topic: inherits, acks: all }
  to-explicit: { topic: explicit, acks: all }

steps:
  - kill: followers
  - expect: { to-inherits: acked, to-explicit: NotEnoughReplicas }
    when: { elr: true }
  - expect: { to-*: NotEnoughReplicas }
    when: { elr: false }
