import type { Findings } from "../model/result.ts";
import { counted, formatCount } from "../model/text.ts";

const MAX_NAMES = 3;

/** Sentences on the refusals that producers saw only as timeouts, or not at all. */
export function hiddenErrorNotes({ producers }: Findings): string[] {
  const rows = Object.entries(producers);
  const stalled = rows.filter(([, { timedOutBelowMinIsr }]) => timedOutBelowMinIsr > 0);
  const total = stalled.reduce((sum, [, { timedOutBelowMinIsr }]) => sum + timedOutBelowMinIsr, 0);
  const names =
    stalled.length > MAX_NAMES ? counted(stalled.length, "producer") : stalled.map(([name]) => name).join(", ");
  const timeouts =
    `${counted(total, "record")} of ${names} timed out while the partition was under min ISR. ` +
    "A write that is waiting when the ISR shrinks, or that its client retries, ends so instead of with NotEnoughReplicas.";
  const retries = rows.flatMap(([name, { retriedErrors }]) => {
    const errors = Object.entries(retriedErrors).map(([error, count]) => `${error} ${formatCount(count)}`);
    return errors.length > 0 ? [`${name} retried after these errors, in records: ${errors.join(", ")}.`] : [];
  });
  return [...(total > 0 ? [timeouts] : []), ...retries];
}
