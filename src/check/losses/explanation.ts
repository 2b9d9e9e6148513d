import { describeMembers } from "../../model/expectation/topic.ts";
import { effectiveMinIsr, partitionKey } from "../../model/partition.ts";
import type { ProducerPlan } from "../../model/plan.ts";
import { endOffsetOf } from "../../model/records.ts";
import type { Loss } from "../../model/result.ts";
import { counted, formatCount, seconds } from "../../model/text.ts";
import { type Diagnosis, holderOf, type Scene } from "./cause.ts";

type Facts = Omit<Loss, "explanation" | "prevention">;

export function explain(loss: Facts, diagnosis: Diagnosis, scene: Scene, producers: readonly ProducerPlan[]): string[] {
  const sentences = [
    acknowledged(loss, scene),
    dropped(diagnosis, scene),
    nowHolding(loss, scene, producers),
    loss.readByConsumers > 0 && `A consumer had already read ${formatCount(loss.readByConsumers)} of them.`,
    loss.modelled && "This outcome is modelled: the power loss is simulated from Kafka's flush rules.",
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

function acknowledged({ producer, count, broker, offsets, leaderEpoch, isr, ackedAt }: Facts, scene: Scene): string {
  const [from, to] = ackedAt.map(seconds);
  const what = `${counted(count, "record")} of ${producer} (acks=${scene.account.plan.acks})`;
  const when = from === to ? `at ${from}` : `from ${from} to ${to}`;
  if (broker === null || !offsets)
    return `The client reported ${what} as acknowledged ${when}, but no broker had said so.`;
  const where = offsets[0] === offsets[1] ? `offset ${offsets[0]}` : `offsets ${offsets[0]} to ${offsets[1]}`;
  const state = leaderEpoch === null ? "" : `, in leader epoch ${leaderEpoch}, with ISR ${describeMembers(isr)}`;
  return `Broker ${broker} acknowledged ${what} ${when}, at ${where} of ${partitionKey(scene)}${state}.`;
}

function dropped({ cause, broker, election, fault }: Diagnosis, { log }: Scene): string | undefined {
  const winner = `broker ${election?.leader}`;
  const elected = election && `at ${seconds(election.t)} ${winner} became leader, in epoch ${election.leaderEpoch}`;
  const truncated =
    election && election.replicas.length > 1 ? ", and the other replicas cut their logs back to match it" : "";
  switch (cause) {
    case "unreplicated-write":
      return `With acks=1 nothing waited for the followers, and ${elected}, without them. Broker ${broker} cut its log back to match.`;
    case "unclean-election": {
      const byOperator = log.elections.some((it) => it.election === "unclean" && it.t <= (election?.t ?? 0));
      const how = byOperator ? "an operator's unclean election" : "an unclean election";
      return `Through ${how}, ${elected}. It was outside the ISR and lacked them${truncated}.`;
    }
    case "unsynced-data":
      return `At ${seconds(fault?.start ?? 0)} ${winner} lost power before it had fsynced them. Then ${elected}${truncated}.`;
    case "disk-lost":
      return `At ${seconds(fault?.start ?? 0)} ${winner} lost its disk. Then ${elected}, with an empty log${truncated}.`;
    case "client":
      return broker === undefined
        ? undefined
        : "The client had reused the sequence number of a send that it gave up on. So the broker rightly took them " +
            "for a retry, answered with the earlier record's offset, and stored nothing.";
    case "unexplained":
      return "No election, disk fault or client mistake in the history accounts for this. It may be a bug in Kafka or in kafka-chaos: keep this run, and report it.";
  }
}

function nowHolding({ offsets }: Facts, { runs }: Scene, producers: readonly ProducerPlan[]): string | undefined {
  if (!offsets) return undefined;
  const [offset] = offsets;
  const holder = holderOf(runs, offset);
  if (!holder) return `The log now ends at offset ${endOffsetOf(runs)}.`;
  const [producer, first, , start, epoch] = holder;
  const record = producers[producer]
    ? `record ${first + offset - start} of ${producers[producer].name}`
    : "a foreign record";
  return `Offset ${offset} now holds ${record}, from leader epoch ${epoch}.`;
}

export function prevention(
  { cause, atAck, election, fault }: Diagnosis,
  { account, log, topic }: Scene,
): string | null {
  if (cause === "unexplained") return null;
  if (cause === "client")
    return "Use a client that starts a new producer session after a failed send, or turn kafkajs's idempotent option off.";
  if (!atAck || !election) return null;

  const { replicas } = atAck;
  const minIsr = effectiveMinIsr(Number(log.setting(topic, "min.insync.replicas", election.t) ?? 1), replicas);
  const safeWrites = [account.plan.acks !== "all" && "acks=all", minIsr < 2 && "min.insync.replicas=2"]
    .filter(Boolean)
    .join(" with ");
  const isSingleCopy = replicas.length === 1;
  if (cause === "unreplicated-write")
    return `${safeWrites} would have held back the acknowledgement until a follower had them.`;
  if (cause === "unclean-election") {
    const refusal = atAck.isr.length < 2 && safeWrites ? `${safeWrites} would have refused these writes. ` : "";
    return `${refusal}With no unclean election (unclean.leader.election.enable=false), the partition would have waited for an in-sync replica.`;
  }

  const damaged = new Set(
    log
      .faultsDuring(fault?.start ?? 0, election.t)
      .filter(({ kind }) => kind === "wipe" || kind === "powerLoss")
      .flatMap(({ nodes }) => nodes),
  );
  const hadIntactCopy = atAck.isr.some((broker) => !damaged.has(broker));
  const cures = [
    cause === "unsynced-data" && "flush.messages=1 would have fsynced them before the acknowledgement.",
    isSingleCopy && "A replication factor of 3 would have kept other copies.",
    !isSingleCopy && safeWrites && atAck.isr.length < 2 && `${safeWrites} would have refused these writes.`,
    hadIntactCopy &&
      !log.cluster?.elr &&
      "Eligible Leader Replicas (Kafka 4.0 on), with min ISR 2, would have waited for a replica that was intact.",
    hadIntactCopy &&
      log.cluster?.elr &&
      "Bringing an intact replica back first, without a crash in between, would have made it the leader.",
  ].filter(Boolean);
  return (
    cures.join(" ") ||
    "No setting survives losing every copy: that takes more replicas, on disks that do not fail together."
  );
}
