# yaml-language-server: $schema=../scenario.schema.json
name: acks=all with min ISR 1 is not enough
description: >-
  The ISR shrinks to the leader alone, and then the leader is lost. With min ISR 1 and unclean election, acked records
  are gone. Without unclean election the partition goes offline. With min ISR 2 the writes are refused in time.
tags: [min-isr, unclean, loss]

matrix:
  min.insync.replicas: [1, 2]
  unclean.leader.election.enable: [true, false]
  topic: { replicationFactor: 3 }
  producer: { acks: all, rate: 50 }

steps:
  - partition: { between: 1, and: [2, 3] }
  - expect: { "*isr1-*": acked, "*isr2-*": NotEnoughReplicas }
  - kill: 1
  - expect: { isr1-clean: offline }
  # Before 3.9, KRaft ignores unclean.leader.election.enable.
  - expect: { isr1-unclean: offline }
    when: { kafka: "<3.9" }
  - expect: { isr1-unclean: { leader: [2, 3] }, isr1-unclean-all: acked }
    when: { kafka: ">=3.9" }

expect:
  - isr1-unclean-all: { lost: some }
    when: { kafka: ">=3.9" }
