import type { WriteEvent } from "../model/history.ts";
import { NO_ERROR, NOT_ENOUGH_REPLICAS } from "../model/kafka-errors.ts";
import { getOrAdd } from "../model/maps.ts";
import type { NodeId } from "../model/nodes.ts";
import { effectiveMinIsr, type PartitionId, partitionKey, sameLeadership } from "../model/partition.ts";
import type { ProducerPlan } from "../model/plan.ts";
import { seconds } from "../model/text.ts";
import type { ClusterLog, TimedState } from "./cluster-log.ts";
import type { Violations } from "./violations.ts";

/** A broker can act on a change before the observer has read it, and report a change just before it acts on it. */
const OBSERVER_LAG_MS = 1000;
const MIN_ISR = "min.insync.replicas";

/** From time `t` on, the broker was known to have reached the controller's state number `state`. */
type Progress = { t: number; state: number }[];

/** Checks that brokers refuse acks=all writes exactly when the ISR is too small. It flags only what it can prove. */
export function checkIsrRules(
  producer: ProducerPlan,
  writes: readonly WriteEvent[],
  log: ClusterLog,
  violations: Violations,
) {
  const progress = new Map<string, Progress>();
  const settings = minIsrSettings(producer.topic, log);

  for (const write of writes) {
    const id = { topic: producer.topic, partition: write.partition };
    const states = log.states(id);
    for (const { broker, code } of write.attempts) {
      if (code !== NOT_ENOUGH_REPLICAS && (code !== NO_ERROR || producer.acks !== "all")) continue;
      const known = getOrAdd(progress, `${broker}/${write.partition}`, () => progressOf(broker, id, log));
      const possible = possibleStates(states, known, write).filter(({ leader }) => leader === broker);
      const minIsrs = settings(broker, write).map((setting) => effectiveMinIsr(setting, states[0]?.replicas ?? []));
      if (possible.length === 0 || minIsrs.length === 0) continue;

      const sizes = possible.map(({ isr }) => isr.length);
      const example = (did: string, size: number, minIsr: number) => () =>
        `broker ${broker} ${did} ${producer.name}'s write to ${partitionKey(id)} at ${seconds(write.t)}, ` +
        `with an ISR of ${size} and min ISR ${minIsr}`;
      const [smallest, largest, lowest, highest] = [
        Math.min(...sizes),
        Math.max(...sizes),
        Math.min(...minIsrs),
        Math.max(...minIsrs),
      ];
      if (code === NOT_ENOUGH_REPLICAS && smallest >= highest) {
        violations.add("refused-with-enough-replicas", write.count, example("refused", smallest, highest));
      } else if (code === NO_ERROR && largest < lowest) {
        violations.add("acked-below-min-isr", write.count, example("acknowledged", largest, lowest));
      }
    }
  }
}

/** Matches each of a broker's views to the earliest state that it can be, since metadata does not number them. */
function progressOf(broker: NodeId, id: PartitionId, log: ClusterLog): Progress {
  const states = log.states(id);
  let state = 0;
  return log.views(broker, id).map((view) => {
    state = Math.max(
      state,
      states.findIndex((candidate, index) => index >= state && sameLeadership(candidate, view)),
    );
    return { t: view.t, state };
  });
}

/** Every state that the broker can have been in: from the last that it had reported, to the newest there was. */
function possibleStates(states: TimedState[], progress: Progress, { start, t }: WriteEvent): TimedState[] {
  const first = progress.findLast((point) => point.t <= start - OBSERVER_LAG_MS)?.state ?? 0;
  const observed = states.findLastIndex((state) => state.t <= t + OBSERVER_LAG_MS);
  const reported = progress.findLast((point) => point.t <= t + OBSERVER_LAG_MS)?.state ?? 0;
  return states.slice(first, Math.max(observed, reported, first) + 1);
}

/** The values that a broker can have had during a write. Empty if one of them is not known. */
function minIsrSettings(topic: string, log: ClusterLog) {
  const reports = log.configs.filter((event) => event.topic === topic);
  const changes = log.alters.filter((event) => event.topic === topic && MIN_ISR in event.config);
  return (broker: NodeId, { start, t }: WriteEvent): number[] => {
    const own = reports.filter(({ node }) => node === broker);
    const last = own.findLast((report) => report.t <= start - OBSERVER_LAG_MS) ?? own[0];
    if (!last) return [];
    const since = changes.filter((change) => change.t > last.t && change.t <= t).map(({ config }) => config[MIN_ISR]);
    const values = [last.config[MIN_ISR], ...since];
    return values.every((value) => value != null) ? values.map(Number) : [];
  };
}
