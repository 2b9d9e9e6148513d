import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, scratch } from "../support/cli.ts";

const VALID = "topics: { orders: {} }\nproducers: { safe: { topic: orders } }\n";

/** With an engine that does not exist, so that touching Docker would show as exit 4. */
function run(args, files = {}) {
  const cwd = scratch({ "ok.yaml": VALID, ...files });
  return cli(["run", ...args], { cwd, env: { DOCKER_HOST: `unix://${cwd}/none.sock` } }).then((outcome) => ({
    ...outcome,
    cwd,
  }));
}

test.each([
  [["bad.yaml"], /bad\.yaml:3: .*\n.*steps/],
  [["missing.yaml"], /no such file/],
  [["ok.yaml", "--grep", "nothing"], /No scenario matches/],
  [["ok.yaml", "--kafka", "2.8.0"], /3\.7/],
  [["ok.yaml", "--kafka", "4.3.2", "--image", "kafka"], /cannot be used with/],
  [["ok.yaml", "--repeat", "0"], /whole number/],
  [["ok.yaml", "--shard", "3/2"], /like 2\/5/],
  [["ok.yaml", "--keep", "--repeat", "2"], /one scenario/],
  [["ok.yaml", "--unheard-of"], /unknown option/],
])("run %j exits 3 before Docker is touched", async (args, message) => {
  const { code, stderr, cwd } = await run(args, { "bad.yaml": `${VALID}stesp: []\n` });
  expect([code, stderr]).toEqual([3, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(join(cwd, "reports"))).toBe(false);
});

test("an existing run is never overwritten", async () => {
  const { code, stderr, cwd } = await run(["ok.yaml", "--output", "old"], { "old/result.json": "precious" });
  expect([code, stderr]).toEqual([3, expect.stringContaining("already exists")]);
  expect(readFileSync(join(cwd, "old/result.json"), "utf8")).toBe("precious");
});

test("a DOCKER_HOST that does not answer is an error, and no other engine is tried", async () => {
  const { code, stderr } = await run(["ok.yaml"]);
  expect([code, stderr]).toEqual([4, expect.stringMatching(/does not answer at unix:.*\n.*No other engine was tried/)]);
});

test("an empty shard needs no Docker, and exits 0", async () => {
  const { code, cwd } = await run(["ok.yaml", "--shard", "2/2", "--output", "out"]);
  expect(code).toBe(0);
  expect(readdirSync(join(cwd, "out"))).toContain("result.json");
});
