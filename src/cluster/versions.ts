import gte from "semver/functions/gte.js";
import type { ClusterFacts } from "../model/condition.ts";
import type { ClusterPlan } from "../model/plan.ts";

export function elrByDefault(kafka: string): boolean {
  return gte(kafka, "4.1.0");
}

/** What a cluster will be like before it is started, or undefined if this version cannot give what the plan asks. */
export function expectedFacts({ elr }: ClusterPlan, kafka: string): ClusterFacts | undefined {
  return elr && !gte(kafka, "4.0.0") ? undefined : { kafka, elr: elr ?? elrByDefault(kafka) };
}
