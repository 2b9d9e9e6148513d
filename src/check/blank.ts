import type { Findings, ScenarioIdentity } from "../model/result.ts";

/** The findings of a scenario that left no history to check. */
export function withoutHistory(
  { id, name, kafka, repeat }: ScenarioIdentity,
  status: Findings["status"],
  reason: string,
): Findings {
  return {
    id,
    name,
    kafka,
    repeat,
    status,
    reasons: [reason],
    description: "",
    tags: [],
    startedAt: null,
    durationMs: 0,
    cluster: null,
    steps: [],
    faults: [],
    topics: {},
    producers: {},
    consumers: {},
    expectations: [],
    violations: [],
    losses: [],
  };
}
