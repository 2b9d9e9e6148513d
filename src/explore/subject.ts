import { QUICK_CLEANER, QUICK_COMPACTION } from "../model/compaction.ts";
import { UsageError } from "../model/errors.ts";
import type { Plan } from "../model/plan.ts";
import type { Profile } from "../profile/profile.ts";
import { defineScenario, type ScenarioDefinition } from "../scenario/load.ts";
import { clientsOf } from "../verify/clients.ts";
import {
  distinct,
  nameOf,
  type ProducerEntry,
  producerOf,
  type TestedConfig,
  topicConfigOf,
} from "../verify/plan/config.ts";
import { describeTopics, groupsOf, type TopicGroup } from "../verify/plan/groups.ts";
import {
  clusterDefinition,
  type Mirror,
  type MirrorFlags,
  mirrorCluster,
  SAFE_REPLICAS,
} from "../verify/plan/mirror.ts";
import { replicasOf } from "../verify/plan/placement.ts";
import { Remarks } from "../verify/plan/remarks.ts";
import { noteInputs } from "../verify/plan/scope.ts";
import { type Choice, selectionOf } from "../verify/plan/terms.ts";
import { withTransactionLog } from "../verify/plan/transaction-log.ts";
import { clientMovesOf, isClientFault } from "./client-moves.ts";
import type { Topology } from "./cluster-model.ts";
import { generateMoves } from "./generate.ts";
import { type AnyMove, type FaultKind, stepsOf } from "./moves.ts";
import { type Operation, operationMovesOf } from "./operations.ts";
import { consumerFor, consumerOf, hasConsumers, partitionsFor, producerFor, type Workload } from "./workloads.ts";

/** One record a send, so that a loss of one record is known for a narrow race. */
const RATE = 20;
const MAX_CONFIGS = 20;
/** Each takes a JVM. */
const MAX_TRANSACTIONAL_CONFIGS = 5;

/** The cluster and the configs that are explored. */
export interface Subject {
  mirror: Mirror;
  configs: TestedConfig[];
  workloads: readonly Workload[];
  topology: Topology;
  notes: string[];
}

export function subjectOf(
  profile: Profile,
  { workload: workloads = [], ...flags }: MirrorFlags & { workload?: readonly Workload[] },
  faults: readonly FaultKind[],
  diskBrokers: number,
  choice: Choice = {},
): Subject {
  const remarks = new Remarks();
  // Where no consumer runs, the offsets topic is of no concern.
  const isMirrored = hasConsumers(workloads) && profile.internal.offsetsReplicationFactor.value !== undefined;
  const offsetsReplicationFactor = isMirrored
    ? undefined
    : Math.min(SAFE_REPLICAS, profile.cluster.brokers.value ?? SAFE_REPLICAS);
  const plain = mirrorCluster(profile, { offsetsReplicationFactor, ...flags }, remarks);
  const isTransactional = workloads.includes("transactions");
  const mirror = isTransactional ? withTransactionLog(plain, profile, remarks) : plain;
  const groups = searched(groupsOf(profile, plain, selectionOf(profile, choice, remarks), remarks), choice, remarks);
  noteInputs(profile, { ...mirror, compacts: workloads.includes("compacted") }, remarks);
  const unsettled = [...new Set(groups.flatMap(({ flags }) => flags))];
  if (unsettled.length > 0) {
    throw new UsageError(
      "The inputs leave settings unknown, and a finding must not rest on a guess.",
      `Give ${unsettled.join(", and ")}.`,
    );
  }

  const all = distinct(groups.flatMap(({ configs }) => configs.map((it) => ({ ...it, outageMs: undefined }))));
  const configs = all.filter(({ acks }) => (isTransactional ? acks === "all" : acks !== 0));
  const [widest] = configs.toSorted((a, b) => b.replicationFactor - a.replicationFactor);
  if (!widest && isTransactional)
    throw new UsageError("Transactions need acks=all, and no producer has it.", "Give --acks all.");
  if (!widest)
    throw new UsageError(
      "acks=0 acknowledges nothing, so there is no loss to search for.",
      "Give --acks 1 or --acks all.",
    );
  const limit = isTransactional ? MAX_TRANSACTIONAL_CONFIGS : MAX_CONFIGS;
  if (configs.length > limit) {
    throw new UsageError(
      `The inputs hold ${configs.length} configs, and the limit is ${limit}.`,
      "Explore fewer files at once.",
    );
  }
  if (configs.length < all.length)
    remarks.notes.push(
      isTransactional
        ? "Producers without acks=all were left out, as they can have no transactions."
        : "Producers with acks=0 were left out, as they are promised nothing.",
    );
  if (hasConsumers(workloads) && profile.internal.offsetsMinIsr.value === null)
    remarks.notes.push(
      "The inputs do not tell the offsets topic's min ISR, so it was left to the brokers, whose default is 1. Their config sets it, and --min-isr does not.",
    );
  if (workloads.length > 0) remarks.notes.push(`Workloads: ${workloads.join(", ")}.`);

  const cast = { producer: nameOf(widest), workloads };
  const aimless = faults.find((kind) => isClientFault(kind) && clientMovesOf(kind, cast).length === 0);
  if (aimless)
    throw new UsageError(`This workload has nothing that ${aimless} could aim at.`, "Add --workload transactions.");

  const [replicas = []] = replicasOf(widest, mirror.brokers);
  const topology = { ...mirror, replicas, minIsr: widest.minInsyncReplicas, diskBrokers, cast };
  assertProvidedFor(faults, mirror, topology);
  if (generateMoves(0, 1, faults, topology).length === 0) {
    throw new UsageError(
      `None of ${faults.join(", ")} can be applied to this cluster.`,
      "Give --faults others, such as kill.",
    );
  }
  return {
    mirror,
    configs,
    workloads,
    topology,
    notes: [...remarks.notes, ...remarks.gaps.map(({ detail }) => detail)],
  };
}

function assertProvidedFor(faults: readonly FaultKind[], mirror: Mirror, topology: Topology): void {
  const lacks = (kind: Operation) => faults.includes(kind) && operationMovesOf(kind, topology).length === 0;
  if (faults.includes("stallDisk") && !mirror.hasRealDisks)
    throw new UsageError("stallDisk needs real disks.", "Add --disks real.");
  if (lacks("upgrade")) throw new UsageError("upgrade needs a release.", "Name it with --upgrade-to.");
  if (mirror.upgradeTo !== undefined && !faults.includes("upgrade"))
    throw new UsageError("No plan would use --upgrade-to.", "Add upgrade to --faults.");
  if (lacks("reassign"))
    throw new UsageError("reassign needs a broker that holds no replica.", `Add --brokers ${mirror.brokers + 1}.`);
}

/** A search ends at its first finding, so a loss that is accepted would hide every other. */
function searched(groups: readonly TopicGroup[], { project }: Choice, { notes }: Remarks): TopicGroup[] {
  const open = groups.filter(({ terms }) => !terms.accepted.includes("loses-data"));
  if (!project) return open;
  const { file, environment, others, apps } = project;
  if (open.length === 0)
    throw new UsageError(`${file} accepts the loss of data on every topic.`, "There is no other loss to search for.");
  const waived = [...new Set(groups.flatMap((group) => (open.includes(group) ? [] : group.topics)))];
  if (waived.length > 0) notes.push(`The search left out ${describeTopics(waived)}, where ${file} accepts a loss.`);
  if (others.length > 0)
    notes.push(`The environment was ${environment?.name}. Not searched: ${others.map(({ name }) => name).join(", ")}.`);
  if (apps.length > 0) notes.push(`The apps of ${file} were not run.`);
  return open;
}

/** An ordinary scenario, in which any loss is unexpected. Runs on one cluster each need their own `topicPrefix`. */
export function definitionOf(
  { mirror, configs, workloads }: Subject,
  moves: readonly AnyMove[],
  name: string,
  topicPrefix: string,
): ScenarioDefinition {
  const tested = configs.map((config) => ({ config, name: nameOf(config), topic: `${topicPrefix}.${nameOf(config)}` }));
  const isCompacted = workloads.includes("compacted");
  const assignments = Object.fromEntries(
    tested.map(({ topic, config }) => [topic, partitionsFor(workloads, replicasOf(config, mirror.brokers)[0] ?? [])]),
  );
  const topics = tested.map(({ topic, config }) => [
    topic,
    { replicas: assignments[topic], config: { ...topicConfigOf(config), ...(isCompacted && QUICK_COMPACTION) } },
  ]);
  const cluster = clusterDefinition(mirror);
  const consumers = tested.map(({ name, topic }) => [consumerOf(name), consumerFor(workloads, topic)]);
  return {
    name,
    cluster: { ...cluster, brokerConfig: { ...cluster.brokerConfig, ...(isCompacted && QUICK_CLEANER) } },
    topics: Object.fromEntries(topics),
    producers: Object.fromEntries(tested.flatMap((it) => producersOf(it, workloads))),
    ...(hasConsumers(workloads) && { consumers: Object.fromEntries(consumers) }),
    steps: stepsOf(moves, assignments),
    expect: {
      "*": { lost: "none", ...(!workloads.includes("transactions") && { duplicated: "any", reordered: "any" }) },
    },
  };
}

/** A Java config has both clients here, since a seed must give the plan that it has always given. */
function producersOf(
  { name, topic, config }: { name: string; topic: string; config: TestedConfig },
  workloads: readonly Workload[],
): ProducerEntry[] {
  const kafkajs = producerOf({ name, topic, config: { ...config, java: undefined } }, RATE);
  if (workloads.length > 0) return [[name, producerFor(workloads, kafkajs[1])]];
  return config.java ? [kafkajs, producerOf({ name: clientsOf(name).java, topic, config }, RATE)] : [kafkajs];
}

export function describeSteps({ steps }: Plan): string[] {
  return steps.map(({ label, settle }) => (settle ? label : `${label} (no wait)`));
}

export function planOf(...parts: Parameters<typeof definitionOf>): Plan {
  return defineScenario(definitionOf(...parts));
}
