import { type EventOf, type HistoryEvent, NOBODY, type RecordRun } from "../model/history.ts";
import { getOrAdd } from "../model/maps.ts";
import type { ConsumerPlan, Plan } from "../model/plan.ts";
import { RangeSet } from "../model/range-set.ts";
import type { ConsumerResult } from "../model/result.ts";
import { outcomeOf } from "../model/writes.ts";
import type { Account } from "./account.ts";
import type { TopicLog } from "./replica-logs.ts";

/** Records, by the index of their producer. */
class Records {
  readonly #sets = new Map<number, RangeSet>();

  constructor(runs: Iterable<RecordRun>) {
    for (const [producer, first, count] of runs) if (producer !== NOBODY) this.of(producer).add(first, count);
  }

  of(producer: number): RangeSet {
    return getOrAdd(this.#sets, producer, () => new RangeSet());
  }

  missingFrom(other: Records): number {
    return [...this.#sets].reduce((sum, [producer, set]) => sum + set.missingFrom(other.of(producer)), 0);
  }
}

/** What the consumers got. */
export class Consumers {
  readonly #plan: Plan;
  readonly #reads = new Map<string, EventOf<"read">[]>();
  readonly #done = new Map<string, EventOf<"consumer-done">>();
  #readByAnyone: Records | undefined;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  add(event: HistoryEvent): void {
    if (event.type === "read") getOrAdd(this.#reads, event.consumer, () => []).push(event);
    else if (event.type === "consumer-done") this.#done.set(event.consumer, event);
  }

  reads(consumer: string): EventOf<"read">[] {
    return this.#reads.get(consumer) ?? [];
  }

  hasCaughtUp(consumer: string): boolean {
    return this.#done.get(consumer)?.caughtUp ?? false;
  }

  /** How many of these records any consumer got. Ask only after the last event. */
  readOf(producer: number, first: number, count: number): number {
    this.#readByAnyone ??= new Records(this.#runsOf(this.#plan.consumers));
    return this.#readByAnyone.of(producer).overlap(first, count);
  }

  result(consumer: ConsumerPlan, log: TopicLog | undefined, accounts: readonly Account[]): ConsumerResult {
    const { name, topic, group } = consumer;
    const own = this.#runsOf([consumer]);
    const read = own.reduce((sum, run) => sum + run[2], 0);
    const vanished = log ? new Records(own).missingFrom(new Records(log.flat())) : null;
    const upTo = this.#done.get(name)?.upTo;
    if (!log || !upTo || !this.hasCaughtUp(name))
      return { topic, group, read, missed: null, ackedNeverRead: null, vanished };

    // The members of a group share the work, so a record is missed only if none of them got it.
    const got = new Records(
      this.#runsOf(this.#plan.consumers.filter((it) => it.group === group && it.topic === topic)),
    );
    const due = log.flatMap((runs, partition) => runs.flatMap((run) => below(run, upTo[partition] ?? 0)));
    const acked = accounts.flatMap(({ plan, writes }, producer) =>
      writes
        .filter((write) => plan.topic === topic && outcomeOf(write, plan.acks) === "acked")
        .map(({ first, count }): RecordRun => [producer, first, count, 0, 0]),
    );
    const [missed, ackedNeverRead] = [new Records(due).missingFrom(got), new Records(acked).missingFrom(got)];
    return { topic, group, read, missed, ackedNeverRead, vanished };
  }

  #runsOf(consumers: readonly ConsumerPlan[]): RecordRun[] {
    return consumers.flatMap(({ name }) => this.reads(name).flatMap(({ runs }) => runs));
  }
}

function below([producer, first, count, offset, epoch]: RecordRun, end: number): RecordRun[] {
  return offset < end ? [[producer, first, Math.min(count, end - offset), offset, epoch]] : [];
}
