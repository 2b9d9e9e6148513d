import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli, scratch } from "../../support/cli.ts";
import { FIXTURES, fixture } from "./support.ts";

const inspect = (args, options) => cli(["inspect", ...args], { cwd: FIXTURES, ...options });

test("shows each value beside its source, and like topics together", async () => {
  const { code, stdout } = await inspect(["topics.sh", "server.properties", "producer.properties"]);
  expect(code).toBe(0);
  expect(stdout).toContain("2 topics: crossings-north, crossings-south");
  expect(stdout).toMatch(/Topic gate-scans\n(.*\n)+ +min ISR +2 +server.properties:10, inherited/);
  expect(stdout).toMatch(/brokers +unknown +one broker's config does not tell/);
});

test("reads standard input, and keeps warnings out of the JSON's stream", async () => {
  const { stdout, stderr } = await inspect(["-", "--json"], { input: fixture("application.yml") });
  expect(JSON.parse(stdout).producers[0].acks).toEqual({ value: "1", origin: "file", source: "(standard input):23" });
  expect(stderr).toMatch(/^warning: .*profile local/);
});

test("flags alone make one topic and one producer", async () => {
  const { topics, producers } = JSON.parse((await inspect(["--json", "--min-isr", "2", "--acks", "-1"])).stdout);
  expect(producers).toMatchObject([{ acks: { value: "all", origin: "flag", source: "--acks" } }]);
  expect(Object.values(topics)).toMatchObject([
    { minInsyncReplicas: { value: 2 }, replicationFactor: { value: null }, uncleanLeaderElection: { value: false } },
  ]);
});

test.each([
  [["--unclean", "strimzi.yaml"], true],
  [["--unclean", "false", "strimzi.yaml"], false],
  [["strimzi.yaml", "--no-unclean"], false],
])("takes %j", async (args, unclean) => {
  const { topics } = JSON.parse((await inspect(["--json", ...args])).stdout);
  expect(topics.Gate_Scans.uncleanLeaderElection).toMatchObject({ value: unclean, origin: "flag" });
});

test.each([
  [[], "Nothing to read"],
  [["gone.yaml"], "gone.yaml: no such file"],
  [["--min-isr", "0"], "1 or more"],
  [["--kafka", "2.8"], "not a supported Kafka version"],
  [["--bootstrap-server", "me:fixture-secret@127.0.0.1"], "must be HOST:PORT"],
  [["--command-config", "producer.properties"], "--bootstrap-server"],
  [["strimzi.yaml", "--spring-profile", "live"], "no Spring Boot file"],
])("exits 3 on %j", async (args, message) => {
  const { code, stdout, stderr } = await inspect(args);
  expect({ code, stdout }).toEqual({ code: 3, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/fixture-secret|^\s+at /m);
});

describe("a live cluster", () => {
  async function inspectServer(onConnection, clientConfig = "") {
    const server = createServer((socket) => onConnection(socket.on("error", () => {}))).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const args = ["--bootstrap-server", `127.0.0.1:${server.address().port}`, "--command-config", "client"];
    return inspect(args, { cwd: scratch({ client: clientConfig }) });
  }

  test.each([
    ["hangs up", (socket) => socket.destroy()],
    ["speaks another protocol", (socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")],
  ])("that %s is an error with a way forward", async (_, onConnection) => {
    const { code, stderr } = await inspectServer(onConnection);
    expect(code).toBe(4);
    expect(stderr).toMatch(/^Cannot read the cluster at 127.0.0.1:\d+: .*\n.*security.protocol/);
  });

  test.each([
    ["sasl.password=fixture-secret", "security.protocol is missing"],
    ["security.protocol=SASL_SSL\nsasl.mechanism=GSSAPI", "client:2: sasl.mechanism must be"],
    [
      "security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.jaas.config=x password=fixture-secret;",
      "client:3: the SASL user",
    ],
    [
      "security.protocol=SSL\nssl.truststore.location=client\nssl.truststore.password=fixture-secret",
      "client:2: the truststore",
    ],
  ])("is not contacted with %j", async (clientConfig, message) => {
    let connections = 0;
    const { code, stderr } = await inspectServer((socket) => socket.destroy(void connections++), clientConfig);
    expect({ code, connections }).toEqual({ code: 3, connections: 0 });
    expect(stderr).toContain(message);
    expect(stderr).not.toContain("fixture-secret");
  });
});
