// These histories are generated, not recorded: a healthy run of three partitions, each on three brokers.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION } from "../dist/model/history.js";
import { nodesOf } from "../dist/model/nodes.js";
import { runInfo } from "../dist/run/info.js";
import { jobsOf } from "../dist/run/jobs.js";
import { judgeScenario, toRunResult } from "../dist/run/judge.js";
import { defineScenario } from "../dist/scenario/load.js";
import { writeResult } from "../dist/store/run-folder.js";
import { inScratch, measureCommand, medians } from "./support.mjs";

const BATCH_RECORDS = 100;
const RUNS_PER_FETCH = 100;
const SEND_MS = 2;
const topic = "orders";

function* eventsOf({ id, plan }, records) {
  const [{ replicas: placement }] = plan.topics;
  const nodes = nodesOf(plan.cluster);
  yield { type: "scenario", formatVersion: FORMAT_VERSION, id, repeat: 1, startedAt: new Date().toISOString(), plan };
  yield { type: "cluster", kafka: plan.cluster.kafka, elr: true, image: "none", imageId: "none", nodes };
  for (const broker of placement[0]) yield { type: "fencing", broker, fenced: false };
  for (const [partition, replicas] of placement.entries()) {
    const leadership = { leader: replicas[0], leaderEpoch: 0, isr: replicas, elr: [], recovering: false };
    yield { type: "partition", topic, partition, replicas, ...leadership };
  }

  yield { type: "phase", phase: "steps" };
  const logs = placement.map(() => []);
  for (let send = 0; send < records / BATCH_RECORDS; send++) {
    const [partition, first, start] = [send % logs.length, send * BATCH_RECORDS, send * SEND_MS];
    const offset = logs[partition].length * BATCH_RECORDS;
    logs[partition].push([0, first, BATCH_RECORDS, offset, 0]);
    const attempts = [{ broker: placement[partition][0], code: 0, offset }];
    const t = start + SEND_MS;
    yield { t, type: "write", producer: "safe", partition, first, count: BATCH_RECORDS, start, attempts, offset };
  }

  yield { type: "phase", phase: "heal" };
  yield { type: "phase", phase: "read-back" };
  for (const [partition, runs] of logs.entries()) {
    for (const broker of placement[partition]) {
      for (let at = 0; at < runs.length; at += RUNS_PER_FETCH)
        yield { type: "log", broker, topic, partition, runs: runs.slice(at, at + RUNS_PER_FETCH) };
      yield { type: "log-end", broker, topic, partition, startOffset: 0, endOffset: runs.length * BATCH_RECORDS };
    }
  }
}

async function storeRun(folder, records) {
  const [job] = jobsOf(
    [defineScenario({ topics: { [topic]: { partitions: 3 } }, producers: { safe: { topic } } })],
    {},
  );
  mkdirSync(join(folder, job.folder), { recursive: true });
  const lines = [];
  let t = 0;
  for (const event of eventsOf(job, records)) {
    t = event.t ?? t;
    lines.push({ t, ...event });
  }
  lines.push({ t, type: "end", events: lines.length });
  writeFileSync(join(folder, job.folder, "history.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  const result = await judgeScenario(folder, job);
  assert.deepEqual([result.status, result.reasons, result.producers.safe.acked], ["passed", [], records]);
  writeResult(folder, toRunResult(runInfo(["run"], {}), [result]));
}

export function checking() {
  return inScratch(async (folder) => {
    await storeRun(join(folder, "small"), 1e6);
    await storeRun(join(folder, "large"), 1e7);
    let peak = 0;
    const check = async (run) => {
      const { seconds, megabytes } = await measureCommand(["check", run], folder);
      peak = Math.max(peak, megabytes);
      return seconds;
    };
    const [large, small] = await medians(
      3,
      () => check("large"),
      () => check("small"),
    );
    return {
      figures: `10 million records in ${large.toFixed(2)} s; 1 million in ${small.toFixed(2)} s`,
      targets: [
        { what: "ratio", value: large / small, atMost: 12 },
        { what: "million records a second", value: 10 / large, atLeast: 1 },
        { what: "MB", value: peak, atMost: 512 },
      ],
    };
  });
}
