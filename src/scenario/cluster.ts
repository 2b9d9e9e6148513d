import lessThan from "semver/functions/lt.js";
import { UsageError } from "../model/errors.ts";
import { type ClusterPlan, DEFAULT_KAFKA_VERSION } from "../model/plan.ts";
import { counted } from "../model/text.ts";
import { readConfig } from "./config.ts";
import * as definition from "./definition.ts";
import type { Field } from "./field.ts";
import { LIMITS } from "./limits.ts";
import { parseKafkaVersion } from "./versions.ts";

const DEFAULT_BROKERS = 3;
const FIRST_VERSION_WITH_ELR = "4.0.0";

export function readCluster(field: Field | undefined): ClusterPlan {
  const fields = field?.fields(definition.cluster);
  const kafka = readVersion(fields?.get("kafka"));
  const image = fields?.read("image")?.trim();
  const elr = fields?.read("elr");
  if (kafka && image) fields?.get("image")?.report("the image decides the Kafka version", "Remove kafka or image.");
  if (elr && kafka && lessThan(kafka, FIRST_VERSION_WITH_ELR)) {
    fields?.get("elr")?.report(`Kafka ${kafka} has no ELR`, "Use Kafka 4.0 or later, or remove elr.");
  }
  // A count that cannot be read is taken as the largest, so that no step is blamed for it.
  const brokers = fields?.get("brokers") ? (fields.read("brokers") ?? LIMITS.brokers) : DEFAULT_BROKERS;
  return {
    kafka: kafka ?? DEFAULT_KAFKA_VERSION,
    ...(image !== undefined && { image }),
    brokers,
    controllers: fields?.get("controllers") ? (fields.read("controllers") ?? LIMITS.controllers) : 1,
    racks: readRacks(fields?.get("racks"), brokers),
    timers: fields?.read("timers") ?? "fast",
    ...(elr !== undefined && { elr }),
    config: readConfig(fields?.get("config")),
    brokerConfig: readConfig(fields?.get("brokerConfig")),
    controllerConfig: readConfig(fields?.get("controllerConfig")),
  };
}

function readVersion(field: Field | undefined): string | undefined {
  const text = field?.read(definition.text);
  if (text === undefined) return undefined;
  try {
    return parseKafkaVersion(text);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return field?.report(error.message, error.hint ?? "");
  }
}

function readRacks(field: Field | undefined, brokers: number): string[] {
  const racks = (field?.items() ?? []).flatMap((item) => {
    const rack = item.read(definition.text)?.trim();
    if (rack && /[\r\n,]/.test(rack)) item.refuse("one rack's name", "Write a list: [a, b, c].");
    return rack ?? [];
  });
  if (racks.length > brokers) {
    field?.report(`${counted(racks.length, "rack")} for ${counted(brokers, "broker")}`, "List at most one per broker.");
  }
  return racks;
}
