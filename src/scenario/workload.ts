import type { ConsumerPlan, Plan, ProducerPlan, TopicPlan } from "../model/plan.ts";
import { formatCount } from "../model/text.ts";
import { checkPartitions } from "./clients.ts";
import * as definition from "./definition.ts";
import type { Field, Fields } from "./field.ts";
import { LIMITS } from "./limits.ts";
import { readMatrix } from "./matrix.ts";
import { readProducerSettings } from "./producers.ts";
import type { Scope } from "./scope.ts";
import { readTopic } from "./topics.ts";
import { quote } from "./words.ts";

type ScenarioFields = Fields<typeof definition.scenario.shape>;
type Workload = Pick<Plan, "topics" | "producers" | "consumers" | "matrix">;

/** Reads the matrix, topics, producers and consumers, and enters their names in `scope`. */
export function readWorkload(fields: ScenarioFields, scope: Scope): Workload {
  const topics: TopicPlan[] = [];
  const producers: ProducerPlan[] = [];
  const consumers: ConsumerPlan[] = [];
  const section = (key: "topics" | "producers" | "consumers") => {
    const entries = fields.get(key)?.entries(LIMITS.names) ?? [];
    if (fields.get(key)?.failed && entries.length === 0) scope.complete = false;
    return entries;
  };
  const addTopic = (topic: TopicPlan, field: Field) => {
    checkCollision(topic, topics, field);
    topics.push(topic);
    scope.add({ kind: "topic", ...topic }, field);
  };
  const addProducer = (producer: ProducerPlan, field: Field) => {
    checkPartitions(producer, topics, field);
    producers.push(producer);
    scope.add({ kind: "producer", ...producer }, field);
  };

  const matrixField = fields.get("matrix");
  const matrix = matrixField && readMatrix(matrixField, scope.cluster.brokers);
  if (matrixField && matrix) {
    for (const topic of matrix.topics) addTopic(topic, matrixField);
    for (const producer of matrix.producers) addProducer(producer, matrixField);
    if (matrixField.failed) scope.complete = false;
  }
  for (const field of section("topics")) addTopic(readTopic(field, scope.cluster.brokers), field);
  for (const field of section("producers")) {
    const producer = field.fields(definition.producer);
    const topic = readTopicName(producer.require("topic", "orders"), scope);
    addProducer({ name: field.key, topic, ...readProducerSettings(producer) }, field);
  }
  for (const field of section("consumers")) {
    const entry = field.fields(definition.consumer);
    const topic = readTopicName(entry.require("topic", "orders"), scope);
    const consumer = { name: field.key, topic, group: entry.read("group") ?? field.key };
    consumers.push(consumer);
    scope.add({ kind: "consumer", ...consumer }, field);
  }

  scope.defaultTopic = (mostReplicated(matrix?.topics ?? []) ?? topics[0])?.name ?? "";
  const workload = { topics, producers, consumers, ...(matrix && { matrix: matrix.cells }) };
  checkTotals(workload, fields, scope);
  return workload;
}

function readTopicName(field: Field | undefined, scope: Scope): string {
  const name = field?.read(definition.text)?.trim();
  if (field && name !== undefined) scope.find("topic", name, field);
  return name ?? "";
}

function mostReplicated(topics: TopicPlan[]): TopicPlan | undefined {
  const factorOf = ({ replicas }: TopicPlan) => replicas[0]?.length ?? 0;
  return topics.toSorted((a, b) => factorOf(b) - factorOf(a))[0];
}

function checkCollision({ name }: TopicPlan, earlier: TopicPlan[], field: Field): void {
  const unified = name.replaceAll(".", "_");
  const twin = earlier.find((topic) => topic.name !== name && topic.name.replaceAll(".", "_") === unified);
  if (twin)
    field.report(`Kafka cannot tell this name from ${quote(twin.name)}`, "Let them differ by more than . and _");
}

function checkTotals({ topics, producers }: Workload, fields: ScenarioFields, scope: Scope): void {
  const placeOf = (key: "topics" | "producers") => fields.get(key) ?? fields.get("matrix") ?? fields.owner;
  if (producers.length === 0 && scope.complete) {
    placeOf("producers").report(
      "with no producers, nothing would be checked",
      "Add one, as in producers: { safe: { topic: orders } }, or a matrix.",
    );
  }
  const partitions = new Map(topics.map(({ name, replicas }) => [name, replicas.length]));
  const totals = [
    ["topics", "topics", topics.length, LIMITS.names],
    ["producers", "producers", producers.length, LIMITS.names],
    ["topics", "partitions in all", sum([...partitions.values()]), LIMITS.partitions],
    [
      "producers",
      "pairs of a producer and a partition",
      sum(producers.map(({ topic }) => partitions.get(topic) ?? 0)),
      LIMITS.producerPartitions,
    ],
  ] as const;
  for (const [key, what, total, limit] of totals) {
    if (total <= limit) continue;
    placeOf(key).report(
      `${formatCount(total)} ${what}, and the limit is ${formatCount(limit)}`,
      "Use fewer, or split the scenario.",
    );
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
