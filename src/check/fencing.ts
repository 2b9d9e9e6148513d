import { describeNode } from "../model/nodes.ts";
import { seconds } from "../model/text.ts";
import type { ClusterLog } from "./cluster-log.ts";
import type { Doubt } from "./verdict.ts";

const STOCK_SESSION_MS = 9000;
/** A lifted fault still explains a fencing while the node starts, reconnects, or its old session runs out. */
const AFTERMATH_MS = 5000;

/** A broker fenced for no reason of ours means that the machine was too busy for the run to mean what it says. */
export function unplannedFencings(log: ClusterLog, sessionMs: number | undefined): Doubt[] {
  const voters = log.cluster?.nodes.filter(({ controller }) => controller).map(({ id }) => id) ?? [];
  const aftermathMs =
    Math.max(sessionMs ?? 0, Number(log.brokerSetting("broker.session.timeout.ms") ?? STOCK_SESSION_MS)) + AFTERMATH_MS;
  const unfenced = new Set<number>();
  const doubts: Doubt[] = [];

  for (const { broker, fenced, t } of log.fencings) {
    if (!fenced) unfenced.add(broker);
    if (!fenced || !unfenced.delete(broker) || t < (log.cluster?.t ?? Number.POSITIVE_INFINITY)) continue;
    const planned = log
      .faultsDuring(t - aftermathMs, t)
      .some(({ nodes }) => nodes.some((id) => id === broker || voters.includes(id)));
    if (planned) continue;
    doubts.push({
      // It fell silent a whole session before the controller gave up on it.
      t: t - aftermathMs + AFTERMATH_MS,
      reason: `${describeNode(broker)} was fenced at ${seconds(t)} with no fault on it or on the quorum; the machine may be overloaded`,
    });
  }
  return doubts;
}
