import satisfies from "semver/functions/satisfies.js";

/** A file's `requires`, or the `when` of a step or an expectation. Every field given must hold. */
export interface Condition {
  /** A version range, as npm writes them. */
  kafka?: string;
  elr?: boolean;
}

export interface ClusterFacts {
  kafka: string;
  elr: boolean;
}

export function holds(condition: Condition | undefined, facts: ClusterFacts): boolean {
  if (condition?.kafka !== undefined && !satisfies(facts.kafka, condition.kafka)) return false;
  return condition?.elr === undefined || condition.elr === facts.elr;
}

export function describeCondition({ kafka, elr }: Condition): string {
  const parts = [kafka !== undefined && `Kafka ${kafka}`, elr !== undefined && `ELR ${elr ? "on" : "off"}`];
  return parts.filter(Boolean).join(" and ");
}
