import { text } from "node:stream/consumers";
import type Docker from "dockerode";
import type { Engine } from "../docker/connect.ts";
import { GROUP_LABEL, IMAGE_LABEL } from "../docker/labels.ts";
import { execIn, logsOf } from "../docker/output.ts";
import { HarnessError } from "../model/errors.ts";
import { waitUntil } from "../wait.ts";
import { CONFIG_PATH, PORTS } from "./config.ts";
import {
  ARCHIVE_FOLDER,
  ARCHIVE_KINDS,
  type ArchiveKind,
  archiveFlags,
  javaArguments,
  lastWords,
  QUICK_START_FLAGS,
} from "./java.ts";
import { loneNodeConfig, withJava } from "./one-off.ts";
import { formattedStorage, storageOf } from "./storage.ts";

export const TUNED_REPOSITORY = "kafka-chaos/tuned";
export const VERSION_LABEL = "kafka-chaos.kafka";
export const ARCHIVE_LABEL = "kafka-chaos.archive";
const REHEARSAL_TIMEOUT_MS = 120_000;

interface PlainImage {
  name: string;
  id: string;
  kafka: string;
}

/** Rehearses a lone broker, has its JVM archive the classes that it used, and keeps the outcome as an image. */
export async function tune(engine: Engine, image: PlainImage, tag: string, signal: AbortSignal) {
  const storage = await formattedStorage(engine, { imageId: image.id, kafka: image.kafka, controller: true }, signal);
  const folder = "/var/kafka-chaos-rehearsal";
  const settings = { "offsets.topic.replication.factor": "1", "offsets.topic.num.partitions": "1" };
  const files = {
    ...loneNodeConfig(
      { id: 1, broker: true, controller: true },
      { ...settings, "group.initial.rebalance.delay.ms": "0" },
    ),
    // The rehearsal's data must not lie where a node's volume is mounted, or Docker would copy it in.
    ...Object.fromEntries(
      Object.entries(storageOf(1, storage)).map(([path, content]) => [
        path.replace("/var/kafka-chaos", folder),
        content,
      ]),
    ),
    [`${ARCHIVE_FOLDER}/.keep`]: "",
  };
  const command = ["kafka.Kafka", CONFIG_PATH, "--override", `log.dirs=${folder}/data`];
  for (const kind of Object.keys(ARCHIVE_KINDS) as ArchiveKind[]) {
    const args = javaArguments([...QUICK_START_FLAGS, ...archiveFlags(kind, "write", "broker")], command, image.kafka);
    const labels = `${GROUP_LABEL}="" ${IMAGE_LABEL}=true ${VERSION_LABEL}=${image.kafka} ${ARCHIVE_LABEL}=${kind}`;
    try {
      return await withJava(engine, { image: image.id, args, files }, async (container) => {
        await exercise(container, image, kind, signal);
        await container.commit({ repo: TUNED_REPOSITORY, tag, changes: `LABEL ${labels}` });
      });
    } catch (error) {
      if (signal.aborted || kind === "none") throw error;
    }
  }
}

async function exercise(
  container: Docker.Container,
  { name, kafka }: PlainImage,
  kind: ArchiveKind,
  signal: AbortSignal,
) {
  const started = async () => {
    const [log, { State }] = await Promise.all([logsOf(container), container.inspect()]);
    if (!State.Running) throw new HarnessError(`Kafka does not start in ${name}:\n${lastWords(log)}`);
    return log.includes("Kafka Server started") ? undefined : `Kafka did not start in ${name}:\n${lastWords(log)}`;
  };
  const obstacle = await waitUntil(started, { timeoutMs: REHEARSAL_TIMEOUT_MS, intervalMs: 250, signal });
  if (obstacle) throw new HarnessError(obstacle);

  const common = ["--bootstrap-server", `127.0.0.1:${PORTS.client}`, "--topic", "rehearsal", "--max-messages", "3"];
  const tools = [
    [...archiveFlags(kind, "write", "producer"), "org.apache.kafka.tools.VerifiableProducer"],
    ["org.apache.kafka.tools.VerifiableConsumer", "--group-id", "rehearsal"],
  ];
  for (const tool of tools) {
    const args = javaArguments(QUICK_START_FLAGS, [...tool, ...common], kafka);
    // An image without Kafka's tools only gets a smaller archive.
    await execIn(container, ["java", ...args], text).catch(() => {});
    signal.throwIfAborted();
  }
  await container.stop({ t: REHEARSAL_TIMEOUT_MS / 1000, signal: "SIGTERM" });
}
