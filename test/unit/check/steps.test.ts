import { describe, expect, test } from "vitest";
import { targetKey } from "../../../src/model/expectation/matcher.ts";
import { History, topicWith } from "../../support/history.ts";

const TIMEOUT = { codes: [7] };
const STATUS_BY_MET = new Map([
  [true, "passed"],
  [false, "failed"],
  [null, "inconclusive"],
]);

/** Runs one `expect` step, and gives its first expectation's `[met, seen]`. */
function judge(step, happen, { before = () => {}, targets, ...scenario } = {}) {
  const run = new History({ steps: [{ within: "5s", ...step }], ...scenario }).write();
  before(run);
  const { status, steps, consumers } = run.step(happen, { targets }).check();
  const [{ met, seen }] = steps[0].expectations;
  if (Object.keys(consumers).length === 0) expect(status).toBe(STATUS_BY_MET.get(met));
  return [met, seen];
}

describe("of a producer", () => {
  const ACKED = { expect: { safe: "acked" } };

  test.each([
    ["acked", {}],
    ["NotEnoughReplicasAfterAppend", { codes: [20] }],
    ["timeout", TIMEOUT],
    ["timeout", { codes: [null] }],
    ["unavailable", { codes: [6] }],
    ["unavailable", { codes: [] }],
  ])("%s is met by three writes like %j", (response, write) => {
    expect(judge({ expect: { safe: response } }, (run) => run.writes(3, "safe", write))).toEqual([true, response]);
  });

  test("NotEnoughReplicas is the last attempt's answer", () => {
    const refuse = (run) => run.change({ isr: [1] }).writes(3, "safe", { codes: [7, 19] });
    expect(judge({ expect: { safe: "NotEnoughReplicas" } }, refuse)).toEqual([true, "NotEnoughReplicas"]);
  });

  test("sent is for acks=0", () => {
    const producers = { safe: { topic: "orders", acks: 0 } };
    expect(judge({ expect: { safe: "sent" } }, (run) => run.writes(3), { producers })).toEqual([true, "sent"]);
  });

  test("a list means any of its values", () => {
    const mixed = (run) => run.write().write("safe", TIMEOUT).write();
    expect(judge({ expect: { safe: ["acked", "timeout"] } }, mixed)[0]).toBe(true);
  });

  test("the three must be in a row", () => {
    const broken = (run) => run.writes(2).write("safe", TIMEOUT).writes(2).wait(5000);
    expect(judge(ACKED, broken)).toEqual([false, "acked, mixed with timeout"]);
  });

  test("a write begun before the step does not count, and too few writes prove nothing", () => {
    const stale = (run) =>
      run
        .write("safe", { start: run.now - 1 })
        .writes(2)
        .wait(5000);
    expect(judge(ACKED, stale)).toEqual([null, "acked, but too few writes ended to tell"]);
  });

  test("every partition must agree", () => {
    const split = (run) =>
      run
        .writes(3)
        .writes(3, "safe", { partition: 1, ...TIMEOUT })
        .wait(5000);
    expect(judge(ACKED, split, topicWith({}, { partitions: 2 }))).toEqual([false, "acked, timeout"]);
  });

  test.each([
    [4000, true],
    [5000, false],
  ])("`within` 5s, recovering after %i ms: %s", (ms, met) => {
    expect(judge(ACKED, (run) => run.write("safe", TIMEOUT).wait(ms).writes(3))[0]).toBe(met);
  });

  describe("with `for`", () => {
    const held = (then) => judge({ ...ACKED, for: "2s" }, (run) => then(run.writes(3)));

    test("it must be seen to hold to the end", () => {
      expect(held((run) => run.wait(2000).write())).toEqual([true, "acked"]);
      expect(held((run) => run.wait(9000))).toEqual([null, "acked, not for long enough to tell"]);
    });

    test("one failure breaks it, even if its answer comes late", () => {
      expect(held((run) => run.wait(1000).write("safe", TIMEOUT).writes(3))).toEqual([false, "timeout after 1s"]);
      expect(held((run) => run.write("safe", { ...TIMEOUT, tookMs: 3000 }))[0]).toBe(false);
    });

    test("a write begun after the time was up does not", () => {
      expect(held((run) => run.wait(1900).write().wait(200).write("safe", TIMEOUT))).toEqual([true, "acked"]);
    });
  });
});

describe("of a topic", () => {
  const expecting = (orders, timing) => ({ expect: { orders }, ...timing });

  test.each([
    ["healthy", {}],
    ["under-replicated", { isr: [1, 2] }],
    ["under-min-isr", { isr: [1] }],
    ["offline", { leader: null, isr: [1] }],
  ])("%s", (state, change) => {
    expect(judge(expecting(state), (run) => run.change(change))).toEqual([true, state]);
  });

  test("the worst partition decides", () => {
    const scenario = { ...topicWith({}, { partitions: 2 }), before: (run) => run.change({ partition: 1, isr: [2] }) };
    expect(judge(expecting("healthy"), (run) => run.wait(5000), scenario)).toEqual([false, "under-replicated"]);
  });

  test("a change after `within` comes too late", () => {
    expect(judge(expecting("offline"), (run) => run.wait(5001).change({ leader: null }))).toEqual([false, "healthy"]);
  });

  test("`for` is broken by a brief change", () => {
    const step = expecting("healthy", { for: "2s" });
    const blink = (run) =>
      run
        .wait(1000)
        .change({ isr: [1, 2] })
        .change({ isr: [1, 2, 3] })
        .wait(2000);
    expect(judge(step, blink)).toEqual([false, "under-replicated after 1s"]);
    expect(judge(step, (run) => run.wait(2001).change({ isr: [1, 2] }))).toEqual([true, "healthy"]);
  });

  test.each([
    [{ leader: 2, isr: [3, 2] }, true],
    [{ leader: 3, isr: [3, 2] }, false],
    [{ leader: 2, isr: [1, 2] }, false],
  ])("leader 2 and ISR [2, 3] against %j", (change, met) => {
    const key = (...ids) => targetKey(ids.map((id) => ({ kind: "node", id })));
    const targets = { [key(2)]: [2], [key(2, 3)]: [2, 3] };
    const step = expecting({ leader: 2, isr: [2, 3] });
    expect(judge(step, (run) => run.change(change).wait(5000), { targets })[0]).toBe(met);
  });

  test("an ISR's size is exact", () => {
    expect(judge(expecting({ isr: 2 }), (run) => run.wait(5000))).toEqual([false, "healthy, ISR [1, 2, 3]"]);
    expect(judge(expecting({ isr: 2 }), (run) => run.change({ isr: [1, 3] }))[0]).toBe(true);
  });

  describe("readable", () => {
    const READABLE = expecting({ readable: true });

    test.each([
      ["every committed record", {}, true],
      ["none of them", { to: 0 }, false],
      ["no answer", { served: false }, false],
    ])("when a fresh reader gets %s", (_, probe, met) => {
      const read = (run) => run.probe(probe).wait(5000);
      expect(judge(READABLE, read)[0]).toBe(met);
      expect(judge(expecting({ readable: false }), read)[0]).toBe(!met);
    });

    test("needs all that was below the high watermark, acked or not", () => {
      const watermark = { type: "watermark", topic: "orders", partition: 0, offset: 2 };
      const before = (run) => run.write("safe", { ...TIMEOUT, stored: true }).add(watermark);
      expect(judge(READABLE, (run) => run.probe({ to: 1 }).wait(5000), { before })[0]).toBe(false);
    });

    test("is open without a probe", () => {
      expect(judge(READABLE, (run) => run.wait(5000))[0]).toBe(null);
    });

    test.each([
      [1000, false],
      [2100, true],
    ])("`for` 2s, with a failed probe begun after %i ms: %s", (ms, met) => {
      const probes = (run) => run.probe().wait(ms).probe({ served: false });
      expect(judge({ ...READABLE, for: "2s" }, probes)[0]).toBe(met);
    });
  });
});

describe("of a consumer", () => {
  const scenario = { consumers: { billing: { topic: "orders" } }, before: (run) => run.read("billing") };
  const judged = (billing, happen, timing) => judge({ expect: { billing }, ...timing }, happen, scenario);
  const readNew = (run) => run.write().read("billing");

  test("reading takes a record that is new to it", () => {
    expect(judged("reading", readNew)).toEqual([true, "reading"]);
    expect(judged("reading", (run) => run.read("billing").wait(5000))).toEqual([false, "stalled"]);
  });

  test("stalled takes three quiet seconds", () => {
    expect(judged("stalled", (run) => run.wait(3000))).toEqual([true, "stalled"]);
    expect(judged("stalled", (run) => readNew(run.wait(2500)).wait(2500))).toEqual([false, "reading"]);
  });

  test("reading `for` a time takes more than one read at its start", () => {
    expect(judged("reading", (run) => readNew(run).wait(4000), { for: "2s" })).toEqual([false, "stalled after 3s"]);
    expect(judged("reading", (run) => readNew(readNew(run).wait(2000)), { for: "2s" })).toEqual([true, "reading"]);
  });

  test("stalled `for` a time is broken by a read", () => {
    expect(judged("stalled", (run) => readNew(run.wait(4000)), { for: "2s" })[0]).toBe(false);
    expect(judged("stalled", (run) => run.wait(5000), { for: "2s" })[0]).toBe(true);
  });
});

test("a write belongs to the step in which it began", () => {
  const run = new History({ steps: [{ wait: "1s" }, { wait: "1s" }] }).write();
  const start = run.step(() => run.writes(2)).now - 1;
  const { steps } = run.step(() => run.write("safe", { ...TIMEOUT, start })).check();
  expect(steps.map(({ writes }) => writes)).toEqual([
    { safe: { records: { acked: 2, timeout: 1 }, last: ["timeout"] } },
    {},
  ]);
});
