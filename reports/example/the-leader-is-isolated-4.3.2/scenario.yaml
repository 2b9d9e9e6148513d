version: 1
name: The leader is isolated
description: A leader that is cut from the cluster goes on acknowledging acks=1, and drops those records when it
  rejoins. acks=all beside it loses none.
tags: [network, acks, loss]
cluster:
  kafka: 4.3.2
  brokers: 3
  controllers: 1
  timers: fast
topics:
  orders:
    replicas:
      - [1, 2, 3]
    config:
      min.insync.replicas: "2"
producers:
  safe:
    topic: orders
    acks: all
    rate: 200
    recordBytes: 100
    idempotent: false
    retries: 0
    client: kafkajs
    timeout: 1s
  fast:
    topic: orders
    acks: 1
    rate: 200
    recordBytes: 100
    idempotent: false
    retries: 0
    client: kafkajs
    timeout: 1s
steps:
  - isolate: leader
  - expect:
      orders:
        leader: [2, 3]
        isr: [2, 3]
      safe: acked
      fast: acked
expect:
  - fast:
      lost: some
  - safe:
      lost: none
