import { lengthOf } from "../../model/timeline.ts";
import type { Transaction, Write } from "../../model/writes.ts";
import type { Evidence } from "./index.ts";
import type { PartitionHistory } from "./partition-history.ts";
import { IDLE_MS, silenceAfterMs, type Wait } from "./waits.ts";

/** A client waited for a commit or an abort. It is put down to the partition of the transaction's last write. */
export interface TransactionWait {
  partition: PartitionHistory;
  wait: Wait;
}

interface Ending {
  transaction: Transaction;
  topic: string;
  lastWrite: Write;
}

/**
 * A client that waits for its coordinator sends nothing, so its sends alone would hide the outage. These waits stay out of
 * the lanes, because a transaction that ends does not show that any partition takes writes.
 */
export function* transactionWaitsOf(name: string, evidence: Evidence): Generator<TransactionWait> {
  const endings = endingsOf(name, evidence);
  const askedAt = evidence.apps.has(name) ? askedByApp(endings, evidence) : ({ lastWrite }: Ending) => lastWrite.t;
  const stepsFrom = evidence.progress.phases.get("steps") ?? Number.POSITIVE_INFINITY;
  const lastStart = endings.reduce((latest, { transaction }) => Math.max(latest, transaction.start), 0);
  for (const ending of endings) {
    const { transaction, topic, lastWrite } = ending;
    const span = { start: askedAt(ending), end: transaction.end };
    if (span.end < stepsFrom || span.end <= span.start) continue;
    // A client that is stopped during a brisk commit has given up on nothing.
    const openEnded = transaction.outcome === "unknown" && lengthOf(span) >= IDLE_MS && lastStart < span.end;
    const { partition } = lastWrite;
    yield { partition: evidence.partitions.get({ topic, partition }), wait: { ...span, partition, openEnded } };
  }
}

function endingsOf(name: string, evidence: Evidence): Ending[] {
  if (!evidence.mayUseTransactions(name)) return [];
  const endings = new Map<Transaction, Ending>();
  for (const { plan, writes } of evidence.accountsNamed(name)) {
    for (const write of writes) {
      const transaction = write.partOf;
      if (transaction && write.t >= (endings.get(transaction)?.lastWrite.t ?? 0))
        endings.set(transaction, { transaction, topic: plan.topic, lastWrite: write });
    }
  }
  return [...endings.values()];
}

/**
 * An app may work on after its last write, so its wait begins with its first EndTxn. But it sends none while it reaches no
 * coordinator. So a fault on a node, during which that request is unusually late, began the wait.
 */
function askedByApp(endings: readonly Ending[], { cluster }: Evidence): (ending: Ending) => number {
  const firstRequestAt = ({ transaction }: Ending) => transaction.requests[0]?.start ?? transaction.end;
  const pauseOf = (ending: Ending) => firstRequestAt(ending) - ending.lastWrite.t;
  const silenceMs = silenceAfterMs(Float64Array.from(endings, pauseOf));
  return (ending) => {
    const [since, requestAt] = [ending.lastWrite.t, firstRequestAt(ending)];
    if (pauseOf(ending) < silenceMs) return requestAt;
    const fault = cluster
      .faultsDuring(since, requestAt)
      .find(({ appliedAt, nodes }) => appliedAt !== null && nodes.length > 0);
    return fault ? Math.max(fault.start, since) : requestAt;
  };
}
