import { text } from "node:stream/consumers";
import type Docker from "dockerode";
import { fingerprint } from "../docker/cache.ts";
import type { Engine } from "../docker/connect.ts";
import { brokerImageName, ensureBrokerImage, ensureImage, ensurePulled } from "../docker/images.ts";
import { GROUP_LABEL, IMAGE_LABEL } from "../docker/labels.ts";
import { execIn, logsOf } from "../docker/output.ts";
import type { Progress } from "../docker/progress.ts";
import { HarnessError, messageOf } from "../model/errors.ts";
import type { ClusterPlan } from "../model/plan.ts";
import { waitUntil } from "../wait.ts";
import { CONFIG_PATH, PORTS } from "./config.ts";
import { ARCHIVE_KINDS, CLASS_ARCHIVE, JAR_FOLDERS, javaArguments, lastWords, QUICK_START_FLAGS } from "./java.ts";
import { loneNodeConfig, outputOf, withJava } from "./one-off.ts";
import { formattedStorage, storageOf } from "./storage.ts";

const VERSION_LABEL = "kafka-chaos.kafka";
const ARCHIVE_LABEL = "kafka-chaos.archive";
const REHEARSAL_TIMEOUT_MS = 120_000;

export interface BrokerImage {
  name: string;
  id: string;
  kafka: string;
  /** The same image plus an archive of the classes that a broker loads, which halves its start. */
  tunedId: string;
  /** The JVM flag that reads that archive. */
  archiveFlag: string;
}

type PlainImage = Pick<BrokerImage, "name" | "id" | "kafka">;

export async function prepareImage(
  engine: Engine,
  { kafka, image }: Pick<ClusterPlan, "kafka" | "image">,
  progress: Progress,
): Promise<BrokerImage> {
  const name = image ?? brokerImageName(engine, kafka);
  const { Id } = await (image ? ensurePulled(engine, image, progress) : ensureBrokerImage(engine, kafka, progress));
  const tag = fingerprint(Id, JSON.stringify(ARCHIVE_KINDS), ...javaArguments(QUICK_START_FLAGS, []));
  const tuned = await ensureImage(engine, `kafka-chaos/tuned:${tag}`, progress, async () => {
    progress.notify(`Tuning ${name} to start quickly`);
    await tune(engine, { name, id: Id, kafka: await versionIn(engine, name, progress.signal) }, tag, progress.signal);
  });
  const { [VERSION_LABEL]: version = kafka, [ARCHIVE_LABEL]: archiveFlag = "-Xshare:auto" } = tuned.Config.Labels;
  return { name, id: Id, kafka: version, tunedId: tuned.Id, archiveFlag };
}

async function versionIn(engine: Engine, image: string, signal: AbortSignal): Promise<string> {
  const args = javaArguments(QUICK_START_FLAGS, ["kafka.Kafka", "--version"]);
  const output = await withJava(engine, { image, args }, (container) => outputOf(container, signal)).catch((error) => {
    signal.throwIfAborted();
    const lacksJava = /executable file not found|no such file/i.test(messageOf(error));
    throw new HarnessError(
      `${image} holds no Kafka that can be run: ${lacksJava ? "it has no java" : messageOf(error)}`,
      `An image needs java on its PATH, and Kafka's jars in one of ${JAR_FOLDERS.join(", ")}.`,
    );
  });
  const version = parseVersion(output);
  if (!version) throw new HarnessError(`${image} holds no Kafka from 3.7 on: it reports "${lastWords(output)}".`);
  return version;
}

/** Confluent numbers its builds four majors ahead, and their patch numbers do not follow Apache's. */
export function parseVersion(output: string): string | undefined {
  const [, major = "0", minor, patch, vendor] = /^(\d+)\.(\d+)\.(\d+)(-c(?:cs|e))?/m.exec(output) ?? [];
  const apacheMajor = Number(major) - (vendor ? 4 : 0);
  if (apacheMajor < 3 || (apacheMajor === 3 && Number(minor) < 7)) return undefined;
  return `${apacheMajor}.${minor}.${vendor ? 0 : patch}`;
}

/** Rehearses a lone broker, has its JVM archive the classes that it used, and keeps the outcome as an image. */
async function tune(engine: Engine, image: PlainImage, tag: string, signal: AbortSignal) {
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
    [`${CLASS_ARCHIVE}.folder`]: "",
  };
  const command = ["kafka.Kafka", CONFIG_PATH, "--override", `log.dirs=${folder}/data`];
  for (const kind of ARCHIVE_KINDS) {
    const args = javaArguments([...QUICK_START_FLAGS, ...kind.write], command, image.kafka);
    const labels = `${GROUP_LABEL}="" ${IMAGE_LABEL}=true ${VERSION_LABEL}=${image.kafka} ${ARCHIVE_LABEL}="${kind.read}"`;
    try {
      return await withJava(engine, { image: image.id, args, files }, async (container) => {
        await exercise(container, image, signal);
        await container.commit({ repo: "kafka-chaos/tuned", tag, changes: `LABEL ${labels}` });
      });
    } catch (error) {
      if (signal.aborted || kind === ARCHIVE_KINDS.at(-1)) throw error;
    }
  }
}

async function exercise(container: Docker.Container, { name, kafka }: PlainImage, signal: AbortSignal) {
  const started = async () => {
    const [log, { State }] = await Promise.all([logsOf(container), container.inspect()]);
    if (!State.Running) throw new HarnessError(`Kafka does not start in ${name}:\n${lastWords(log)}`);
    return log.includes("Kafka Server started") ? undefined : `Kafka did not start in ${name}:\n${lastWords(log)}`;
  };
  const obstacle = await waitUntil(started, { timeoutMs: REHEARSAL_TIMEOUT_MS, intervalMs: 250, signal });
  if (obstacle) throw new HarnessError(obstacle);

  const common = ["--bootstrap-server", `127.0.0.1:${PORTS.client}`, "--topic", "rehearsal", "--max-messages", "3"];
  for (const tool of [["VerifiableProducer"], ["VerifiableConsumer", "--group-id", "rehearsal"]]) {
    const args = javaArguments(
      QUICK_START_FLAGS,
      [`org.apache.kafka.tools.${tool[0]}`, ...tool.slice(1), ...common],
      kafka,
    );
    // An image without Kafka's tools only gets a smaller archive.
    await execIn(container, ["java", ...args], text).catch(() => {});
    signal.throwIfAborted();
  }
  await container.stop({ t: REHEARSAL_TIMEOUT_MS / 1000, signal: "SIGTERM" });
}
