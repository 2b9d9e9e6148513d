import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT, scratch } from "../support/cli.ts";

const FIXTURES = join(ROOT, "test/fixtures");

/** Wording may improve from release to release. What a run found may not change. */
function findingsOf({ status, scenarios, exploration, verification }) {
  return {
    status,
    exploration,
    fates: verification?.columns.map(({ cells }) => cells.map((cell) => cell?.fate)),
    cures: verification?.findings.map(({ cure }) => cure?.changes),
    scenarios: scenarios.map(({ id, status, checksum, producers, consumers, losses }) => {
      return { id, status, checksum, producers, consumers, losses: losses.map(({ count, cause }) => [count, cause]) };
    }),
  };
}

function folderOf(name) {
  if (!name.endsWith(".tar.gz")) return join(FIXTURES, name);
  const folder = scratch();
  execFileSync("tar", ["-xzf", join(FIXTURES, name), "-C", folder]);
  return folder;
}

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith("format-")))("%s opens whole", async (name) => {
  const folder = folderOf(name);
  const stored = JSON.parse(readFileSync(join(folder, "result.json"), "utf8"));
  const { stdout } = await cli(["check", folder, "--json"]);
  expect(stored.scenarios.length).toBeGreaterThan(0);
  expect(findingsOf(JSON.parse(stdout))).toMatchObject(findingsOf(stored));
});
