# yaml-language-server: $schema=../scenario.schema.json
name: The leader's disk fills
description: The broker halts at its first failed write. With RF 3 a follower takes over, and RF 1 is offline until there is space. Neither loses a record.
tags: [disk]

topics:
  single: { replicationFactor: 1 }
  triple: { replicationFactor: 3, config: { min.insync.replicas: 2 } }

producers:
  to-single: { topic: single, acks: all }
  to-triple: { topic: triple, acks: all }

steps:
  - fillDisk: 1
  - expect: { single: offline, to-single: unavailable, triple: { leader: [2, 3] }, to-triple: acked }
