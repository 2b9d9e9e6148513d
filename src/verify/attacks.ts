import gte from "semver/functions/gte.js";
import type { ScenarioDefinition } from "../scenario/load.ts";
import type { Mirror } from "./mirror.ts";

export type StepDefinition = NonNullable<ScenarioDefinition["steps"]>[number];

/** A point at which the battery lets every producer's answers come to rest. */
export interface Look {
  /** The brokers that are down or cut off then. */
  without: number[];
}

/** One row of the battery. Broker 1 leads one partition of every topic, and follows in another. */
export interface Attack {
  key: string;
  title: string;
  /** The least strict policy under which it must lose nothing. */
  policy: "default" | "strict";
  /** Writing and consuming must resume under it. */
  mustResume?: boolean;
  controlMustLose?: boolean;
  hasConsumer?: boolean;
  /** Only the consumer is under test. */
  consumerOnly?: boolean;
  acrossRacks?: boolean;
  /** It begins with a calm spell, in which the cost of a cure is measured. */
  measuresLatency?: boolean;
  steps: (StepDefinition | { look: Look })[];
}

export const CONSUMER = "reader";

const look = (without: number[]) => ({ look: { without } });

/** Cuts replication alone, so that a combined node stays in the quorum and can still shrink its ISR. */
const cutReplication = (target: number) => ({ dropPackets: { target, percent: 100 } });

/** `holders` is the number of brokers that hold replicas. */
export function attacksOn(mirror: Mirror, holders: number): Attack[] {
  const { brokers, controllers, racks, kafka } = mirror;
  const canFailOver = brokers > (controllers === "combined" ? 2 : 1);
  const oneBroker = (key: string, title: string, step: StepDefinition, controlMustLose = false): Attack => {
    return { key, title, policy: "default", mustResume: true, controlMustLose, steps: [step, look([1])] };
  };
  const firstRack = racks.flatMap((rack, index) => (rack === racks[0] ? [index + 1] : []));

  const attacks: (Attack | false)[] = [
    oneBroker("crash", "A broker crashes", { kill: 1 }),
    canFailOver && oneBroker("shutdown", "A broker shuts down", { stop: 1 }),
    brokers > 1 && oneBroker("isolation", "A leader is isolated", { isolate: 1 }, canFailOver),
    // No broker has restarted in the row before, so all are warm.
    { ...oneBroker("freeze", "A broker freezes", { pause: 1 }), measuresLatency: true },
    oneBroker("disk-full", "A broker's disk fills", { fillDisk: 1 }),
    oneBroker("disk-lost", "A broker returns empty", { wipe: 1 }),
    racks.length > 0 && {
      key: "rack",
      title: "A rack is lost",
      policy: "default",
      mustResume: true,
      hasConsumer: true,
      acrossRacks: true,
      steps: [{ kill: `rack:${racks[0]}` }, look(firstRack)],
    },
    {
      key: "coordinator",
      title: "The group coordinator is lost",
      policy: "default",
      mustResume: true,
      hasConsumer: true,
      consumerOnly: true,
      steps: [{ kill: `coordinator:${CONSUMER}` }],
    },
    brokers > 1 && {
      key: "two-down",
      title: "Two brokers are down",
      policy: "default",
      steps: [{ kill: [1, 2] }, look([1, 2])],
    },
    canFailOver && {
      key: "roll",
      title: "A rolling restart",
      policy: "default",
      steps: [{ rollingRestart: { gate: "isr" } }, look([])],
    },
    canFailOver && {
      key: "lone-leader",
      title: "A lone leader is lost for good",
      policy: "default",
      controlMustLose: true,
      steps: [cutReplication(1), look([]), { wipe: 1 }, { elect: "unclean" }],
    },
    canFailOver && {
      key: "stale-first",
      title: "A stale replica returns first",
      policy: "default",
      // Before 3.9, KRaft ignores unclean.leader.election.enable.
      controlMustLose: gte(kafka, "3.9.0"),
      steps: staleFirst(mirror, holders),
    },
    { key: "power-one", title: "One broker loses power", policy: "strict", steps: [{ powerLoss: 1 }, look([1])] },
    {
      key: "power-all",
      title: "All brokers lose power",
      policy: "strict",
      controlMustLose: true,
      steps: [{ powerLoss: "brokers" }],
    },
    canFailOver && {
      key: "last-replica",
      title: "The last in-sync replica returns damaged",
      policy: "strict",
      steps: [cutReplication(1), look([]), { powerLoss: 1 }, { start: 1 }],
    },
  ];
  return attacks.filter((attack) => attack !== false);
}

/** Broker 2 falls behind, and is then the only candidate left for a partition that has lost its leader. */
function staleFirst({ controllers }: Mirror, holders: number): Attack["steps"] {
  const others = Array.from({ length: Math.max(0, holders - 2) }, (_, index) => index + 3);
  const withoutLeader = look([1, 2, ...others]);
  if (controllers !== "combined")
    return [{ stop: 2 }, look([2]), { kill: [1, ...others] }, { start: 2 }, withoutLeader];
  // Two combined nodes cannot be down at once without ending all elections, so the others crash and return one by one.
  return [
    cutReplication(2),
    look([]),
    { ...cutReplication(1), settle: false },
    ...others.flatMap((id) => [{ kill: id }, { start: id }]),
    { kill: 1 },
    withoutLeader,
  ];
}
