import { describeNode } from "../model/nodes.ts";
import type { ClusterPlan } from "../model/plan.ts";
import { seconds } from "../model/text.ts";
import { type ClusterLog, RECOVERY_MS } from "./cluster-log.ts";
import type { Doubt } from "./verdict.ts";

const STOCK_SESSION_MS = 9000;
const SESSION = "broker.session.timeout.ms";

/** A broker fenced for no reason of ours means that the machine was too busy for the run to mean what it says. */
export function unplannedFencings(log: ClusterLog, { controllerConfig }: ClusterPlan): Doubt[] {
  // The controller enforces the session, and only brokers' settings are read back.
  const sessionMs = Math.max(
    Number(controllerConfig[SESSION]) || 0,
    Number(log.brokerSetting(SESSION)) || STOCK_SESSION_MS,
  );
  const unfenced = new Set<number>();
  const doubts: Doubt[] = [];

  for (const { broker, fenced, t } of log.fencings) {
    if (!fenced) unfenced.add(broker);
    if (!fenced || !unfenced.delete(broker) || t < (log.cluster?.t ?? Number.POSITIVE_INFINITY)) continue;
    const silentSince = t - sessionMs;
    const isPlanned = log
      .faultsDuring(silentSince - RECOVERY_MS, t)
      .some(({ nodes }) => nodes.some((id) => id === broker || log.isVoter(id)));
    if (isPlanned) continue;
    doubts.push({
      t: silentSince,
      reason: `${describeNode(broker)} was fenced at ${seconds(t)} with no fault on it or on the quorum; the machine may be overloaded`,
    });
  }
  return doubts;
}
