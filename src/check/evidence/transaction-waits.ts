import { List } from "../../model/lists/list.ts";
import { lengthOf, type Span } from "../../model/timeline.ts";
import type { Transaction, Write } from "../../model/writes.ts";
import type { Evidence } from "./index.ts";
import type { PartitionHistory } from "./partition-history.ts";
import { IDLE_MS, silenceAfterMs, type Wait } from "./waits.ts";

/** A client waited for a coordinator during a transaction. It is put down to the partition of that one's last write. */
export interface TransactionWait {
  partition: PartitionHistory;
  wait: Wait;
}

interface TransactionalWrite {
  topic: string;
  write: Write;
  transaction: Transaction;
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
  if (!evidence.mayUseTransactions(name)) return;
  const writes = transactionalWritesOf(name, evidence);
  const courses = { [Symbol.iterator]: () => coursesOf(writes, evidence) };
  const lastStart = writes.last?.transaction.start ?? 0;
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

/** By their start. */
function transactionalWritesOf(name: string, evidence: Evidence): List<TransactionalWrite> {
  const byAccount = evidence
    .accountsNamed(name)
    .map(({ plan: { topic }, writes }) =>
      writes
        .map((write) => write.partOf && { topic, write, transaction: write.partOf })
        .filter((it) => it !== undefined),
    );
  return List.concat(byAccount).sortedBy(({ write }) => write.start);
}

/** Holds only the open transactions, as a run can have millions. */
function* coursesOf(writes: Iterable<TransactionalWrite>, { partitions }: Evidence): Generator<Course> {
  const open = new Map<Transaction, Course>();
  for (const { topic, write, transaction } of writes) {
    const before = open.get(transaction);
    const pause = { start: before?.writtenAt ?? transaction.start, end: write.start };
    open.set(transaction, {
      transaction,
      partition: partitions.get({ topic, partition: write.partition }),
      writtenAt: Math.max(write.t, pause.start),
      pause: before && lengthOf(before.pause) > lengthOf(pause) ? before.pause : pause,
    });
    for (const [other, course] of open) {
      if (other === transaction || other.end >= write.start) continue;
      open.delete(other);
      yield course;
    }
  }
  yield* open.values();
}

/** An app may take its time over a transaction, so it surely waits only from its first EndTxn on. */
function spansOfApp(courses: Iterable<Course>, evidence: Evidence): (course: Course) => Span[] {
  const beforeEnd = ({ writtenAt, transaction }: Course): Span => ({
    start: writtenAt,
    end: transaction.requests[0]?.start ?? transaction.end,
  });
  const heldBeforeEnd = heldAmong(courses, beforeEnd, evidence);
  const heldBeforeWrite = heldAmong(courses, ({ pause }) => pause, evidence);
  return (course) => [
    { start: heldBeforeWrite(course), end: course.pause.end },
    { start: heldBeforeEnd(course), end: course.transaction.end },
  ];
}

/** From when a course's pause was a wait: only an unusually long one is, from a fault on a node on. Otherwise its end. */
function heldAmong(
  courses: Iterable<Course>,
  pauseOf: (course: Course) => Span,
  { cluster }: Evidence,
): (course: Course) => number {
  const pauses: number[] = [];
  for (const course of courses) pauses.push(lengthOf(pauseOf(course)));
  const silenceMs = silenceAfterMs(Float64Array.from(pauses));
  return (course) => {
    const pause = pauseOf(course);
    if (lengthOf(pause) < silenceMs) return pause.end;
    const fault = cluster
      .faultsDuring(pause.start, pause.end)
      .find(({ appliedAt, nodes }) => appliedAt !== null && nodes.length > 0);
    return fault ? Math.max(fault.start, pause.start) : pause.end;
  };
}
