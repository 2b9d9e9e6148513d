import { describe, expect, test } from "vitest";
import { readProfile } from "../../../src/profile/read.ts";
import { planCampaign } from "../../../src/verify/campaign.ts";
import { cli, scratch } from "../../support/cli.ts";

async function campaignOf(files, flags = {}, { policy = "default", ...mirrorFlags } = {}) {
  const profile = await readProfile({ paths: Object.keys(files), cwd: scratch(files), flags });
  return planCampaign(profile, policy, mirrorFlags);
}

const SAFE = { replicationFactor: 3, minIsr: 2, acks: "all" };
const CREATE =
  "kafka-topics --bootstrap-server localhost:9092 --create --topic orders --partitions 3 --replication-factor 3";
const node = (id, role, extra = "") =>
  `process.roles=${role}\nnode.id=${id}\ncontroller.quorum.voters=9@c:9093\nlog.dirs=/d\n${extra}\n`;
const curesOf = ({ trial }) => trial.cases[0].variants[0].cures.map(({ changes }) => changes.join(" + "));
const topicsOf = ({ battery }, index = 0) => battery[index].plan.topics;

describe("the cures that ride along, smallest first", () => {
  test.each([
    [{}, []],
    [{ acks: "1" }, ["acks=all"]],
    [{ minIsr: 3 }, ["min.insync.replicas=2"]],
    [{ replicationFactor: 1 }, ["replication factor 3"]],
    [{ unclean: true }, ["unclean.leader.election.enable=false"]],
    [
      { replicationFactor: 2, minIsr: 1 },
      ["min.insync.replicas=2", "replication factor 3", "min.insync.replicas=2 + replication factor 3"],
    ],
    [{ replicationFactor: 1, brokers: 1 }, ["3 brokers", "3 brokers + replication factor 3"]],
  ])("%j", async (flags, cures) => {
    expect(curesOf(await campaignOf({}, { ...SAFE, ...flags }))).toEqual(cures);
  });

  test("the strict policy adds flushing", async () => {
    expect(curesOf(await campaignOf({}, SAFE, { policy: "strict" }))).toEqual(["flush.messages=1"]);
  });

  test("a weak offsets topic is cured on a second cluster", async () => {
    const { reruns } = await campaignOf({}, SAFE, { offsetsReplicationFactor: 1 });
    expect(reruns.map(({ job }) => job.plan.cluster.brokerConfig)).toEqual([
      { "offsets.topic.replication.factor": "3" },
    ]);
  });
});

describe("the mirror", () => {
  test("gives a setting only to the role that had it, and never mirrors retention or compaction", async () => {
    const files = {
      "broker.properties": node(1, "broker", "min.insync.replicas=2\nlog.retention.ms=5"),
      "controller.properties": node(9, "controller"),
      "topics.sh": `${CREATE} --config cleanup.policy=compact`,
    };
    const campaign = await campaignOf(files, { acks: "all", kafka: "4.3.2" });
    const { cluster } = campaign.battery[0].plan;
    expect([cluster.brokerConfig["min.insync.replicas"], cluster.controllerConfig]).toEqual(["2", {}]);
    expect(topicsOf(campaign)[0].config).not.toHaveProperty("min.insync.replicas");
    expect(JSON.stringify(campaign.battery)).not.toMatch(/retention|compact/);
  });

  test("tries a brokers' min ISR both in force and void when the controllers' config is unseen", async () => {
    const files = { "broker.properties": node(1, "broker", "min.insync.replicas=2"), "topics.sh": CREATE };
    const variantsOn = async (kafka) =>
      (await campaignOf(files, { acks: "all", kafka })).trial.cases[0].variants.map(({ title }) => title);
    expect(await variantsOn("4.3.2")).toEqual(["RF 3, min ISR 2, acks=all", "RF 3, min ISR 1, acks=all"]);
    expect(await variantsOn("3.9.2")).toEqual(["RF 3, min ISR 2, acks=all"]);
  });

  test("tries unknown acks side by side, and demands nothing of a guess", async () => {
    const { trial, battery } = await campaignOf({}, { replicationFactor: 3, minIsr: 2 });
    expect(trial.cases[0]).toMatchObject({
      settle: "--acks",
      variants: [{ client: "rf3-isr2-1" }, { client: "rf3-isr2-all" }],
    });
    expect(
      battery[0].plan.expect.findLast(({ name, count }) => name === "rf3-isr2-1" && count === "lost").quantity,
    ).toBe("any");
  });

  test("names the flag for what it cannot know", async () => {
    const { trial } = await campaignOf(
      { "topics.sh": `${CREATE} --config min.insync.replicas=2` },
      { acks: "all", unclean: false },
    );
    expect(trial.gaps).toEqual([expect.stringContaining("--offsets-replication-factor")]);
  });

  test("hits a leader and a follower of every topic, and loses a rack only where there are racks", async () => {
    const plain = await campaignOf({}, SAFE);
    expect(topicsOf(plain)[0].replicas).toEqual([
      [1, 2, 3],
      [2, 1, 3],
    ]);
    expect(plain.battery.map(({ name }) => name)).not.toContain("A rack is lost");

    const zoned = await campaignOf({}, { ...SAFE, brokers: 4 }, { racks: 2 });
    expect(
      topicsOf(
        zoned,
        zoned.battery.findIndex(({ name }) => name === "A rack is lost"),
      )[0].replicas[0],
    ).toEqual([1, 3, 2]);
    expect(curesOf(zoned)).toEqual(["3 racks, with replicas spread over them"]);
  });

  test("runs the Java client with a Spring application's settings", async () => {
    const files = { "application.yml": "spring: { kafka: { producer: { acks: all, retries: 7 } } }\n" };
    const { battery } = await campaignOf(files, { replicationFactor: 3, minIsr: 2, unclean: false });
    expect(battery[0].plan.producers.filter(({ client }) => client === "java")).toMatchObject([
      { acks: "all", retries: 7, idempotent: true },
    ]);
  });

  test("groups thousands of topics by their settings", async () => {
    const lines = Array.from(
      { length: 5000 },
      (_, index) => `${CREATE.replace("orders", `t${index}`)} --config min.insync.replicas=${1 + (index % 2)}`,
    );
    const campaign = await campaignOf({ "topics.sh": lines.join("\n") }, { acks: "all", unclean: false });
    expect(campaign.trial.cases.map(({ topics }) => topics.length)).toEqual([2500, 2500, 0]);
    expect(topicsOf(campaign)).toHaveLength(3);
  });
});

test("with no replication factor to go by, verify exits 3 and names the flag", async () => {
  expect(await cli(["verify", "--acks", "all"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("--replication-factor"),
  });
});

describe("a copy that would be sturdier than the real cluster cannot pass", () => {
  const voters = "controller.quorum.voters=1@a:9093,2@b:9093,3@c:9093";
  const cluster = (racks, extra = "") =>
    Object.fromEntries(
      racks.map((rack, index) => [
        `node-${index + 1}.properties`,
        `process.roles=broker${index < 3 ? ",controller" : ""}\nnode.id=${index + 1}\n${voters}\nlog.dirs=/d\n${rack && `broker.rack=${rack}`}\n${extra}\n`,
      ]),
    );
  const described = (name, replicas, configs) =>
    `Topic: ${name}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: ${configs}\n\tTopic: ${name}\tPartition: 0\tLeader: 1\tReplicas: ${replicas}\tIsr: ${replicas}\n`;
  const gapsOf = async (files, flags, mirrorFlags) =>
    (await campaignOf(files, { ...SAFE, kafka: "4.3.2", ...flags }, mirrorFlags)).trial.gaps;

  test("a faithful copy has no gap", async () => {
    expect(await gapsOf(cluster([..."abcabc"]))).toEqual([]);
  });

  test.each([
    ["the voters share a rack", cluster([..."aaabbc"]), {}, {}, /most of your controllers/],
    ["Kafka does not know the racks", cluster(Array(6).fill("")), {}, { racks: 3 }, /no broker\.rack/],
    ["this version ignores unclean election", {}, { unclean: true, kafka: "3.7.2" }, {}, /KRaft ignores/],
    [
      "the offsets topic is crowded",
      { ...cluster([..."abcabc"]), "t.txt": described("__consumer_offsets", "1,4,2", "") },
      {},
      {},
      /offsets topic has replicas crowded/,
    ],
    [
      "the offsets topic has min ISR 3",
      {
        ...cluster([..."abc"], "min.insync.replicas=2"),
        "t.txt": described("__consumer_offsets", "1,2,3", "min.insync.replicas=3"),
      },
      {},
      {},
      /min ISR of 3/,
    ],
  ])("%s", async (_, files, flags, mirrorFlags, gap) => {
    expect(await gapsOf(files, flags, mirrorFlags)).toEqual([expect.stringMatching(gap)]);
  });

  test("with no version, roles that differ on min ISR are tried both ways", async () => {
    const files = {
      "b.properties": node(1, "broker"),
      "c.properties": node(9, "controller", "min.insync.replicas=2"),
      "topics.sh": CREATE,
    };
    const [{ settle, variants }] = (await campaignOf(files, { acks: "all" })).trial.cases;
    expect([settle, variants.map(({ client }) => client)]).toEqual(["--kafka", ["rf3-isr1-all", "rf3-isr2-all"]]);
  });

  test("a new default min ISR is not advised where it would stop the offsets topic", async () => {
    const editsWith = async (factor) => {
      const files = { ...cluster(["", "", ""], `offsets.topic.replication.factor=${factor}`), "topics.sh": CREATE };
      return (await campaignOf(files, { acks: "all" })).trial.cases[0].variants[0].cures[0].edits.map(
        ({ file }) => file,
      );
    };
    expect(await editsWith(3)).toContain("node-1.properties");
    expect(await editsWith(2)).not.toContain("node-1.properties");
  });
});
