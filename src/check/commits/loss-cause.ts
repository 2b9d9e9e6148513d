import { OFFSETS_TOPIC, TRANSACTION_LOG } from "../../model/partition.ts";
import { lastAt } from "../../model/sorted.ts";
import { seconds } from "../../model/text.ts";
import { damageTo } from "../evidence/damage.ts";
import type { Evidence } from "../evidence/index.ts";
import type { PartitionHistory } from "../evidence/partition-history.ts";
import { lateEndIn, type Reason, unheardEnds } from "../transactions/cause.ts";
import type { Commit } from "./commit.ts";

const COPIES =
  "Give the offsets topic three copies and no unclean election: offsets.topic.replication.factor=3 and min.insync.replicas=2.";
const FLUSH = `Have ${OFFSETS_TOPIC} flush each commit, with flush.messages=1, or let the readers cope with records that come again.`;
const MIN_ISR = `${OFFSETS_TOPIC} had a min ISR of 1. With min.insync.replicas=2 and Eligible Leader Replicas, it can wait for a replica that did not crash.`;

/** The partition of the offsets topic that holds a group, whose leader is its coordinator. Kafka goes by Java's hash. */
export function homeOf(group: string, { partitions }: Evidence): PartitionHistory | undefined {
  const homes = partitions.of(OFFSETS_TOPIC);
  const hash = group.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return homes[(Math.abs(hash) % 2 ** 31) % homes.length];
}

/** Why a commit was gone by `time`, if the history says. */
export function whyLost({ request, transaction, from }: Commit, time: number, evidence: Evidence): Reason | undefined {
  const logs = [homeOf(request.group, evidence), ...(transaction ? evidence.partitions.of(TRANSACTION_LOG) : [])];
  for (const log of logs) {
    const damage = log && damageTo(log, evidence.cluster, from);
    if (!damage || damage.t > time) continue;
    const cure = damage.cause === "unsynced-data" ? againstPowerLoss(log, damage.t) : COPIES;
    return { cause: damage.cause, story: [damage.story], prevention: log.topic === OFFSETS_TOPIC ? cure : null };
  }
  const late = transaction && lateEndIn(transaction, unheardEnds(request.client, evidence));
  const story = late && `An EndTxn for an earlier transaction was accepted at ${seconds(late.t)}, and ended its own.`;
  return story ? { cause: "late-request", story: [story], prevention: null } : undefined;
}

/** The offsets topic follows the cluster's min ISR, which is easily left at 1 where each topic sets its own. */
function againstPowerLoss({ states, configs }: PartitionHistory, time: number): string {
  const { isr = [], replicas = [] } = lastAt(states, time) ?? {};
  const stoodAlone = isr.length === 1 && replicas.length > 1;
  return stoodAlone && configs.minIsrAt(time) < 2 ? `${MIN_ISR} ${FLUSH}` : FLUSH;
}
