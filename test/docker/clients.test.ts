import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT, scratch } from "../support/cli.ts";
import { engine, runText } from "../support/docker.ts";

const withClient = (client, partitions = 1) => `
cluster: { brokers: 1, controllers: combined }
topics: { orders: { replicationFactor: 1, partitions: ${partitions} } }
producers: { app: { topic: orders, rate: 50, client: ${JSON.stringify(client)} } }
steps: [{ wait: 1s }, { expect: { app: acked } }]
`;
const unreliable = (flaw) =>
  withClient({ command: [process.execPath, join(ROOT, "test/fixtures/clients/unreliable.mjs"), flaw] });

test("a client that reports a record it never sent is caught, and one it never reported is unknown", async () => {
  const { code, scenario } = await runText(unreliable("lies"));
  expect(code).toBe(1);
  expect(scenario.losses).toMatchObject([{ producer: "app", count: 1, cause: "client" }]);
  expect(scenario.producers.app).toMatchObject({ lost: 1, unknown: 1, unknownFound: 1, errors: { UNREPORTED: 1 } });
  expect(scenario.violations).toEqual([]);
});

test.each([
  ["crashes", /stopped early: it exited with code 1\n.*out of cheese/],
  ["babbles", /not one of VerifiableProducer's: "Segmentation fault/],
])("a client that %s is an error", async (flaw, reason) => {
  const { code, scenario } = await runText(unreliable(flaw));
  expect([code, scenario.reasons[0]]).toEqual([4, expect.stringMatching(reason)]);
});

test("a command runs in an image", async () => {
  const command = [
    "java",
    "-cp",
    "/opt/kafka/libs/*",
    "-Dlog4j2.level=OFF",
    "org.apache.kafka.tools.VerifiableProducer",
  ];
  const { code, stdout, scenario } = await runText(
    withClient({ name: "own", image: (await engine()).brokerImage, command }),
  );
  expect(code, stdout).toBe(0);
  expect(scenario.producers.app).toMatchObject({ client: "own", lost: 0, unknown: 0 });
});

test("the Java client of Kafka 3.9 writes to every partition", async () => {
  const { code, stdout, scenario } = await runText(withClient("java", 5), ["--kafka", "3.9.2"]);
  expect(code, stdout).toBe(0);
  expect(scenario.producers.app).toMatchObject({ client: "java", idempotent: true, lost: 0, unknown: 0 });
  expect(scenario.steps[1].writes.app.last).toEqual(Array(5).fill("acked"));
});

test("the librdkafka example runs as its instructions say", async () => {
  const cwd = scratch();
  cpSync(join(ROOT, "examples/librdkafka"), cwd, { recursive: true, filter: (path) => !path.includes(".venv") });
  execFileSync("python3", ["-m", "venv", ".venv"], { cwd });
  execFileSync(join(cwd, ".venv/bin/pip"), ["install", "--quiet", "-r", "requirements.txt"], { cwd, stdio: "pipe" });

  const { code, stdout } = await cli(["run", "comparison.yaml", "--output", "out"], { cwd });
  expect(code, stdout).toBe(0);
  const [{ losses }] = JSON.parse(readFileSync(join(cwd, "out/result.json"), "utf8")).scenarios;
  expect([...new Set(losses.map(({ producer, cause }) => `${producer}: ${cause}`))].sort()).toEqual([
    "java-acks1: unreplicated-write",
    "kafkajs-acks1: unreplicated-write",
    "kafkajs-idempotent: client",
    "librdkafka-acks1: unreplicated-write",
  ]);
});
