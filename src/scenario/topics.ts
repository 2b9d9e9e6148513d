import type { NodeId } from "../model/nodes.ts";
import type { TopicPlan } from "../model/plan.ts";
import { counted } from "../model/text.ts";
import { readConfig } from "./config.ts";
import * as definition from "./definition.ts";
import type { Field, Fields } from "./field.ts";
import { LIMITS } from "./limits.ts";
import { quote } from "./words.ts";

const DEFAULT_REPLICATION_FACTOR = 3;
const MAX_NAME_LENGTH = 249;

export type TopicFields = Fields<typeof definition.topic.shape>;

export function readTopic(field: Field, brokers: number): TopicPlan {
  checkTopicName(field.key, field);
  const fields = field.fields(definition.topic);
  return { name: field.key, replicas: readPlacement(fields, field, brokers), config: readConfig(fields.get("config")) };
}

export function checkTopicName(name: string, field: Field): void {
  if (name.startsWith("__")) field.report("names that start with __ are Kafka's own", "Rename the topic.");
  else if (!/^[\w.-]+$/.test(name) || /^\.\.?$/.test(name) || name.length > MAX_NAME_LENGTH) {
    const hint = `Use up to ${MAX_NAME_LENGTH} ASCII letters, digits, dots, underscores and hyphens.`;
    field.report(`Kafka does not allow ${quote(name)} as a topic name`, hint);
  }
}

/** `owner` takes the blame for a default that does not fit. */
export function readPlacement(fields: TopicFields | undefined, owner: Field, brokers: number): NodeId[][] {
  const partitions = fields?.read("partitions");
  const factorField = fields?.get("replicationFactor");
  const factor = factorField && readReplicationFactor(factorField, brokers);
  const assigned = fields?.get("replicas");
  if (!assigned) {
    if (!factorField && brokers < DEFAULT_REPLICATION_FACTOR) {
      const message = `the default replicationFactor of 3 needs 3 brokers, and the cluster has ${brokers}`;
      owner.report(message, `Add replicationFactor: ${brokers}`);
    }
    return placeReplicas(partitions ?? 1, factor ?? DEFAULT_REPLICATION_FACTOR, brokers);
  }
  const replicas = readReplicas(assigned, brokers);
  if (assigned.failed) return placeReplicas(1, brokers, brokers);
  const [lists, length] = [replicas.length, replicas[0]?.length];
  const hint = "Make them agree, or give only replicas.";
  if (partitions && partitions !== lists) fields?.get("partitions")?.report(`replicas lists ${lists}`, hint);
  if (factor && factor !== length) factorField?.report(`replicas gives each partition ${length}`, hint);
  return replicas;
}

export function readReplicationFactor(field: Field, brokers: number): number | undefined {
  const factor = field.read(definition.brokerNumber);
  if (factor === undefined || factor <= brokers) return factor;
  return field.report(
    `${factor} replicas need ${factor} brokers, and the cluster has ${brokers}`,
    "Lower it, or raise cluster.brokers.",
  );
}

/** Partition p starts at broker p + 1 and goes round. */
export function placeReplicas(partitions: number, factor: number, brokers: number): NodeId[][] {
  return Array.from({ length: partitions }, (_, partition) =>
    Array.from({ length: factor }, (_, position) => ((partition + position) % brokers) + 1),
  );
}

export function checkBroker(id: number, field: Field, brokers: number): NodeId | undefined {
  if (Number.isInteger(id) && id >= 1 && id <= brokers) return id;
  return field.report(`there is no broker ${id}`, `The cluster has ${counted(brokers, "broker")}, numbered from 1.`);
}

function readReplicas(field: Field, brokers: number): NodeId[][] {
  const hint = "Write one list of brokers per partition: [[1, 2, 3], [2, 3, 1]].";
  const lists = field.items(LIMITS.partitions);
  if (lists.length === 0 || !field.isList || lists.some((list) => !list.isList)) {
    if (!field.failed) field.report("must be a list of lists", hint);
    return [];
  }
  const replicas = lists.map((list) => {
    const ids = list.some("items", hint).flatMap((item) => {
      const id = item.read(definition.brokerNumber);
      return (id && checkBroker(id, item, brokers)) ?? [];
    });
    if (new Set(ids).size < ids.length) list.report("names a broker twice", "Put each replica on its own broker.");
    return ids;
  });
  if (!field.failed && new Set(replicas.map(({ length }) => length)).size > 1) {
    field.report("the lists differ in length", "Give every partition the same number of replicas.");
  }
  return replicas;
}
