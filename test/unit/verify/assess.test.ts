import { expect, test } from "vitest";
import { assess } from "../../../src/check/verification/index.ts";
import { History } from "../../support/history.ts";

const CLIENTS = ["mine", "small", "big", "control"];
const fault = (fields) => ({
  title: "A crash",
  mustKeepData: true,
  mustResume: true,
  modelled: false,
  controlMustLose: true,
  scenario: "test",
  ...fields,
});
const cure = (client) => ({ changes: [client], client, onRerun: false, edits: [] });
const variant = (client) => ({ title: client, client, cures: [cure("small"), cure("big")] });
const trialOf = (fields = {}, variants = [variant("mine")]) => ({
  policy: "default",
  notes: [],
  gaps: [],
  faults: [fault()],
  cases: [{ kind: "topics", title: "orders", topics: ["orders"], variants, settle: "--acks" }],
  control: "control",
  ...fields,
});

/** A scenario in which each client has a topic of its own, and writes on, unless it `loses` or is `refused`. */
function scenario({ loses = ["control"], refused = [], doubt } = {}) {
  const run = new History({
    topics: Object.fromEntries(
      CLIENTS.map((name) => [`t-${name}`, { config: { "min.insync.replicas": refused.includes(name) ? 3 : 2 } }]),
    ),
    producers: Object.fromEntries(CLIENTS.map((name) => [name, { topic: `t-${name}` }])),
    steps: [{ kill: 3 }, { expect: { "*": ["acked", "NotEnoughReplicas"] } }],
    expect: { "*": { lost: "any" } },
  });
  // A client that reports a success which no broker gave is the shortest loss with a cause.
  for (const name of CLIENTS) run.write(name).write(name, loses.includes(name) ? { stored: false, attempts: [] } : {});
  run.step(() => {
    run.fault("kill", [3]);
    for (const name of CLIENTS) run.change({ topic: `t-${name}`, isr: [1, 2] });
    run.wait(2000);
  });
  if (doubt) run.add({ type: "doubt", reason: doubt });
  run.step(() => {
    for (const name of CLIENTS) run.writes(3, name, { codes: [refused.includes(name) ? 19 : 0] });
  });
  return run.check();
}

test("a config that keeps its data and its writes passes", () => {
  expect(assess(trialOf(), [scenario()])).toMatchObject({
    status: "passed",
    findings: [],
    columns: [{ cells: [{ fate: "survives" }] }],
  });
});

test("loss fails it, and the cure is the smallest change that itself passed", () => {
  const cureWhen = (loses) => assess(trialOf(), [scenario({ loses: [...loses, "mine", "control"] })]);
  expect(cureWhen([])).toMatchObject({
    status: "failed",
    findings: [{ cure: { changes: ["small"], evidence: "proven" } }],
  });
  expect(cureWhen(["small"]).findings[0].cure.changes).toEqual(["big"]);
  expect(cureWhen(["small", "big"]).findings[0].cure).toBeNull();
});

test("refusing writes fails it only under a fault that writes must outlast", () => {
  const run = [scenario({ refused: ["mine"] })];
  expect(assess(trialOf(), run)).toMatchObject({
    status: "failed",
    findings: [{ problems: [{ fate: "refuses writes safely" }] }],
  });
  expect(assess(trialOf({ faults: [fault({ mustResume: false })] }), run).status).toBe("passed");
});

test("loss outside the policy is shown, and a cure for simulated power loss is modelled", () => {
  const run = [scenario({ loses: ["mine", "control"] })];
  const outside = assess(trialOf({ faults: [fault({ mustKeepData: false, modelled: true })] }), run);
  expect(outside).toMatchObject({
    status: "passed",
    columns: [{ cells: [{ fate: "loses data", breaksPolicy: false }] }],
  });
  expect(assess(trialOf({ faults: [fault({ modelled: true })] }), run).findings[0].cure.evidence).toBe("modelled");
});

test.each([
  ["the control lost nothing", trialOf(), () => [scenario({ loses: [] })], /control lost nothing/],
  ["something could not be tested", trialOf({ gaps: ["--racks settles it"] }), () => [scenario()], /--racks/],
  ["a scenario is in doubt", trialOf(), () => [scenario({ doubt: "overload" })], /overload/],
  ["a scenario is missing", trialOf(), () => [], /not every fault/],
  [
    "only one plausible value passes",
    trialOf({}, [variant("mine"), variant("big")]),
    () => [scenario({ loses: ["mine", "control"] })],
    /--acks/,
  ],
])("it is inconclusive when %s", (_, trial, scenarios, reason) => {
  const { status, reasons } = assess(trial, scenarios());
  expect([status, reasons.join()]).toEqual(["inconclusive", expect.stringMatching(reason)]);
});

test("a cure is not proven by a scenario that is in doubt", () => {
  expect(assess(trialOf(), [scenario({ loses: ["mine", "control"], doubt: "overload" })])).toMatchObject({
    status: "failed",
    findings: [{ cure: null }],
  });
});
