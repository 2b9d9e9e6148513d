import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cli, scratch } from "../../support/cli.ts";
import { BASE, load } from "./support.ts";

const STARTER = "scenarios/my-scenario.yaml";
const schemaLineOf = (cwd) => /\$schema=(.*)/.exec(readFileSync(join(cwd, STARTER), "utf8"))[1];

test("init writes a starter that validate accepts", async () => {
  const cwd = scratch();
  expect((await cli(["init"], { cwd })).code).toBe(0);
  expect(existsSync(fileURLToPath(schemaLineOf(cwd)))).toBe(true);
  expect(await cli(["validate"], { cwd })).toEqual({
    code: 0,
    stdout: `${STARTER}: valid (1 topic, 2 producers, 1 consumer, 6 steps)\n`,
    stderr: "",
  });
});

test("init points at the project's installed schema by a relative path", async () => {
  const cwd = scratch({ "node_modules/kafka-chaos/scenario.schema.json": "{}" });
  await cli(["init"], { cwd });
  expect(schemaLineOf(cwd)).toBe("../node_modules/kafka-chaos/scenario.schema.json");
});

test.each(["mine.yaml", "mine.yaml/a.yaml", "a.json"])("init %s writes nothing", async (file) => {
  const cwd = scratch({ "mine.yaml": "mine" });
  expect((await cli(["init", file], { cwd })).code).toBe(3);
  expect(readFileSync(join(cwd, "mine.yaml"), "utf8")).toBe("mine");
});

test("validate exits 3 with file, line and fix", async () => {
  const cwd = scratch({ "a.yaml": `${BASE}steps: [kil: 1]` });
  expect(await cli(["validate", "a.yaml"], { cwd })).toEqual({
    code: 3,
    stdout: "",
    stderr: 'a.yaml:4: steps[1].kil: unknown key\n  Did you mean "kill"?\n',
  });
});

test("validate --print gives a file that loads as the same plan", async () => {
  const { stdout } = await cli(["validate", "--print", "test.yaml"], { cwd: scratch({ "test.yaml": BASE }) });
  expect(load(stdout)).toEqual(load(BASE));
});

test("list shows the project's scenarios, then the bundled ones", async () => {
  const cwd = scratch({ "scenarios/a.yaml": `name: Mine\ntags: [own]\n${BASE}` });
  expect((await cli(["list"], { cwd })).stdout).toMatch(
    /^Your scenarios\n {2}scenarios\/a\.yaml {2}Mine {2}\[own\]\n\nBundled scenarios\n {2}\w/,
  );
  expect(JSON.parse((await cli(["list", "--tag", "own,other", "--json"], { cwd })).stdout)).toEqual([
    { name: "Mine", description: "", tags: ["own"], file: "scenarios/a.yaml", bundled: false },
  ]);
});
