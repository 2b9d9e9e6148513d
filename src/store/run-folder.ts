import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { HarnessError, messageOf, UsageError } from "../model/errors.ts";
import type { RunResult } from "../model/result.ts";
import { assertReadable } from "./format.ts";
import { RESULT_FILE, slug } from "./layout.ts";

const MAX_SAME_SECOND_RUNS = 1000;

/** Refuses a folder that holds anything, so that a run is never overwritten. */
export function assertFree(folder: string): void {
  if (!existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0)) return;
  throw new UsageError(
    `${folder} already exists, and is not empty.`,
    "Give --output a new folder, or remove that one.",
  );
}

/** Creates the run's folder: `output`, or a new one under `reports/`. Of two runs that race for one, one is refused. */
export function claimRunFolder(output: string | undefined, cwd: string, name: string, now = new Date()): string {
  if (output !== undefined) {
    assertFree(output);
    if (!claim(output)) throw new UsageError(`Another run is using ${output}.`, "Give --output a new folder.");
    return output;
  }
  const base = join(cwd, "reports", `${now.toISOString().slice(0, 19).replaceAll(":", "-")}-${slug(name)}`);
  for (let attempt = 1; attempt <= MAX_SAME_SECOND_RUNS; attempt++) {
    const folder = attempt === 1 ? base : `${base}-${attempt}`;
    if (claim(folder)) return folder;
  }
  throw new HarnessError(`Could not find a free folder beside ${base}.`);
}

function claim(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, RESULT_FILE), "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw new UsageError(
      `Could not create ${folder}: ${messageOf(error)}`,
      "Give --output a folder that you can write to.",
    );
  }
}

/** Replaces the file in one step, so that a reader or a crash never meets half of it. */
export function writeWhole(path: string, content: string): void {
  try {
    writeFileSync(`${path}.new`, content);
    renameSync(`${path}.new`, path);
  } catch (error) {
    rmSync(`${path}.new`, { force: true });
    throw new HarnessError(`Could not write ${path}: ${messageOf(error)}`);
  }
}

export function writeResult(folder: string, result: RunResult): void {
  writeWhole(join(folder, RESULT_FILE), `${JSON.stringify(result)}\n`);
}

/** What is needed to find and check the histories. The rest of a result is derived from them again. */
const storedRun = z.object({
  toolVersion: z.string(),
  startedAt: z.string(),
  command: z.string(),
  scenarios: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      kafka: z.string(),
      repeat: z.number(),
      status: z.string(),
      reasons: z.array(z.string()),
      folder: z.string().regex(/^[a-z0-9][a-z0-9.-]*$/),
      checksum: z.string().nullable(),
    }),
  ),
});

/** Opens a run by its folder or by its `result.json`. */
export function readResult(path: string): { folder: string; result: RunResult } {
  const folder = basename(path) === RESULT_FILE ? dirname(path) : path;
  const file = join(folder, RESULT_FILE);
  if (!existsSync(file))
    throw new UsageError(`${folder} holds no ${RESULT_FILE}.`, "Give the folder that a run printed at its end.");

  const damaged = (detail: string) => new UsageError(`${file} is damaged: ${detail}`, "Fetch the run's folder again.");
  let result: RunResult;
  try {
    result = JSON.parse(readFileSync(file, "utf8").trim());
  } catch (error) {
    throw damaged(messageOf(error));
  }
  assertReadable(result?.formatVersion, file);
  const [issue] = storedRun.safeParse(result).error?.issues ?? [];
  if (issue) throw damaged(`${issue.path.join(".")}: ${issue.message}`);
  return { folder, result };
}
