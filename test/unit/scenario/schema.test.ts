import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scenarioJsonSchema } from "../../../src/scenario/definition.ts";
import { findScenarios } from "../../../src/scenario/find.ts";
import { starterScenario } from "../../../src/scenario/starter.ts";
import { toScenarioYaml } from "../../../src/scenario/write.ts";
import { ROOT } from "../../support/cli.ts";
import { BASE, EVERYTHING, load } from "./support.ts";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const schema = JSON.parse(read("scenario.schema.json"));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
const errorsIn = (text) => (validate(parse(text, { merge: true })) ? [] : validate.errors);

test("scenario.schema.json is current (run `npm run schema`)", () => {
  expect(schema).toEqual(scenarioJsonSchema());
});

test("it accepts every bundled scenario, as written and as resolved", () => {
  for (const { file, plan } of findScenarios(["bundled"], ROOT)) {
    expect(errorsIn(read(file)), file).toEqual([]);
    expect(errorsIn(toScenarioYaml(plan)), file).toEqual([]);
  }
});

test("it accepts the whole format, and the starter", () => {
  expect([EVERYTHING, starterScenario("x")].flatMap(errorsIn)).toEqual([]);
});

test("the whole scenarios in the reference load, and it accepts them", () => {
  const examples = [...read("docs/scenarios.md").matchAll(/```yaml\n(name:[^`]*)```/g)].map(([, text]) => text);
  expect(examples.map((text) => load(text).producers.length)).toEqual([2, 8]);
  expect(examples.flatMap(errorsIn)).toEqual([]);
});

test.each(["step: []", "steps: [kil: 1]", "steps: [{ kill: 1, stop: 2 }]", "steps: [wait: 5]", "expect: {}"])(
  "it refuses %s",
  (text) => {
    expect(errorsIn(BASE + text)).not.toEqual([]);
  },
);
