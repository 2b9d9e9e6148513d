import { actOnCluster } from "../faults/index.ts";
import { type ClusterFacts, holds } from "../model/condition.ts";
import type { Step } from "../model/steps.ts";
import { pause, within } from "../wait.ts";
import { awaitVerdicts, resolveExpectedNodes } from "./expect.ts";
import { recordWatermarks } from "./probe.ts";
import type { Stage } from "./stage.ts";

export async function performSteps(stage: Stage, facts: ClusterFacts): Promise<void> {
  const { plan, recorder, signal } = stage;
  for (const [index, step] of plan.steps.entries()) {
    if (!holds(step.when, facts)) continue;
    await recordWatermarks(stage, step);
    const targets = step.action === "expect" ? await resolveExpectedNodes(stage, step) : undefined;
    recorder.record({ type: "step-start", index, ...(targets && { targets }) });
    await perform(stage, step);
    signal.throwIfAborted();
    recorder.record({ type: "step-end", index });
  }
}

async function perform(stage: Stage, step: Step): Promise<unknown> {
  const { workload, nemesis, signal } = stage;
  if (step.action === "wait") return pause(step.durationMs, signal);
  if (step.action === "expect") return awaitVerdicts(stage, step);
  if (step.action !== "write") return actOnCluster(nemesis, step);
  const writing = step.writes.map(({ producer, records }) => workload.producer(producer)?.write(records, signal));
  // Each send has its own deadline.
  return within(Promise.all(writing), Number.POSITIVE_INFINITY, signal);
}
