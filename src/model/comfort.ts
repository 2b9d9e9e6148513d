import type { Findings, ProducerResult, RunResult } from "./result.ts";
import { HARMS, NO_CLAIM, type Verdict } from "./timeline.ts";

/** Whether harm that was not seen did not happen. After a broken rule, the log itself is in question. */
export function canReassure({ sound, status, violations }: Pick<Findings, "sound" | "status" | "violations">): boolean {
  return sound && (status === "passed" || status === "failed") && violations.length === 0;
}

/** Harm that was seen stands whatever else went wrong. Good news that the run cannot vouch for becomes `unknown`. */
export function withoutFalseComfort<Seen extends Findings>(seen: Seen): Seen {
  if (canReassure(seen)) return seen;
  const { durability, writeAvailability, consumerAvailability, duplicates } = seen.judgements;
  const producers = Object.entries(seen.producers).map(([name, it]): [string, ProducerResult] => [
    name,
    it.durability === "survived" ? { ...it, durability: "unknown" } : it,
  ]);
  return {
    ...seen,
    producers: Object.fromEntries(producers),
    judgements: {
      durability: doubted(durability, NO_CLAIM),
      writeAvailability: doubted(writeAvailability, NO_CLAIM),
      consumerAvailability: doubted(consumerAvailability, NO_CLAIM),
      duplicates: doubted(duplicates, NO_CLAIM),
    },
    writeAvailability: seen.writeAvailability.map((item) => doubted(item, { verdict: "unknown" })),
    consumerAvailability: seen.consumerAvailability.map((item) => doubted(item, { verdict: "unknown" })),
  };
}

/** A status can worsen after the check, as when a history fails its checksum. Its good news must go with it. */
export function runWithoutFalseComfort(run: RunResult): RunResult {
  return { ...run, scenarios: run.scenarios.map(withoutFalseComfort) };
}

function doubted<Item extends { verdict: Verdict }>(item: Item, unknown: { verdict: "unknown" }): Item {
  return HARMS.some((harm) => harm === item.verdict) ? item : { ...item, ...unknown };
}
