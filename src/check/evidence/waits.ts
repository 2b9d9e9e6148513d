import type { WriteEvent } from "../../model/history.ts";
import { List } from "../../model/lists/list.ts";
import { PackedList, packing, type Whole } from "../../model/lists/packed-list.ts";
import { named } from "../../model/plan.ts";
import { SeenOffsets } from "../../model/seen-offsets.ts";
import { lastAt } from "../../model/sorted.ts";
import type { Outage } from "../../model/timeline.ts";
import { isSelfReported } from "../../model/writes.ts";
import type { Account } from "./account.ts";
import type { Evidence } from "./index.ts";
import type { PartitionHistory } from "./partition-history.ts";

/** After this long with no send, nobody knows when the partition recovered. */
export const IDLE_MS = 1000;
/** An app is silent once it has paused three times as long as it does before nine sends in ten. */
const SILENCE_FACTOR = 3;
const USUAL_PAUSE_RANK = 0.9;

/** A client asked one partition for something from `start` to `end`. It is open-ended if nothing came of it. */
export type Wait = Outage;

const WAITS = packing(
  ({ partition, start, end, openEnded }: Wait) => [partition, start, end, openEnded],
  (row): Whole<Wait> => ({ partition: row[0], start: row[1], end: row[2], openEnded: row[3] }),
);

/** One client's waits on one partition, by their end. Warm-up is left out, as it says nothing about the faults. */
export interface Lane {
  partition: PartitionHistory;
  waits: List<Wait>;
}

/** The sends of a producer or an app. */
export function writeLanesOf(name: string, evidence: Evidence): Lane[] {
  const accounts = evidence.accountsNamed(name);
  const isApp = evidence.apps.has(name);
  return [...new Set(accounts.map(({ plan }) => plan.topic))].flatMap((topic) =>
    evidence.partitions.of(topic).flatMap((partition) => {
      const own = accounts.filter(({ plan }) => plan.topic === topic);
      const sends = byEnd(own.map((it) => sendsOf(it, partition.partition)));
      if (isApp && sends.length === 0) return [];
      return { partition, waits: afterWarmUp(isApp ? withSilences(sends, partition, evidence) : sends, evidence) };
    }),
  );
}

/** Of a consumer's group or an app: from the start of each send until it next got anything new from that partition. */
export function readLanesOf(name: string, evidence: Evidence): Lane[] {
  return [...readTimesOf(name, evidence)].map(([partition, times]) => {
    const waitsOf = (account: Account) =>
      untilRead(account, afterWarmUp(sendsOf(account, partition.partition), evidence), times);
    return { partition, waits: byEnd(evidence.accountsOf(partition.topic).map(waitsOf)) };
  });
}

/** When a consumer's group, or an app, got records that were new to it. */
export function readTimesOf(
  name: string,
  { apps, groups, partitions, plan }: Evidence,
): Map<PartitionHistory, List<number>> {
  const app = apps.get(name);
  if (app) {
    return new Map(
      app.readings.map((reading) => {
        const seen = new SeenOffsets();
        return [partitions.get(reading), reading.fetches.filter(({ batches }) => seen.add(batches)).map(({ t }) => t)];
      }),
    );
  }
  const reads = groups.member(name).group.newReads.groupBy(({ partition }) => partition);
  return new Map(
    partitions
      .of(named(plan.consumers, name).topic)
      .map((it) => [it, reads.get(it.partition)?.map(({ t }) => t) ?? List.of([])]),
  );
}

function byEnd(lanes: readonly List<Wait>[]): List<Wait> {
  return List.concat(lanes).sortedBy(
    ({ end }) => end,
    ({ start }) => start,
  );
}

function afterWarmUp(waits: List<Wait>, { progress }: Evidence): List<Wait> {
  const from = progress.phases.get("steps") ?? Number.POSITIVE_INFINITY;
  return waits.filter(({ end }) => end >= from);
}

function sendsOf(account: Account, partition: number): List<Wait> {
  const { client, rate, transaction } = account.plan;
  const holdsBack = transaction !== undefined || (client !== "kafkajs" && client !== "app");
  // At full speed, each record is due as soon as the one before it has ended.
  const ownRate = !holdsBack ? undefined : rate === "max" ? Number.POSITIVE_INFINITY : rate;
  const lane = account.writesTo(partition).filter(({ failure }) => failure !== "UNREPORTED");
  const waits = lane.map((write, index) => {
    const start = ownRate ? waitingSince(write, lane.get(index - 1), ownRate) : write.start;
    return { partition, start, end: write.t, openEnded: write.failure !== undefined };
  });
  return new PackedList(WAITS, waits);
}

/**
 * A Java or command client keeps a record to itself while it can reach no leader, so the wire shows it late or never. A
 * transactional one also waits for its coordinator. But each writes at a steady rate, and so the record before tells when
 * this one was due.
 */
function waitingSince(write: WriteEvent, before: WriteEvent | undefined, rate: number): number {
  // With no known start, the outages are the silences between the client's reports.
  if (isSelfReported(write)) return Math.max(write.start, before?.t ?? 0);
  if (!before) return write.start;
  const due = before.start + (1000 * (write.first - before.first)) / rate;
  return Math.min(write.start, Math.max(Math.round(due), before.t));
}

/** An app that cannot reach a leader sends nothing. So a fault on the leader, after which a steady writer falls silent, began a wait. */
function withSilences(sends: List<Wait>, partition: PartitionHistory, evidence: Evidence): List<Wait> {
  const starts = sends.numbers(({ start }) => start);
  const silenceMs = silenceAfterMs(starts.slice(1).map((start, index) => start - (starts[index] ?? start)));
  // After any other fault it may just have turned to another partition, as a sticky partitioner does.
  const hits = evidence.cluster.faults.filter(
    ({ appliedAt, nodes, start }) =>
      appliedAt !== null && nodes.some((id) => id === lastAt(partition.states, start)?.leader),
  );
  return sends.map((send, index) => {
    const since = sends.get(index - 1);
    if (!since || send.start - since.end < silenceMs) return send;
    // The last answers can come just after the fault began.
    const hit = hits.find(({ start }) => start >= since.start - IDLE_MS && start < send.start);
    return hit ? { ...send, start: Math.max(hit.start, since.end) } : send;
  });
}

/** From what length a pause of an app is a silence, going by all its pauses of that kind. */
export function silenceAfterMs(pauses: Float64Array): number {
  const usualMs = pauses.toSorted()[Math.floor(pauses.length * USUAL_PAUSE_RANK)] ?? Number.POSITIVE_INFINITY;
  return Math.max(IDLE_MS, SILENCE_FACTOR * usualMs);
}

function untilRead({ plan }: Account, sends: List<Wait>, readTimes: List<number>): List<Wait> {
  const lastSendEnd = sends.last?.end ?? 0;
  let next = 0;
  const waits = new PackedList(WAITS);
  for (const send of sends) {
    while ((readTimes.get(next) ?? Number.POSITIVE_INFINITY) < send.start) next++;
    const readAt = readTimes.get(next);
    // A producer that writes only on demand leaves nothing to wait for once its send has failed.
    const givenUpAt = plan.rate === 0 && send.openEnded ? send.end : Number.POSITIVE_INFINITY;
    const end = Math.min(readAt ?? lastSendEnd, givenUpAt);
    waits.push({ ...send, end, openEnded: end !== readAt });
  }
  return waits;
}
