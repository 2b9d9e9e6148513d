import type { Acks, ProducerPlan } from "../model/plan.ts";
import * as definition from "./definition.ts";
import type { Field, Fields } from "./field.ts";
import { LIMITS } from "./limits.ts";
import { readDuration, readSize } from "./units.ts";

const IDEMPOTENT_RETRIES = 5;

export type ProducerSettings = Omit<ProducerPlan, "name" | "topic">;

type SettingsFields = Pick<Fields<typeof definition.producerSettings.shape>, "get" | "read">;

export function readProducerSettings(fields: SettingsFields | undefined): ProducerSettings {
  const idempotent = fields?.read("idempotent") ?? false;
  const acksField = fields?.get("acks");
  const retries = fields?.read("retries") ?? (idempotent ? IDEMPOTENT_RETRIES : 0);
  if (idempotent && retries === 0) {
    fields?.get("retries")?.report("an idempotent producer needs retries", "Raise it, or remove idempotent.");
  }
  return {
    acks: (acksField && readAcks(acksField, idempotent)) ?? "all",
    rate: fields?.read("rate") ?? 200,
    recordBytes: readSize(fields?.get("recordBytes"), LIMITS.minRecordBytes, LIMITS.recordBytes) ?? 100,
    timeoutMs: readDuration(fields?.get("timeout"), 1, LIMITS.timeoutMs) ?? 1000,
    idempotent,
    retries,
    client: fields?.read("client") ?? "kafkajs",
  };
}

export function readAcks(field: Field, idempotent: boolean): Acks | undefined {
  const written = field.read(definition.acks);
  if (written === undefined) return undefined;
  if (written === "all" || Number(written) === -1) return "all";
  if (idempotent) field.report("an idempotent producer needs acks: all", "Use all, or remove idempotent.");
  return Number(written) === 0 ? 0 : 1;
}
