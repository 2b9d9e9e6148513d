import type { Cluster } from "../cluster/cluster.ts";
import { describeNode } from "../model/nodes.ts";
import { type PartitionState, partitionKey } from "../model/partition.ts";
import type { Obstacle } from "../wait.ts";
import type { ActiveFault, Nemesis } from "./nemesis.ts";
import { dueChange, dueMembership, waitForDue } from "./settle.ts";

const NEVER_HEALED = "the cluster never healed";

/** Undoes every fault. Where the order can decide who leads, it is fixed, and each broker is back before the next. */
export async function heal(nemesis: Nemesis): Promise<void> {
  const newestFirst = nemesis.active.toReversed();
  const isDown = ({ family }: ActiveFault) => family === "down" || family === "disk";
  const onVoter = ({ nodes }: ActiveFault) => nodes.some(({ spec }) => spec.controller);
  const order = [
    ...newestFirst.filter(({ family }) => family === "network"),
    ...newestFirst.filter(({ family }) => family === "pause"),
    ...newestFirst.filter((fault) => isDown(fault) && onVoter(fault)),
    ...newestFirst.filter((fault) => isDown(fault) && !onVoter(fault)),
  ];

  for (const fault of order) {
    if (!nemesis.active.includes(fault)) continue;
    const orderMatters = canOrderDecide(nemesis);
    // A node that is down for several reasons starts once, and on a disk that has space.
    const together = isDown(fault)
      ? fault.nodes.flatMap((node) => [...nemesis.faultsOn(node, "disk"), ...nemesis.faultsOn(node, "down")])
      : [fault];
    for (const each of together) await nemesis.lift(each);
    if (orderMatters && nemesis.active.length > 0)
      await waitForDue(nemesis, NEVER_HEALED, () => dueMembership(nemesis));
  }
  await waitForDue(nemesis, NEVER_HEALED, () => obstacleToFullIsrs(nemesis));
}

function canOrderDecide(nemesis: Nemesis): boolean {
  const informed = nemesis.informedBrokers();
  const leaderless = nemesis.cluster.view
    .partitions()
    .filter(({ leader }) => !informed.some(({ id }) => id === leader));
  const onlyKills = nemesis.active.every(({ kind, nodes }) => kind === "kill" && !nodes[0]?.spec.controller);
  return leaderless.some((state) => !onlyKills || !awaitsLastLeader(nemesis.cluster, state));
}

/** A killed broker loses its place in the ELR when it returns. So, short of an unclean election, only one can lead. */
function awaitsLastLeader({ view, plan }: Cluster, { topic, leader, isr }: PartitionState): boolean {
  const configs = [view.topicConfig(topic), plan.config, plan.brokerConfig, plan.controllerConfig];
  const mayBeUnclean = configs.some((config) => /true/i.test(config?.["unclean.leader.election.enable"] ?? ""));
  return leader === null && isr.length <= 1 && !mayBeUnclean;
}

export function obstacleToFullIsrs(nemesis: Nemesis): Obstacle {
  for (const state of nemesis.cluster.view.partitions()) {
    if (state.leader === null) return `${partitionKey(state)} has no leader`;
    const absent = state.replicas.find((id) => !state.isr.includes(id));
    if (absent !== undefined) return `${describeNode(absent)} is not in the ISR of ${partitionKey(state)}`;
  }
  return dueChange(nemesis);
}
