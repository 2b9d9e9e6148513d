import { partitionKey } from "../model/partition.ts";
import type { ExpectationResult, Loss, Rule, StepResult, Violation } from "../model/result.ts";
import type { Status } from "../model/status.ts";
import { counted, formatCount } from "../model/text.ts";
import type { JudgedCount } from "./counts.ts";

/** From `t` on, the run was not the experiment that its scenario describes. */
export interface Doubt {
  t: number;
  reason: string;
}

export interface Case {
  steps: readonly StepResult[];
  counts: readonly JudgedCount[];
  violations: readonly Violation[];
  losses: readonly Loss[];
  doubts: readonly Doubt[];
  /** Missing evidence. It rules out a pass, but casts no doubt on what was seen. */
  gaps: readonly string[];
  errors: readonly Doubt[];
}

const RULES: Record<Rule, string> = {
  "rejected-record-stored": "a rejected record was stored",
  "phantom-record": "a record that nobody wrote, or a damaged one, was stored",
  "replicas-disagree": "replicas disagree after healing",
  "refused-with-enough-replicas": "NotEnoughReplicas came although the ISR was big enough",
  "acked-below-min-isr": "acks=all was acknowledged below min ISR",
};

export function verdictOf({ steps, counts, violations, losses, doubts, gaps, errors }: Case): {
  status: Status;
  reasons: string[];
  sound: boolean;
} {
  const trustedUntil = Math.min(...[...doubts, ...errors].map(({ t }) => t));
  const failures = violations.map(({ rule, count, example }) => `${RULES[rule]} (${formatCount(count)}): ${example}`);
  const undecided: string[] = [];
  const weigh = ({ name, expected, seen, met }: ExpectationResult, place: string, isTrusted: boolean) => {
    const account = `${place}${name} expected ${expected}, and saw ${seen}`;
    if (met === false && isTrusted) failures.push(account);
    else if (met !== true) undecided.push(account);
  };

  // Loss is loss, whatever else went wrong in the run.
  for (const { result } of counts.filter(({ isExcessLoss }) => isExcessLoss))
    weigh(result, "acknowledged records were lost: ", true);
  for (const [index, { expectations, end }] of steps.entries()) {
    for (const result of expectations) weigh(result, `step ${index + 1}: `, (end ?? 0) <= trustedUntil);
  }
  // A count that is not known needs no line of its own where another says why.
  const explained = doubts.length + gaps.length + errors.length > 0;
  for (const { result, isExcessLoss } of counts) {
    if (!isExcessLoss && (result.met !== null || !explained))
      weigh(result, "", trustedUntil === Number.POSITIVE_INFINITY);
  }

  const shortfalls = [...doubts.map(({ reason }) => reason), ...gaps, ...undecided];
  const reasons = [
    ...new Set([...failures, ...unexplained(losses), ...errors.map(({ reason }) => reason), ...shortfalls]),
  ];
  if (failures.length > 0) return { status: "failed", reasons, sound: !explained };
  if (errors.length > 0) return { status: "error", reasons, sound: false };
  return { status: shortfalls.length > 0 ? "inconclusive" : "passed", reasons, sound: !explained };
}

/** Said even in a pass: a scenario can allow loss, but nobody meant it to allow a bug. */
function unexplained(losses: readonly Loss[]): string[] {
  return losses
    .filter(({ cause }) => cause === "unexplained")
    .map(
      (loss) =>
        `UNEXPLAINED: ${loss.producer} lost ${counted(loss.count, "acknowledged record")} of ${partitionKey(loss)}, ` +
        "and nothing in the history says why",
    );
}
