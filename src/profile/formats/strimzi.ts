import { AMOUNT, byKey, COUNT, type Entry, literal, parseEntry } from "../entry.ts";
import { type Facts, sameClaim, warn } from "../facts.ts";
import { readNode } from "../node-config.ts";
import type { ClusterProfile, Site, Value } from "../profile.ts";
import { settingsIn, TOPIC_SETTING_NAMES } from "../settings.ts";
import { warnOfStrayKeys } from "../stray-keys.ts";
import { at, entriesAt, entryAt, type Tree } from "../syntax/yaml.ts";
import { byDefault, derived, describeSite, refuse, stated, unknown } from "../value.ts";
import type { Format } from "./format.ts";

interface Resource {
  kind: string;
  file: string;
  tree: Tree;
}

const KINDS = ["Kafka", "KafkaNodePool", "KafkaTopic"];
const OTHER_KINDS = /^Kafka(User|Connect|Connector|Bridge|MirrorMaker2?|Rebalance)$/;

/** However it is spelt, so that a slip is an error and not a resource left out. */
function isStrimzi(tree: Tree): boolean {
  const group = at(tree, "apiVersion")?.text?.normalize("NFKC") ?? "";
  return /^\s*kafka\.strimzi\.io/i.test(group) && !OTHER_KINDS.test(at(tree, "kind")?.text ?? "");
}

function resourceOf(tree: Tree, file: string): Resource {
  const kind = at(tree, "kind")?.text ?? "";
  if (!KINDS.includes(kind) || !/^kafka\.strimzi\.io\/v\w+$/.test(at(tree, "apiVersion")?.text ?? "")) {
    const hint = `Write apiVersion like kafka.strimzi.io/v1, and a kind such as ${KINDS.join(", ")}.`;
    refuse({ file, line: tree.line }, "this resource's kind or apiVersion is not one of Strimzi's", hint);
  }
  return { kind, file, tree };
}

const field = ({ tree, file }: Resource, ...path: string[]) => entryAt(tree, file, ...path);

/** At the deepest part of the path that exists. */
function siteOf({ tree, file }: Resource, ...path: string[]): Site {
  const lines = path.map((_, depth) => at(tree, ...path.slice(0, depth + 1))?.line);
  return { format: "yaml", file, line: lines.findLast(Boolean) ?? tree.line, path };
}

function clusterOf(resource: Resource): string | undefined {
  const path = resource.kind === "Kafka" ? ["name"] : ["labels", "strimzi.io/cluster"];
  return literal(field(resource, "metadata", ...path));
}

export const strimzi: Format = {
  name: "Strimzi",
  recognises: ({ trees }) => trees.some(isStrimzi),
  read(documents, facts) {
    const resources = documents.flatMap(({ file, trees }) =>
      trees.filter(isStrimzi).map((tree) => resourceOf(tree, file)),
    );
    const [kafka, other] = resources.filter(({ kind }) => kind === "Kafka");
    if (kafka && other) {
      const hint = "Pass one cluster at a time. For overlays: kustomize build FOLDER | kafka-chaos inspect -";
      refuse(siteOf(other), `a second Kafka resource; the first is at ${describeSite(siteOf(kafka))}`, hint);
    }
    const cluster = kafka && clusterOf(kafka);
    const foreign = cluster && resources.find((resource) => (clusterOf(resource) ?? cluster) !== cluster);
    if (foreign) {
      const hint = "Correct its strimzi.io/cluster label, or pass one cluster at a time.";
      refuse(siteOf(foreign), `this ${foreign.kind} is labelled for another cluster than ${cluster}`, hint);
    }

    const pools = resources.filter(({ kind }) => kind === "KafkaNodePool");
    if (kafka) readKafka(kafka, pools, facts);
    else if (pools.length > 0) facts.cluster.push(layoutOfPools(pools));
    for (const topic of resources.filter(({ kind }) => kind === "KafkaTopic")) readTopic(topic, facts);
  },
};

function configOf(resource: Resource, ...path: string[]): Entry[] {
  const config = at(resource.tree, ...path);
  if (config?.text !== undefined || config?.items) {
    refuse(siteOf(resource, ...path), `${path.join(".")} must be a map`, "Write each setting as KEY: VALUE.");
  }
  return entriesAt(resource.tree, resource.file, ...path);
}

function readKafka(kafka: Resource, pools: Resource[], facts: Facts): void {
  if (!at(kafka.tree, "spec", "kafka")?.fields) {
    refuse(siteOf(kafka, "spec"), "this Kafka resource has no spec.kafka", "Pass the whole resource.");
  }
  const config = byKey(configOf(kafka, "spec", "kafka", "config"));
  const node = readNode(config, siteOf(kafka, "spec", "kafka", "config"), facts);
  const annotation = (name: string) => literal(field(kafka, "metadata", "annotations", `strimzi.io/${name}`));
  const usesZooKeeper = at(kafka.tree, "spec", "zookeeper") !== undefined && annotation("kraft") !== "enabled";
  // The operator gives the one config to every pool.
  facts.nodes.push({ ...node, controller: !usesZooKeeper });

  const replicas = field(kafka, "spec", "kafka", "replicas");
  const needsPools = annotation("node-pools") === "enabled" || !replicas;
  if (needsPools && pools.length === 0) {
    warn(facts, siteOf(kafka), "the node pools of this cluster are not among the inputs", "Pass them too.");
  }
  facts.cluster.push({
    ...(replicas && !needsPools && { brokers: parseEntry(replicas, COUNT) }),
    ...(pools.length > 0 && layoutOfPools(pools)),
    ...(usesZooKeeper && { controllerMode: stated("zookeeper", siteOf(kafka, "spec", "zookeeper")) }),
    ...racksOf(kafka),
    ...versionOf(kafka),
  });
}

function racksOf(kafka: Resource): Partial<ClusterProfile> {
  if (!at(kafka.tree, "spec", "kafka", "rack")) return { rackAware: byDefault(false), racks: byDefault([]) };
  const site = siteOf(kafka, "spec", "kafka", "rack");
  return { rackAware: stated(true, site), racks: unknown("taken from Kubernetes node labels", site) };
}

function versionOf(kafka: Resource): Partial<ClusterProfile> {
  const version = field(kafka, "spec", "kafka", "version") ?? field(kafka, "status", "kafkaVersion");
  const metadata = field(kafka, "spec", "kafka", "metadataVersion");
  const release = { expected: "a version such as 3.9.1", parse: (text: string) => /^\d+(\.\d+){1,2}$/.exec(text)?.[0] };
  return {
    ...(version && { kafkaVersion: parseEntry(version, release) }),
    ...(metadata && /^3\./.test(literal(metadata) ?? "") && { elr: stated(false, metadata.site) }),
  };
}

function layoutOfPools(pools: Resource[]): Partial<ClusterProfile> {
  const names = new Set<string | undefined>();
  const sized = pools.map((pool) => {
    const roles = at(pool.tree, "spec", "roles")?.items?.map(({ text }) => text) ?? [];
    const replicas = field(pool, "spec", "replicas");
    const name = literal(field(pool, "metadata", "name"));
    if (!replicas || roles.length === 0 || roles.some((role) => role !== "broker" && role !== "controller")) {
      const hint = "Give it spec.replicas, and spec.roles as a list of broker, controller or both.";
      refuse(siteOf(pool, "spec"), "this KafkaNodePool is incomplete", hint);
    }
    if (names.has(name)) refuse(siteOf(pool), "a second KafkaNodePool of the same name", "Pass only one of them.");
    names.add(name);
    return { roles, size: parseEntry(replicas, AMOUNT), site: siteOf(pool, "spec", "roles") };
  });
  const withRole = (role: string) => sized.filter(({ roles, size }) => roles.includes(role) && size.value !== 0);
  const [brokers, controllers] = [withRole("broker"), withRole("controller")];
  const mixed = controllers.find(({ roles }) => roles.includes("broker"));
  const [first] = controllers;
  return {
    ...(brokers.length > 0 && { brokers: total(brokers.map(({ size }) => size)) }),
    ...(first && {
      controllers: total(controllers.map(({ size }) => size)),
      controllerMode: mixed ? stated("combined", mixed.site) : stated("dedicated", first.site),
    }),
  };
}

function total(sizes: Value<number>[]): Value<number> {
  const basis = sizes.find(({ value }) => value === null) ?? sizes[0] ?? unknown();
  return derived(basis, () => sizes.reduce((sum, { value }) => sum + (value ?? 0), 0));
}

function readTopic(topic: Resource, facts: Facts): void {
  const name = (field(topic, "spec", "topicName") ?? field(topic, "metadata", "name"))?.text;
  if (name === undefined) refuse(siteOf(topic), "this KafkaTopic has no name", "Give it metadata.name.");
  const config = configOf(topic, "spec", "config");
  warnOfStrayKeys(config, "topic", facts);
  for (const { key, site } of entriesAt(topic.tree, topic.file, "spec")) {
    if (/^(replication.?factor|min\.insync\.replicas|unclean\.leader\.election\.enable|configs)$/i.test(key)) {
      warn(facts, site, `spec.${key} does nothing in a KafkaTopic`, "Use spec.replicas, or a key under spec.config.");
    }
  }
  const partitions = field(topic, "spec", "partitions");
  const replicas = field(topic, "spec", "replicas");
  const site = siteOf(topic, "spec");
  facts.topicEvents.push({
    subject: name ?? `(unnamed at ${describeSite(site)})`,
    kind: "create",
    claims: {
      ...sameClaim(TOPIC_SETTING_NAMES, "inherit"),
      ...settingsIn(byKey(config), "topicKey"),
      ...(partitions && { partitions: parseEntry(partitions, COUNT) }),
      ...(replicas && { replicationFactor: parseEntry(replicas, COUNT) }),
    },
    site,
    order: 0,
    // A one-line JSON export has every resource on the same line.
    sequence: `${describeSite(site)}:${facts.topicEvents.length}`,
  });
}
