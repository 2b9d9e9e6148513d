import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../support/cli.ts";

/** It must also end by itself, with nothing left holding the process open. */
async function outputOf(example) {
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, "examples/api", example)], {
    cwd: scratch(),
  });
  return stdout.trim().split("\n");
}

test("the example that runs a scenario", async () => {
  expect(await outputOf("run-scenario.mjs")).toEqual(["passed survived"]);
});

test("the example that tests an application", async () => {
  expect(await outputOf("own-application.mjs")).toEqual(["under-min-isr", "NOT_ENOUGH_REPLICAS"]);
});
