import { describe, expect, test } from "vitest";
import { check, History, topicWith } from "../../support/history.ts";

const REFUSED = { codes: [19] };
const MIN_ISR = "min.insync.replicas";

const alter = (run, value) => run.wait(10).add({ type: "alter", topic: "orders", config: { [MIN_ISR]: value } });
const brokenRules = (run) => run.check().violations.map(({ rule }) => rule);

describe("NotEnoughReplicas", () => {
  test("with a full ISR fails, and counts each record once however often it was refused", () => {
    const findings = new History()
      .write()
      .write("safe", { count: 5, codes: [19, 19] })
      .check();
    expect(findings.status).toBe("failed");
    expect(findings.violations).toEqual([
      {
        rule: "refused-with-enough-replicas",
        count: 5,
        example: "broker 1 refused safe's write to orders/0 at 2s, with an ISR of 3 and min ISR 2",
      },
    ]);
  });

  test.each([
    [[1, 2], ["refused-with-enough-replicas"]],
    [[1], []],
  ])("with ISR %j", (isr, rules) => {
    expect(brokenRules(new History().change({ isr }).wait(2000).write("safe", REFUSED))).toEqual(rules);
  });

  test("just before the observer sees the ISR shrink is right", () => {
    expect(
      brokenRules(
        new History()
          .write("safe", REFUSED)
          .wait(500)
          .change({ isr: [1] }),
      ),
    ).toEqual([]);
  });

  test("from a leader that has not heard that the ISR grew is right", () => {
    const run = new History().change({ isr: [1] }).wait(2000);
    expect(
      brokenRules(
        run
          .change({ isr: [1, 2], informed: [2] })
          .wait(5000)
          .write("safe", REFUSED),
      ),
    ).toEqual([]);
  });

  test("long before the ISR shrinks is wrong, unless the quorum went down before the shrink could be seen", () => {
    const refusedEarly = (run) =>
      run
        .write("safe", REFUSED)
        .wait(8000)
        .change({ isr: [1] });
    expect(brokenRules(refusedEarly(new History()))).toEqual(["refused-with-enough-replicas"]);
    expect(brokenRules(refusedEarly(new History().fault("kill", [101])))).toEqual([]);
  });

  test("while an alter that raises min ISR is in flight is right", () => {
    const run = new History().change({ isr: [1, 2] }).wait(2000);
    expect(brokenRules(alter(run, "3").write("safe", REFUSED))).toEqual([]);
  });

  test("after the setting was removed is not judged until a broker reports the new value", () => {
    expect(brokenRules(alter(new History(), null).write("safe", REFUSED))).toEqual([]);
  });

  test("is judged in a run that was cut off, but for its last moment", () => {
    const run = new History().write("safe", REFUSED);
    expect(check(run.events).status).toBe("inconclusive");
    expect(check(run.wait(2000).write().events).status).toBe("failed");
  });
});

describe("an acknowledgement", () => {
  const shrunk = (scenario) => new History(scenario).change({ isr: [1] }).wait(2000);

  test("of acks=all below min ISR fails", () => {
    const { status, reasons } = shrunk().write().check();
    expect(status).toBe("failed");
    expect(reasons).toEqual([
      "acks=all was acknowledged below min ISR (1): " +
        "broker 1 acknowledged safe's write to orders/0 at 4s, with an ISR of 1 and min ISR 2",
    ]);
  });

  test("of acks=1 below min ISR is right", () => {
    expect(brokenRules(shrunk({ producers: { fast: { topic: "orders", acks: 1 } } }).write("fast"))).toEqual([]);
  });

  test("on one copy is right when there is only one replica", () => {
    expect(brokenRules(new History(topicWith({ [MIN_ISR]: 2 }, { replicationFactor: 1 })).write())).toEqual([]);
  });

  test("as the ISR shrinks or grows is right", () => {
    expect(brokenRules(new History().change({ isr: [1] }).write())).toEqual([]);
    expect(
      brokenRules(
        shrunk()
          .write()
          .wait(500)
          .change({ isr: [1, 2] }),
      ),
    ).toEqual([]);
  });

  test("by an isolated leader is judged by its own ISR, not by its successor's", () => {
    const run = new History().fault("isolate", [1]).change({ leader: 2, isr: [2], informed: [2, 3] });
    expect(brokenRules(run.wait(5000).write("safe", { broker: 1 }))).toEqual([]);
  });

  test("is right while an alter that lowers min ISR is in flight", () => {
    expect(brokenRules(alter(shrunk(), "1").write())).toEqual([]);
  });

  test.each([
    [[1, 2, 3], ["acked-below-min-isr"]],
    [[2, 3], []],
  ])("after min ISR was raised and brokers %j confirmed it", (informed, rules) => {
    const run = alter(shrunk(topicWith({ [MIN_ISR]: 1 })), "2");
    expect(
      brokenRules(
        run
          .wait(10)
          .configure({ [MIN_ISR]: "2" }, { informed })
          .wait(2000)
          .write(),
      ),
    ).toEqual(rules);
  });
});
