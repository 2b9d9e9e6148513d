// These histories are generated, not recorded: a healthy run of three partitions, each on three brokers.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION } from "../dist/model/history.js";
import { nodesOf } from "../dist/model/nodes.js";
import { runInfo } from "../dist/run/info.js";
import { jobsOf } from "../dist/run/jobs.js";
import { judgeScenario, toRunResult } from "../dist/run/judge.js";
import { defineScenario } from "../dist/scenario/load.js";
import { writeResult } from "../dist/store/run-folder.js";

export const topic = "orders";
export const PARTITIONS = 3;
const CHARACTERS_PER_WRITE = 1 << 20;

function* opening({ id, plan }) {
  const [{ replicas: placement }] = plan.topics;
  const nodes = nodesOf(plan.cluster);
  yield { type: "scenario", formatVersion: FORMAT_VERSION, id, repeat: 1, startedAt: new Date().toISOString(), plan };
  yield { type: "cluster", kafka: plan.cluster.kafka, elr: true, image: "none", imageId: "none", nodes };
  for (const broker of placement[0]) {
    yield { type: "fencing", broker, fenced: false };
    yield { type: "config", node: broker, topic, config: { "min.insync.replicas": "2" } };
  }
  for (const [partition, replicas] of placement.entries()) {
    const leadership = { leader: replicas[0], leaderEpoch: 0, isr: replicas, elr: [], recovering: false };
    yield { type: "partition", topic, partition, replicas, ...leadership };
  }
  yield { type: "phase", phase: "steps" };
}

/** `eventsOf` gets each partition's replicas, and gives all from the first step on. An event with no `t` takes the last one. */
export function storeHistory(folder, clients, eventsOf) {
  const [job] = jobsOf([defineScenario({ topics: { [topic]: { partitions: PARTITIONS } }, ...clients })], {});
  mkdirSync(join(folder, job.folder), { recursive: true });
  const path = join(folder, job.folder, "history.jsonl");
  let lines = "";
  let [t, events] = [0, 0];
  for (const part of [opening(job), eventsOf(job.plan.topics[0].replicas)]) {
    for (const event of part) {
      t = event.t ?? t;
      lines += `${JSON.stringify({ t, ...event })}\n`;
      events++;
      if (lines.length < CHARACTERS_PER_WRITE) continue;
      appendFileSync(path, lines);
      lines = "";
    }
  }
  appendFileSync(path, `${lines}${JSON.stringify({ t, type: "end", events })}\n`);
  return job;
}

/** Stores a history with its result, as `check` needs it, and returns the scenario's. */
export async function storeRun(folder, clients, eventsOf) {
  const result = await judgeScenario(folder, storeHistory(folder, clients, eventsOf));
  writeResult(folder, toRunResult(runInfo(["run"], {}), [result]));
  return result;
}
