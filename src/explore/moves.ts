import type { FaultKind } from "../model/history.ts";
import { type NodeId, nodeName } from "../model/nodes.ts";
import type { StepDefinition } from "../verify/attacks.ts";

export const DEFAULT_FAULTS = [
  "kill",
  "stop",
  "pause",
  "isolate",
  "partition",
  "dropPackets",
  "dropResponses",
] as const;
export const DISK_FAULTS: readonly FaultKind[] = ["powerLoss", "wipe", "fillDisk"];
export const ALL_FAULTS: readonly FaultKind[] = [...DEFAULT_FAULTS, "throttle", ...DISK_FAULTS];

export type Recovery = "start" | "resume" | "reconnect";

/** One step of a random plan. Its targets are nodes, never roles, so that it means the same with others removed. */
export interface Move {
  kind: FaultKind | Recovery;
  nodes: NodeId[];
  /** The other side of a partition. */
  peers?: NodeId[];
  settle: boolean;
}

export function toStep({ kind, nodes, peers = [], settle }: Move): StepDefinition {
  const target = targetOf(nodes);
  const values: Partial<Record<Move["kind"], unknown>> = {
    partition: { between: target, and: targetOf(peers) },
    dropPackets: { target, percent: 100 },
    throttle: { target, rate: "500B" },
  };
  return { [kind]: values[kind] ?? target, ...(!settle && { settle }) } as StepDefinition;
}

function targetOf(nodes: readonly NodeId[]) {
  const names = nodes.map((id) => (nodeName(id) === String(id) ? id : nodeName(id)));
  return names.length === 1 ? names[0] : names;
}
