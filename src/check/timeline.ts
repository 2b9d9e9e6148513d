import { withoutFalseComfort } from "../model/comfort.ts";
import { Deliveries } from "../model/expectation/deliveries.ts";
import type { EventOf, HistoryEvent, Phase, WriteEvent } from "../model/history.ts";
import { getOrAdd } from "../model/maps.ts";
import { partitionKey } from "../model/partition.ts";
import type { Plan } from "../model/plan.ts";
import type { Findings } from "../model/result.ts";
import type { Observations, Timeline } from "../model/timeline.ts";
import { consumerAvailabilityOf, writeAvailabilityOf } from "./observations/availability.ts";
import { Buckets } from "./observations/buckets.ts";
import { Health } from "./observations/health.ts";
import { judgementsOf } from "./observations/judgements.ts";
import { performanceOf } from "./observations/performance.ts";

export type Checked = Omit<Findings, keyof Observations>;

/** Gathers how a run unfolded: what reports draw, and the judgements that do not depend on what was expected. */
export class TimelineCollector {
  readonly #plan: Plan;
  readonly #health = new Health();
  readonly #deliveries: Deliveries;
  readonly #phases = new Map<Phase, number>();
  readonly #writes = new Map<string, WriteEvent[]>();
  readonly #reads = new Map<string, EventOf<"read">[]>();
  /** Those that gave their consumer a record for the first time. */
  readonly #newReads: EventOf<"read">[] = [];
  #lastActivity = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#deliveries = new Deliveries(plan);
  }

  add(event: HistoryEvent): void {
    this.#health.add(event);
    if (event.type === "read" || !this.#phases.has("read-back")) this.#lastActivity = event.t;
    if (event.type === "phase") this.#phases.set(event.phase, event.t);
    else if (event.type === "write") this.#addWrite(event);
    else if (event.type === "read") {
      getOrAdd(this.#reads, event.consumer, () => []).push(event);
      this.#deliveries.add(event);
      if (this.#deliveries.isNewRead(event.consumer, event)) this.#newReads.push(event);
    }
  }

  #addWrite(write: WriteEvent): void {
    const own = getOrAdd(this.#writes, write.producer, () => []);
    // An external client's sends have no known start, so its outages are the silences between its reports.
    own.push(write.hearsay ? { ...write, start: Math.max(write.start, own.at(-1)?.t ?? 0) } : write);
  }

  complete(checked: Checked): Findings {
    const plan = this.#plan;
    // While clients warm up they connect and look for leaders, which says nothing about the faults.
    const from = this.#phases.get("steps") ?? Number.POSITIVE_INFINITY;
    const writes = new Map([...this.#writes].map(([name, own]) => [name, own.filter(({ t }) => t >= from)]));
    const writeAvailability = writeAvailabilityOf(plan, writes, checked);
    const consumerAvailability = consumerAvailabilityOf(plan, writes, this.#newReads, checked);
    const buckets = this.#buckets();
    const findings: Findings = {
      ...checked,
      judgements: judgementsOf(checked, writeAvailability, consumerAvailability),
      writeAvailability,
      consumerAvailability,
      alerts: buckets ? this.#health.alerts(buckets) : [],
      performance: performanceOf(plan.producers, writes, from),
      timeline: buckets ? this.#timeline(buckets, checked) : null,
    };
    return withoutFalseComfort(findings);
  }

  #buckets(): Buckets | undefined {
    const start = this.#health.knownSince;
    return start === undefined ? undefined : new Buckets(start, this.#lastActivity, this.#plan);
  }

  #timeline(buckets: Buckets, { losses }: Checked): Timeline {
    const { producers, consumers } = this.#plan;
    return {
      start: buckets.start,
      end: buckets.end,
      bucketMs: buckets.bucketMs,
      healingFrom: this.#phases.get("heal") ?? null,
      ...this.#health.lanes(buckets, new Set(losses.map(partitionKey))),
      producers: producers.map((producer) => buckets.writes(producer, this.#writes.get(producer.name) ?? [])),
      consumers: consumers.map(({ name }) => buckets.reads(name, this.#reads.get(name) ?? [])),
    };
  }
}
