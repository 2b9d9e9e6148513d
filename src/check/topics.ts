import { effectiveMinIsr, healthOf, worstHealth } from "../model/partition.ts";
import type { TopicPlan } from "../model/plan.ts";
import type { TopicResult } from "../model/result.ts";
import type { ClusterLog } from "./cluster-log.ts";

export function topicResult({ name: topic, replicas }: TopicPlan, log: ClusterLog): TopicResult {
  const config = log.configs.find((event) => event.topic === topic)?.config ?? {};
  const setting = config["min.insync.replicas"];
  const brokers = replicas.flat();
  // An `alter` can put a partition under min ISR with no change to its ISR.
  const changes = log.configs.filter((event) => event.topic === topic).map(({ t }) => t);
  const healths = replicas.flatMap((_, partition) => {
    const states = log.states({ topic, partition });
    return [...states.map(({ t }) => t), ...changes].flatMap((time) => {
      const state = states.findLast(({ t }) => t <= time);
      return state ? [healthOf(state, Number(log.setting(topic, "min.insync.replicas", time) ?? 1))] : [];
    });
  });
  return {
    replicas,
    config,
    minIsr: setting === undefined ? null : effectiveMinIsr(Number(setting), replicas[0] ?? []),
    exposed: log.faults.some(({ proof, nodes }) => proof !== null && nodes.some((id) => brokers.includes(id))),
    worst: worstHealth(healths),
  };
}
