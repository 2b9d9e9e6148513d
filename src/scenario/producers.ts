import type { Acks, ProducerPlan } from "../model/plan.ts";
import { readClient, readExternalSettings } from "./clients.ts";
import * as definition from "./definition.ts";
import type { Field, Fields } from "./field.ts";
import { LIMITS } from "./limits.ts";
import { readDuration, readSize } from "./units.ts";

const IDEMPOTENT_RETRIES = 5;

export type ProducerSettings = Omit<ProducerPlan, "name" | "topic">;

export type SettingsFields = Pick<Fields<typeof definition.producerSettings.shape>, "get" | "read">;

/** What a matrix's axes decide for one cell. */
export type AxisSettings = Partial<Pick<ProducerPlan, "acks" | "client">>;

export function readProducerSettings(fields: SettingsFields | undefined, cell: AxisSettings = {}): ProducerSettings {
  const idempotent = fields?.read("idempotent") ?? false;
  const [acksField, clientField] = [fields?.get("acks"), fields?.get("client")];
  const acks = cell.acks ?? (acksField && readAcks(acksField, idempotent)) ?? "all";
  const client = cell.client ?? (clientField && readClient(clientField)) ?? "kafkajs";
  const retries = fields?.read("retries") ?? (idempotent ? IDEMPOTENT_RETRIES : 0);
  if (idempotent && retries === 0) {
    fields?.get("retries")?.report("an idempotent producer needs retries", "Raise it, or remove idempotent.");
  }
  if (client !== "kafkajs") return readExternalSettings(fields, client, acks);
  // In a matrix of clients, the properties are for the others.
  if (!cell.client)
    fields
      ?.get("config")
      ?.report("kafkajs takes no native properties", "Use timeout, retries and idempotent, or client: java.");
  return {
    acks,
    rate: fields?.read("rate") ?? 200,
    recordBytes: readSize(fields?.get("recordBytes"), LIMITS.minRecordBytes, LIMITS.recordBytes) ?? 100,
    timeoutMs: readDuration(fields?.get("timeout"), 1, LIMITS.timeoutMs) ?? 1000,
    idempotent,
    retries,
    client,
  };
}

export function readAcks(field: Field, idempotent: boolean): Acks | undefined {
  const written = field.read(definition.acks);
  if (written === undefined) return undefined;
  if (written === "all" || Number(written) === -1) return "all";
  if (idempotent) field.report("an idempotent producer needs acks: all", "Use all, or remove idempotent.");
  return Number(written) === 0 ? 0 : 1;
}
