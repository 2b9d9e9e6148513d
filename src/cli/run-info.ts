import { isAbsolute, relative } from "node:path";
import type { RunInfo } from "../model/result.ts";
import { TOOL_VERSION } from "../package-info.ts";
import type { Context } from "./context.ts";

/** `args` is the command as it should be run again. */
export function runInfo(args: readonly string[], env: Context["env"]): RunInfo {
  const ci = ciOf(env);
  const command = ["npx", "kafka-chaos", ...args].map(quoteForShell).join(" ");
  return { toolVersion: TOOL_VERSION, startedAt: new Date().toISOString(), command, ...(ci && { ci }) };
}

function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function ciOf(env: Context["env"]): RunInfo["ci"] {
  if (env.GITHUB_RUN_ID) {
    const url = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;
    const job = [env.GITHUB_WORKFLOW, env.GITHUB_JOB].filter(Boolean).join(" / ") || env.GITHUB_RUN_ID;
    return { job, ...(env.GITHUB_SERVER_URL && env.GITHUB_REPOSITORY && { url }), commit: env.GITHUB_SHA };
  }
  const job = env.CI_JOB_NAME ?? env.JOB_NAME;
  const commit = env.CI_COMMIT_SHA ?? env.GIT_COMMIT ?? env.GITHUB_SHA;
  return job || commit ? { job, url: env.CI_JOB_URL ?? env.BUILD_URL, commit } : undefined;
}

/** A path as a person would type it from `cwd`. */
export function shownPath(path: string, cwd: string): string {
  const inside = relative(cwd, path);
  return inside.startsWith("..") || isAbsolute(inside) ? path : inside || ".";
}
