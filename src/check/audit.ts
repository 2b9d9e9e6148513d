import type { RecordRun } from "../model/history.ts";
import { type PartitionId, partitionKey } from "../model/partition.ts";
import type { Account } from "./account.ts";
import type { Violations } from "./violations.ts";

/** Flags the records that should not be there, in a log or in what a consumer got from one. */
export function auditRuns(
  runs: readonly RecordRun[],
  id: PartitionId,
  accounts: readonly Account[],
  violations: Violations,
) {
  for (const [producer, first, count, offset] of runs) {
    const account = accounts[producer];
    const where = (index: number) => `offset ${offset + index} of ${partitionKey(id)}`;
    if (account?.plan.topic !== id.topic) {
      violations.add(
        "phantom-record",
        count,
        () => `${where(0)} holds a record that is damaged, or that nobody wrote there`,
      );
      continue;
    }
    for (let index = 0; index < count; index++) {
      const outcome = account.outcomeOf(first + index, id.partition);
      if (outcome !== undefined && outcome !== "rejected") continue;
      const holds = () => `${where(index)} holds record ${first + index} of ${account.plan.name}`;
      if (outcome) violations.add("rejected-record-stored", 1, () => `${holds()}, which was rejected`);
      else violations.add("phantom-record", 1, () => `${holds()}, which was never sent there`);
    }
  }
}
