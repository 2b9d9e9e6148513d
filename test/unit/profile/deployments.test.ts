import { describe, expect, test } from "vitest";
import { fixture, profileOf, text, valuesOf, warningsOf } from "./support.ts";

describe("Strimzi", () => {
  const edited = (from, to) => ({ "k.yaml": fixture("strimzi.yaml").replace(from, to) });

  test("reads the cluster, its pools and its topics", async () => {
    expect(await valuesOf(["strimzi.yaml"])).toMatchObject({
      cluster: {
        brokers: 5,
        controllers: 3,
        combined: false,
        kafkaVersion: "4.1.0",
        elr: true,
        rackAware: true,
        racks: null,
      },
      roles: { minInsyncReplicas: { givenTo: "both" }, uncleanLeaderElection: { givenTo: "nobody" } },
      topics: {
        crossings: { partitions: 6, replicationFactor: 3, minInsyncReplicas: 2, uncleanLeaderElection: false },
        Gate_Scans: { replicationFactor: 2, minInsyncReplicas: 1, uncleanLeaderElection: true },
      },
    });
  });

  test("tells a topic's own value from an inherited one", async () => {
    const { topics } = await profileOf(["strimzi.yaml"]);
    expect(topics.crossings.minInsyncReplicas).toMatchObject({ inherited: true, source: "strimzi.yaml:12" });
    expect(topics.Gate_Scans.minInsyncReplicas).toMatchObject({ inherited: false, source: "strimzi.yaml:46" });
  });

  test("reads a one-line JSON list, with any valid topic name", async () => {
    const topic = (name) => ({
      apiVersion: "kafka.strimzi.io/v1",
      kind: "KafkaTopic",
      metadata: { name },
      spec: { replicas: 2 },
    });
    const { topics } = await valuesOf({
      out: JSON.stringify({ kind: "List", items: ["site", "__proto__"].map(topic) }),
    });
    expect(Object.entries(topics)).toMatchObject([
      ["__proto__", { replicationFactor: 2, minInsyncReplicas: null }],
      ["site", { replicationFactor: 2 }],
    ]);
  });

  test.each([
    ["kind: KafkaTopic", "kind: Kafkatopic", "k.yaml:30: this resource's kind"],
    ["name: crossings", "name: crossings\n  labels: {strimzi.io/cluster: other}", "labelled for another cluster"],
    ["kind: KafkaNodePool", "kind: Kafka", "a second Kafka resource"],
    ["roles: [broker]", "", "incomplete"],
  ])("refuses a slip in %j", async (from, to, message) => {
    await expect(profileOf(edited(from, to))).rejects.toThrow(message);
  });
});

describe("Compose", () => {
  const single = (image, ...lines) => ({
    "compose.yaml": `services:\n  kafka:\n    image: ${image}\n${lines.map((line) => `    ${line}\n`).join("")}`,
  });

  test("reads nodes, racks and the topics of a one-shot service", async () => {
    expect(await valuesOf(["compose.yaml"])).toMatchObject({
      cluster: {
        brokers: 2,
        brokerIds: [1, 2],
        racks: ["north", "south"],
        controllers: 1,
        controllerMode: "dedicated",
        elr: false,
      },
      roles: { minInsyncReplicas: { givenTo: "brokers" } },
      internal: { offsetsReplicationFactor: 2 },
      topics: { crossings: { partitions: 4, replicationFactor: 2, minInsyncReplicas: 2 } },
    });
  });

  test("takes variables from the .env beside it", async () => {
    const files = { "compose.yaml": fixture("compose.yaml"), ".env": "A=b\nMIN_ISR='1' # for now" };
    const { defaults } = await profileOf(files, { paths: ["compose.yaml"] });
    expect(defaults.minInsyncReplicas).toMatchObject({ value: 1, source: ".env:2" });
  });

  test("applies extends, env_file and an override file", async () => {
    const files = {
      "compose.override.yaml":
        "services:\n  b:\n    environment: [KAFKA_NUM_PARTITIONS=4]\n  a:\n    environment: [KAFKA_NUM_PARTITIONS=4]",
      "compose.yaml": "services:\n  a:\n    image: apache/kafka\n    env_file: k.env\n  b:\n    extends: a",
      "k.env": "KAFKA_MIN_INSYNC_REPLICAS=2\nKAFKA_NUM_PARTITIONS=2",
    };
    expect(await valuesOf(files, { paths: ["compose.override.yaml", "compose.yaml"] })).toMatchObject({
      cluster: { brokers: 2, kafkaVersion: null },
      defaults: { minInsyncReplicas: 2, partitions: 4 },
    });
  });

  test.each([
    ["env_file: gone.env"],
    ["volumes: [./gone.properties:/mnt/shared/config/server.properties]"],
    ["environment: [KAFKA_MIN_INSYNC_REPLICAS]"],
    ["environment: {KAFKA_MIN_INSYNC_REPLICAS: $ISR}"],
  ])("assumes no default given %s", async (line) => {
    expect((await valuesOf(single("apache/kafka:4.0.0", line))).defaults.minInsyncReplicas).toBeNull();
  });

  test("knows each image's prefix", async () => {
    const environment = "environment: {KAFKA_MIN_INSYNC_REPLICAS: 2, KAFKA_CFG_MIN_INSYNC_REPLICAS: 3}";
    expect(await valuesOf(single("bitnamilegacy/kafka:3.7.1-debian-12-r0", environment))).toMatchObject({
      cluster: { kafkaVersion: "3.7.1" },
      defaults: { minInsyncReplicas: 3 },
      internal: { offsetsReplicationFactor: null },
    });
    const confluent = single("mirror.invalid:5000/confluentinc/cp-kafka:8.1.0", environment);
    expect(await valuesOf(confluent)).toMatchObject({
      cluster: { kafkaVersion: "4.1" },
      defaults: { minInsyncReplicas: 2 },
    });
    expect(await warningsOf(confluent)).toContain(
      "compose.yaml:4: KAFKA_CFG_MIN_INSYNC_REPLICAS does nothing in this image",
    );
  });

  test("knows the config that Apache's image has without variables", async () => {
    expect(await valuesOf(single("apache/kafka:4.0.0"))).toMatchObject({
      cluster: { brokers: 1, combined: true },
      internal: { offsetsReplicationFactor: 1 },
    });
  });

  test("reads a command given word by word, a mounted script and an application's variables", async () => {
    const files = {
      "compose.yaml": text`
services:
  one:
    image: apache/kafka
    command: [kafka-topics.sh, --create, --topic, a, --replication-factor, "2"]
  two:
    image: apache/kafka
    volumes: [./scripts:/scripts]
    command: sh /scripts/topics.sh
  app:
    image: gate
    environment: {SPRING_KAFKA_PRODUCER_ACKS: 0}
`,
      "scripts/topics.sh": "kafka-topics.sh --create --topic b --replication-factor 3",
    };
    expect(await valuesOf(files, { paths: ["compose.yaml"] })).toMatchObject({
      cluster: { brokers: null },
      topics: { a: { replicationFactor: 2 }, b: { replicationFactor: 3 } },
      producers: [{ acks: "0" }],
    });
  });
});
