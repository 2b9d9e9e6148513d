import { readFileSync } from "node:fs";
import { type ConnectionOptions, createSecureContext } from "node:tls";
import jks from "jks-js";
import type { ClientConfig } from "./client-config.ts";

const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----(.*?)-----END \1-----/gs;
const JKS_MAGIC = "feedfeed";

/** A properties file joins continued lines with spaces, which OpenSSL does not take. */
function pemBlocks(text: string, kind: "CERTIFICATE" | "PRIVATE KEY"): string | undefined {
  const blocks = [...text.matchAll(PEM_BLOCK)]
    .filter(([, label]) => label?.endsWith(kind))
    .map(([, label, body = ""]) => `-----BEGIN ${label}-----\n${body.replace(/\s+/g, "")}\n-----END ${label}-----\n`);
  return blocks.join("") || undefined;
}

function fileAt(config: ClientConfig, key: string): Buffer | undefined {
  const path = config.get(key);
  try {
    return path ? readFileSync(config.locate(path)) : undefined;
  } catch {
    return config.fail(key, `the file in ${key} cannot be read`, "A relative path starts from the current folder.");
  }
}

/** All that a store holds, as PEM. Its type is told from its content. */
function opened(config: ClientConfig, kind: "truststore" | "keystore", store: Buffer): string {
  if (store.includes("-----BEGIN ")) return store.toString();
  try {
    const entries = jks.toPem(store, config.get(`ssl.${kind}.password`) ?? "", config.get("ssl.key.password"));
    return Object.values(entries).flatMap(Object.values).join("\n");
  } catch {
    const hint = `Check ssl.${kind}.password, or convert the store to PEM: keytool -list -rfc prints its certificates.`;
    return config.fail(`ssl.${kind}.location`, `the ${kind} cannot be opened as JKS, PKCS12 or PEM`, hint);
  }
}

function trusted(config: ClientConfig): string | undefined {
  const store = fileAt(config, "ssl.truststore.location") ?? fileAt(config, "ssl.ca.location");
  const text = store ? opened(config, "truststore", store) : config.get("ssl.truststore.certificates", "ssl.ca.pem");
  if (text === undefined) return undefined;
  const hint = "It needs the certificate of the authority that signed the brokers'.";
  return (
    pemBlocks(text, "CERTIFICATE") ??
    config.fail("ssl.truststore.location", "the truststore holds no certificate", hint)
  );
}

function identity(config: ClientConfig): ConnectionOptions {
  const store = fileAt(config, "ssl.keystore.location");
  const isPkcs12 = store && !store.includes("-----BEGIN ") && store.toString("hex", 0, 4) !== JKS_MAGIC;
  if (isPkcs12) return { pfx: store, passphrase: config.get("ssl.keystore.password") };
  const text = [
    store && opened(config, "keystore", store),
    ...["ssl.certificate.location", "ssl.key.location"].map((key) => fileAt(config, key)),
    config.get("ssl.keystore.certificate.chain", "ssl.certificate.pem"),
    config.get("ssl.keystore.key", "ssl.key.pem"),
  ].join("\n");
  return {
    cert: pemBlocks(text, "CERTIFICATE"),
    key: pemBlocks(text, "PRIVATE KEY"),
    passphrase: config.get("ssl.key.password"),
  };
}

export function tlsOptions(config: ClientConfig): ConnectionOptions {
  const material = { ca: trusted(config), ...identity(config) };
  const skipsHostName = /^(none)?$/i.test(config.get("ssl.endpoint.identification.algorithm") ?? "https");
  try {
    return {
      secureContext: createSecureContext(material),
      ...(skipsHostName && { checkServerIdentity: () => undefined }),
    };
  } catch {
    const hint = "Check ssl.keystore.password and ssl.key.password, or convert the key and certificate to PEM.";
    return config.fail("ssl.keystore.location", "the client's key or certificate cannot be loaded", hint);
  }
}
