import validRange from "semver/ranges/valid.js";
import type { Condition } from "../model/condition.ts";
import * as definition from "./definition.ts";
import type { Field } from "./field.ts";

export function readCondition(field: Field | undefined): Condition | undefined {
  if (!field) return undefined;
  const fields = field.fields(
    definition.condition,
    field.some("entries", 'Write { kafka: ">=3.9" } or { elr: true }.'),
  );
  const kafka = fields.get("kafka")?.read(definition.text)?.trim();
  const elr = fields.read("elr");
  if (kafka !== undefined && validRange(kafka) === null) {
    fields.get("kafka")?.refuse("a version range", 'Write a range such as ">=3.9", "<4" or ">=3.9 <4.2".');
  }
  return { ...(kafka !== undefined && { kafka }), ...(elr !== undefined && { elr }) };
}
