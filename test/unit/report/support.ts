import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toRunResult } from "../../../src/run/judge.ts";
import { ROOT, scratch } from "../../support/cli.ts";

const FIXTURE = join(ROOT, "test/fixtures/format-1");
const INFO = { toolVersion: "0.1.0", startedAt: "2026-01-01T00:00:00.000Z", command: "npx kafka-chaos run" };

export const ISOLATED = "the-leader-is-isolated-4.3.2";

export const readJson = (folder) => JSON.parse(readFileSync(join(folder, "result.json"), "utf8"));

/** A copy of a real run, whose result.json `edit` may change. */
export function realRun(edit = () => {}, folder = join(scratch(), "run")) {
  cpSync(FIXTURE, folder, { recursive: true });
  const result = readJson(folder);
  edit(result);
  writeFileSync(join(folder, "result.json"), JSON.stringify(result));
  return folder;
}

export function editHistory(run, scenarioFolder, edit) {
  const path = join(run, scenarioFolder, "history.jsonl");
  writeFileSync(path, edit(readFileSync(path, "utf8")));
}

/** A run of these findings, each in a folder of its own. */
export function runOf(findings, info = {}) {
  const scenarios = findings.map((it, index) => ({ ...it, folder: `s${index}`, checksum: "0".repeat(64) }));
  return toRunResult({ ...INFO, ...info }, scenarios);
}

export function* nodesIn(node) {
  yield node;
  for (const child of node.childNodes ?? []) yield* nodesIn(child);
}

export const textIn = (node) => [...nodesIn(node)].map((it) => it.value ?? "").join("");
