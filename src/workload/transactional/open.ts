import type { Cluster } from "../../cluster/cluster.ts";
import { NODE_FOLDER, toProperties } from "../../cluster/config.ts";
import { javaContainer } from "../../cluster/java.ts";
import { clientArguments, imageOfClient, ownClasses } from "../../cluster/java-clients.ts";
import type { SetupProgress } from "../../docker/progress.ts";
import { type Config, clientName, isJava } from "../../model/plan.ts";
import type { WireEventBody } from "../../model/wire.ts";
import { reachFromContainers } from "../../recorder/reach.ts";
import { isBeyondWrites, isFailedAttempt } from "../attempts.ts";
import type { ClientContext } from "../client.ts";
import { KafkajsDriver } from "../kafkajs/driver.ts";
import { librdkafkaProgram } from "../librdkafka.ts";
import type { ClientProcess } from "../verifiable/client-process.ts";
import { inContainer } from "../verifiable/launch.ts";
import { type TransactionalPlan, TransactionalProducer } from "./producer.ts";
import { ProgramDriver } from "./program-driver.ts";
import { RecordWriter } from "./writer.ts";

const CONFIG_PATH = `${NODE_FOLDER}/producer.config`;

export async function openTransactional(
  plan: TransactionalPlan,
  index: number,
  context: ClientContext,
  cluster: Cluster,
  progress: SetupProgress,
): Promise<TransactionalProducer> {
  const writer = new RecordWriter(plan, index, context);
  const [who, subscriber] = [{ client: plan.name, instance: 1 }, writer.sends];
  if (plan.client === "kafkajs") {
    const { addresses } = await context.recorder.open(who, { subscriber, keeps: isBeyondWrites });
    return new TransactionalProducer(plan, context, writer, new KafkajsDriver(plan, addresses));
  }
  const { bootstrapServers } = await context.recorder.open(who, {
    subscriber,
    keeps: (event: WireEventBody) => isBeyondWrites(event) || isFailedAttempt(event),
    reach: await reachFromContainers(cluster.engine, cluster.group.name),
  });
  const config = {
    ...plan.config,
    "bootstrap.servers": bootstrapServers.join(),
    "transactional.id": plan.transaction.id,
    "transaction.timeout.ms": String(plan.transaction.timeoutMs),
  };
  const label = `The ${clientName(plan.client)} client of producer ${plan.name}`;
  const driver = new ProgramDriver(label, () => launch(plan, config, cluster, progress));
  return new TransactionalProducer(plan, context, writer, driver);
}

async function launch(
  { client }: TransactionalPlan,
  config: Config,
  cluster: Cluster,
  progress: SetupProgress,
): Promise<ClientProcess> {
  const { engine } = cluster;
  const input = { OpenStdin: true, StdinOnce: true };
  if (!isJava(client)) {
    const { options, files } = await librdkafkaProgram(engine, "driven_producer.py", [CONFIG_PATH], progress);
    return inContainer({ ...options, ...input }, { ...files, [CONFIG_PATH]: JSON.stringify(config) }, cluster);
  }
  const image = await imageOfClient(engine, client, cluster.image, progress);
  const options = javaContainer(image.tunedId, clientArguments(image, ["DrivenProducer", CONFIG_PATH]));
  const files = { ...(await ownClasses(engine, image, progress)), [CONFIG_PATH]: toProperties(config) };
  return inContainer({ ...options, ...input }, files, cluster);
}
