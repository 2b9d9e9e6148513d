import { join } from "node:path";
import { withoutHistory } from "../check/blank.ts";
import type { Engine } from "../docker/connect.ts";
import type { Progress } from "../docker/progress.ts";
import { sweep } from "../docker/sweep.ts";
import { messageOf } from "../model/errors.ts";
import type { HistoryEvent } from "../model/history.ts";
import type { RunInfo, RunResult, ScenarioResult } from "../model/result.ts";
import { type Status, worstStatus } from "../model/status.ts";
import { writeResult } from "../store/run-folder.ts";
import type { Job } from "./jobs.ts";
import { judgeScenario, toRunResult } from "./judge.ts";
import { recordScenario } from "./scenario.ts";

export interface SuiteListener {
  onStart?(job: Job): void;
  onEvent?(event: HistoryEvent): void;
  onResult?(result: ScenarioResult): void;
}

export interface SuiteOptions {
  /** Undefined only if there are no jobs. */
  engine: Engine | undefined;
  folder: string;
  info: RunInfo;
  progress: Progress;
  listener?: SuiteListener;
  bail?: boolean | undefined;
  keep?: boolean | undefined;
}

/** Runs the jobs in turn. `result.json` is true at every moment: what has not run yet stands in it as inconclusive. */
export async function runSuite(jobs: readonly Job[], options: SuiteOptions): Promise<RunResult> {
  const { engine, folder, info, progress, listener, bail } = options;
  const results = jobs.map((job) => blank(job, "inconclusive", "the run ended before this scenario did"));
  const save = () => writeResult(folder, toRunResult(info, results));
  save();
  if (!engine) return toRunResult(info, results);

  await sweep(engine).catch((error) => progress.notify(`Could not remove what earlier runs left: ${messageOf(error)}`));
  for (const [index, job] of jobs.entries()) {
    if (progress.signal.aborted) break;
    listener?.onStart?.(job);
    const result = await runJob(job, engine, options);
    results[index] = result;
    listener?.onResult?.(result);
    save();
    if (bail && result.status !== "passed" && result.status !== "skipped") break;
  }
  return toRunResult(info, results);
}

async function runJob(
  job: Job,
  engine: Engine,
  { folder, progress, listener, keep }: SuiteOptions,
): Promise<ScenarioResult> {
  const onEvent = listener?.onEvent?.bind(listener);
  const failure = await recordScenario(job, {
    engine,
    folder: join(folder, job.folder),
    progress,
    keep,
    onEvent,
  }).catch(messageOf);
  const result = await judgeScenario(folder, job);
  // A history that could not be written cannot tell of its own failure.
  return failure
    ? { ...result, status: worstStatus([result.status, "error"]), reasons: [failure, ...result.reasons] }
    : result;
}

function blank(job: Job, status: Status, reason: string): ScenarioResult {
  return { ...withoutHistory(job, status, reason), folder: job.folder, checksum: null };
}
