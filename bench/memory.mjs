import { statSync } from "node:fs";
import { join } from "node:path";
import { runDefinition } from "./support.mjs";

function runFor(seconds) {
  const half = { wait: `${seconds / 2}s` };
  const definition = {
    topics: { orders: { partitions: 3, config: { "min.insync.replicas": 2 } } },
    producers: { safe: { topic: "orders", rate: 2000 } },
    consumers: { reader: { topic: "orders" } },
    steps: [half, { kill: "leader" }, half],
  };
  return runDefinition(definition, (folder, result) => ({
    records: result.producers.safe.acked,
    reportBytes: statSync(join(folder, "report.html")).size,
  }));
}

export async function memory() {
  const short = await runFor(60);
  const long = await runFor(600);
  const peaks = `${long.megabytes.toFixed(0)} MB over ten minutes; ${short.megabytes.toFixed(0)} MB over one`;
  return {
    figures: `${peaks}. The long run acknowledged ${long.records} records`,
    targets: [
      { what: "ratio", value: long.megabytes / short.megabytes, atMost: 1.5 },
      { what: "its report's MB", value: long.reportBytes / 1e6, atMost: 3 },
    ],
  };
}
