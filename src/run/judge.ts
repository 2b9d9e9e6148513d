import { existsSync } from "node:fs";
import { join } from "node:path";
import { withoutHistory } from "../check/blank.ts";
import { Checker } from "../check/checker.ts";
import { assess } from "../check/verification/index.ts";
import { withoutFalseComfort } from "../model/comfort.ts";
import { ExplainedError, messageOf } from "../model/errors.ts";
import { FORMAT_VERSION } from "../model/history.ts";
import type { RunInfo, RunResult, ScenarioIdentity, ScenarioResult } from "../model/result.ts";
import { worstStatus } from "../model/status.ts";
import type { Trial } from "../model/verification.ts";
import { readHistory } from "../store/history-reader.ts";
import { HISTORY_FILE } from "../store/layout.ts";
import { readResult } from "../store/run-folder.ts";

/** Checks one stored history. A live run is judged this way too, so that `check` can never disagree with it. */
export async function judgeScenario(
  runFolder: string,
  scenario: ScenarioIdentity & { folder: string },
): Promise<ScenarioResult> {
  const { folder } = scenario;
  const path = join(runFolder, folder, HISTORY_FILE);
  const unusable = (reason: string) => ({
    ...withoutHistory(scenario, "inconclusive", reason),
    folder,
    checksum: null,
  });
  if (!existsSync(path)) return unusable("its history is missing");

  let checker: Checker | undefined;
  try {
    const checksum = await readHistory(path, (event) => {
      if (checker) checker.add(event);
      else if (event.type === "scenario") checker = new Checker(event);
    });
    const findings = checker?.findings();
    if (!findings) return unusable("its history is empty, or lacks its first line");
    return findings.id === scenario.id
      ? { ...findings, folder, checksum }
      : unusable(`its history is that of "${findings.id}"`);
  } catch (error) {
    if (error instanceof ExplainedError) throw error;
    return unusable(`its history could not be checked: ${messageOf(error)}`);
  }
}

export function toRunResult(
  { toolVersion, startedAt, command, ci, shard, exploration }: RunInfo,
  scenarios: ScenarioResult[],
  trial?: Trial,
): RunResult {
  const verification = trial && assess(trial, scenarios);
  // A search that has finished no plan has shown nothing, which is not the same as having nothing to run.
  const statuses =
    exploration && scenarios.length === 0 ? (["inconclusive"] as const) : scenarios.map((it) => it.status);
  const status = verification?.status ?? worstStatus(statuses);
  return {
    formatVersion: FORMAT_VERSION,
    status,
    toolVersion,
    startedAt,
    command,
    ...(ci && { ci }),
    ...(shard && { shard }),
    ...(exploration && { exploration }),
    ...(verification && { verification }),
    scenarios,
  };
}

/** Derives a stored run's result again from its histories. */
export async function judgeRun(path: string): Promise<{ folder: string; result: RunResult }> {
  const { folder, result } = readResult(path);
  const scenarios: ScenarioResult[] = [];
  for (const stored of result.scenarios) {
    const neverBegan = stored.checksum === null && !existsSync(join(folder, stored.folder));
    const status = stored.status === "error" ? "error" : "inconclusive";
    const blank = {
      ...withoutHistory(stored, status, stored.reasons[0] ?? "it did not run"),
      folder: stored.folder,
      checksum: null,
    };
    scenarios.push(neverBegan ? blank : noteTampering(await judgeScenario(folder, stored), stored));
  }
  return { folder, result: toRunResult(result, scenarios, result.verification?.trial) };
}

/** A history that has changed since its run may still show a finding, but it cannot vouch for a pass. */
function noteTampering(judged: ScenarioResult, stored: ScenarioResult): ScenarioResult {
  if (stored.checksum === null || judged.checksum === null || judged.checksum === stored.checksum) return judged;
  const reason = "the history does not match the checksum that its run recorded";
  return overruled({ ...judged, checksum: stored.checksum }, "inconclusive", reason);
}

/** For trouble that the history itself cannot tell of. It takes away good news, and never a finding. */
export function overruled(judged: ScenarioResult, status: "inconclusive" | "error", reason: string): ScenarioResult {
  const others = judged.reasons.filter((it) => !it.startsWith(reason));
  const reasons = status === "error" && judged.status !== "failed" ? [reason, ...others] : [...others, reason];
  return withoutFalseComfort({ ...judged, status: worstStatus([judged.status, status]), reasons, sound: false });
}
