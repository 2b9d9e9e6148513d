import { setUpTopics } from "../cluster/topics.ts";
import { heal } from "../faults/heal.ts";
import type { ClusterFacts } from "../model/condition.ts";
import { Inconclusive } from "../model/errors.ts";
import { awaitAgreement, readBack } from "./read-back.ts";
import type { Stage } from "./stage.ts";
import { performSteps } from "./steps.ts";

/** Plays a plan on a cluster that is up. It only gathers evidence: the checker draws the conclusions. */
export async function play(stage: Stage, facts: ClusterFacts): Promise<void> {
  const { plan, cluster, nemesis, workload, recorder, signal } = stage;

  recorder.record({ type: "phase", phase: "warm-up" });
  await setUpTopics(cluster, plan.topics, signal);
  await awaitAgreement(stage);
  await workload.start(signal);

  recorder.record({ type: "phase", phase: "steps" });
  await despiteDoubt(stage, () => performSteps(stage, facts));

  recorder.record({ type: "phase", phase: "heal" });
  await despiteDoubt(stage, () => heal(nemesis));
  await workload.drainProducers(signal);

  recorder.record({ type: "phase", phase: "read-back" });
  await readBack(stage);
}

/** A run that can no longer pass still goes on to the read-back, where it may yet prove a loss. */
async function despiteDoubt({ recorder, signal }: Stage, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (signal.aborted || !(error instanceof Inconclusive)) throw error;
    recorder.record({ type: "doubt", reason: error.message });
  }
}
