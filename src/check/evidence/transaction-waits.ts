import { List } from "../../model/lists/list.ts";
import { lengthOf, type Span } from "../../model/timeline.ts";
import type { Transaction } from "../../model/writes.ts";
import type { Evidence } from "./index.ts";
import type { PartitionHistory } from "./partition-history.ts";
import { IDLE_MS, silenceAfterMs, type Wait } from "./waits.ts";

/** A client waited for a coordinator during a transaction. It is put down to the partition of that one's last write. */
export interface TransactionWait {
  partition: PartitionHistory;
  wait: Wait;
}

/** How a transaction's writes lie in its time. */
interface Course {
  transaction: Transaction;
  partition: PartitionHistory;
  writtenAt: number;
  /** The longest time with no write under way, up to its last write. */
  pause: Span;
}

/**
 * A client that waits for a coordinator writes nothing, so its writes alone would hide the outage. These waits stay out of
 * the lanes, because a transaction that ends does not show that any partition takes writes.
 */
export function* transactionWaitsOf(name: string, evidence: Evidence): Generator<TransactionWait> {
  const courses = coursesOf(name, evidence);
  const lastStart = courses.reduce((latest, { transaction }) => Math.max(latest, transaction.start), 0);
  const stepsFrom = evidence.progress.phases.get("steps") ?? Number.POSITIVE_INFINITY;
  // A producer ends a transaction right after its last write, and its rate shows the waits before that.
  const spansOf = evidence.apps.has(name)
    ? spansOfApp(courses, evidence)
    : ({ writtenAt, transaction }: Course) => [{ start: writtenAt, end: transaction.end }];
  for (const course of courses) {
    const { transaction, partition } = course;
    const wasGivenUp = transaction.outcome === "unknown" && lastStart < transaction.end;
    for (const span of spansOf(course)) {
      if (span.end < stepsFrom || span.end <= span.start) continue;
      // A client that is stopped during a brisk commit has given up on nothing.
      const openEnded = wasGivenUp && span.end === transaction.end && lengthOf(span) >= IDLE_MS;
      yield { partition, wait: { partition: partition.partition, ...span, openEnded } };
    }
  }
}

function coursesOf(name: string, evidence: Evidence): Course[] {
  if (!evidence.mayUseTransactions(name)) return [];
  const writes = evidence
    .accountsNamed(name)
    .map(({ plan: { topic }, writes }) =>
      writes.filter(({ partOf }) => partOf !== undefined).map((write) => ({ topic, write })),
    );
  const courses = new Map<Transaction, Course>();
  for (const { topic, write } of List.concat(writes).sortedBy(({ write }) => write.start)) {
    const { partOf: transaction, start, t } = write;
    if (!transaction) continue;
    const before = courses.get(transaction);
    const pause = { start: before?.writtenAt ?? transaction.start, end: start };
    courses.set(transaction, {
      transaction,
      partition: evidence.partitions.get({ topic, partition: write.partition }),
      writtenAt: Math.max(t, pause.start),
      pause: before && lengthOf(before.pause) > lengthOf(pause) ? before.pause : pause,
    });
  }
  return [...courses.values()];
}

/** An app may take its time over a transaction, so it surely waits only from its first EndTxn on. */
function spansOfApp(courses: readonly Course[], evidence: Evidence): (course: Course) => Span[] {
  const beforeEnd = ({ writtenAt, transaction }: Course): Span => ({
    start: writtenAt,
    end: transaction.requests[0]?.start ?? transaction.end,
  });
  const heldBeforeEnd = heldAmong(courses.map(beforeEnd), evidence);
  const heldBeforeWrite = heldAmong(
    courses.map(({ pause }) => pause),
    evidence,
  );
  return (course) => [
    { start: heldBeforeWrite(course.pause), end: course.pause.end },
    { start: heldBeforeEnd(beforeEnd(course)), end: course.transaction.end },
  ];
}

/** From when one of these pauses was a wait: only an unusually long one is, from a fault on a node on. Otherwise its end. */
function heldAmong(pauses: readonly Span[], { cluster }: Evidence): (pause: Span) => number {
  const silenceMs = silenceAfterMs(Float64Array.from(pauses, lengthOf));
  return (pause) => {
    if (lengthOf(pause) < silenceMs) return pause.end;
    const fault = cluster
      .faultsDuring(pause.start, pause.end)
      .find(({ appliedAt, nodes }) => appliedAt !== null && nodes.length > 0);
    return fault ? Math.max(fault.start, pause.start) : pause.end;
  };
}
