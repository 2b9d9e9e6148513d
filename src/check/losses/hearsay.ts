import { leavesNodeDown } from "../../model/history.ts";
import type { NodeId } from "../../model/nodes.ts";
import type { LostRange } from "../account.ts";
import { type Scene, storedFrom } from "./scene.ts";

/**
 * An external client does not say which broker answered. These can have, in a term whose log was later cut back to
 * `offset` or less. If there is none, no broker's acknowledgement can have been lost, and the client's word was false.
 */
export function possibleAcknowledgers({ write }: LostRange, offset: number | undefined, scene: Scene): NodeId[] {
  const { terms, log } = scene;
  const successor = offset === undefined ? undefined : storedFrom(scene, offset);
  const lastEpoch = successor?.leaderEpoch ?? terms.states.at(-1)?.leaderEpoch ?? 0;
  const wasDown = (broker: NodeId) =>
    log.faults.some(
      ({ kind, nodes, appliedAt, end }) =>
        leavesNodeDown(kind) &&
        nodes.includes(broker) &&
        (appliedAt ?? write.t) < write.start &&
        (end ?? write.t) >= write.t,
    );
  return [...new Set(terms.elections.map(({ winner }) => winner).reverse())].filter((broker) => {
    const state = terms.states[terms.indexAtAck(broker, write)];
    return state !== undefined && state.leaderEpoch < lastEpoch && !wasDown(broker);
  });
}
