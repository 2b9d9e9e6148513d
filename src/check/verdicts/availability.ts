import { STALL_MS } from "../../model/expectation/consumer.ts";
import { List } from "../../model/lists/list.ts";
import { RangeSet } from "../../model/range-set.ts";
import type { StepResult } from "../../model/result.ts";
import {
  type ConsumerAvailability,
  lengthOf,
  longest,
  type Outage,
  type WriteAvailability,
} from "../../model/timeline.ts";
import { exposureOf } from "../evidence/exposure.ts";
import type { Evidence } from "../evidence/index.ts";
import type { PartitionHistory } from "../evidence/partition-history.ts";
import { IDLE_MS, readLanesOf, readTimesOf, type Wait, writeLanesOf } from "../evidence/waits.ts";
import { transactionWaitsOf } from "../transactions/waits.ts";

/** A send that succeeds after this long, by waiting or by retrying, was an outage to its caller. */
const SLOW_WRITE_MS = 1000;

interface Facts {
  steps: readonly StepResult[];
  /** Harm that was seen stands in any run. Good news needs one that can vouch for it. */
  conclusive: boolean;
}

export function writeAvailabilityOf(evidence: Evidence, { steps, conclusive }: Facts): WriteAvailability[] {
  const neededHelp = helpOf(evidence, steps);
  return [...new Set(evidence.accounts.map(({ plan }) => plan.name))].map((name) => {
    const lanes = writeLanesOf(name, evidence);
    const outages = lanes.flatMap(({ waits }) => outagesOf(waits));
    for (const { wait } of transactionWaitsOf(name, evidence)) if (lengthOf(wait) >= SLOW_WRITE_MS) outages.push(wait);
    const isBlind = evidence.accountsNamed(name).every(({ plan }) => plan.acks === 0);

    let verdict: WriteAvailability["verdict"] = "not exposed";
    if (outages.some(neededHelp)) verdict = "stopped";
    else if (!conclusive) verdict = "unknown";
    else if (outages.length > 0) verdict = "interrupted";
    else if (isBlind) verdict = "no promise";
    else if (
      lanes.some(({ partition, waits }) =>
        isExposed(
          partition,
          waits.map(({ start }) => start),
          evidence,
        ),
      )
    )
      verdict = "kept writing";
    return { producer: name, verdict, longestOutage: longest(outages) };
  });
}

/** One producer's sends to one partition follow one another, so each outage is an unbroken row of them. */
function outagesOf(lane: Iterable<Wait>): Outage[] {
  const outages: Outage[] = [];
  let current: Outage | undefined;
  for (const send of lane) {
    const hasFailed = send.openEnded;
    if (current && !hasFailed && send.start - current.end > IDLE_MS) current = undefined;
    if (!current && (hasFailed || lengthOf(send) >= SLOW_WRITE_MS)) {
      current = { ...send };
      outages.push(current);
    }
    if (current) Object.assign(current, { end: send.end, openEnded: hasFailed });
    if (!hasFailed) current = undefined;
  }
  return outages;
}

/** `missedBy` holds each consumer's missed records, and the skipped ones of each app that reads. */
export function consumerAvailabilityOf(
  evidence: Evidence,
  { steps, conclusive, missedBy }: Facts & { missedBy: readonly [name: string, missed: number | null][] },
): ConsumerAvailability[] {
  const neededHelp = helpOf(evidence, steps);
  return missedBy.map(([name, missed]) => {
    const waits = List.concat(readLanesOf(name, evidence).map((lane) => lane.waits));
    const longestWait = longest(waits);
    const stalls = waits.filter((wait) => lengthOf(wait) >= STALL_MS);
    const hasReadOn = [...readTimesOf(name, evidence)].some(([partition, times]) =>
      isExposed(partition, times, evidence),
    );

    let verdict: ConsumerAvailability["verdict"] = "not exposed";
    if (missed) verdict = "missed records";
    else if (stalls.some(neededHelp)) verdict = "stalled";
    else if (!conclusive || missed === null) verdict = "unknown";
    else if (stalls.length > 0) verdict = "interrupted";
    else if (longestWait && hasReadOn) verdict = "kept reading";
    return { consumer: name, verdict, longestWait };
  });
}

/** A test of whether an outage was not seen to end by itself: it outlasted a fault, an operator's action, or the run. */
function helpOf({ cluster, plan }: Evidence, steps: readonly StepResult[]): (outage: Outage) => boolean {
  const operations = steps.filter((_, index) => plan.steps[index]?.effect === "operation").map(({ start }) => start);
  const help = new RangeSet();
  for (const time of [...cluster.faults.map(({ end }) => end), ...operations])
    if (time !== null) help.add(Math.floor(time), 1);
  return (outage) => outage.openEnded || help.overlap(Math.ceil(outage.start), Math.floor(lengthOf(outage))) > 0;
}

/** Whether a fault that took effect was in force on one of the partition's replicas at any of those times. */
function isExposed(partition: PartitionHistory, times: List<number>, evidence: Evidence): boolean {
  return exposureOf(evidence, partition).some(
    ({ start, end, noEffect }) => !noEffect && times.some((time) => time >= start && time < end),
  );
}
