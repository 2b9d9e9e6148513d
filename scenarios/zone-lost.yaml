# yaml-language-server: $schema=../scenario.schema.json
name: A zone is lost
description: Replicas spread over three racks ride it out. With two of three in the lost rack, acks=all is refused.
tags: [racks, min-isr]

# Brokers 1 and 4 are in rack a.
cluster: { brokers: 4, racks: [a, b, c] }

topics:
  spread: { replicas: [[1, 2, 3]], config: { min.insync.replicas: 2 } }
  lopsided: { replicas: [[1, 4, 2]], config: { min.insync.replicas: 2 } }

producers:
  to-spread: { topic: spread, acks: all }
  to-lopsided: { topic: lopsided, acks: all }

steps:
  - kill: rack:a
  - expect: { to-spread: acked, to-lopsided: NotEnoughReplicas }
