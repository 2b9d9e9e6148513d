import { lengthOf, type Span } from "../../model/timeline.ts";
import type { Transaction } from "../../model/writes.ts";
import type { Evidence } from "../evidence/index.ts";
import type { PartitionHistory } from "../evidence/partition-history.ts";
import { IDLE_MS, silenceAfterMs, type Wait } from "../evidence/waits.ts";
import { partsByTransaction } from "./members.ts";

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
  if (!evidence.mayUseTransactions(name)) return;
  // Made anew for each pass, as a run can have millions.
  const courses = { [Symbol.iterator]: () => coursesOf(name, evidence) };
  let lastStart = 0;
  for (const { writes } of evidence.accountsNamed(name))
    for (const { partOf } of writes) lastStart = Math.max(lastStart, partOf?.start ?? 0);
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

function* coursesOf(name: string, evidence: Evidence): Generator<Course> {
  for (const [transaction, parts] of partsByTransaction(evidence.accountsNamed(name))) {
    let course: Course | undefined;
    for (const { account, write } of parts.sort((a, b) => a.write.start - b.write.start)) {
      const pause: Span = { start: course?.writtenAt ?? transaction.start, end: write.start };
      course = {
        transaction,
        partition: evidence.partitions.get({ topic: account.plan.topic, partition: write.partition }),
        writtenAt: Math.max(write.t, pause.start),
        pause: course && lengthOf(course.pause) > lengthOf(pause) ? course.pause : pause,
      };
    }
    if (course) yield course;
  }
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
