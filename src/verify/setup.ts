import { fingerprint } from "../docker/cache.ts";
import type { Acks, Config } from "../model/plan.ts";
import type { Profile } from "../profile/profile.ts";
import { SETTINGS } from "../profile/settings.ts";
import type { ScenarioDefinition } from "../scenario/load.ts";
import type { INHERITABLE } from "./mirror.ts";

export type Inheritable = (typeof INHERITABLE)[number];

/** One topic config under one producer. Retention and compaction are never part of it: they would look like loss. */
export interface Setup {
  acks: Acks;
  replicationFactor: number;
  minInsyncReplicas: number;
  uncleanLeaderElection: boolean;
  flushMessages: number | "never";
  /** What the topic leaves to the nodes' config. Kafka then decides the value, and the one here only names it. */
  inherits: Inheritable[];
  /** How many of a partition's replicas share a rack, if that is more than Kafka's own placement would give. */
  inOneRack?: number | undefined;
  /** The durability settings of the application, if it uses the Java client. */
  java?: Config | undefined;
}

/** Its producer's name. Setups with one name are the same. */
export function nameOf(setup: Setup): string {
  const inherited = (name: Inheritable) => (setup.inherits.includes(name) ? "i" : "");
  return [
    `rf${setup.replicationFactor}`,
    `isr${setup.minInsyncReplicas}${inherited("minInsyncReplicas")}`,
    (setup.uncleanLeaderElection || inherited("uncleanLeaderElection")) &&
      `${setup.uncleanLeaderElection ? "unclean" : "clean"}${inherited("uncleanLeaderElection")}`,
    setup.flushMessages !== "never" && `flush${setup.flushMessages}${inherited("flushMessages")}`,
    setup.inOneRack !== undefined && `rack${setup.inOneRack}`,
    setup.acks,
    setup.java !== undefined && `j${fingerprint(JSON.stringify(setup.java)).slice(0, 4)}`,
  ]
    .filter((part) => part !== false && part !== "")
    .join("-");
}

export function describeSetup(setup: Setup): string {
  return [
    `RF ${setup.replicationFactor}`,
    `min ISR ${setup.minInsyncReplicas}`,
    setup.uncleanLeaderElection && "unclean",
    setup.flushMessages !== "never" && `flush.messages=${setup.flushMessages}`,
    setup.inOneRack !== undefined && `${setup.inOneRack} in one rack`,
    `acks=${setup.acks}`,
    setup.java && "Java",
  ]
    .filter(Boolean)
    .join(", ");
}

const NEVER = "9223372036854775807";

export function topicConfigOf(setup: Setup): Config {
  const own = (["minInsyncReplicas", "uncleanLeaderElection", "flushMessages"] as const).filter(
    (name) => !setup.inherits.includes(name),
  );
  return Object.fromEntries(
    own.map((name) => [SETTINGS[name].topicKey, setup[name] === "never" ? NEVER : String(setup[name])]),
  );
}

/** A partition that broker 1 leads, and one that it follows, so that a fault on it hits both roles. */
export function replicasOf({ replicationFactor }: Setup, brokers: number): number[][] {
  const order = Array.from({ length: brokers }, (_, index) => index + 1);
  const swapped = [...order.slice(0, 2).reverse(), ...order.slice(2)];
  return [order, swapped].map((ids) => ids.slice(0, replicationFactor));
}

/** The most that Kafka's own rack-aware placement puts into one rack. */
export function evenShare(replicationFactor: number, racks: readonly string[]): number {
  return Math.ceil(replicationFactor / new Set(racks).size);
}

/** The most replicas of one partition that share a rack in the real cluster; 0 if that is not known. */
export function mostInOneRack(placement: readonly number[][], { cluster }: Profile): number {
  const [ids, racks] = [cluster.brokerIds.value, cluster.racks.value];
  if (!ids || !racks?.length) return 0;
  return placement.reduce((worst, brokers) => {
    const homes = brokers.map((id) => racks[ids.indexOf(id)] ?? `unknown ${id}`);
    return Math.max(worst, ...homes.map((home) => homes.filter((other) => other === home).length));
  }, 0);
}

/** Replicas with as many in the first rack as the setup has in its worst, led once from there and once from outside. */
export function replicasAcrossRacks({ replicationFactor, inOneRack }: Setup, racks: readonly string[]): number[][] {
  const brokers = racks.map((rack, index) => ({ id: index + 1, doomed: rack === racks[0] }));
  const inside = brokers.filter(({ doomed }) => doomed).map(({ id }) => id);
  const outside = brokers.filter(({ doomed }) => !doomed).map(({ id }) => id);
  const share = Math.max(inOneRack ?? evenShare(replicationFactor, racks), replicationFactor - outside.length);
  const replicas = [...inside.slice(0, share), ...outside].slice(0, replicationFactor);
  return [replicas, replicas.toReversed()];
}

/** The entries of a scenario's `producers` for one setup. */
export function producersOf(
  { name, topic, setup: { acks, java } }: { name: string; topic: string; setup: Setup },
  rate: number,
) {
  const producers: [string, NonNullable<ScenarioDefinition["producers"]>[string]][] = [
    [name, { topic, acks, rate, timeout: "500ms" }],
  ];
  if (!java) return producers;
  const config = { ...java, ...(acks !== "all" && { "enable.idempotence": "false" }) };
  return [...producers, [`${name}-java`, { topic, acks, rate, client: "java", config }]] satisfies typeof producers;
}
