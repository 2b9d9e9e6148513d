import { getOrAdd } from "../../model/maps.ts";
import type { Loss } from "../../model/result.ts";
import type { Account, LostRange } from "../account.ts";
import type { ClusterLog, TimedState } from "../cluster-log.ts";
import type { Consumers } from "../consumers.ts";
import type { PartitionLog } from "../replica-logs.ts";
import { type Diagnosis, diagnose } from "./cause.ts";
import { explain, type LossFacts } from "./explanation.ts";
import { prevention } from "./prevention.ts";
import type { Scene } from "./scene.ts";
import { Terms } from "./terms.ts";

export interface LossContext {
  accounts: readonly Account[];
  log: ClusterLog;
  consumers: Consumers;
}

interface Group {
  scene: Scene;
  /** Of its first range. */
  diagnosis: Diagnosis;
  ranges: LostRange[];
  atAcks: Set<TimedState>;
  offsets: Loss["offsets"];
}

/** Gathers one producer's lost records into runs that share a partition and a cause, and explains each. */
export function lossesOf(account: Account, partitions: readonly PartitionLog[], context: LossContext): Loss[] {
  const scenes = new Map<number, Scene>();
  const groups = new Map<string, Group>();

  for (const range of account.lostRanges()) {
    const { partition } = range.write;
    const partitionLog = partitions[partition];
    if (!partitionLog || partitionLog.obstacle) continue;
    const scene = getOrAdd(scenes, partition, () => sceneOf(account, partition, partitionLog, context));
    const diagnosis = diagnose(range, scene);
    const { cause, broker, offset, atAck, election, fault } = diagnosis;
    const key = [partition, cause, broker, atAck?.leaderEpoch, election?.leaderEpoch, fault?.id].join();
    const group = getOrAdd(
      groups,
      key,
      (): Group => ({ scene, diagnosis, ranges: [], atAcks: new Set(), offsets: null }),
    );
    group.ranges.push(range);
    if (atAck) group.atAcks.add(atAck);
    if (offset !== undefined) group.offsets = [group.offsets?.[0] ?? offset, offset + range.count - 1];
  }
  return [...groups.values()].map(lossOf);
}

function sceneOf(account: Account, partition: number, { runs }: PartitionLog, context: LossContext): Scene {
  const { accounts, log, consumers } = context;
  const id = { topic: account.plan.topic, partition };
  const producer = accounts.indexOf(account);
  const readOf = ({ first, count }: LostRange) => consumers.readOf(producer, first, count);
  return { ...id, account, accounts, log, runs, terms: new Terms(id, log, accounts), readOf };
}

function lossOf({ scene, diagnosis, ranges, atAcks, offsets }: Group): Loss {
  const { cause, broker = null, atAck } = diagnosis;
  const facts: LossFacts = {
    producer: scene.account.plan.name,
    count: ranges.reduce((sum, { count }) => sum + count, 0),
    cause,
    modelled: cause === "unsynced-data",
    topic: scene.topic,
    partition: scene.partition,
    broker,
    leaderEpoch: atAck?.leaderEpoch ?? null,
    isr: atAck?.isr ?? [],
    offsets,
    ackedAt: [ranges[0]?.write.t ?? 0, ranges.at(-1)?.write.t ?? 0],
    readByConsumers: ranges.reduce((sum, range) => sum + scene.readOf(range), 0),
  };
  return {
    ...facts,
    explanation: explain(facts, diagnosis, scene),
    prevention: prevention(facts, diagnosis, [...atAcks], scene),
  };
}
