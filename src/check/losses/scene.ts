import type { RecordRun } from "../../model/history.ts";
import type { PartitionId } from "../../model/partition.ts";
import { countLeading } from "../../model/sorted.ts";
import type { Account, LostRange } from "../account.ts";
import type { ClusterLog, RecordedFault } from "../cluster-log.ts";
import type { Terms } from "./terms.ts";

/** All that bears on one producer's losses in one partition. */
export interface Scene extends PartitionId {
  account: Account;
  /** Every producer's, in the plan's order. */
  accounts: readonly Account[];
  log: ClusterLog;
  terms: Terms;
  /** The partition's final log. */
  runs: readonly RecordRun[];
  /** How many of these records a consumer got. */
  readOf(range: LostRange): number;
}

export interface StoredRecord {
  /** Undefined if nobody wrote it. */
  account: Account | undefined;
  record: number;
  offset: number;
  leaderEpoch: number;
}

/** The first record in the final log at or after `offset`, of `fromEpoch` or a later one. */
export function storedFrom({ runs, accounts }: Scene, offset: number, fromEpoch = 0): StoredRecord | undefined {
  const run = runs[countLeading(runs, ([, , count, start, epoch]) => start + count <= offset || epoch < fromEpoch)];
  if (!run) return undefined;
  const [producer, first, , start, leaderEpoch] = run;
  const skipped = Math.max(0, offset - start);
  return { account: accounts[producer], record: first + skipped, offset: start + skipped, leaderEpoch };
}

/** The offset from which a fault took a partition's records off its node's disk; Infinity if it took none. */
export function erasedFrom({ kind, proof, cuts }: RecordedFault, { topic, partition }: PartitionId): number {
  if (kind === "wipe" && proof !== null) return 0;
  return cuts.find((cut) => cut.topic === topic && cut.partition === partition)?.fromOffset ?? Number.POSITIVE_INFINITY;
}
