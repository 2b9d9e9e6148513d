# yaml-language-server: $schema=../scenario.schema.json
name: A broker returns with an empty disk
description: With RF 3 the other replicas refill it. With RF 1 the partition comes back, healthy and empty.
tags: [disk, loss]

topics:
  single: { replicationFactor: 1 }
  triple: { replicationFactor: 3, config: { min.insync.replicas: 2 } }

producers:
  to-single: { topic: single, acks: all }
  to-triple: { topic: triple, acks: all }

steps:
  - wipe: 1
  - expect: { single: offline, to-triple: acked }
  - start: 1
  - expect: { single: healthy, triple: healthy, to-*: acked }

expect:
  to-single: { lost: some }
  to-triple: { lost: none }
