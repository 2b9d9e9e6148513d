import { leavesNodeDown, type RecordRun } from "../../model/history.ts";
import type { NodeId } from "../../model/nodes.ts";
import type { PartitionId } from "../../model/partition.ts";
import type { Cause } from "../../model/result.ts";
import { acknowledgement } from "../../model/writes.ts";
import type { Account, LostRange } from "../account.ts";
import type { ClusterLog, RecordedFault, TimedState } from "../cluster-log.ts";

/** The controller's changes reach the history a little after they reach the brokers. */
const OBSERVER_LAG_MS = 1000;

export interface Scene extends PartitionId {
  account: Account;
  /** The producer's index in the plan. */
  producer: number;
  log: ClusterLog;
  /** The partition's final log. */
  runs: readonly RecordRun[];
  /** Whether a consumer got any of these records, which shows that every in-sync replica had them. */
  wasRead(range: LostRange): boolean;
}

export interface Diagnosis {
  cause: Cause;
  broker?: NodeId | undefined;
  offset?: number | undefined;
  /** The partition as the acknowledging broker led it. */
  atAck?: TimedState | undefined;
  /** The election whose winner lacked the records. */
  election?: TimedState | undefined;
  /** The fault that took them from that winner's disk. */
  fault?: RecordedFault | undefined;
}

/** Names a cause only where the history shows each link from the acknowledgement to the loss. */
export function diagnose(range: LostRange, scene: Scene): Diagnosis {
  const { write } = range;
  const ack = acknowledgement(write);
  if (ack?.offset === undefined) return { cause: "client" };

  const { broker } = ack;
  const offset = ack.offset + range.first - write.first;
  const states = scene.log.states(scene);
  const ledAt = (time: number) => states.findLast((state) => state.leader === broker && state.t <= time);
  const current = states.findLast((state) => state.t <= write.t);
  const justElected = states.find(
    (state) => state.leader === broker && state.t > write.t && state.t <= write.t + OBSERVER_LAG_MS,
  );
  const atAck = current?.leader === broker ? current : (ledAt(write.t) ?? justElected);
  const facts = { broker, offset, atAck };
  if (!atAck) return { cause: "unexplained", ...facts };

  const holder = holderOf(scene.runs, offset);
  if (holder && holder[4] <= atAck.leaderEpoch) {
    // Nothing was truncated: the offset still holds what this leader, or an earlier one, put there.
    const isOwnEarlierRecord = holder[0] === scene.producer && holder[1] + offset - holder[3] < write.first;
    return { cause: isOwnEarlierRecord && scene.account.plan.idempotent ? "client" : "unexplained", ...facts };
  }

  const elections = states.filter(
    (state, index) =>
      state.leader !== null &&
      state.leaderEpoch > atAck.leaderEpoch &&
      state.leaderEpoch !== states[index - 1]?.leaderEpoch &&
      state.leaderEpoch <= (holder?.[4] ?? Number.POSITIVE_INFINITY) &&
      couldLead(state, states, scene.log),
  );
  for (const election of elections) {
    const found = whyWinnerLacked(range, offset, atAck, election, scene);
    if (found) return { ...facts, election, ...found };
  }
  return { cause: "unexplained", ...facts };
}

function whyWinnerLacked(range: LostRange, offset: number, atAck: TimedState, election: TimedState, scene: Scene) {
  const { write } = range;
  const winner = election.leader as NodeId;
  const states = scene.log.states(scene);
  const wasCommitted = scene.account.plan.acks === "all" || scene.wasRead(range);
  const hadIt = winner === atAck.leader || (wasCommitted && atAck.isr.includes(winner));

  const fault = scene.log.faults.findLast(
    (it) =>
      it.nodes.includes(winner) &&
      it.start <= election.t &&
      (it.end ?? election.t) >= write.start &&
      destroys(it, scene, offset + range.count),
  );
  // A replica that rejoined the ISR under another leader had copied everything back.
  const refilled = states.some(
    (state, index) =>
      state.t > (fault?.end ?? Number.POSITIVE_INFINITY) &&
      state.leaderEpoch < election.leaderEpoch &&
      state.isr.includes(winner) &&
      !states[index - 1]?.isr.includes(winner),
  );
  const wasLeftBehind = election.recovering && !hadIt;
  if (fault && !refilled && !wasLeftBehind) {
    return { cause: fault.kind === "wipe" ? "disk-lost" : "unsynced-data", fault } as const;
  }
  if (wasLeftBehind) return { cause: "unclean-election" } as const;
  return !wasCommitted && winner !== atAck.leader ? ({ cause: "unreplicated-write" } as const) : undefined;
}

function destroys({ kind, proof, cuts }: RecordedFault, { topic, partition }: PartitionId, endOffset: number): boolean {
  if (kind === "wipe") return proof !== null;
  return cuts.some((cut) => cut.topic === topic && cut.partition === partition && cut.fromOffset < endOffset);
}

/** The controller elects a dead broker that it has not fenced yet. Such a leader drops nothing. */
function couldLead(election: TimedState, states: readonly TimedState[], log: ClusterLog): boolean {
  const until = states.find((state) => state.leaderEpoch > election.leaderEpoch)?.t;
  if (until === undefined) return true;
  return !log.faults.some(
    ({ kind, nodes, start, end }) =>
      leavesNodeDown(kind) &&
      kind !== "stop" &&
      nodes.includes(election.leader as NodeId) &&
      start <= election.t &&
      (end ?? until) >= until,
  );
}

/** The run that holds `offset` in a log. */
export function holderOf(runs: readonly RecordRun[], offset: number): RecordRun | undefined {
  let low = 0;
  for (let high = runs.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((runs[middle]?.[3] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  const run = runs[low - 1];
  return run && offset < run[3] + run[2] ? run : undefined;
}
