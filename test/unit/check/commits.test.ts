import { describe, expect, test } from "vitest";
import { renderMarkdown } from "../../../src/report/markdown.ts";
import { renderScenario } from "../../../src/report/terminal/index.ts";
import { terminalStyle } from "../../../src/report/terminal/style.ts";
import { AppHistory } from "../../support/app-history.ts";
import { History } from "../../support/history.ts";
import { TransactionHistory } from "../../support/transaction-history.ts";
import { runOf } from "../report/support.ts";

const ORDERS = { topic: "orders", partition: 0 };
/** Of three partitions, Kafka keeps the group "g" in the second. Broker 2 has the only copy. */
const HOME = { topic: "__consumer_offsets", partition: 1 };

function withOffsets(run, client) {
  for (const partition of [0, 1, 2]) {
    const replicas = [partition + 1];
    run.change({ topic: HOME.topic, partition, replicas, leader: replicas[0], isr: replicas, elr: [] });
  }
  const wire = (type, fields) => run.add({ type, client, instance: 1, group: "g", ...ORDERS, ...fields }).wait(1);
  return Object.assign(run, {
    commit(offset, fields) {
      const start = run.now;
      run.wait(2);
      return wire("offset-commit", { offset, start, code: 0, ...fields });
    },
    lookUp: (offset, asked, fields) =>
      wire("offset-lookup", {
        query: "committed",
        offset,
        asked: { broker: 2, start: run.now, stable: true, ...asked },
        ...fields,
      }),
    wipe(broker = 2) {
      const home = { ...HOME, partition: broker - 1 };
      return run
        .fault("wipe", [broker])
        .change({ ...home, leader: null })
        .lift()
        .change({ ...home, leader: broker })
        .wait(1);
    },
    /** The coordinator holds `offset` in the end: undefined for none, and null if it does not answer. */
    endsAt(offset) {
      const offsets = offset === null ? null : offset === undefined ? [] : [{ ...ORDERS, offset }];
      return run.add({ type: "group-offsets", group: "g", start: run.now, offsets }).check();
    },
  });
}

const consumer = (scenario) =>
  withOffsets(
    new History({ consumers: { reader: { topic: "orders", group: "g", members: 2 } }, ...scenario })
      .write("safe", { count: 30 })
      .read("reader"),
    "reader",
  ).commit(10);
const app = () => withOffsets(new AppHistory().write("feed", { count: 30 }).fetch(), "shop").commit(10);
const harms = ({ status, commitFindings }) => [
  status,
  ...commitFindings.map(({ kind, count, cause }) => `${count} ${kind} ${cause}`),
];

describe("a consumer's commits", () => {
  test.each([
    ["the last is there in the end", (run) => run.commit(20).endsAt(20)],
    ["one that got no answer took effect", (run) => run.commit(20, { code: undefined }).endsAt(20)],
    ["one that got no answer did not", (run) => run.commit(20, { code: undefined }).endsAt(10)],
    ["one that timed out took effect", (run) => run.commit(20, { code: 7 }).endsAt(20)],
    [
      "two overlapped",
      (run) =>
        run
          .commit(20)
          .commit(15, { start: run.now - 4 })
          .endsAt(20),
    ],
    [
      "a lookup overlapped one",
      (run) =>
        run
          .commit(20)
          .lookUp(10, { start: run.now - 2 })
          .endsAt(20),
    ],
    ["a deposed coordinator answered", (run) => run.commit(20).lookUp(10, { broker: 3 }).endsAt(20)],
    ["a lookup did not wait for what was pending", (run) => run.commit(20).lookUp(10, { stable: false }).endsAt(20)],
    ["a zombie's was refused", (run) => run.commit(20).commit(5, { instance: 2, code: 25 }).endsAt(20)],
    ["it was reset", (run) => run.commit(-2).lookUp(-1).lookUp(0, {}, { query: "earliest" }).commit(5).endsAt(5)],
    ["it had just rejoined", (run) => run.commit(20, { instance: 2 }).lookUp(20).commit(15).endsAt(15)],
    [
      "a late one had the same offset",
      (run) => run.commit(10, { start: run.now - 4, deliveredAt: run.now }).endsAt(10),
    ],
  ])("are whole where %s", (_case, play) => {
    const findings = play(consumer());
    expect(harms(findings)).toEqual(["passed"]);
    expect(findings.consumers.reader).toMatchObject({ lostCommits: 0, rewoundCommits: 0 });
  });

  test.each([
    ["2 lost disk-lost", (run) => run.commit(20).wipe().lookUp(-1, { stable: false }).lookUp(-1).commit(5).endsAt(5)],
    ["3 lost disk-lost", (run) => run.commit(20).wipe().lookUp(-1).commit(5).wipe().endsAt(undefined)],
    ["2 lost unexplained", (run) => run.commit(20).commit(30).wipe(3).endsAt(10)],
    ["1 lost unexplained", (run) => run.commit(20).lookUp(10).commit(30).endsAt(30)],
    [
      "1 rewound late-request",
      (run) =>
        run
          .commit(20)
          .commit(10, { start: run.now - 4, deliveredAt: run.now - 1 })
          .endsAt(10),
    ],
    ["1 rewound late-request", (run) => run.commit(15, { code: undefined }).commit(20).endsAt(15)],
    ["1 rewound unexplained", (run) => run.commit(20, { instance: 2 }).commit(15).endsAt(15)],
  ])("fail with %s", (harm, play) => {
    expect(harms(play(consumer()))).toEqual(["failed", harm]);
  });

  test.each([
    [1, [2, 3, 1], true],
    [2, [2, 3, 1], false],
    [1, [2], false],
  ])(
    "that a power loss takes under min ISR %i, with replicas %j, blame that setting: %s",
    (minIsr, replicas, isBlamed) => {
      const [{ cause, prevention }] = consumer()
        .add({ type: "config", node: 2, topic: HOME.topic, config: { "min.insync.replicas": String(minIsr) } })
        .change({ ...HOME, replicas, isr: [2] })
        .fault("powerLoss", [2], { cuts: [{ ...HOME, fromOffset: 0, bytes: 100 }] })
        .change({ ...HOME, leader: null })
        .lift()
        .change({ ...HOME, leader: 2 })
        .wait(1)
        .endsAt(undefined).commitFindings;
      expect([cause, prevention.includes("min.insync.replicas=2")]).toEqual(["unsynced-data", isBlamed]);
      expect(prevention).toContain("flush.messages=1");
    },
  );

  test("are not known where the coordinator never answers", () => {
    expect(consumer().endsAt(null)).toMatchObject({
      status: "inconclusive",
      consumers: { reader: { lostCommits: null } },
    });
  });

  test.each([
    [{ reader: { lostCommits: "some", cause: "disk-lost" } }, "passed"],
    [{ reader: { lostCommits: "some", cause: "unclean-election" } }, "failed"],
    [{ safe: { lost: "any" } }, "passed"],
    [{ safe: { lost: "any" }, reader: { lostCommits: "none" } }, "failed"],
  ])("that are lost under %j have %s", (rules, status) => {
    expect(harms(consumer({ expect: rules }).wipe().endsAt(undefined))).toEqual([status, "1 lost disk-lost"]);
  });

  test("that are lost are told in the terminal and the reports", () => {
    const findings = consumer().wipe().endsAt(undefined);
    for (const text of [renderScenario(findings, terminalStyle(false, 1000)), renderMarkdown(runOf([findings]))])
      expect(text).toMatch(
        /reader has 1 lost commit: disk.+had committed offset 10.+offsets\.topic\.replication\.factor/s,
      );
  });
});

describe("an app's commits", () => {
  test("may go back on purpose, and it may delete its group", () => {
    expect(harms(app().commit(0).lookUp(0).endsAt(0))).toEqual(["passed"]);
    expect(harms(app().endsAt(undefined))).toEqual(["passed"]);
  });

  test("are lost with the offsets topic, or if a rewind does not hold", () => {
    expect(app().wipe().endsAt(undefined)).toMatchObject({ status: "failed", apps: { shop: { lostCommits: 1 } } });
    expect(harms(app().commit(0).endsAt(10))).toEqual(["failed", "1 lost unexplained"]);
  });

  test.each([
    ["committed", (run) => run.endTransaction(true), 20, []],
    ["committed", (run) => run.endTransaction(true).lookUp(10, { stable: false }), 20, []],
    ["committed", (run) => run.endTransaction(true), 10, ["1 lost unexplained"]],
    ["aborted", (run) => run.endTransaction(false), 10, []],
    ["of unknown end", (run) => run.endTransaction(true, { code: null }), 10, []],
    ["of unknown end", (run) => run.endTransaction(true, { code: null }), 20, []],
  ])("in a transaction that is %s count as it does", (_outcome, end, offset, found) => {
    const run = withOffsets(new TransactionHistory(), "shop").commit(10).send(["a"]);
    end(run.commit(20, { transaction: { producerId: 7, epoch: 0 } }));
    expect(harms(run.endsAt(offset)).slice(1)).toEqual(found);
  });
});
