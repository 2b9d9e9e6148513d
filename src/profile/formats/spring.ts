import type { Document } from "../document.ts";
import { byKey, type Entries, type Entry } from "../entry.ts";
import { type Facts, warn } from "../facts.ts";
import { readProducer } from "../producer-config.ts";
import type { ProducerProfile, Site } from "../profile.ts";
import { byDefault, stated } from "../value.ts";
import type { Format } from "./format.ts";
import { activeProperties, applicationsIn, checkProfilesExist, SPRING_FILE } from "./spring-profiles.ts";
import { resolved, sectionsOf } from "./spring-properties.ts";

const STREAM = "spring.cloud.stream.";
const BINDER = `${STREAM}kafka.binder.`;
const TYPED_KEYS = ["acks", "retries"];

/** Places where people put a client's key, and where Spring Boot binds nothing. */
const IDLE_KEY =
  /^spring\.kafka\.(acks|retries|(producer\.)?(enable\.?idempotence|min\.?insync\.?replicas|(delivery|request)\.?timeout(\.?ms)?|max\.?in\.?flight.*)|(consumer|producers)\.(properties\.)?acks)$/;

export const spring: Format = {
  name: "Spring Boot",
  recognises: (document) =>
    document.syntax !== "text" &&
    (SPRING_FILE.test(document.name) || document.text.includes("spring")) &&
    sectionsOf(document).some((entries) => isSpring(entries, document)),
  read(documents, facts, { springProfiles }) {
    checkProfilesExist(documents, springProfiles ?? []);
    for (const files of applicationsIn(documents)) {
      const [first] = files;
      if (!first || !files.some(usesKafka)) continue;
      const properties = activeProperties(files, springProfiles, facts);
      warnOfIdleKeys(properties, facts);
      facts.producers.push(...producersOf(properties, first, facts));
    }
  },
};

/** A file of a known name may hold only what placeholders elsewhere refer to. */
function isSpring(entries: Entries, { name }: Document): boolean {
  const keys = [...entries.keys()];
  if (keys.some((key) => key.startsWith("spring."))) return true;
  return SPRING_FILE.test(name) && !keys.some((key) => /^(acks|bootstrap\.servers|apiversion|services\..*)$/.test(key));
}

function usesKafka(document: Document): boolean {
  return sectionsOf(document).some((entries) =>
    [...entries.values()].some(
      ({ key, text }) => key.startsWith("spring.kafka.") || (key.startsWith(STREAM) && /kafka/.test(key + text)),
    ),
  );
}

function warnOfIdleKeys(properties: Entries, facts: Facts): void {
  for (const { key, site } of properties.values()) {
    if (IDLE_KEY.test(key)) {
      const hint = "Give a producer's keys their Kafka names, under spring.kafka.producer.properties.";
      warn(facts, site, `${site.path?.join(".")} does nothing in Spring Boot`, hint);
    } else if (/^spring\.config\.import(\.\d+)?$/.test(key)) {
      warn(facts, site, "imported config is not read, and would outrank this file", "Pass the imported file too.");
    }
  }
}

function under(properties: Entries, prefix: string): Entry[] {
  return [...properties.values()]
    .filter(({ key }) => key.startsWith(prefix))
    .map((entry) => ({ ...entry, key: entry.key.slice(prefix.length) }));
}

function namesMatching(properties: Entries, pattern: RegExp): string[] {
  return [...new Set([...properties.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []))];
}

/** The client's keys, from the weakest place to the strongest. */
function clientEntries(properties: Entries, binding: string | undefined): Entry[] {
  const requiredAcks = properties.get(`${BINDER}requiredacks`);
  return [
    ...(requiredAcks ? [{ ...requiredAcks, key: "acks" }] : []),
    ...under(properties, "spring.kafka.properties."),
    ...under(properties, "spring.kafka.producer.").filter(({ key }) => TYPED_KEYS.includes(key)),
    ...under(properties, "spring.kafka.producer.properties."),
    ...under(properties, `${BINDER}configuration.`),
    ...under(properties, `${BINDER}producerproperties.`),
    ...under(properties, `${STREAM}kafka.default.producer.configuration.`),
    ...(binding ? under(properties, `${STREAM}kafka.bindings.${binding}.producer.configuration.`) : []),
  ].map((entry) => resolved(entry, properties));
}

/** Undefined stands for every binding that has no client config of its own. */
function bindingsOf(properties: Entries): (string | undefined)[] {
  const own = namesMatching(properties, /^spring\.cloud\.stream\.kafka\.bindings\.(.+?)\.producer\.configuration\./);
  const all = namesMatching(properties, /^spring\.cloud\.stream\.bindings\.([^.]+)\./);
  const isInput = (name: string) => /in\d+$|^input/.test(name);
  const hasOthers = own.length === 0 || all.some((name) => !own.includes(name) && !isInput(name));
  return hasOthers ? [undefined, ...own] : own;
}

function producersOf(application: Entries, document: Document, facts: Facts): ProducerProfile[] {
  const binders = namesMatching(application, /^spring\.cloud\.stream\.binders\.([^.]+)\.environment\..*kafka/);
  const keys = [...application.keys()];
  const isStreams = (key: string) => key.startsWith(`${STREAM}kafka.streams.`);
  const usesBinder =
    keys.some((key) => key.startsWith(STREAM)) && (!keys.some(isStreams) || keys.some((key) => key.startsWith(BINDER)));
  const anchor = [...application.values()].findLast(({ key }) => /^spring\.(kafka|cloud\.stream)\./.test(key))?.site;
  const site: Site = {
    ...(anchor ?? { format: document.syntax === "yaml" ? "yaml" : "properties", file: document.file }),
    path: usesBinder
      ? ["spring", "cloud", "stream", "kafka", "binder", "producer-properties"]
      : ["spring", "kafka", "producer"],
  };

  return (binders.length > 0 ? binders : [undefined]).flatMap((binder) => {
    const overlay = binder ? under(application, `${STREAM}binders.${binder}.environment.`) : [];
    const properties = byKey([...application.values(), ...overlay]);
    return bindingsOf(properties).map((binding) => {
      const part = [binder, binding].filter(Boolean).join(", ");
      const identity = { name: document.file + (part && ` (${part})`), client: stated("java" as const, site), site };
      const producer = readProducer(clientEntries(properties, binding), identity, facts);
      if (!usesBinder || producer.acks.site) return producer;
      return { ...producer, acks: byDefault("1" as const, "the Spring Cloud Stream binder's default") };
    });
  });
}
