// The baseline: the harness's own containers and image, with Kafka's stock JVM flags and timers.
import { text } from "node:stream/consumers";
import { CONFIG_PATH, identity, NODE_FOLDER, PORTS, toProperties } from "../dist/cluster/config.js";
import { prepareImage } from "../dist/cluster/image.js";
import { javaArguments, loggingFiles } from "../dist/cluster/java.js";
import { findEngine } from "../dist/docker/engine.js";
import { copyIn } from "../dist/docker/files.js";
import { ensureToolboxImage } from "../dist/docker/images.js";
import { newGroup } from "../dist/docker/labels.js";
import { execIn, logsOf } from "../dist/docker/output.js";
import { removeGroup } from "../dist/docker/sweep.js";
import { startToolbox } from "../dist/docker/toolbox.js";
import { nodesOf } from "../dist/model/nodes.js";
import { defineScenario } from "../dist/scenario/load.js";
import { waitUntil } from "../dist/wait.js";
import { progress } from "./support.mjs";

/** What Kafka's start-up scripts give every JVM. */
const STOCK_FLAGS = [
  "-server",
  "-XX:+UseG1GC",
  "-XX:MaxGCPauseMillis=20",
  "-XX:InitiatingHeapOccupancyPercent=35",
  "-XX:+ExplicitGCInvokesConcurrent",
  "-XX:MaxInlineLevel=15",
];
const TOOL_FLAGS = ["-Xmx256M", ...STOCK_FLAGS];
const SERVER_FLAGS = ["-Xmx1G", "-Xms1G", ...STOCK_FLAGS];
const CLUSTER_ID = "a2Fma2EtY2hhb3MtYmFzZQ";

/** Three brokers and a controller on the default version. */
export async function defaultSetting() {
  const { cluster: plan } = defineScenario({ topics: { orders: {} }, producers: { safe: { topic: "orders" } } });
  const engine = await findEngine(progress);
  return { engine, plan, image: await prepareImage(engine, plan, progress) };
}

export async function until(what, holds) {
  const obstacle = await waitUntil(async () => ((await holds()) ? undefined : what), {
    timeoutMs: 120_000,
    intervalMs: 200,
  });
  if (obstacle) throw new Error(`The baseline never saw ${obstacle}.`);
}

/** Calls `use` once every node has started. */
export async function withStockCluster({ engine, plan, image }, use) {
  const group = newGroup();
  const java = (flags, command) =>
    ["java", ...javaArguments(flags, command, image.kafka)].map((word) => `'${word}'`).join(" ");
  const format = ["kafka.tools.StorageTool", "format", "-g", "-t", CLUSTER_ID, "-c", CONFIG_PATH];
  const script = `${java(TOOL_FLAGS, format)} && exec ${java(SERVER_FLAGS, ["kafka.Kafka", CONFIG_PATH])}`;
  const toolboxImage = await ensureToolboxImage(engine, progress);
  await engine.docker.createNetwork({ Name: group.name, Labels: group.labels });
  try {
    const nodes = await Promise.all(
      nodesOf(plan).map(async (spec) => {
        const name = `${group.name}-${spec.id}`;
        const parts = { image: toolboxImage, group, name, ports: [PORTS.client], volumePath: NODE_FOLDER };
        return { spec, toolbox: await startToolbox(engine, parts) };
      }),
    );
    const voters = nodes
      .filter(({ spec }) => spec.controller)
      .map(({ spec, toolbox }) => ({ id: spec.id, ...toolbox }));
    const starting = nodes.map(async ({ spec, toolbox: { ip, container: box } }) => {
      const config = toProperties(identity(spec, { ip, client: `${ip}:${PORTS.client}`, voters }));
      await copyIn(box, { ...loggingFiles("INFO", "err"), [CONFIG_PATH]: config });
      const shared = `container:${box.id}`;
      const container = await engine.docker.createContainer({
        Image: image.id,
        Entrypoint: ["sh", "-c", script],
        Labels: group.labels,
        HostConfig: { NetworkMode: shared, PidMode: shared, VolumesFrom: [box.id] },
      });
      await container.start();
      await until(`node ${spec.id} start`, async () => (await logsOf(container)).includes("Kafka Server started"));
      return [spec.id, container];
    });
    const containers = new Map(await Promise.all(starting));

    /** Runs one of Kafka's command-line tools beside broker 1, and returns all that it printed. */
    const tool = (name, args, input = "true") => {
      const command = [`org.apache.kafka.tools.${name}`, "--bootstrap-server", `127.0.0.1:${PORTS.client}`, ...args];
      return execIn(containers.get(1), ["sh", "-c", `${input} | ${java(TOOL_FLAGS, command)} 2>&1`], text);
    };
    return await use({ containers, tool });
  } finally {
    await removeGroup(engine, group.name);
  }
}
