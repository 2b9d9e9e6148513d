import { expect, test } from "vitest";
import { parseRecoveryPoints, unsyncedCut } from "../../../src/faults/unsynced.ts";

const BATCH_BYTES = 100;
const NEVER_FLUSHED = { recoveryPoint: 0, flushMessages: Number.POSITIVE_INFINITY, maxBytes: Number.POSITIVE_INFINITY };

/** A batch of ten records, with only the fields that locate it. */
function batch(firstOffset) {
  const bytes = Buffer.alloc(BATCH_BYTES);
  bytes.writeBigInt64BE(BigInt(firstOffset));
  bytes.writeInt32BE(BATCH_BYTES - 12, 8);
  bytes.writeInt32BE(9, 23);
  return bytes;
}

const SEGMENT = Buffer.concat([50, 60, 70].map(batch));

test.each([
  ["the whole segment, if it was never flushed", {}, { keepBytes: 0, fromOffset: 50 }],
  ["from the recovery point", { recoveryPoint: 60 }, { keepBytes: 100, fromOffset: 60 }],
  ["no batch that is partly below the recovery point", { recoveryPoint: 61 }, { keepBytes: 200, fromOffset: 70 }],
  ["nothing once the recovery point is at the end", { recoveryPoint: 80 }, undefined],
  ["nothing with flush.messages=1", { flushMessages: 1 }, undefined],
  ["nothing when the last batch alone forces a flush", { flushMessages: 10 }, undefined],
  ["fewer records than flush.messages", { flushMessages: 11 }, { keepBytes: 200, fromOffset: 70 }],
  ["the last bytes, and with them the batch that they tear", { maxBytes: 101 }, { keepBytes: 199, fromOffset: 60 }],
  [
    "no fsynced byte, however many are asked for",
    { recoveryPoint: 70, maxBytes: 250 },
    { keepBytes: 200, fromOffset: 70 },
  ],
])("a power loss drops %s", (_, facts, cut) => {
  expect(unsyncedCut(SEGMENT, { ...NEVER_FLUSHED, ...facts })).toEqual(cut);
});

test("an empty segment has nothing to drop", () => {
  expect(unsyncedCut(Buffer.alloc(0), NEVER_FLUSHED)).toBeUndefined();
});

test("a batch that the kill left half written is not taken for records", () => {
  const torn = SEGMENT.subarray(0, 280);
  expect(unsyncedCut(torn, { ...NEVER_FLUSHED, flushMessages: 11 })).toEqual({ keepBytes: 100, fromOffset: 60 });
});

test("recovery points are keyed by their partitions' folders", () => {
  const points = parseRecoveryPoints("0\n2\norders 0 42\nmy-topic.v2 11 0\n");
  expect(Object.fromEntries(points)).toEqual({ "orders-0": 42, "my-topic.v2-11": 0 });
});
