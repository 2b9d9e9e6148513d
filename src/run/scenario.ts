import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Cluster } from "../cluster/cluster.ts";
import { prepareImage } from "../cluster/image.ts";
import { expectedFacts } from "../cluster/versions.ts";
import type { Engine } from "../docker/connect.ts";
import type { Progress } from "../docker/progress.ts";
import { Nemesis } from "../faults/nemesis.ts";
import { type ClusterFacts, describeCondition, holds } from "../model/condition.ts";
import { ExplainedError, Inconclusive, messageOf } from "../model/errors.ts";
import { Matcher } from "../model/expectation/matcher.ts";
import { FORMAT_VERSION, type HistoryEvent, type Recorder } from "../model/history.ts";
import { nodeName } from "../model/nodes.ts";
import type { Plan } from "../model/plan.ts";
import { hideSecrets, secretScrubber, withoutSecrets } from "../model/secrets.ts";
import { toScenarioYaml } from "../scenario/write.ts";
import { HistoryWriter } from "../store/history-writer.ts";
import { HISTORY_FILE } from "../store/layout.ts";
import { Workload } from "../workload/workload.ts";
import type { Job } from "./jobs.ts";
import { play } from "./runner.ts";

export interface ScenarioOptions {
  engine: Engine;
  /** The scenario's own, which this creates. */
  folder: string;
  progress: Progress;
  keep?: boolean | undefined;
  onEvent?: ((event: HistoryEvent) => void) | undefined;
}

/** Runs one scenario on a cluster of its own. Whatever happens, the history says so, and the cluster is removed. */
export async function recordScenario({ id, repeat, plan }: Job, options: ScenarioOptions): Promise<void> {
  const { folder, progress, onEvent } = options;
  const storedPlan = withoutSecrets(plan);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "scenario.yaml"), toScenarioYaml(storedPlan));

  const failure = new AbortController();
  const onFailure = (error: unknown) => failure.abort(error);
  const matcher = new Matcher(plan);
  const history = new HistoryWriter(join(folder, HISTORY_FILE), {
    onFailure,
    onEvent: (event) => {
      matcher.add(event);
      onEvent?.(event);
    },
  });
  const recorder = keepingSecrets(history, plan);
  const signal = AbortSignal.any([progress.signal, failure.signal]);
  const recordFailure = (thrown: unknown) => {
    const error = failure.signal.aborted ? failure.signal.reason : thrown;
    if (progress.signal.aborted) recorder.record({ type: "doubt", reason: "the run was interrupted" });
    else if (error instanceof Inconclusive) recorder.record({ type: "doubt", reason: error.message });
    else
      recorder.record({
        type: "error",
        reason: [messageOf(error), error instanceof ExplainedError && error.hint].filter(Boolean).join("\n"),
      });
  };

  const startedAt = new Date().toISOString();
  recorder.record({ type: "scenario", formatVersion: FORMAT_VERSION, id, repeat, startedAt, plan: storedPlan });
  const session = { plan, matcher, recorder, signal, onFailure, recordFailure };
  await onOwnCluster(session, { ...options, progress: { ...progress, signal } }).catch(recordFailure);
  history.close();
  if (history.failure) throw history.failure;
}

interface Session {
  plan: Plan;
  matcher: Matcher;
  recorder: Recorder;
  signal: AbortSignal;
  onFailure(error: unknown): void;
  recordFailure(error: unknown): void;
}

async function onOwnCluster(session: Session, { engine, folder, progress, keep }: ScenarioOptions): Promise<void> {
  const { plan, matcher, recorder, signal, onFailure } = session;
  // An image tells its version only once it is here. A version that is named needs no image to be skipped.
  let image = plan.cluster.image === undefined ? undefined : await prepareImage(engine, plan.cluster, progress);
  const facts = factsOrSkip(plan, image?.kafka ?? plan.cluster.kafka, recorder);
  if (!facts) return;
  image ??= await prepareImage(engine, plan.cluster, progress);

  const uses = (action: string) => plan.steps.some((step) => step.action === action);
  const needs = { fillableDisks: uses("fillDisk"), trackFlushes: uses("powerLoss") };
  const cluster = new Cluster({
    engine,
    plan: plan.cluster,
    image,
    recorder,
    view: matcher.view,
    onFailure,
    keep,
    ...needs,
  });
  const workload = new Workload(cluster, plan, onFailure);
  const nemesis = new Nemesis(cluster, plan.consumers, signal);
  let cameUp = false;
  try {
    recorder.record({ type: "phase", phase: "cluster" });
    await cluster.start(progress);
    cameUp = true;
    await play({ plan, cluster, nemesis, workload, matcher, recorder, signal }, facts);
    signal.throwIfAborted();
  } catch (error) {
    session.recordFailure(error);
  }

  cluster.stopWatching();
  await workload.close();
  const leaveUp = keep === true && cameUp && !signal.aborted;
  await saveLogs(cluster, join(folder, "logs"), secretScrubber(plan)).finally(() => cluster.dispose({ leaveUp }));
  if (leaveUp)
    progress.notify(
      `The cluster is still up at ${cluster.bootstrapServers.join(",")}. "kafka-chaos clean" removes it.`,
    );
}

function factsOrSkip({ cluster, requires }: Plan, kafka: string, recorder: Recorder): ClusterFacts | undefined {
  const facts = expectedFacts(cluster, kafka);
  if (facts && holds(requires, facts)) return facts;
  const need = facts && requires ? describeCondition(requires) : "ELR, which came with Kafka 4.0";
  recorder.record({ type: "skipped", reason: `it requires ${need}, and this is Kafka ${kafka}` });
  return undefined;
}

async function saveLogs(cluster: Cluster, folder: string, scrub: (text: string) => string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const saving = cluster.nodes.map(async (node) => {
    const log = await node.logs().catch((error) => `The log could not be read: ${messageOf(error)}\n`);
    writeFileSync(join(folder, `${nodeName(node.id)}.log`), scrub(log));
  });
  await Promise.all(saving);
}

function keepingSecrets(history: Recorder, plan: Plan): Recorder {
  const scrub = secretScrubber(plan);
  return {
    now: history.now,
    record: (event) => {
      if (event.type === "config") history.record({ ...event, config: hideSecrets(event.config) });
      else if (event.type === "alter") history.record({ ...event, config: hideSecrets(event.config) });
      else history.record("reason" in event ? { ...event, reason: scrub(event.reason) } : event);
    },
  };
}
