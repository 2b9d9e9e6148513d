import type { EventOf, WriteEvent } from "../../model/history.ts";
import { getOrAdd } from "../../model/maps.ts";
import { named, type Plan, type ProducerPlan } from "../../model/plan.ts";
import { RangeSet } from "../../model/range-set.ts";
import type { Findings } from "../../model/result.ts";
import {
  type ConsumerAvailability,
  lengthOf,
  longest,
  type Outage,
  type WriteAvailability,
} from "../../model/timeline.ts";

/** A send that succeeds after this long, by waiting or by retrying, was an outage to its caller. */
const SLOW_WRITE_MS = 1000;
/** After this long with no send, nobody knows when the partition recovered. */
const IDLE_MS = 1000;
/** As for a step's `stalled`. */
const STALL_MS = 3000;

type Writes = ReadonlyMap<string, readonly WriteEvent[]>;
type Checked = Pick<Findings, "faults" | "steps" | "consumers" | "durationMs">;

export function writeAvailabilityOf(plan: Plan, writes: Writes, checked: Checked): WriteAvailability[] {
  const neededHelp = helpOf(checked);
  return plan.producers.map(({ name, topic, acks }) => {
    const own = writes.get(name) ?? [];
    const outages = [...byPartition(own).values()].flatMap(outagesOf);
    const isExposed = exposureOf(plan, topic, checked);
    let verdict: WriteAvailability["verdict"] = "not exposed";
    if (outages.length > 0) verdict = outages.some(neededHelp) ? "stopped" : "interrupted";
    else if (acks === 0) verdict = "no promise";
    else if (own.some(({ start }) => isExposed(start))) verdict = "kept writing";
    return { producer: name, verdict, longestOutage: longest(outages) };
  });
}

/** One producer's sends to one partition follow one another, so each outage is an unbroken row of them. */
function outagesOf(lane: readonly WriteEvent[]): Outage[] {
  const outages: Outage[] = [];
  let current: Outage | undefined;
  for (const { partition, start, t: end, failure } of lane) {
    if (current && failure === undefined && start - current.end > IDLE_MS) current = undefined;
    if (!current && (failure !== undefined || end - start >= SLOW_WRITE_MS)) {
      current = { partition, start, end, openEnded: true };
      outages.push(current);
    }
    if (current) Object.assign(current, { end, openEnded: failure !== undefined });
    if (failure === undefined) current = undefined;
  }
  return outages;
}

export function consumerAvailabilityOf(
  plan: Plan,
  writes: Writes,
  newReads: readonly EventOf<"read">[],
  checked: Checked,
): ConsumerAvailability[] {
  const neededHelp = helpOf(checked);
  const results = new Map(Object.entries(checked.consumers));
  return plan.consumers.map(({ name, topic, group }) => {
    // The members of a group share the partitions, so one with nothing to do is not stalled.
    const members = new Set(
      plan.consumers.filter((it) => it.group === group && it.topic === topic).map((it) => it.name),
    );
    const reads = newReads.filter(({ consumer }) => members.has(consumer));
    const readsByPartition = byPartition(reads);
    const producers = plan.producers.filter((producer) => producer.topic === topic);
    const waits = producers.flatMap((producer) =>
      [...byPartition(writes.get(producer.name) ?? [])].flatMap(([partition, lane]) =>
        waitsOf(producer, lane, readsByPartition.get(partition) ?? []),
      ),
    );
    const longestWait = longest(waits);
    const stalls = waits.filter((wait) => lengthOf(wait) >= STALL_MS);

    const missed = results.get(name)?.missed ?? null;
    const isExposed = exposureOf(plan, topic, checked);
    let verdict: ConsumerAvailability["verdict"] = "not exposed";
    if (missed) verdict = "missed records";
    else if (stalls.length > 0) verdict = stalls.some(neededHelp) ? "stalled" : "interrupted";
    else if (missed === null) verdict = "unknown";
    else if (longestWait && reads.some(({ t }) => isExposed(t))) verdict = "kept reading";
    return { consumer: name, verdict, longestWait };
  });
}

/** From the start of each send until the group next got anything new from that partition. */
function waitsOf({ rate }: ProducerPlan, lane: readonly WriteEvent[], reads: readonly { t: number }[]) {
  const lastWriteEnd = lane.at(-1)?.t ?? 0;
  let next = 0;
  return lane.map(({ partition, start, t, failure }): Outage => {
    while ((reads[next]?.t ?? Number.POSITIVE_INFINITY) < start) next++;
    const readAt = reads[next]?.t;
    // A producer that writes only on demand leaves nothing to wait for once its send has failed.
    const givenUpAt = rate === 0 && failure !== undefined ? t : Number.POSITIVE_INFINITY;
    const end = Math.min(readAt ?? lastWriteEnd, givenUpAt);
    return { partition, start, end, openEnded: end !== readAt };
  });
}

/** A test of whether an outage was not seen to end by itself: it outlasted a fault, an operator's action, or the run. */
function helpOf({ faults, steps }: Checked): (outage: Outage) => boolean {
  const actions = steps.filter(({ action }) => action === "alter" || action === "elect").map(({ start }) => start);
  const help = new RangeSet();
  for (const time of [...faults.map(({ end }) => end), ...actions]) if (time !== null) help.add(Math.floor(time), 1);
  return (outage) => outage.openEnded || help.overlap(Math.ceil(outage.start), Math.floor(lengthOf(outage))) > 0;
}

/** A test of whether an applied fault was in force on one of the topic's brokers at a given time. */
function exposureOf({ topics }: Plan, topic: string, { faults, durationMs }: Checked): (time: number) => boolean {
  const brokers = new Set(named(topics, topic).replicas.flat());
  const exposed = new RangeSet();
  for (const { proof, nodes, start, end } of faults) {
    if (proof === null || !nodes.some((id) => brokers.has(id))) continue;
    exposed.add(Math.ceil(start), Math.ceil((end ?? durationMs) - start));
  }
  return (time) => exposed.overlap(Math.floor(time), 1) > 0;
}

function byPartition<Event extends { partition: number }>(events: readonly Event[]): Map<number, Event[]> {
  const lanes = new Map<number, Event[]>();
  for (const event of events) getOrAdd(lanes, event.partition, () => []).push(event);
  return lanes;
}
