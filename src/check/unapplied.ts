import type { StepResult } from "../model/result.ts";
import type { ClusterLog } from "./cluster-log.ts";
import type { Doubt } from "./verdict.ts";

const FAULTLESS: readonly StepResult["action"][] = [
  "start",
  "resume",
  "reconnect",
  "heal",
  "elect",
  "alter",
  "write",
  "wait",
  "expect",
];

/** The steps that ended as if they had caused a fault, with no proof of one. The runner's word is not taken for it. */
export function unappliedFaults(steps: readonly StepResult[], log: ClusterLog): Doubt[] {
  return steps.flatMap(({ action, status, start, label }, index) => {
    if (status !== "done" || FAULTLESS.includes(action)) return [];
    const faults = log.faults.filter(({ step }) => step === index);
    if (faults.length > 0 && faults.every(({ proof }) => proof !== null)) return [];
    return [{ t: start ?? 0, reason: `step ${index + 1}: the fault was not applied: ${label}` }];
  });
}
