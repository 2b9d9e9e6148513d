import { resolve } from "node:path";
import type { ConnectionOptions, SASLOptions } from "@platformatic/kafka";
import { byKey, type Entries } from "../entry.ts";
import { readSource } from "../files.ts";
import { parseProperties } from "../syntax/properties.ts";
import { refuse } from "../value.ts";
import { tlsOptions } from "./tls.ts";

export type Security = Pick<ConnectionOptions, "tls" | "sasl">;

/** A `--command-config` file, in Java's keys or librdkafka's. Errors name its keys and lines, never its values. */
export interface ClientConfig {
  /** The first of these keys that is set. */
  get(...keys: string[]): string | undefined;
  fail(key: string, message: string, hint: string): never;
  /** An absolute path for one that the file gives. */
  locate(path: string): string;
}

const PROTOCOLS = ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"];
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;

export function readSecurity(file: string, cwd: string): Security {
  const entries: Entries = byKey(parseProperties(readSource(file, cwd)));
  const config: ClientConfig = {
    get: (...keys) => keys.map((key) => entries.get(key)?.text?.trim()).find((text) => text !== undefined),
    fail: (key, message, hint) => refuse(entries.get(key)?.site ?? { file }, message, hint),
    locate: (path) => resolve(cwd, path),
  };
  const protocol = config.get("security.protocol")?.toUpperCase();
  const isSecured = [...entries.keys()].some((key) => /^(sasl|ssl)\./.test(key));
  if (protocol === undefined ? isSecured : !PROTOCOLS.includes(protocol)) {
    config.fail(
      "security.protocol",
      "security.protocol is missing or misspelt",
      `Set it to one of ${PROTOCOLS.join(", ")}.`,
    );
  }
  return {
    tls: protocol?.endsWith("SSL") ? tlsOptions(config) : undefined,
    sasl: protocol?.startsWith("SASL") ? saslOptions(config) : undefined,
  };
}

function saslOptions(config: ClientConfig): SASLOptions {
  const written = config.get("sasl.mechanism", "sasl.mechanisms")?.toUpperCase();
  const mechanism = MECHANISMS.find((candidate) => candidate === written);
  if (!mechanism) {
    const hint =
      "For Kerberos, OAuth or IAM, pass the output of kafka-topics --describe and kafka-configs --describe --all.";
    config.fail("sasl.mechanism", `sasl.mechanism must be one of ${MECHANISMS.join(", ")}`, hint);
  }
  const jaas = jaasOptions(config.get("sasl.jaas.config") ?? "");
  const [username, password] = ["username", "password"].map((name) => jaas.get(name) ?? config.get(`sasl.${name}`));
  if (!username || !password || /^\$\{.*\}$/.test(password)) {
    const hint = "Write both in sasl.jaas.config, or as sasl.username and sasl.password. Variables are not filled in.";
    config.fail("sasl.jaas.config", "the SASL user name or password is missing", hint);
  }
  return { mechanism, username, password };
}

function jaasOptions(text: string): Map<string, string> {
  const options = text.matchAll(/(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;]+))/g);
  return new Map(
    [...options].map(([, name = "", double, single, bare]) => [
      name,
      (double ?? single)?.replace(/\\(.)/g, "$1") ?? bare ?? "",
    ]),
  );
}
