import { describe, expect, test } from "vitest";
import { profileOf, text, valuesOf, warningsOf } from "./support.ts";

describe("broker properties", () => {
  test("takes the last of two keys, any separator, and Kafka's default for the rest", async () => {
    const profile = await profileOf(["server.properties"]);
    expect(profile.defaults.minInsyncReplicas).toMatchObject({
      value: 2,
      origin: "file",
      source: "server.properties:10",
    });
    expect(profile.internal.transactionMinIsr).toMatchObject({ value: 2, origin: "default" });
    expect(await valuesOf(["server.properties"])).toMatchObject({
      cluster: { brokers: null, racks: null, rackAware: true, controllers: 3, controllerMode: "combined" },
      defaults: { replicationFactor: 3, uncleanLeaderElection: true, flushMessages: 1000, flushMs: "never" },
      internal: { offsetsReplicationFactor: 2 },
    });
  });

  test("counts brokers by id, and does not choose between their values", async () => {
    const { cluster, defaults } = await profileOf({
      "a.properties": "broker.id=2\nbroker.rack=b\nmin.insync.replicas=2\nzookeeper.connect=zk:2181",
      "b.properties": "broker.id=1\nbroker.rack=a\nzookeeper.connect=zk:2181",
    });
    expect([cluster.brokers.value, cluster.racks.value, cluster.controllerMode.value]).toEqual([
      2,
      ["a", "b"],
      "zookeeper",
    ]);
    expect(defaults.minInsyncReplicas).toMatchObject({ value: null, origin: "unknown", candidates: [2, 1] });
  });

  test.each(["$MIN_ISR", text`%{MIN_ISR:-2}`, "{{ min_isr }}", "%MIN_ISR%"])("leaves %s unknown", async (variable) => {
    const { defaults } = await valuesOf({ "s.properties": `broker.id=1\nmin.insync.replicas=${variable}` });
    expect(defaults.minInsyncReplicas).toBeNull();
  });

  test("warns of keys that do nothing", async () => {
    const files = { "s.properties": "broker.id=1\nmin.in.sync.replica=2\nacks=all\nflush.messages=1" };
    expect(await warningsOf(files)).toEqual([
      "s.properties:2: min.in.sync.replica does nothing in a broker's config",
      "s.properties:3: acks does nothing in a broker's config",
      "s.properties:4: flush.messages does nothing in a broker's config",
    ]);
    expect((await valuesOf(files)).defaults).toMatchObject({ minInsyncReplicas: 1, flushMessages: "never" });
  });

  test("reads a ConfigMap with the file's own line numbers, and its start-up overrides", async () => {
    const { defaults } = await profileOf({
      "map.yaml": text`
apiVersion: v1
kind: ConfigMap
data:
  run.sh: |
    exec kafka-server-start.sh server.properties --override min.insync.replicas=1
  server.properties: |
    log.dirs=/data
    min.insync.replicas=2
    default.replication.factor=3
`,
    });
    expect(defaults.replicationFactor).toMatchObject({ value: 3, source: "map.yaml:9" });
    expect(defaults.minInsyncReplicas).toMatchObject({ value: 1, source: "map.yaml:5" });
  });
});

describe("roles", () => {
  const nodes = (broker, controller) => ({
    "broker.properties": `process.roles=broker\nnode.id=1\n${broker}`,
    "controller.properties": `process.roles=controller\nnode.id=9\n${controller}`,
  });

  test.each([
    ["3.9.2", 2],
    ["4.3.2", 1],
  ])("a min ISR given only to brokers, on Kafka %s, is %i", async (kafka, inForce) => {
    const { defaults, roles } = await valuesOf(nodes("min.insync.replicas=2", ""), { flags: { kafka } });
    expect(defaults.minInsyncReplicas).toBe(inForce);
    expect(roles.minInsyncReplicas).toEqual({ givenTo: "brokers", brokers: 2, controllers: 1 });
  });

  test("controllers decide on unclean election", async () => {
    const { defaults, roles, warnings } = await valuesOf(nodes("", "unclean.leader.election.enable=true"));
    expect([defaults.uncleanLeaderElection, roles.uncleanLeaderElection.givenTo]).toEqual([true, "controllers"]);
    expect(warnings).toMatchObject([{ message: "brokers and controllers differ on unclean.leader.election.enable" }]);
  });
});

describe("producer properties", () => {
  test("reads Java's keys", async () => {
    expect((await valuesOf(["producer.properties"])).producers).toMatchObject([
      {
        client: "java",
        acks: "1",
        idempotent: false,
        retries: 8,
        requestTimeoutMs: 4000,
        deliveryTimeoutMs: 60000,
        maxInFlight: 2,
      },
    ]);
  });

  test.each([
    ["request.required.acks=-1\nmessage.timeout.ms=9", { client: "librdkafka", acks: "all", deliveryTimeoutMs: 9 }],
    ["bootstrap.servers=a:1\n#acks=all", { client: null, acks: null, idempotent: null, retries: null }],
    ["enable.idempotence=true", { acks: "all" }],
    ["key.serializer=x\nrequest.required.acks=-1", { client: "java", acks: null }],
    ["application.id=x\nproducer.acks=1\nacks=all", { acks: "1" }],
  ])("reads %j", async (content, producer) => {
    expect((await valuesOf({ client: content })).producers).toMatchObject([producer]);
  });
});
