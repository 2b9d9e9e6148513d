<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kafka-chaos" tests="1" failures="0" errors="0" time="11.063">
<testsuite name="kafka-chaos" tests="1" failures="0" errors="0" time="11.063" skipped="0" timestamp="2026-12-25T15:01:40">
<properties><property name="toolVersion" value="0.1.0"/><property name="command" value="npx kafka-chaos run leader-isolated"/></properties>
<testcase name="The leader is isolated @4.3.2 #1" classname="Kafka 4.3.2" time="11.063">
<system-out>Durability: lost data. 1 of 2 producers lost 830 of 910 acknowledged records.
Write availability: interrupted. 2 of 2 producers could not write to a partition, and recovered with no help. Longest outage: 3.4s.
Consumer availability: not tested. The scenario has no consumer.
Duplicates: no duplicates. No record is in the log twice.

fast lost 830 acknowledged records: the leader changed before its followers had them
Broker 1 acknowledged 830 records of fast (acks=1) from 6s to 10.1s, at offsets 90 to 939 of orders/0, in leader epoch 0, with ISR [1, 2, 3]. With acks=1 nothing waited for the followers. Broker 1 was hit by &quot;isolate 1&quot; at 5.9s. At 8.8s broker 2 became leader, in epoch 1, without them. Broker 1 had not heard of that, and went on acknowledging. The other replicas then matched their logs to the new leader&#39;s. Offset 90 now holds record 70 of safe, from leader epoch 1.
With acks=all, nothing is acknowledged until the in-sync followers have it.</system-out>
</testcase>
</testsuite>
</testsuites>
