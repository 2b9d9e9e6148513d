import { formatCount } from "../model/text.ts";
import type { Cell, Cure, Edit, TrialFault, Verification } from "../model/verification.ts";

// The words that every report uses for a run of `verify`.

export function headline({ status, trial: { policy } }: Verification): string {
  if (status === "passed") return `This config meets the ${policy} policy.`;
  return status === "failed"
    ? `This config does not meet the ${policy} policy.`
    : `This run cannot tell whether the config meets the ${policy} policy.`;
}

/** The faults that the mirrored cluster took, each with its place among a column's cells. */
export function shownFaults({ trial }: Verification): { fault: TrialFault; index: number }[] {
  return trial.faults.map((fault, index) => ({ fault, index })).filter(({ fault }) => fault.scenario !== undefined);
}

/** Splits columns that would not fit side by side over several tables. */
export function pagesOf<Column>(columns: readonly Column[], perPage: number): Column[][] {
  const pages = Math.ceil(columns.length / perPage);
  return Array.from({ length: pages }, (_, page) => columns.slice(page * perPage, (page + 1) * perPage));
}

export function policyMark({ mustKeepData }: TrialFault): string {
  return mustKeepData ? "" : " *";
}

export function describeFate({ fate, lost }: Cell): string {
  return lost > 0 ? `${fate} (${formatCount(lost)})` : fate;
}

export function describeEdit({ action, file, line }: Edit): string {
  const place = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}`;
  if (action === "run") return "Run:";
  if (action === "pass") return "Pass:";
  return place ? `In ${place}, ${action === "add" ? "add" : "set"}:` : "Set:";
}

export function describeCost({ latencyMs, costsAvailability }: Cure): string {
  const latency =
    latencyMs &&
    `Typical write latency on this one machine: ${latencyMs.before} ms before, ${latencyMs.after} ms after (a few ms are noise).`;
  const availability =
    costsAvailability.length > 0
      ? `Writes now stop where they went on before: ${costsAvailability.join("; ").toLowerCase()}.`
      : "It stops writes under no fault in which they went on before.";
  return [latency, availability].filter(Boolean).join(" ");
}
