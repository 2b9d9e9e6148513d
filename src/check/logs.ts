import type { EventOf, HistoryEvent, RecordRun } from "../model/history.ts";
import { getOrAdd } from "../model/maps.ts";
import type { NodeId } from "../model/nodes.ts";
import { type PartitionId, partitionKey } from "../model/partition.ts";
import type { TopicPlan } from "../model/plan.ts";
import { appendRun } from "../model/records.ts";
import type { Violations } from "./violations.ts";

interface Replica {
  runs: RecordRun[];
  end?: EventOf<"log-end">;
}

/** A topic's final log, partition by partition. */
export type TopicLog = RecordRun[][];

/** The replicas, as they were read back. */
export class Logs {
  readonly #replicas = new Map<string, Replica>();

  add(event: HistoryEvent): void {
    if (event.type === "log") {
      const { runs } = this.#replica(event.broker, event);
      for (const run of event.runs) appendRun(runs, [...run]);
    } else if (event.type === "log-end") this.#replica(event.broker, event).end = event;
  }

  /** The log, or why it cannot be relied on. Only a topic whose every replica was read whole has one. */
  of({ name: topic, replicas }: TopicPlan, violations: Violations): TopicLog | string {
    const log: TopicLog = [];
    let obstacle: string | undefined;
    for (const [partition, brokers] of replicas.entries()) {
      const key = partitionKey({ topic, partition });
      const copies = brokers.map((broker) => ({ broker, ...this.#replica(broker, { topic, partition }) }));
      const whole = copies.filter(isWhole);
      if (copies.some(({ end }) => end && end.startOffset > 0)) {
        obstacle = `retention removed records from ${key}, which would look like loss`;
      } else if (whole.length < copies.length) obstacle ??= `the read-back of ${topic} is incomplete`;

      const [first, ...others] = whole;
      for (const other of others) {
        const offset = firstDifference(first?.runs ?? [], other.runs);
        if (offset === undefined) continue;
        violations.add(
          "replicas-disagree",
          1,
          () => `brokers ${first?.broker} and ${other.broker} differ in ${key} from offset ${offset}`,
        );
      }
      log.push(first?.runs ?? []);
    }
    return obstacle ?? log;
  }

  #replica(broker: NodeId, partition: PartitionId): Replica {
    return getOrAdd(this.#replicas, `${broker}/${partitionKey(partition)}`, () => ({ runs: [] }));
  }
}

function isWhole({ end }: Replica): boolean {
  return end?.startOffset === 0;
}

function firstDifference(a: readonly RecordRun[], b: readonly RecordRun[]): number | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const [left, right] = [a[index], b[index]];
    if (!left || !right) return (left ?? right)?.[3];
    const startAlike = left[0] === right[0] && left[1] === right[1] && left[3] === right[3] && left[4] === right[4];
    if (!startAlike) return Math.min(left[3], right[3]);
    if (left[2] !== right[2]) return left[3] + Math.min(left[2], right[2]);
  }
  return undefined;
}
