import type { WriteEvent } from "../model/history.ts";
import type { Plan } from "../model/plan.ts";
import type { ConsumerResult, Ledger, Loss, Violation } from "../model/result.ts";
import { Account } from "./account.ts";
import { auditRuns } from "./audit.ts";
import type { ClusterLog } from "./cluster-log.ts";
import { checkIsrRules } from "./isr-rules.ts";
import type { Logs, TopicLog } from "./logs.ts";
import { lossesOf } from "./losses/index.ts";
import type { Readers } from "./readers.ts";
import { Violations } from "./violations.ts";

export interface Evidence {
  plan: Plan;
  writes: ReadonlyMap<string, WriteEvent[]>;
  logs: Logs;
  readers: Readers;
  log: ClusterLog;
  /** Whether every write has ended and is in the history. Until then a stored record proves nothing. */
  hasAllWrites: boolean;
}

export interface Reconciliation {
  producers: Map<string, Ledger>;
  consumers: Map<string, ConsumerResult>;
  losses: Loss[];
  violations: Violation[];
  /** Why some counts are null. */
  gaps: string[];
}

/** Sets what the producers were told against what the replicas hold and the consumers got, record by record. */
export function reconcile({ plan, writes, logs, readers, log, hasAllWrites }: Evidence): Reconciliation {
  const violations = new Violations();
  const accounts = plan.producers.map((producer) => new Account(producer, writes.get(producer.name) ?? []));
  const topicLogs = new Map<string, TopicLog>();
  const gaps: string[] = [];

  for (const topic of hasAllWrites ? plan.topics : []) {
    const topicLog = logs.of(topic, violations);
    if (typeof topicLog === "string") {
      gaps.push(topicLog);
      continue;
    }
    topicLogs.set(topic.name, topicLog);
    for (const [partition, runs] of topicLog.entries()) {
      auditRuns(runs, { topic: topic.name, partition }, accounts, violations);
      for (const [producer, first, count] of runs) {
        if (accounts[producer]?.plan.topic === topic.name) accounts[producer].noteStored(first, count, partition);
      }
    }
  }

  // A consumer can also get a bad record that is gone from the log by the end.
  const isLogClean = violations.all.length === 0;
  for (const { name, topic } of hasAllWrites ? plan.consumers : []) {
    for (const { runs, partition } of isLogClean ? readers.reads(name) : [])
      auditRuns(runs, { topic, partition }, accounts, violations);
    if (topicLogs.has(topic) && !readers.hasCaughtUp(name))
      gaps.push(`consumer ${name} did not reach the end of ${topic}`);
  }
  for (const account of hasAllWrites ? accounts : []) checkIsrRules(account.plan, account.writes, log, violations);

  const context = { producers: plan.producers, log, readers };
  return {
    producers: new Map(
      accounts.map((account) => [account.plan.name, account.ledger(topicLogs.has(account.plan.topic))]),
    ),
    consumers: new Map(plan.consumers.map((it) => [it.name, readers.result(it, topicLogs.get(it.topic), accounts)])),
    losses: accounts.flatMap((account) => {
      const topicLog = topicLogs.get(account.plan.topic);
      return topicLog ? lossesOf(account, topicLog, context) : [];
    }),
    violations: violations.all,
    gaps,
  };
}
