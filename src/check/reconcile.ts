import type { WriteEvent } from "../model/history.ts";
import type { Plan, TopicPlan } from "../model/plan.ts";
import type { ConsumerResult, Ledger, Loss, Violation } from "../model/result.ts";
import { Account } from "./account.ts";
import { auditRuns } from "./audit.ts";
import type { ClusterLog } from "./cluster-log.ts";
import type { Consumers } from "./consumers.ts";
import { checkIsrRules } from "./isr-rules.ts";
import { lossesOf } from "./losses/index.ts";
import type { PartitionLog, ReplicaLogs, TopicLog } from "./replica-logs.ts";
import { Violations } from "./violations.ts";

export interface Evidence {
  plan: Plan;
  writes: ReadonlyMap<string, WriteEvent[]>;
  replicaLogs: ReplicaLogs;
  consumers: Consumers;
  log: ClusterLog;
  /** Whether every write has ended and is in the history. Until then a stored record proves nothing. */
  hasAllWrites: boolean;
  /** Up to when the history holds what the cluster did. */
  observedUntil: number;
}

export interface Reconciliation {
  producers: Map<string, Ledger>;
  consumers: Map<string, ConsumerResult>;
  /** Those of every partition that was read whole, even if the rest of its topic was not. */
  losses: Loss[];
  violations: Violation[];
  /** Why some counts are null. */
  gaps: string[];
}

/** Sets what the producers were told against what the replicas hold and the consumers got, record by record. */
export function reconcile(evidence: Evidence): Reconciliation {
  const { plan, writes, consumers, log, hasAllWrites, observedUntil } = evidence;
  const violations = new Violations();
  const accounts = plan.producers.map((producer) => new Account(producer, writes.get(producer.name) ?? []));
  const readBack = new Map(
    (hasAllWrites ? plan.topics : []).map((topic) => [topic.name, readTopic(topic, evidence, accounts, violations)]),
  );
  const wholeLog = (topic: string): TopicLog | undefined => {
    const partitions = readBack.get(topic);
    return partitions?.every(({ obstacle }) => !obstacle) ? partitions.map(({ runs }) => runs) : undefined;
  };

  // A consumer can also get a bad record that is gone from the log by the end. One that is still there counts once.
  if (hasAllWrites && violations.all.length === 0) {
    for (const { name, topic } of plan.consumers) {
      for (const { runs, partition } of consumers.reads(name))
        auditRuns(runs, { topic, partition }, accounts, violations);
    }
  }
  for (const account of accounts) checkIsrRules(account, log, observedUntil, violations);

  const laggards = plan.consumers.filter(({ name, topic }) => wholeLog(topic) && !consumers.hasCaughtUp(name));
  return {
    producers: new Map(accounts.map((it) => [it.plan.name, it.ledger(wholeLog(it.plan.topic) !== undefined)])),
    consumers: new Map(plan.consumers.map((it) => [it.name, consumers.result(it, wholeLog(it.topic), accounts)])),
    losses: accounts.flatMap((it) => lossesOf(it, readBack.get(it.plan.topic) ?? [], { accounts, log, consumers })),
    violations: violations.all,
    gaps: [
      ...[...readBack.values()].flat().flatMap(({ obstacle }) => obstacle ?? []),
      ...laggards.map(({ name, topic }) => `consumer ${name} did not reach the end of ${topic}`),
    ],
  };
}

/** Audits whatever was read back of a topic, and credits each record to its producer's account. */
function readTopic(
  { name: topic, replicas }: TopicPlan,
  { replicaLogs, log }: Evidence,
  accounts: readonly Account[],
  violations: Violations,
): PartitionLog[] {
  return replicas.map((brokers, partition) => {
    const id = { topic, partition };
    const leader = log.states(id).at(-1)?.leader;
    const leaderFirst = brokers.toSorted((a, b) => Number(b === leader) - Number(a === leader));
    const partitionLog = replicaLogs.of(id, leaderFirst, violations);
    auditRuns(partitionLog.runs, id, accounts, violations);
    for (const [producer, first, count] of partitionLog.runs) {
      if (accounts[producer]?.plan.topic === topic) accounts[producer].noteStored(first, count, partition);
    }
    return partitionLog;
  });
}
