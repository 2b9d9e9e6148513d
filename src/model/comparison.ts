import type { Status } from "./status.ts";

/** Weightiest first. */
export const CHANGE_KINDS = [
  "new-loss",
  "worse",
  "vanished",
  "now-skipped",
  "changed",
  "allowed-loss",
  "fixed",
  "added",
] as const;

export interface Change {
  kind: (typeof CHANGE_KINDS)[number];
  id: string;
  /** Null where the run does not have the scenario. */
  old: Status | null;
  new: Status | null;
  detail: string;
}

export interface Comparison {
  /** Whether there is new unexpected loss, or a worse status. */
  regressed: boolean;
  changes: Change[];
  /** Scenarios with nothing to tell, by their status. */
  unchanged: Partial<Record<Status, number>>;
}
