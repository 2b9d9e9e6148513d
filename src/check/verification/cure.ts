import type { ScenarioResult } from "../../model/result.ts";
import type { Cell, Cure, Trial, TrialCure, TrialVariant } from "../../model/verification.ts";
import { cellOf } from "./cell.ts";

export type ScenarioById = (id: string | undefined) => ScenarioResult | undefined;

export function cellsOf(client: string, onRerun: boolean, { faults }: Trial, byId: ScenarioById): (Cell | null)[] {
  return faults.map((fault) => cellOf(client, fault, byId(onRerun ? fault.rerun : fault.scenario)));
}

/** The smallest change that met the policy under every fault in it. */
export function cureOf(variant: TrialVariant, before: (Cell | null)[], trial: Trial, byId: ScenarioById): Cure | null {
  for (const cure of variant.cures) {
    const after = cellsOf(cure.client, cure.onRerun, trial, byId);
    const holds = trial.faults.every((fault, index) => {
      const cell = after[index];
      if (!fault.mustKeepData) return true;
      return cell ? !cell.breaksPolicy && cell.fate !== "unknown" : !before[index];
    });
    if (!holds) continue;

    const stopsWrites = (cell?: Cell | null) => cell?.fate === "unavailable" || cell?.fate === "refuses writes safely";
    const tookWrites = (index: number) => lastAnswersAcked(variant.client, byId(trial.faults[index]?.scenario));
    return {
      changes: cure.changes,
      evidence: trial.faults.some(({ modelled }, index) => modelled && before[index]?.breaksPolicy)
        ? "modelled"
        : "proven",
      edits: cure.edits,
      latencyMs: latencies(variant, cure, trial, byId),
      costsAvailability: trial.faults
        .filter((_, index) => stopsWrites(after[index]) && tookWrites(index))
        .map(({ title }) => title),
    };
  }
  return null;
}

function lastAnswersAcked(client: string, scenario: ScenarioResult | undefined): boolean {
  const rest = scenario?.steps.findLast(({ expectations }) => expectations.some(({ name }) => name === client));
  return rest?.writes[client]?.last.every((answer) => answer === "acked" || answer === "sent") ?? false;
}

/** Only setups that wrote side by side can be compared. */
function latencies(variant: TrialVariant, cure: TrialCure, { faults }: Trial, byId: ScenarioById): Cure["latencyMs"] {
  const median = (client: string) => {
    const each = faults.flatMap((fault) => calmLatencies(client, byId(fault.scenario)));
    return each.sort((a, b) => a - b)[Math.floor(each.length / 2)];
  };
  const [before, after] = [median(variant.client), median(cure.client)];
  return cure.onRerun || before === undefined || after === undefined ? null : { before, after };
}

/** Those of a scenario that begins by only waiting. */
function calmLatencies(client: string, scenario: ScenarioResult | undefined): number[] {
  const { timeline, steps: [calm] = [] } = scenario ?? {};
  if (!timeline || calm?.action !== "wait" || !calm.start || !calm.end) return [];
  const [from, to] = [calm.start, calm.end].map((time) => Math.floor((time - timeline.start) / timeline.bucketMs));
  const series = timeline.producers.find(({ producer }) => producer === client);
  return series?.latencyMs.slice(from, to).filter((latency) => latency !== null) ?? [];
}
