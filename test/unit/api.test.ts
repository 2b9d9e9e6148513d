import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as api from "../../src/index.ts";
import { ROOT } from "../support/cli.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the exports are those that the docs describe", () => {
  expect(Object.keys(api).sort()).toEqual(["defineScenario", "loadScenario", "runScenario", "startCluster"]);
  for (const name of Object.keys(api)) expect(read("docs/api.md")).toContain(`\`${name}(`);
});

test.each(readdirSync(join(ROOT, "examples/api")))("the docs show %s as it is run", (name) => {
  expect(read("docs/api.md")).toContain(read(`examples/api/${name}`));
});

test("a bundled scenario loads by name", () => {
  expect(api.loadScenario("leader-dies")).toMatchObject({ name: "The leader dies", tags: ["failover"] });
});

test("bad input is refused before Docker is touched", async () => {
  expect(() => api.loadScenario("bundled")).toThrow(/several scenarios/);
  expect(() => api.defineScenario({ topics: { orders: { replicationFactor: 4 } } })).toThrow(/replicationFactor/);
  await expect(api.runScenario({ name: "mine" })).rejects.toThrow(/not a scenario/);
  await expect(api.startCluster({ topics: {} })).rejects.toThrow(/needs a topic/);
});
