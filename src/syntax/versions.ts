import { z } from "zod";
import { UsageError } from "../model/errors.ts";
import { DEFAULT_KAFKA_VERSION } from "../model/plan.ts";
import type { Field } from "./field.ts";
import { type PlainSyntax, text as someText } from "./syntax.ts";
import { quote } from "./words.ts";

/** What `x.y` stands for, in every supported series. */
const RELEASES = new Map([
  ["3.7", "3.7.2"],
  ["3.8", "3.8.1"],
  ["3.9", "3.9.2"],
  ["4.0", "4.0.2"],
  ["4.1", "4.1.2"],
  ["4.2", "4.2.2"],
  ["4.3", "4.3.2"],
  ["4.4", "4.4.0"],
]);

export const SUPPORTED_RELEASES = [...RELEASES.values()];

/** A supported version as `x.y.z`. */
export function parseKafkaVersion(text: string): string {
  const [, series, patch] = /^v?(\d+\.\d+)(\.(?:0|[1-9]\d{0,2}))?$/i.exec(text.trim()) ?? [];
  const release = RELEASES.get(series ?? "");
  if (release) return patch ? `${series}${patch}` : release;
  const supported = [...RELEASES.keys()];
  throw new UsageError(
    `${quote(text)} is not a ${series ? "supported " : ""}Kafka version`,
    `Write a version from ${supported[0]} to ${supported.at(-1)}, such as "4.0" or "${DEFAULT_KAFKA_VERSION}".`,
  );
}

export function readVersion(field: Field | undefined): string | undefined {
  const written = field?.read(someText);
  if (written === undefined) return undefined;
  try {
    return parseKafkaVersion(written);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return field?.report(error.message, error.hint ?? "");
  }
}

/** Kafka 4 takes none before 3.3. */
const METADATA_VERSIONS = ["3.3", "3.4", "3.5", "3.6", ...RELEASES.keys()];

export function readMetadataVersion(field: Field | undefined): string | undefined {
  const written = field?.read(someText)?.trim();
  if (written === undefined || METADATA_VERSIONS.includes(written)) return written;
  return field?.report(
    `${quote(written)} is not a supported metadata version`,
    `Write a series from ${METADATA_VERSIONS[0]} to ${METADATA_VERSIONS.at(-1)}, with two numbers, such as "3.9".`,
  );
}

const versionSchema = z.union([someText, z.number()]);

export const kafkaVersion: PlainSyntax<string, typeof versionSchema> = {
  schema: versionSchema,
  read: readVersion,
  write: (version) => version,
};
