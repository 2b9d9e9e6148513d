import { hasTrait } from "../../model/faults.ts";
import { partitionKey } from "../../model/partition.ts";
import type { CountRule } from "../../model/plan.ts";
import type { ExpectationResult } from "../../model/result.ts";
import { lastAt } from "../../model/sorted.ts";
import { describeDuration, lengthOf, longest, type Span } from "../../model/timeline.ts";
import { liesOnOneSide } from "../evidence/cluster-history.ts";
import type { Evidence } from "../evidence/index.ts";
import type { PartitionHistory } from "../evidence/partition-history.ts";
import { IDLE_MS, readLanesOf, type Wait, writeLanesOf } from "../evidence/waits.ts";
import { type TransactionWait, transactionWaitsOf } from "../transactions/waits.ts";

const NEVER = Number.POSITIVE_INFINITY;

type OutageRule = Extract<CountRule, { count: "outage" }>;

/** A time in which a client got nothing from one partition. It surely lasted from `start` to `end`. */
interface Stop extends Span {
  /** From the fault to the first success; Infinity if the partition was not seen to recover. */
  atMostMs: number;
  /** Why it may have lasted longer than was seen. */
  doubt: string;
}

/** The limit is missed only by a stop that was seen, and met only if none can have been longer. */
export function judgeOutage(rule: OutageRule, evidence: Evidence): ExpectationResult {
  const { name, limitMs } = rule;
  let worst: Stop | null = null;
  let unsure: Stop | undefined;
  for (const stop of stopsOfClient(rule, evidence)) {
    worst = longest<Stop>([worst, stop]);
    if (stop.atMostMs > limitMs) unsure ??= stop;
  }

  const result = (met: boolean | null, seen: string) => ({
    name,
    expected: `outage: ${describeDuration(limitMs)}`,
    seen,
    met,
  });
  const seenMs = worst ? lengthOf(worst) : 0;
  if (worst && seenMs > limitMs)
    return result(false, (worst.atMostMs === NEVER ? "at least " : "") + describeDuration(seenMs));
  if (unsure) return result(null, `at least ${describeDuration(seenMs)}: ${unsure.doubt}`);
  if (evidence.accountsNamed(name).some(({ plan }) => plan.acks === 0))
    return result(null, "writes with acks=0, which do not show when a partition stops taking them");
  return worst && evidence.progress.hasAllWrites
    ? result(true, describeDuration(seenMs))
    : result(null, "too little to tell");
}

function* stopsOfClient({ of, name }: OutageRule, evidence: Evidence): Generator<Stop> {
  const lanes = [
    ...(of === "consumer" ? [] : writeLanesOf(name, evidence)),
    ...(of === "producer" ? [] : readLanesOf(name, evidence)),
  ];
  for (const { waits, partition } of lanes) yield* stopsOf(waits, partition, evidence);
  for (const it of transactionWaitsOf(name, evidence)) yield stopAtCoordinator(it, evidence);
}

function stopAtCoordinator({ wait, partition }: TransactionWait, evidence: Evidence): Stop {
  const { start, end, openEnded } = wait;
  const healedAt = evidence.progress.phases.get("heal") ?? NEVER;
  const wasHealed =
    lengthOf(wait) >= IDLE_MS && start < healedAt && end > firstHelpOfHeal(partition, healedAt, evidence);
  return {
    start,
    end,
    atMostMs: openEnded || wasHealed ? NEVER : lengthOf(wait),
    doubt: openEnded ? "a commit was not seen to end" : "a transaction ended only when the run healed the cluster",
  };
}

/** One for each success, and one for what follows the last. */
function* stopsOf(lane: Iterable<Wait>, partition: PartitionHistory, evidence: Evidence): Generator<Stop> {
  const faults = evidence.cluster.faults.filter(({ appliedAt }) => appliedAt !== null);
  const healedAt = evidence.progress.phases.get("heal") ?? NEVER;
  const helpedFrom = firstHelpOfHeal(partition, healedAt, evidence);
  const key = partitionKey(partition);
  let lastSuccess = 0;
  let failed: Span | undefined;
  /** The first fault that no success has followed. One that comes before the fault has taken effect shows nothing. */
  let pending = 0;

  const close = (success: Wait | undefined): Stop[] => {
    while ((faults[pending]?.appliedAt ?? NEVER) < lastSuccess) pending++;
    const faultAt = Math.max(faults[pending]?.start ?? NEVER, lastSuccess);
    const until = success?.end ?? NEVER;
    const isUnbroken = failed && success && success.start - failed.end <= IDLE_MS;
    const seen =
      failed && isUnbroken ? { start: failed.start, end: until } : longest([failed ?? null, success ?? null]);
    if (!seen && faultAt === NEVER) return [];

    const start = Math.min(faultAt, failed?.start ?? until, success?.start ?? until);
    const isRoutine = !failed && faultAt > until && until - start < IDLE_MS;
    const wasHealed = success && !isRoutine && start < healedAt && until > helpedFrom;
    return [
      {
        start: seen?.start ?? start,
        end: seen?.end ?? start,
        atMostMs: wasHealed ? NEVER : until - start,
        doubt: wasHealed
          ? `${key} recovered only when the run healed the cluster`
          : `too little was sent to ${key} to tell when it recovered`,
      },
    ];
  };

  /** A request that fails on a partition that is still blocked shows a stop since the fault, however late it came. */
  const stoppedSince = ({ start }: Wait) => {
    const fault = faults.findLast((it) => it.start <= start && (it.end ?? NEVER) >= start && partition.wasHitBy(it));
    const isNew = fault && (fault.appliedAt ?? 0) >= lastSuccess;
    return isNew && isBlocked(partition, start, evidence) ? Math.min(start, Math.max(fault.start, lastSuccess)) : start;
  };

  for (const wait of lane) {
    if (wait.openEnded) failed = { start: Math.min(failed?.start ?? stoppedSince(wait), wait.start), end: wait.end };
    else {
      yield* close(wait);
      [lastSuccess, failed] = [wait.end, undefined];
    }
  }
  yield* close(undefined);
}

/**
 * From when a success can be owed to the closing heal. A client can be stuck on a node that has left the ISR, or on its
 * coordinator, so any fault counts. A node that is down changes nothing until it has been started.
 */
function firstHelpOfHeal(partition: PartitionHistory, healedAt: number, evidence: Evidence): number {
  if (isBlocked(partition, healedAt, evidence)) return healedAt;
  const faults = evidence.cluster.faultsDuring(healedAt, healedAt);
  return Math.min(...faults.map((fault) => (hasTrait(fault, "downs-node") ? (fault.end ?? healedAt) : healedAt)));
}

/** Whether the partition could not take and serve writes by itself at that time. */
function isBlocked(partition: PartitionHistory, time: number, { cluster }: Evidence): boolean {
  const isr = lastAt(partition.states, time)?.isr ?? [];
  const isImpaired = cluster
    .faultsDuring(time, time)
    .some((fault) => fault.nodes.some((id) => isr.includes(id)) && !liesOnOneSide(isr, fault));
  const health = partition.healthAt(time);
  return isImpaired || health === "offline" || health === "under-min-isr";
}
