import type { ISocketFactory, Kafka, RetryOptions } from "kafkajs";
import type { Endpoint } from "../../kafka/connection.ts";
import { privateCopy } from "../../private-copy.ts";
import { decompress } from "../../protocol/compression.ts";
import { type FetchedPartition, hideAbortedRecords } from "./aborted-records.ts";
import { type Sockets, socketsOf } from "./sockets.ts";

const CONNECT_TIMEOUT_MS = 2000;

type Class<Instance> = { prototype: Instance };
type RequestQueue = { pending: unknown[]; scheduleCheckPendingRequests(): void };
type Connection = { socketFactory: ISocketFactory; send(request: unknown): Promise<unknown> };
type Broker = { fetch(request: unknown): Promise<{ responses: { partitions: FetchedPartition[] }[] }> };
type Batch = { topic: string; partition: number; fetchedOffset: string };
type ConsumerRunner = {
  running: boolean;
  consumerGroup: { offsetManager: { resolvedOffsets: Record<string, Record<number, string | undefined>> } };
  fetch(node: number): Promise<unknown>;
  handleBatch(batch: Batch): Promise<void>;
};

/** Loads files of the harness's own kafkajs. What is changed here never reaches the one that a user imports. */
export const requireOwn = privateCopy();
export const kafkajs = requireOwn("kafkajs") as typeof import("kafkajs");

// kafkajs polls its empty request queue a thousand times a second on each connection, which starves the brokers.
const { prototype: requestQueue } = requireOwn("kafkajs/src/network/requestQueue") as Class<RequestQueue>;
const schedule = requestQueue.scheduleCheckPendingRequests;
requestQueue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};

// A consumer that is stopped as the set of brokers changes starts fetching anew, and gets nothing without ever yielding.
const { prototype: consumerRunner } = requireOwn("kafkajs/src/consumer/runner") as Class<ConsumerRunner>;
const fetchBatches = consumerRunner.fetch;
consumerRunner.fetch = function (node) {
  if (this.running) return fetchBatches.call(this, node);
  return Promise.reject(new kafkajs.KafkaJSError("The consumer was stopped"));
};

// After a change of leader, kafkajs can ask two brokers for the same offset, and would deliver both answers.
const { handleBatch } = consumerRunner;
consumerRunner.handleBatch = async function (batch) {
  const position = this.consumerGroup.offsetManager.resolvedOffsets[batch.topic]?.[batch.partition];
  const isStale = Number(position) > Number(batch.fetchedOffset);
  if (!isStale) await handleBatch.call(this, batch);
};

// A built-in consumer is there to show what Kafka does, so it must leave out what the broker tells it to.
const { prototype: broker } = requireOwn("kafkajs/src/broker") as Class<Broker>;
const fetchRecords = broker.fetch;
broker.fetch = async function (request) {
  const answer = await fetchRecords.call(this, request);
  for (const { partitions } of answer.responses) partitions.forEach(hideAbortedRecords);
  return answer;
};

// A paused client stands still before each request, and before it learns how one has ended.
const { prototype: connection } = requireOwn("kafkajs/src/network/connection") as Class<Connection>;
const send = connection.send;
connection.send = async function (request) {
  const sockets = socketsOf(this.socketFactory);
  if (sockets?.gate.isShut) await outlastPause(sockets);
  try {
    return await send.call(this, request);
  } finally {
    if (sockets?.gate.isShut) await outlastPause(sockets);
  }
};

async function outlastPause(sockets: Sockets): Promise<void> {
  await sockets.gate.opened;
  if (sockets.isClosed) throw new kafkajs.KafkaJSError("The client was closed");
}

const { GZIP, Snappy, LZ4, ZSTD } = kafkajs.CompressionTypes;
for (const type of [GZIP, Snappy, LZ4, ZSTD] as const) {
  // The harness's producers do not compress.
  kafkajs.CompressionCodecs[type] = () => ({ decompress: async (data: Buffer) => decompress(type, data) });
}

/** Every field is given, as kafkajs changes its defaults when NODE_ENV is "test". */
export function retryPolicy(retries: number): RetryOptions {
  return { retries, initialRetryTime: 100, maxRetryTime: 500, factor: 0.2, multiplier: 2 };
}

export function newKafka(
  clientId: string,
  seeds: Endpoint[],
  sockets: Sockets,
  requestTimeout: number,
  retries = 0,
): Kafka {
  return new kafkajs.Kafka({
    clientId,
    brokers: seeds.map(({ host, port }) => `${host}:${port}`),
    socketFactory: sockets.factory,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    requestTimeout,
    enforceRequestTimeout: true,
    retry: retryPolicy(retries),
    logLevel: kafkajs.logLevel.NOTHING,
  });
}

/** Hands out the brokers in turn, as bootstrap servers. */
export function seedRotation(brokers: ReadonlyMap<number, Endpoint>, first: number): () => Endpoint {
  const endpoints = [...brokers.values()];
  let next = Math.max(0, [...brokers.keys()].indexOf(first));
  return () => endpoints[next++ % endpoints.length] as Endpoint;
}
