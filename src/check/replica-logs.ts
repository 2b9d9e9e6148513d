import type { EventOf, HistoryEvent, RecordRun } from "../model/history.ts";
import { getOrAdd } from "../model/maps.ts";
import type { NodeId } from "../model/nodes.ts";
import { type PartitionId, partitionKey } from "../model/partition.ts";
import { appendRun, endOffsetOf } from "../model/records.ts";
import type { Violations } from "./violations.ts";

interface Replica {
  broker: NodeId;
  runs: RecordRun[];
  end?: EventOf<"log-end">;
}

export interface PartitionLog {
  /** What is here was stored, whatever the obstacle. */
  runs: RecordRun[];
  /** Why a record that is not here may have been stored all the same. */
  obstacle: string | undefined;
}

/** A topic's whole final log, partition by partition. */
export type TopicLog = RecordRun[][];

/** The replicas, as they were read back. */
export class ReplicaLogs {
  readonly #replicas = new Map<string, Replica>();

  add(event: HistoryEvent): void {
    if (event.type === "log") {
      const { runs } = this.#replica(event.broker, event);
      for (const run of event.runs) appendRun(runs, [...run]);
    } else if (event.type === "log-end") this.#replica(event.broker, event).end = event;
  }

  /** Where replicas disagree, the log is that of the first of `brokers`. */
  of(id: PartitionId, brokers: readonly NodeId[], violations: Violations): PartitionLog {
    const replicas = brokers.map((broker) => this.#replica(broker, id));
    const whole = replicas.filter(isWhole);
    flagDisagreements(id, whole, violations);

    const [fullest] = whole.length > 0 ? whole : replicas.toSorted((a, b) => endOffsetOf(b.runs) - endOffsetOf(a.runs));
    const runs = fullest?.runs ?? [];
    if (replicas.some(({ end }) => end && end.startOffset > 0)) {
      return { runs, obstacle: `retention removed records from ${partitionKey(id)}, which would look like loss` };
    }
    return {
      runs,
      obstacle: whole.length < replicas.length ? `the read-back of ${id.topic} is incomplete` : undefined,
    };
  }

  #replica(broker: NodeId, partition: PartitionId): Replica {
    return getOrAdd(this.#replicas, `${broker}/${partitionKey(partition)}`, () => ({ broker, runs: [] }));
  }
}

function isWhole({ runs, end }: Replica): boolean {
  return end?.startOffset === 0 && endOffsetOf(runs) >= end.endOffset;
}

function flagDisagreements(id: PartitionId, [first, ...others]: readonly Replica[], violations: Violations): void {
  if (!first) return;
  for (const other of others) {
    const offset = firstDifference(first.runs, other.runs);
    const example = () =>
      `brokers ${first.broker} and ${other.broker} differ in ${partitionKey(id)} from offset ${offset}`;
    if (offset !== undefined) violations.add("replicas-disagree", 1, example);
  }
}

/** The lowest offset at which two logs differ. */
function firstDifference(a: readonly RecordRun[], b: readonly RecordRun[]): number | undefined {
  for (const [index, [producer, first, count, offset, epoch]] of a.entries()) {
    const other = b[index];
    if (!other) return offset;
    const [otherProducer, otherFirst, otherCount, otherOffset, otherEpoch] = other;
    if (producer !== otherProducer || first !== otherFirst || offset !== otherOffset || epoch !== otherEpoch) {
      return Math.min(offset, otherOffset);
    }
    if (count !== otherCount) return offset + Math.min(count, otherCount);
  }
  return b[a.length]?.[3];
}
