# yaml-language-server: $schema=../scenario.schema.json
name: A slow follower leaves the ISR by lag
description: It still talks to the controller, so only its lag can take it out. It rejoins when it has caught up.
tags: [network, isr]

topics:
  orders:
    replicationFactor: 3
    config: { min.insync.replicas: 2 }

producers:
  safe: { topic: orders, acks: all }
  bulk: { topic: orders, acks: 1, recordBytes: 500 }

steps:
  - throttle: { target: 3, rate: 8kB }
  - expect: { orders: { isr: [1, 2] }, safe: acked }
  - reconnect: 3
  - expect: { orders: healthy, safe: acked }
