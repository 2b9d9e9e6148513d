import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { ONE_NODE, runText } from "../support/docker.ts";

test("a wrong expectation exits 1, and the run still reads back", async () => {
  const { code, stdout, scenario, folder } = await runText(`${ONE_NODE}
steps:
  - { expect: { safe: NotEnoughReplicas }, within: 1s }
`);
  expect(code).toBe(1);
  expect(scenario.reasons).toEqual(["step 1: safe expected NotEnoughReplicas, and saw acked"]);
  expect(scenario.producers.safe).toMatchObject({ lost: 0, durability: "not exposed" });
  expect(stdout).not.toContain("\u001b[");

  const checked = await cli(["check", folder, "--json"]);
  expect(checked.code).toBe(1);
  expect(JSON.parse(checked.stdout).scenarios).toEqual([scenario]);
});

test("a fault that drops no packet is not applied, and exits 2", async () => {
  const { code, scenario } = await runText(`${ONE_NODE}
steps:
  - throttle: { target: 1, rate: 100MB }
  - expect: { safe: acked }
`);
  expect(code).toBe(2);
  expect(scenario.reasons[0]).toMatch(/^step 1: the fault was not applied/);
  expect(scenario.steps.map(({ status }) => status)).toEqual(["unfinished", "not run"]);
  expect(scenario.producers.safe.durability).toBe("not exposed");
});

test("loss that was not expected exits 1, even though a later fault was not applied", async () => {
  const { code, scenario } = await runText(`
cluster: { brokers: 1, controllers: combined }
topics: { orders: { replicationFactor: 1 } }
producers: { safe: { topic: orders, rate: 0 } }
steps:
  - write: { safe: 20 }
  - { powerLoss: { target: 1, bytes: 200 }, settle: false }
  - kill: 1
`);
  expect(code).toBe(1);
  // Each record is a batch of 170 bytes, so the cut takes one whole and tears another.
  expect(scenario.producers.safe).toMatchObject({ acked: 20, found: 18, lost: 2, unexpectedLoss: true });
  expect(scenario.losses).toMatchObject([{ cause: "unsynced-data", offsets: [18, 19] }]);
  expect(scenario.reasons.join()).toContain("broker 1 was already down");
});

test("a broker that will not start is reported in Kafka's own words, and no secret is stored", async () => {
  const { code, stdout, folder } = await runText(`
cluster:
  brokers: 1
  controllers: combined
  config: { delegation.token.secret.key: tuesday-hunter2, replica.lag.time.max.ms: soon }
topics: { orders: { replicationFactor: 1 } }
producers: { safe: { topic: orders } }
`);
  expect(code).toBe(4);
  expect(stdout).toContain("Invalid value soon for configuration replica.lag.time.max.ms");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain("1.log");
  for (const { parentPath, name } of files)
    expect(readFileSync(join(parentPath, name), "utf8")).not.toContain("hunter2");
});

test("a topic config that Kafka refuses is reported in its own words", async () => {
  const { code, stdout } = await runText(
    ONE_NODE.replace("replicationFactor: 1", "replicationFactor: 1, config: { min.isr: 2 }"),
  );
  expect(code).toBe(4);
  expect(stdout).toContain("Kafka refused topic orders: Unknown topic config name: min.isr");
});
