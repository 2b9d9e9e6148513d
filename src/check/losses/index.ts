import { getOrAdd } from "../../model/maps.ts";
import type { ProducerPlan } from "../../model/plan.ts";
import type { Loss } from "../../model/result.ts";
import type { Account, LostRange } from "../account.ts";
import type { ClusterLog } from "../cluster-log.ts";
import type { TopicLog } from "../logs.ts";
import type { Readers } from "../readers.ts";
import { type Diagnosis, diagnose, type Scene } from "./cause.ts";
import { explain, prevention } from "./explanation.ts";

export interface LossContext {
  producers: readonly ProducerPlan[];
  log: ClusterLog;
  readers: Readers;
}

interface Group {
  scene: Scene;
  /** Of its first range. */
  diagnosis: Diagnosis;
  ranges: LostRange[];
  lastOffset: number | undefined;
}

/** Gathers one producer's lost records into runs that share a partition and a cause, and explains each. */
export function lossesOf(account: Account, topicLog: TopicLog, { producers, log, readers }: LossContext): Loss[] {
  const producer = producers.indexOf(account.plan);
  const readOf = ({ first, count }: LostRange) => readers.readOf(producer, first, count);
  const groups = new Map<string, Group>();

  for (const range of account.lostRanges()) {
    const { partition } = range.write;
    const runs = topicLog[partition] ?? [];
    const scene: Scene = {
      topic: account.plan.topic,
      partition,
      account,
      producer,
      log,
      runs,
      wasRead: (it) => readOf(it) > 0,
    };
    const diagnosis = diagnose(range, scene);
    const key = [
      partition,
      diagnosis.cause,
      diagnosis.broker,
      diagnosis.atAck?.leaderEpoch,
      diagnosis.election?.leaderEpoch,
    ].join();
    const group = getOrAdd(groups, key, (): Group => ({ scene, diagnosis, ranges: [], lastOffset: undefined }));
    group.ranges.push(range);
    group.lastOffset = diagnosis.offset === undefined ? undefined : diagnosis.offset + range.count - 1;
  }

  return [...groups.values()].map(({ scene, diagnosis, ranges, lastOffset }) => {
    const { cause, broker = null, offset, atAck } = diagnosis;
    const facts = {
      producer: account.plan.name,
      count: ranges.reduce((sum, { count }) => sum + count, 0),
      cause,
      modelled: cause === "unsynced-data",
      topic: scene.topic,
      partition: scene.partition,
      broker,
      leaderEpoch: atAck?.leaderEpoch ?? null,
      isr: atAck?.isr ?? [],
      offsets: offset === undefined ? null : [offset, lastOffset ?? offset],
      ackedAt: [ranges[0]?.write.t ?? 0, ranges.at(-1)?.write.t ?? 0],
      readByConsumers: ranges.reduce((sum, range) => sum + readOf(range), 0),
    } satisfies Partial<Loss>;
    return {
      ...facts,
      explanation: explain(facts, diagnosis, scene, producers),
      prevention: prevention(diagnosis, scene),
    };
  });
}
