import assert from "node:assert/strict";
import { join } from "node:path";
import kafkajs from "kafkajs";
import { startCluster } from "../dist/api/cluster.js";
import { readHistory } from "../dist/store/history-reader.js";
import { medians, runDefinition } from "./support.mjs";

const WARM_UP_SECONDS = 5;
const MEASURED_SECONDS = 10;
const BATCH_RECORDS = 1000;
const RECORD_BYTES = 100;
const topics = { orders: { config: { "min.insync.replicas": 2 } } };

/** Counts what the history holds as acknowledged during the second step. */
async function recorded() {
  const producers = { safe: { topic: "orders", rate: "max", recordBytes: RECORD_BYTES } };
  const steps = [{ wait: `${WARM_UP_SECONDS}s` }, { wait: `${MEASURED_SECONDS}s` }];
  const { perSecond } = await runDefinition({ topics, producers, steps }, async (folder, result) => {
    const events = [];
    await readHistory(join(folder, result.folder, "history.jsonl"), (event) => events.push(event));
    const [start, end] = events.filter(({ type, index }) => type.startsWith("step-") && index === 1);
    const acked = events.filter(({ type, t, failure }) => type === "write" && !failure && t > start.t && t <= end.t);
    assert(acked.every(({ count }) => count === BATCH_RECORDS));
    return { perSecond: (1000 * acked.length * BATCH_RECORDS) / (end.t - start.t) };
  });
  return perSecond;
}

async function bare() {
  const cluster = await startCluster({ topics });
  const kafka = new kafkajs.Kafka({ brokers: cluster.bootstrapServers, logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  const messages = Array.from({ length: BATCH_RECORDS }, () => ({ value: "x".repeat(RECORD_BYTES), partition: 0 }));
  const sendFor = async (seconds) => {
    const start = performance.now();
    let sends = 0;
    for (; performance.now() - start < 1000 * seconds; sends++) await producer.send({ topic: "orders", messages });
    return (1000 * sends * BATCH_RECORDS) / (performance.now() - start);
  };
  try {
    await producer.connect();
    await sendFor(WARM_UP_SECONDS);
    return await sendFor(MEASURED_SECONDS);
  } finally {
    await producer.disconnect();
    await cluster.dispose();
  }
}

export async function throughput() {
  const [ours, baseline] = await medians(3, recorded, bare);
  return {
    figures: `${ours.toFixed(0)} records a second; a bare kafkajs loop ${baseline.toFixed(0)}`,
    targets: [{ what: "ratio", value: ours / baseline, atLeast: 0.8 }],
  };
}
