import { generateKeyPairSync, randomUUID } from "node:crypto";
import { ConfigResourceTypes, createTopicsV7 } from "@platformatic/kafka";
import type Docker from "dockerode";
import forge from "node-forge";
import pRetry from "p-retry";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect } from "../../src/docker/connect.ts";
import { copyIn } from "../../src/docker/files.ts";
import { type Address, withConnection } from "../../src/profile/live/connect.ts";
import { askConfigs } from "../../src/profile/live/requests.ts";
import { cli, scratch } from "../support/cli.ts";

const HOME = "/var/inspect-live";
const PORT = "9094/tcp";
const PASSWORDS = { plain: "plain-test-secret", scram: "scram-test-secret", store: "store-test-secret" };
const Labels = { "kafka-chaos.test": "inspect-live" };

const SERVER_PROPERTIES = `
process.roles=broker,controller
node.id=7
broker.rack=north
log.dirs=${HOME}/data
controller.quorum.voters=7@127.0.0.1:9093
controller.listener.names=CONTROLLER
inter.broker.listener.name=INSIDE
listeners=INSIDE://127.0.0.1:9092,CONTROLLER://127.0.0.1:9093,OUTSIDE://:9094
listener.security.protocol.map=INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT,OUTSIDE:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=${HOME}/identity.pem
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.outside.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\
  user_ann="${PASSWORDS.plain}";
listener.name.outside.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
log.cleaner.dedupe.buffer.size=2097152
min.insync.replicas=2
log.flush.interval.messages=500
offsets.topic.replication.factor=1
`;

function selfSigned(host) {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
  const privateKey = forge.pki.privateKeyFromPem(key);
  const certificate = forge.pki.createCertificate();
  const name = [{ name: "commonName", value: "inspect-live" }];
  const day = 24 * 60 * 60 * 1000;
  certificate.serialNumber = "01";
  certificate.publicKey = forge.pki.setRsaPublicKey(privateKey.n, privateKey.e);
  certificate.validity = { notBefore: new Date(Date.now() - day), notAfter: new Date(Date.now() + day) };
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.setExtensions([{ name: "subjectAltName", altNames: [{ type: 7, ip: host }] }]);
  certificate.sign(privateKey, forge.md.sha256.create());
  const store = forge.pkcs12.toPkcs12Asn1(null, [certificate], PASSWORDS.store, { friendlyName: "ca" });
  return {
    key,
    pem: forge.pki.certificateToPem(certificate),
    pkcs12: Buffer.from(forge.asn1.toDer(store).getBytes(), "binary"),
  };
}

const identity = selfSigned("127.0.0.1");
let network: Docker.Network;
let container: Docker.Container;
let address: Address;

/** The image may have no shell, so each start takes its arguments from a file. */
async function startJava(...args) {
  const jvm = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"];
  await copyIn(container, { [`${HOME}/arguments`]: [...jvm, ...args].join("\n") });
  await container.start();
}

function asAdmin(work) {
  const security = {
    tls: { ca: identity.pem },
    sasl: { mechanism: "PLAIN", username: "ann", password: PASSWORDS.plain },
  };
  const attempt = () => withConnection(address, security, AbortSignal.timeout(20_000), work);
  return pRetry(attempt, { retries: 120, factor: 1, minTimeout: 1000 });
}

beforeAll(async () => {
  const { dockerHost, brokerImage } = JSON.parse((await cli(["doctor", "--json"])).stdout);
  const { docker } = await connect(dockerHost);
  network = await docker.createNetwork({ Name: `kafka-chaos-test-${randomUUID()}`, Labels });
  container = await docker.createContainer({
    Image: brokerImage,
    Entrypoint: ["java"],
    Cmd: ["-cp", "/opt/kafka/libs/*", `@${HOME}/arguments`],
    Labels,
    ExposedPorts: { [PORT]: {} },
    HostConfig: { NetworkMode: network.id, PortBindings: { [PORT]: [{ HostIp: "127.0.0.1" }] } },
  });
  const config = `${HOME}/server.properties`;
  await copyIn(container, { [config]: SERVER_PROPERTIES, [`${HOME}/identity.pem`]: identity.key + identity.pem });

  const user = `SCRAM-SHA-512=[name=bob,password=${PASSWORDS.scram}]`;
  await startJava(
    "kafka.tools.StorageTool",
    "format",
    "-t",
    "aW5zcGVjdC1saXZlLXRlcw",
    "-c",
    config,
    "--add-scram",
    user,
  );
  expect(await container.wait()).toMatchObject({ StatusCode: 0 });
  await startJava("kafka.Kafka", config);
  address = { host: "127.0.0.1", port: Number((await container.inspect()).NetworkSettings.Ports[PORT][0].HostPort) };

  const topic = (name, configs) => ({ name, numPartitions: 2, replicationFactor: 1, assignments: [], configs });
  const own = [
    { name: "min.insync.replicas", value: "1" },
    { name: "unclean.leader.election.enable", value: "true" },
  ];
  await asAdmin((connection) =>
    createTopicsV7.api.async(connection, [topic("own", own), topic("plain", [])], 15_000, false),
  );
  await asAdmin(async (connection) => {
    const query = { resourceType: ConfigResourceTypes.TOPIC, names: ["own", "plain"], keys: ["flush.ms"] };
    expect((await askConfigs(connection, query)).size).toBe(2);
  });
});

afterAll(async () => {
  await container?.remove({ force: true, v: true });
  await network?.remove();
});

async function inspect(...clientConfig) {
  const cwd = scratch({
    "ca.pem": identity.pem,
    "ca.p12": identity.pkcs12,
    "client.properties": ["security.protocol=SASL_SSL", ...clientConfig].join("\n"),
  });
  const args = ["--bootstrap-server", `${address.host}:${address.port}`, "--command-config", "client.properties"];
  const outcome = await cli(["inspect", "--json", ...args], { cwd });
  expect(outcome.stdout + outcome.stderr).not.toContain("test-secret");
  return outcome;
}

const TRUST_PEM = "ssl.truststore.location=ca.pem";
const TRUST_PKCS12 = `ssl.truststore.location=ca.p12\nssl.truststore.password=${PASSWORDS.store}`;
const plain = (password) =>
  `sasl.mechanism=PLAIN\nsasl.jaas.config=PlainLoginModule required username="ann" password="${password}";`;
const scram = (password) => `sasl.mechanisms=SCRAM-SHA-512\nsasl.username=bob\nsasl.password=${password}`;

test.each([
  ["PLAIN and a PEM truststore", plain(PASSWORDS.plain), TRUST_PEM],
  ["SCRAM and a PKCS12 truststore", scram(PASSWORDS.scram), TRUST_PKCS12],
])("reads a cluster with %s", async (_, ...clientConfig) => {
  const { code, stdout, stderr } = await inspect(...clientConfig);
  expect(code, stderr).toBe(0);
  const seen = (value) => ({ value, origin: "cluster" });
  expect(JSON.parse(stdout)).toMatchObject({
    cluster: {
      brokerIds: seen([7]),
      racks: seen(["north"]),
      controllers: seen(1),
      combined: seen(true),
      kafkaVersion: seen(expect.stringMatching(/^\d+\.\d+$/)),
      elr: seen(true),
    },
    internal: { offsetsReplicationFactor: seen(1) },
    roles: { minInsyncReplicas: { givenTo: "cluster" } },
    topics: {
      own: {
        replicas: seen([[7], [7]]),
        minInsyncReplicas: { value: 1, inherited: false },
        uncleanLeaderElection: seen(true),
      },
      plain: { minInsyncReplicas: { value: 2, inherited: true }, flushMessages: { value: 500, inherited: true } },
    },
  });
});

test.each([
  ["a wrong PLAIN password", "authentication failed", plain("wrong-test-secret"), TRUST_PEM],
  ["a wrong SCRAM password", "authentication failed", scram("wrong-test-secret"), TRUST_PEM],
  ["no truststore", "certificate is not trusted", plain(PASSWORDS.plain)],
])("explains %s", async (_, message, ...clientConfig) => {
  expect(await inspect(...clientConfig)).toEqual({ code: 4, stdout: "", stderr: expect.stringContaining(message) });
});
