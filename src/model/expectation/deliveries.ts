import type { EventOf, HistoryEvent, RecordRun } from "../history.ts";
import { getOrAdd } from "../maps.ts";
import { partitionKey } from "../partition.ts";
import type { Plan } from "../plan.ts";
import { RangeSet } from "../range-set.ts";
import { endOffsetOf } from "../records.ts";

type RecordsByProducer = Map<number, RangeSet>;

function addRuns(records: RecordsByProducer, runs: readonly RecordRun[]): boolean {
  let anyNew = false;
  for (const [producer, first, count] of runs) {
    const set = getOrAdd(records, producer, () => new RangeSet());
    anyNew ||= set.overlap(first, count) < count;
    set.add(first, count);
  }
  return anyNew;
}

/** What is committed and what each consumer has read, which step expectations need from before their step. */
export class Deliveries {
  readonly #plan: Plan;
  readonly #committed = new Map<string, RangeSet>();
  readonly #watermarks = new Map<string, number>();
  readonly #read = new Map<string, RecordsByProducer>();
  #lastNewRead: HistoryEvent | undefined;

  constructor(plan: Plan) {
    this.#plan = plan;
    for (const { name, acks } of plan.producers) if (acks === "all") this.#committed.set(name, new RangeSet());
  }

  add(event: HistoryEvent): void {
    if (event.type === "write" && event.failure === undefined) {
      this.#committed.get(event.producer)?.add(event.first, event.count);
    } else if (event.type === "watermark") {
      const key = partitionKey(event);
      this.#watermarks.set(key, Math.max(event.offset, this.#watermarks.get(key) ?? 0));
    } else if (event.type === "read") {
      const read = getOrAdd(this.#read, event.consumer, () => new Map());
      if (addRuns(read, event.runs)) this.#lastNewRead = event;
    }
  }

  /** Whether `event`, the latest, gave `consumer` a record for the first time. */
  isNewRead(consumer: string, event: HistoryEvent): boolean {
    return event === this.#lastNewRead && event.type === "read" && event.consumer === consumer;
  }

  /** A test of whether a later probe of `topic` holds all that is committed now. */
  completeness(topic: string): (probe: EventOf<"probe">) => boolean {
    const watermarks = new Map(this.#watermarks);
    const committed = this.#plan.producers.map((producer) =>
      producer.topic === topic ? this.#committed.get(producer.name)?.copy() : undefined,
    );
    return ({ partitions }) => {
      const found: RecordsByProducer = new Map();
      for (const [partition, runs] of partitions.entries()) {
        if (!runs || endOffsetOf(runs) < (watermarks.get(partitionKey({ topic, partition })) ?? 0)) return false;
        addRuns(found, runs);
      }
      return committed.every((records, producer) => !records?.missingFrom(found.get(producer) ?? new RangeSet()));
    };
  }
}
