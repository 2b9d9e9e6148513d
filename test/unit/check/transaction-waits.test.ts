import { describe, expect, test } from "vitest";
import { History } from "../../support/history.ts";
import { TransactionHistory } from "../../support/transaction-history.ts";

function outcome(run, name) {
  const { writeAvailability, expectations } = run.check();
  const { met, seen } = expectations.find(({ expected }) => expected.startsWith("outage"));
  return [writeAvailability.find(({ producer }) => producer === name).verdict, met, seen];
}

describe.each([
  ["committed", 10],
  ["aborted", 10],
  ["committed", 0],
])("a producer's transaction that is %s, at a rate of %i,", (ending, rate) => {
  /** Its last record is acknowledged after the fault, so only the transaction's end is left to wait. */
  function waiting(meanwhile, outage = "5s") {
    const producers = { safe: { topic: "orders", client: "java", rate, transaction: { records: 2 } } };
    const run = new History({ producers, expect: { safe: { outage } } });
    const end = (number, start, outcome) => {
      for (const record of run.log()) record.producerId = 7;
      run.log().push({ marker: outcome === "committed", producerId: 7 });
      return run.add({ type: "transaction", producer: "safe", number, start, outcome });
    };
    const begunAt = run.now;
    run.write("safe", { transaction: 1 });
    const start = end(1, begunAt, "committed").now;
    meanwhile(run.write("safe", { transaction: 2 }).fault("kill", [3]).wait(10).write("safe", { transaction: 2 }));
    return end(2, start, ending);
  }

  test("is no outage if it ends at once", () => {
    const [verdict, met] = outcome(
      waiting((run) => run.wait(20)),
      "safe",
    );
    expect([verdict, met]).toEqual(["kept writing", true]);
  });

  test("is an interruption if it ends after a failover", () => {
    expect(
      outcome(
        waiting((run) => run.wait(3000)),
        "safe",
      ),
    ).toEqual(["interrupted", true, "3s"]);
  });

  test("is a stop if it ends only once the fault is lifted", () => {
    expect(
      outcome(
        waiting((run) => run.wait(20_000).lift().wait(1000)),
        "safe",
      ),
    ).toEqual(["stopped", false, "21s"]);
  });

  test("meets no limit if it took the closing heal to end it", () => {
    const healed = (run) => run.wait(2000).add({ type: "phase", phase: "heal" }).lift().wait(1000);
    expect(outcome(waiting(healed, "30s"), "safe")).toEqual(["stopped", null, expect.stringContaining("healed")]);
  });
});

describe("an app's transaction", () => {
  /** Twenty go through first. The last is written to after the fault. */
  function waiting({ usualMs = 0 } = {}) {
    const run = new TransactionHistory({}, [{ count: "outage", limitMs: 5000 }]);
    for (let turn = 0; turn < 20; turn++)
      run
        .send([`o${turn}`])
        .wait(usualMs)
        .endTransaction(true);
    return run.send(["a"]).fault("kill", [3]).wait(10).send(["b"]);
  }
  const verdictAndLimit = (run) => outcome(run, "shop").slice(0, 2);
  const REFUSED = { code: 15, marker: null };

  test("is no outage if it ends at once", () => {
    expect(verdictAndLimit(waiting().endTransaction(true))).toEqual(["kept writing", true]);
  });

  test("is a stop if its commit is refused until the fault is lifted", () => {
    const run = waiting().endTransaction(true, REFUSED).wait(20_000).lift().wait(1000).endTransaction(true);
    expect(verdictAndLimit(run)).toEqual(["stopped", false]);
  });

  test("is a stop if its commit reaches no coordinator until then", () => {
    expect(verdictAndLimit(waiting().wait(20_000).lift().wait(1000).endTransaction(true))).toEqual(["stopped", false]);
  });

  test("is a stop if it is held between two writes", () => {
    const run = waiting().wait(20_000).lift().wait(1000).committed("c");
    expect(verdictAndLimit(run)).toEqual(["stopped", false]);
  });

  test.each([
    [100, "kept writing"],
    [3000, "interrupted"],
  ])("whose offsets are refused for %i ms before its first write has %s", (refusedMs, verdict) => {
    const run = waiting().endTransaction(true);
    const offsets = { topic: "orders", partition: 0, group: "g", offset: 0, transaction: { producerId: 7, epoch: 0 } };
    run.event("offset-commit", { ...offsets, start: run.now, code: 14 }).wait(refusedMs);
    expect(verdictAndLimit(run.committed("c"))).toEqual([verdict, true]);
  });

  test("meets no limit if the app falls silent before it begins", () => {
    const run = waiting().endTransaction(true).fault("kill", [2]).wait(20_000).committed("c");
    expect(verdictAndLimit(run)[1]).toBe(null);
  });

  test("is no outage if the app always takes that long to commit", () => {
    const run = waiting({ usualMs: 6000 }).wait(5000).lift().wait(1000).endTransaction(true);
    expect(verdictAndLimit(run)).toEqual(["kept writing", true]);
  });

  test("is no outage if the app itself was paused", () => {
    const paused = { type: "fault-start", id: 9, kind: "pause", nodes: [], clients: ["shop"], label: "pause shop" };
    const run = waiting()
      .lift()
      .endTransaction(true)
      .send(["c"])
      .add({ ...paused, traits: ["freezes-client"] });
    run.add({ type: "fault-applied", id: 9, proof: "it stopped" }).wait(8000).lift().endTransaction(true);
    expect(run.check().writeAvailability).toContainEqual(
      expect.objectContaining({ producer: "shop", longestOutage: null }),
    );
  });

  test("is a stop of unknown length if the app gives up on its commit", () => {
    const run = waiting().endTransaction(true, REFUSED).wait(2000).endTransaction(true, REFUSED).mark(false);
    expect(verdictAndLimit(run)).toEqual(["stopped", null]);
  });

  test("does not end the stop of a partition by being aborted", () => {
    const run = waiting().send(["c"], { code: 19 }).endTransaction(false);
    expect(verdictAndLimit(run)).toEqual(["stopped", null]);
  });
});
