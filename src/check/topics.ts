import { effectiveMinIsr, healthOf, worstHealth } from "../model/partition.ts";
import type { TopicPlan } from "../model/plan.ts";
import type { TopicResult } from "../model/result.ts";
import { lastAt } from "../model/sorted.ts";
import { type ClusterLog, MIN_ISR, type TimedState } from "./cluster-log.ts";

export function topicResult({ name: topic, replicas }: TopicPlan, log: ClusterLog): TopicResult {
  const config = log.configs.find((event) => event.topic === topic)?.config ?? {};
  const setting = config[MIN_ISR];
  const brokers = replicas.flat();
  // An `alter` can put a partition under min ISR with no change to its ISR.
  const changes = log.configs.filter((event) => event.topic === topic).map(({ t }) => t);
  const healthAt = (state: TimedState | undefined, time: number) =>
    state ? [healthOf(state, Number(log.setting(topic, MIN_ISR, time) ?? 1))] : [];
  const healths = replicas.flatMap((_, partition) => {
    const states = log.states({ topic, partition });
    return [
      ...states.flatMap((state) => healthAt(state, state.t)),
      ...changes.flatMap((time) => healthAt(lastAt(states, time), time)),
    ];
  });
  return {
    replicas,
    config,
    minIsr: setting === undefined ? null : effectiveMinIsr(Number(setting), replicas[0] ?? []),
    exposed: log.faults.some(({ proof, nodes }) => proof !== null && nodes.some((id) => brokers.includes(id))),
    worst: worstHealth(healths),
  };
}
