import type { KafkaNode } from "../cluster/node.ts";
import type { Side, Step } from "../model/steps.ts";
import { fillDisk, wipe } from "./disk.ts";
import { heal } from "./heal.ts";
import type { Nemesis } from "./nemesis.ts";
import { dropPackets, dropResponses, isolate, partition, reconnect, throttle } from "./network.ts";
import { alterTopics, elect, rollingRestart } from "./operations.ts";
import { powerLoss } from "./power-loss.ts";
import { kill, pauseNodes, restart, resume, start, stop } from "./process.ts";
import { settle } from "./settle.ts";
import { resolveTarget } from "./targets.ts";

/** The steps that act on the cluster, rather than on its clients. */
export type ClusterStep = Exclude<Step, { action: "write" | "wait" | "expect" }>;

type Handlers = {
  [Name in ClusterStep["action"]]: (
    nemesis: Nemesis,
    nodes: KafkaNode[],
    step: Extract<ClusterStep, { action: Name }>,
  ) => Promise<void>;
};

const HANDLERS: Handlers = {
  kill,
  stop,
  start,
  restart,
  pause: pauseNodes,
  resume,
  isolate,
  reconnect,
  wipe,
  fillDisk,
  dropResponses,
  heal,
  powerLoss: (nemesis, nodes, { bytes }) => powerLoss(nemesis, nodes, bytes),
  throttle: (nemesis, nodes, { bytesPerSecond }) => throttle(nemesis, nodes, bytesPerSecond),
  dropPackets: (nemesis, nodes, { percent }) => dropPackets(nemesis, nodes, percent),
  partition: async (nemesis, nodes, { between, and, oneWay }) =>
    partition(nemesis, between === "clients" ? between : nodes, await resolveSide(nemesis, and), oneWay),
  rollingRestart: (nemesis, _nodes, { gate }) => rollingRestart(nemesis, gate),
  elect: (nemesis, _nodes, { election }) => elect(nemesis, election),
  alter: (nemesis, _nodes, step) => alterTopics(nemesis, step),
};

function resolveSide(nemesis: Nemesis, side: Side) {
  return side === "clients" ? side : resolveTarget(nemesis, side);
}

/** The step's target, or the side of a partition that `as` names. */
function targetOf(step: ClusterStep): Side {
  if (step.action === "partition") return step.between === "clients" ? step.and : step.between;
  return "target" in step ? step.target : [];
}

export async function actOnCluster(nemesis: Nemesis, step: ClusterStep): Promise<void> {
  const target = targetOf(step);
  const nodes = target === "clients" ? [] : await resolveTarget(nemesis, target);
  if (step.as !== undefined)
    nemesis.aliases.set(
      step.as,
      nodes.map(({ id }) => id),
    );
  const handler = HANDLERS[step.action] as (nemesis: Nemesis, nodes: KafkaNode[], step: ClusterStep) => Promise<void>;
  await handler(nemesis, nodes, step);
  if (step.settle) await settle(nemesis);
}
