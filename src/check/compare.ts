import { CHANGE_KINDS, type Change, type Comparison } from "../model/comparison.ts";
import type { ProducerResult } from "../model/result.ts";
import type { Status } from "../model/status.ts";
import { counted } from "../model/text.ts";

/** All that a comparison needs of a scenario's result. */
export interface Compared {
  id: string;
  status: Status;
  reasons: string[];
  producers: Record<string, Pick<ProducerResult, "lost" | "unexpectedLoss">>;
}

const BADNESS: Record<Status, number> = { passed: 0, skipped: 0, inconclusive: 1, error: 2, failed: 3 };

export function compareRuns(oldRun: readonly Compared[], newRun: readonly Compared[]): Comparison {
  const before = new Map(oldRun.map((scenario) => [scenario.id, scenario]));
  const changes: Change[] = [];
  const unchanged: Comparison["unchanged"] = {};
  for (const now of newRun) {
    const was = before.get(now.id);
    before.delete(now.id);
    const found = [...statusChanges(was, now), ...lossChanges(was, now)];
    changes.push(...found.map((it) => ({ ...it, id: now.id, old: was?.status ?? null, new: now.status })));
    if (found.length === 0) unchanged[now.status] = (unchanged[now.status] ?? 0) + 1;
  }
  for (const { id, status } of before.values()) {
    changes.push({ kind: "vanished", detail: "it is no longer run", id, old: status, new: null });
  }
  changes.sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind));
  return { regressed: changes.some(({ kind }) => kind === "new-loss" || kind === "worse"), changes, unchanged };
}

type Found = Pick<Change, "kind" | "detail">;

function statusChanges(was: Compared | undefined, { status, reasons: [detail = ""] }: Compared): Found[] {
  if (was?.status === status) return [];
  if (BADNESS[status] > (was ? BADNESS[was.status] : 0)) return [{ kind: "worse", detail }];
  if (!was) return [{ kind: "added", detail }];
  if (status === "skipped") return [{ kind: "now-skipped", detail }];
  // A failure that turned inconclusive has not been fixed.
  return [{ kind: status === "passed" && was.status !== "skipped" ? "fixed" : "changed", detail }];
}

/** Counts differ from night to night, so only a producer that starts losing is a change. */
function lossChanges(was: Compared | undefined, now: Compared): Found[] {
  const before = new Map(Object.entries(was?.producers ?? {}));
  return Object.entries(now.producers).flatMap(([name, { lost, unexpectedLoss }]): Found[] => {
    const detail = `${name} lost ${lost === null ? "acknowledged records" : counted(lost, "acknowledged record")}`;
    if (unexpectedLoss) return before.get(name)?.unexpectedLoss ? [] : [{ kind: "new-loss", detail }];
    const wasSame = before.get(name)?.lost && !before.get(name)?.unexpectedLoss;
    return lost && !wasSame ? [{ kind: "allowed-loss", detail }] : [];
  });
}
