import type { EventOf, HistoryEvent } from "../../model/history.ts";
import { getOrAdd } from "../../model/maps.ts";
import { healthOf, PARTITION_HEALTH, type PartitionHealth, partitionKey, sameMembers } from "../../model/partition.ts";
import {
  ALERTS,
  type Alert,
  joinSpans,
  lengthOf,
  type PartitionLane,
  type PartitionSpan,
  type Span,
  type Timeline,
} from "../../model/timeline.ts";
import type { Buckets } from "./buckets.ts";

const MAX_LANES = 30;

type State = Omit<PartitionSpan, "end">;

interface Track {
  latest: EventOf<"partition">;
  states: State[];
}

interface Gauge {
  partitions: number;
  peak: number;
  spans: { start: number; end?: number }[];
}

/** Each partition's states as the controller committed them, and the alerts that they would have raised. */
export class Health {
  knownSince: number | undefined;
  readonly #topics = new Map<string, Map<number, Track>>();
  readonly #minIsr = new Map<string | undefined, number>();
  readonly #gauges = new Map(ALERTS.map((name) => [name, { partitions: 0, peak: 0, spans: [] } as Gauge]));

  add(event: HistoryEvent): void {
    if (event.type === "partition") {
      this.knownSince ??= event.t;
      const tracks = getOrAdd(this.#topics, event.topic, () => new Map<number, Track>());
      const track = getOrAdd(tracks, event.partition, (): Track => ({ latest: event, states: [] }));
      track.latest = event;
      this.#update(track, event.t);
    } else if (event.type === "config") {
      const setting = Number(event.config["min.insync.replicas"] ?? 1);
      if (setting === this.#minIsr.get(event.topic)) return;
      this.#minIsr.set(event.topic, setting);
      // An `alter` can put a partition under min ISR with no change to its ISR.
      for (const track of this.#topics.get(event.topic ?? "")?.values() ?? []) this.#update(track, event.t);
    }
  }

  #update({ latest, states }: Track, time: number): void {
    const { topic, leader, isr } = latest;
    // The offsets topic's own config is not read back, and it takes the brokers' setting.
    const health = healthOf(latest, this.#minIsr.get(topic) ?? this.#minIsr.get(undefined) ?? 1);
    const before = states.at(-1);
    if (before?.health === health && before.leader === leader && sameMembers(before.isr, isr)) return;
    states.push({ start: time, leader, isr, health });

    for (const [name, gauge] of this.#gauges) {
      const change = Number(raises(health, name)) - Number(raises(before?.health, name));
      if (change > 0 && gauge.partitions === 0) gauge.spans.push({ start: time });
      gauge.partitions += change;
      gauge.peak = Math.max(gauge.peak, gauge.partitions);
      const current = gauge.spans.at(-1);
      if (change < 0 && gauge.partitions === 0 && current) current.end = time;
    }
  }

  alerts({ end: last, bucketMs }: Buckets): Alert[] {
    return [...this.#gauges].map(([name, gauge]) => {
      const spans = gauge.spans.map(({ start, end = Math.max(start, last) }): Span => ({ start, end }));
      return {
        name,
        firedAt: spans[0]?.start ?? null,
        totalMs: Math.round(spans.reduce((sum, span) => sum + lengthOf(span), 0)),
        peakPartitions: gauge.peak,
        spans: joinSpans(spans, bucketMs),
      };
    });
  }

  lanes(buckets: Buckets, withLoss: ReadonlySet<string>): Pick<Timeline, "partitions" | "partitionsLeftOut"> {
    const tracks = [...this.#topics.values()].flatMap((partitions) =>
      [...partitions.values()].sort((a, b) => a.latest.partition - b.latest.partition),
    );
    const weightOf = ({ latest, states }: Track) =>
      withLoss.has(partitionKey(latest))
        ? PARTITION_HEALTH.length
        : states.reduce((worst, state) => Math.max(worst, severityOf(state)), 0);
    const weighed = tracks.map((track) => ({ track, weight: weightOf(track) })).sort((a, b) => b.weight - a.weight);
    const kept = new Set(weighed.slice(0, MAX_LANES).map(({ track }) => track));
    return {
      partitions: tracks.filter((track) => kept.has(track)).map((track) => laneOf(track, buckets)),
      partitionsLeftOut: tracks.length - kept.size,
    };
  }
}

/** A partition under min ISR is also under-replicated. An offline one has no leader to report either. */
function raises(health: PartitionHealth | undefined, alert: Alert["name"]): boolean {
  return health === alert || (health === "under-min-isr" && alert === "under-replicated");
}

function severityOf({ health }: State): number {
  return PARTITION_HEALTH.indexOf(health);
}

/** Of the states that begin in one bucket, the worst and the last are kept, so a brief outage never disappears. */
function laneOf({ latest: { topic, partition }, states }: Track, buckets: Buckets): PartitionLane {
  const byBucket = new Map<number, State[]>();
  for (const state of states) getOrAdd(byBucket, buckets.indexOf(state.start), () => []).push(state);
  const kept = [...byBucket.values()].flatMap((group) => {
    const worst = group.reduce((a, b) => (severityOf(b) > severityOf(a) ? b : a));
    return group.filter((state) => state === worst || state === group.at(-1));
  });
  const spans = kept.map((state, index) => ({
    ...state,
    end: kept[index + 1]?.start ?? Math.max(state.start, buckets.end),
  }));
  return { topic, partition, spans };
}
