import type { WriteEvent } from "../model/history.ts";
import { errorName } from "../model/kafka-errors.ts";
import { addTo } from "../model/maps.ts";
import { healthOf } from "../model/partition.ts";
import type { ProducerPlan } from "../model/plan.ts";
import type { HiddenErrors } from "../model/result.ts";
import { indexAt } from "../model/sorted.ts";
import { responseOf } from "../model/writes.ts";
import { type ClusterLog, MIN_ISR } from "./cluster-log.ts";

/** What a producer's retries and timeouts kept from its application. */
export function hiddenErrorsOf(
  { topic, acks }: ProducerPlan,
  writes: readonly WriteEvent[],
  log: ClusterLog,
): HiddenErrors {
  const retried = new Map<string, number>();
  let timedOutBelowMinIsr = 0;
  for (const write of writes) {
    for (const { code } of write.attempts.slice(0, -1)) if (code) addTo(retried, errorName(code), write.count);
    if (acks !== "all" || responseOf(write, acks) !== "timeout") continue;

    const states = log.states({ topic, partition: write.partition });
    const during = states.slice(Math.max(0, indexAt(states, write.start)), indexAt(states, write.t) + 1);
    const minIsrAt = (time: number) => Number(log.setting(topic, MIN_ISR, Math.max(time, write.start)) ?? 1);
    if (during.some((state) => healthOf(state, minIsrAt(state.t)) === "under-min-isr"))
      timedOutBelowMinIsr += write.count;
  }
  return { retriedErrors: Object.fromEntries(retried), timedOutBelowMinIsr };
}
