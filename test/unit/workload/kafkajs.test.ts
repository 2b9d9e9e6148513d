import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { requireOwn } from "../../../src/workload/kafkajs/library.ts";

const Runner = requireOwn("kafkajs/src/consumer/runner");
const Batch = requireOwn("kafkajs/src/consumer/batch");
const SPINNING = 1000;

test("a consumer that is stopped just as a broker returns ends, and does not spin", async () => {
  const answers = [];
  let brokers = [1, 2];
  let looks = 0;
  const consumerGroup = {
    ...Object.fromEntries(["connect", "joinAndSync", "heartbeat", "leave"].map((name) => [name, async () => {}])),
    fetch: () => new Promise((answer) => answers.push(() => answer([]))),
    getNodeIds() {
      if (++looks > SPINNING) throw new Error("spinning");
      return brokers;
    },
  };
  const logger = { namespace: () => logger, debug() {}, info() {} };
  const parts = { consumerGroup, logger, instrumentationEmitter: { emit() {} }, onCrash() {} };
  const runner = new Runner({ ...parts, concurrency: 1, retry: { initialRetryTime: 1 } });
  await runner.start();

  brokers = [1, 2, 3];
  answers[0]();
  await nextTurn();
  const stopping = runner.stop();
  answers[1]();
  await stopping;
  expect(looks).toBeLessThan(SPINNING);
});

test.each([
  ["a second broker's answer to the same fetch is dropped", "13", []],
  ["the first answer is delivered", "12", ["12"]],
  ["an answer is delivered after a rebalance or a reset has cleared the position", undefined, ["12"]],
])("%s", async (_, position, expected) => {
  const delivered = [];
  const consumerGroup = {
    ...Object.fromEntries(["heartbeat", "commitOffsets", "resolveOffset"].map((name) => [name, async () => {}])),
    offsetManager: { resolvedOffsets: { orders: { 2: position } } },
  };
  const eachBatch = async ({ batch }) => delivered.push(batch.firstOffset());
  const logger = { namespace: () => logger };
  const runner = new Runner({
    consumerGroup,
    logger,
    instrumentationEmitter: { emit() {} },
    eachBatch,
    concurrency: 1,
  });
  runner.running = true;
  const messages = [{ offset: "12", batchContext: {} }];
  await runner.handleBatch(new Batch("orders", "12", { partition: 2, highWatermark: "13", messages }));
  expect(delivered).toEqual(expected);
});
