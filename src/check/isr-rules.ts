import type { WriteEvent } from "../model/history.ts";
import { NO_ERROR, NOT_ENOUGH_REPLICAS } from "../model/kafka-errors.ts";
import { getOrAdd } from "../model/maps.ts";
import type { NodeId } from "../model/nodes.ts";
import { effectiveMinIsr, type PartitionId, partitionKey, sameLeadership } from "../model/partition.ts";
import { indexAt, lastAt } from "../model/sorted.ts";
import { seconds } from "../model/text.ts";
import type { Account } from "./account.ts";
import { type ClusterLog, MIN_ISR, OBSERVER_LAG_MS, RECOVERY_MS, type TimedState } from "./cluster-log.ts";
import type { Violations } from "./violations.ts";

/** Checks that brokers refuse acks=all writes exactly when the ISR is too small. It flags only what it can prove. */
export function checkIsrRules({ plan, writes }: Account, log: ClusterLog, until: number, violations: Violations): void {
  const witnesses = new Map<string, Witness>();

  for (const write of writes) {
    if (write.t + OBSERVER_LAG_MS > until) continue;
    const id = { topic: plan.topic, partition: write.partition };
    for (const { broker, code } of write.attempts) {
      const wasRefused = code === NOT_ENOUGH_REPLICAS;
      if (!wasRefused && (code !== NO_ERROR || plan.acks !== "all")) continue;
      const witness = getOrAdd(witnesses, `${broker}/${write.partition}`, () => new Witness(broker, id, log));
      const [sizes, minIsrs] = [witness.isrSizes(write), witness.minIsrs(write)];
      if (sizes.length === 0 || minIsrs.length === 0) continue;

      // The broker gets the benefit of every doubt.
      const size = wasRefused ? Math.min(...sizes) : Math.max(...sizes);
      const minIsr = wasRefused ? Math.max(...minIsrs) : Math.min(...minIsrs);
      const wasRight = wasRefused ? size < minIsr : size >= minIsr;
      if (wasRight) continue;
      const example = () =>
        `broker ${broker} ${wasRefused ? "refused" : "acknowledged"} ${plan.name}'s write to ${partitionKey(id)} ` +
        `at ${seconds(write.t)}, with an ISR of ${size} and min ISR ${minIsr}`;
      violations.add(wasRefused ? "refused-with-enough-replicas" : "acked-below-min-isr", write.count, example);
      break;
    }
  }
}

/** What one broker can have believed about one partition while it handled a write. */
class Witness {
  readonly #broker: NodeId;
  readonly #states: readonly TimedState[];
  /** From time `t` on, the broker was known to have reached the controller's state number `state`. */
  readonly #progress: { t: number; state: number }[] = [];
  readonly #reports: { t: number; minIsr: string | undefined }[];
  readonly #changes: { t: number; minIsr: string | null | undefined }[];
  readonly #quorumOutages: { from: number; to: number }[];

  constructor(broker: NodeId, id: PartitionId, log: ClusterLog) {
    this.#broker = broker;
    this.#states = log.states(id);
    this.#reports = log.configs
      .filter(({ topic, node }) => topic === id.topic && node === broker)
      .map(({ t, config }) => ({ t, minIsr: config[MIN_ISR] }));
    this.#changes = log.alters
      .filter(({ topic, config }) => topic === id.topic && MIN_ISR in config)
      .map(({ t, config }) => ({ t, minIsr: config[MIN_ISR] }));
    this.#quorumOutages = log.faults
      .filter(({ nodes }) => nodes.some((node) => log.isVoter(node)))
      .map(({ start, end }) => ({ from: start, to: (end ?? Number.POSITIVE_INFINITY) + RECOVERY_MS }));

    // Metadata does not number its states, so each view is matched to the earliest that it can be.
    let reached = 0;
    for (const view of log.views(broker, id)) {
      for (let index = reached; index < this.#states.length; index++) {
        const state = this.#states[index] as TimedState;
        if (state.leaderEpoch > view.leaderEpoch) break;
        if (!sameLeadership(state, view)) continue;
        reached = index;
        break;
      }
      this.#progress.push({ t: view.t, state: reached });
    }
  }

  /** Of every state in which it led: from the last that it had reported, to the newest there was. */
  isrSizes({ start, t }: WriteEvent): number[] {
    const horizon = t + OBSERVER_LAG_MS;
    const oldest = lastAt(this.#progress, start - OBSERVER_LAG_MS)?.state ?? 0;
    const newest = Math.max(oldest, indexAt(this.#states, horizon), lastAt(this.#progress, horizon)?.state ?? 0);
    // A controller can answer a leader and then fail. That change is seen only once the quorum is back.
    const quorumWasOut = this.#quorumOutages.some(({ from, to }) => from <= horizon && to >= start);
    return this.#states
      .slice(oldest, newest + (quorumWasOut ? 2 : 1))
      .filter(({ leader }) => leader === this.#broker)
      .map(({ isr }) => isr.length);
  }

  /** Empty if one of them is not known. */
  minIsrs({ start, t }: WriteEvent): number[] {
    const report = lastAt(this.#reports, start - OBSERVER_LAG_MS) ?? this.#reports[0];
    if (!report) return [];
    const settings = [
      report,
      ...this.#changes.slice(indexAt(this.#changes, report.t) + 1, indexAt(this.#changes, t) + 1),
    ];
    if (settings.some(({ minIsr }) => minIsr == null)) return [];
    return settings.map(({ minIsr }) => effectiveMinIsr(Number(minIsr), this.#states[0]?.replicas ?? []));
  }
}
