import { describe, expect, test } from "vitest";
import { UsageError } from "../../../src/model/errors.ts";
import { defineScenario } from "../../../src/scenario/load.ts";
import { parseKafkaVersion } from "../../../src/syntax/versions.ts";
import { BASE, EVERYTHING, load, problemsIn, stepsOf } from "./support.ts";

const node = (id) => ({ kind: "node", id });

test("fills in every default", () => {
  expect(load("topics: { orders: }\nproducers: { safe: { topic: orders } }")).toStrictEqual({
    name: "test",
    description: "",
    tags: [],
    cluster: {
      kafka: "4.3.2",
      brokers: 3,
      controllers: 1,
      racks: [],
      timers: "fast",
      config: {},
      brokerConfig: {},
      controllerConfig: {},
    },
    topics: [{ name: "orders", replicas: [[1, 2, 3]], config: {} }],
    producers: [
      {
        name: "safe",
        topic: "orders",
        acks: "all",
        rate: 200,
        recordBytes: 100,
        timeoutMs: 1000,
        idempotent: false,
        retries: 0,
        client: "kafkajs",
      },
    ],
    consumers: [],
    steps: [],
    expect: [{ of: "producer", name: "safe", count: "lost", quantity: "none" }],
  });
});

test("reads the cluster, topics and clients", () => {
  const { cluster, topics, producers, consumers } = load(EVERYTHING);
  expect(cluster).toMatchObject({ kafka: "4.0.2", brokers: 4, controllers: 3, racks: ["a", "b"], elr: true });
  expect(cluster.config).toEqual({ "log.flush.interval.messages": "9223372036854775807" });
  expect(topics.map(({ replicas }) => replicas.join(" "))).toEqual(["1,2,3 2,3,4", "4,1 2,3"]);
  expect(producers[0]).toMatchObject({ idempotent: true, retries: 5, rate: "max", recordBytes: 1000, timeoutMs: 1500 });
  expect(consumers).toEqual([{ name: "reader", topic: "orders", group: "billing" }]);
});

test("an object gives the plan that its file gives", () => {
  const definition = { name: "test", topics: { orders: {} }, producers: { a: { topic: "orders", acks: undefined } } };
  expect(defineScenario(definition)).toEqual(load(JSON.stringify(definition)));
  expect(problemsIn(() => defineScenario({ ...definition, steps: [{ kill: 4 }] }))).toMatchObject([
    { message: "steps[1].kill: there is no broker 4" },
  ]);
});

describe("steps", () => {
  test("each reads as a person would say it", () => {
    expect(load(EVERYTHING).steps.map(({ label }) => label)).toEqual([
      "kill leader",
      "start old",
      "stop 1, c2",
      "restart controller",
      "pause followers:audit/1",
      "resume brokers",
      "isolate rack:a",
      "reconnect coordinator:reader",
      "partition follower from clients (one way)",
      "heal",
      "alter orders min.insync.replicas=1 retention.ms=(default)",
      "write fast: 10",
      "let it rest",
      "expect *: acked or timeout, orders: healthy or offline and leader old or 2 and ISR [1] and not readable, " +
        "audit: healthy or ISR of 1, reader: reading",
      "powerLoss controllers (last 4096B)",
      "wipe 1",
      "fillDisk 2",
      "throttle 3 to 8kB/s",
      "dropPackets 3 (20%)",
      "dropResponses leader:audit/0",
      "rollingRestart (gate port)",
      "elect unclean",
      "stallDisk 1",
      "delay rack:c, reader by 200ms ± 50ms",
      "upgrade controllers to 4.3.2, and finalize",
      "reassign audit at 1MB/s",
      "alter brokers min.insync.replicas=2",
      "exec ./rotate.sh",
    ]);
  });

  test("a label hides a secret", () => {
    expect(stepsOf("alter: { orders: { a.password: hunter2 } }")[0].label).toBe("alter orders a.password=(hidden)");
  });

  test.each([
    ["heal", { action: "heal", settle: true }],
    ["heal:", { action: "heal" }],
    ["heal: true", { action: "heal" }],
    ["rollingRestart", { gate: "isr" }],
    ["rollingRestart: port", { gate: "port" }],
    ["kill: [2, c1, 2]", { target: [node(2), node(101)] }],
    ["{ kill: leader:orders/2, as: x }", { target: [{ kind: "leader", topic: "orders", partition: 2 }], as: "x" }],
    ["powerLoss: c1", { target: [node(101)] }],
    ["throttle: { target: 1, rate: 1.5MB/s }", { bytesPerSecond: 1_500_000 }],
    ["dropPackets: { target: 1, percent: 20% }", { percent: 20 }],
    ["partition: { between: 1, and: [2, 3] }", { label: "partition 1 from 2, 3", oneWay: false }],
    ["wait: 1.5m", { durationMs: 90_000 }],
    ["expect: { orders: { isr: 2 } }", { withinMs: 10_000, forMs: 0, expectations: [{ anyOf: [{ isr: 2 }] }] }],
    ["expect: { orders: { isr: [2] } }", { expectations: [{ anyOf: [{ isr: [node(2)] }] }] }],
  ])("%s", (written, step) => {
    expect(stepsOf(written)[0]).toMatchObject(step);
  });

  test.each([
    ['{ "*": acked }', { safe: ["acked"], fast: ["acked"] }],
    ['{ "*": [acked, sent] }', { safe: ["acked"], fast: ["acked"], blind: ["sent"] }],
    ['{ "*": acked, "s*": timeout }', { safe: ["timeout"], fast: ["acked"] }],
    ['{ safe: timeout, "*": acked }', { safe: ["timeout"], fast: ["acked"] }],
    ['{ "*": stalled, "**": offline }', { reader: ["stalled"], orders: [{ state: ["offline"] }] }],
  ])("expect: %s", (written, expected) => {
    const [{ expectations }] = stepsOf(`expect: ${written}`);
    expect(Object.fromEntries(expectations.map(({ name, anyOf }) => [name, anyOf]))).toEqual(expected);
  });
});

describe("the closing expect", () => {
  const describeRule = ({ name, count, error, quantity }) => `${name} ${error ?? count} ${quantity}`;
  const rulesOf = (written) => load(`${BASE}expect: ${written}`).expect;

  test("lists defaults, then globs, then exact names", () => {
    expect(rulesOf('{ fast: { lost: 2 }, "*": { lost: some, missed: any } }').map(describeRule)).toEqual([
      "safe lost none",
      "fast lost none",
      "blind lost none",
      "reader missed none",
      "safe lost some",
      "fast lost some",
      "reader missed any",
      "fast lost 2",
    ]);
  });

  test("holds an idempotent producer to no duplicates and no reordering", () => {
    expect(load(EVERYTHING).expect.slice(0, 3).map(describeRule)).toEqual([
      "safe lost none",
      "safe duplicated none",
      "safe reordered none",
    ]);
  });

  test("a guard covers its own entry only", () => {
    const rules = rulesOf("[{ when: { elr: true }, fast: { lost: 1 } }, { safe: { lost: 1 } }]").slice(-2);
    expect(rules.map(({ when }) => when)).toEqual([{ elr: true }, undefined]);
  });

  test.each(["not_enough_replicas", "NotEnoughReplicas", "NotEnoughReplicasException", "19"])("error %s", (name) => {
    expect(rulesOf(`{ safe: { errors: { ${name}: some } } }`).at(-1).error).toBe("NOT_ENOUGH_REPLICAS");
  });
});

describe("a matrix", () => {
  const namesOf = (matrix) => load(`matrix: ${matrix}`).producers.map(({ name }) => name);

  test("expands to a topic per config and a producer per cell", () => {
    const plan = load(`matrix:
  acks: [0, 1, -1]
  min.insync.replicas: [1, 2, 3]
  replicationFactor: [1, 2, 3]
  topic: { partitions: 2, config: { retention.ms: -1 } }
  producer: { rate: 20 }
steps: [kill: leader]`);
    expect([plan.topics.length, plan.producers.length, plan.matrix.length]).toEqual([9, 27, 27]);
    expect(plan.topics[5]).toEqual({
      name: "rf2-isr3",
      replicas: [
        [1, 2],
        [2, 3],
      ],
      config: { "retention.ms": "-1", "min.insync.replicas": "3" },
    });
    expect(plan.producers[17]).toMatchObject({ name: "rf2-isr3-all", topic: "rf2-isr3", acks: "all", rate: 20 });
    expect(plan.matrix[17].axes).toEqual({ replicationFactor: "2", "min.insync.replicas": "3", acks: "all" });
    expect(plan.steps[0].target).toEqual([{ kind: "leader", topic: "rf3-isr1", partition: 0 }]);
  });

  test.each([
    [
      "{ unclean.leader.election.enable: [true, false], min.insync.replicas: 1, acks: 1 }",
      ["isr1-unclean-1", "isr1-clean-1"],
    ],
    ["{ flush.messages: [1], client: [kafkajs], acks: [0] }", ["flush.messages-1-0-kafkajs"]],
    ["{ replicationFactor: [2] }", ["rf2-all"]],
    ["{ acks: [1] }", ["matrix-1"]],
  ])("names the cells of %s", (matrix, names) => {
    expect(namesOf(matrix)).toEqual(names);
  });
});

describe("parseKafkaVersion", () => {
  test.each([
    ["3.7", "3.7.2"],
    ["4.2", "4.2.2"],
    ["4.4.1", "4.4.1"],
  ])("%s is %s", (text, version) => {
    expect(parseKafkaVersion(text)).toBe(version);
  });

  test.each(["3.6.2", "4.5", "4.10", "4", "latest", "", "4.0.0-rc1"])("refuses %j", (text) => {
    expect(() => parseKafkaVersion(text)).toThrow(UsageError);
  });
});
