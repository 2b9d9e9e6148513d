import { expect, test } from "vitest";
import { CLIENT_FAULTS } from "../../../src/explore/client-moves.ts";
import { isPlayable } from "../../../src/explore/cluster-model.ts";
import { symptomsOf } from "../../../src/explore/finding.ts";
import { generateMoves } from "../../../src/explore/generate.ts";
import { DEFAULT_FAULTS, defaultFaultsFor } from "../../../src/explore/moves.ts";
import { shrink } from "../../../src/explore/shrink.ts";
import { planOf, subjectOf } from "../../../src/explore/subject.ts";
import { WORKLOADS } from "../../../src/explore/workloads.ts";
import { readProfile } from "../../../src/profile/read.ts";
import { History } from "../../support/history.ts";
import { TransactionHistory } from "../../support/transaction-history.ts";
import { profileOf } from "../profile/support.ts";

const profileWith = (acks) => readProfile({ paths: [], cwd: ".", flags: { replicationFactor: 3, minIsr: 2, acks } });
const profile = await profileWith("all");
const subjectFor = (workload, faults = defaultFaultsFor(workload)) => subjectOf(profile, { workload }, faults, 1);
const everything = subjectFor(WORKLOADS);
const onNode = (kind, id, settle = true) => ({ kind, nodes: [id], settle });
const onClient = (kind) => ({ kind, client: "rf3-isr2-all" });

test("without a workload, the faults and the clients are as they were", () => {
  expect(defaultFaultsFor([])).toEqual(DEFAULT_FAULTS);
  const { topics, producers, consumers } = planOf(subjectFor([]), [], "plan", "t");
  expect([topics[0].replicas, consumers, producers]).toMatchObject([[[1, 2, 3]], [], [{ client: "kafkajs" }]]);
});

test("says that --min-isr leaves the offsets topic alone, where that matters and no file sets it", async () => {
  const told = await profileOf(
    { "server.properties": "node.id=1\nprocess.roles=broker,controller\nmin.insync.replicas=2" },
    { flags: { replicationFactor: 3, brokers: 3, acks: "all" } },
  );
  const subjects = [subjectFor(["group"]), subjectFor([]), subjectOf(told, { workload: ["group"] }, ["kill"], 1)];
  expect(subjects.map(({ notes }) => /offsets topic's min ISR/.test(notes.join()))).toEqual([true, false, false]);
});

test("workloads combine, and each run has its own transactional id and group", () => {
  const { topics, producers, consumers } = planOf(everything, [], "plan", "run-7");
  expect(topics[0].config["cleanup.policy"]).toBe("compact");
  expect(producers).toMatchObject([{ keys: 5, transaction: { id: expect.stringContaining("run-7") } }]);
  expect(consumers).toMatchObject([{ members: 3, group: expect.stringContaining("run-7") }]);
});

test.each([[["transactions"]], [["group"]], [["compacted"]], [WORKLOADS]])(
  "every plan of %j is a scenario",
  (workloads) => {
    const [subject, faults] = [subjectFor(workloads), defaultFaultsFor(workloads)];
    const plans = Array.from({ length: 40 }, (_, plan) => generateMoves(1, plan, faults, subject.topology));
    for (const moves of plans) {
      expect(isPlayable(moves, subject.topology)).toBe(true);
      expect(planOf(subject, moves, "plan", "t").steps.length).toBeGreaterThanOrEqual(moves.length);
    }
    const drawn = new Set(plans.flat().map(({ kind }) => kind));
    expect(CLIENT_FAULTS.filter((kind) => drawn.has(kind))).toEqual(faults.slice(DEFAULT_FAULTS.length));
  },
);

test.each([
  [[onNode("kill", 1), onClient("lateRequest")], true],
  [[onNode("kill", 1), onNode("kill", 2), onClient("lateRequest")], false],
  [[onNode("isolate", 1), onClient("killClient")], false],
  [[onNode("isolate", 1), onClient("pauseClient")], true],
  [[onNode("kill", 1, false), onClient("killTransactionCoordinator")], false],
])("a fault that waits for a client needs a cluster that serves it: %j", (moves, isAllowed) => {
  expect(isPlayable(moves, everything.topology)).toBe(isAllowed);
});

test("a plan shrinks to the fault on a client", async () => {
  const moves = [onClient("pauseClient"), onNode("kill", 1), onClient("lateRequest"), onNode("kill", 2)];
  const stillFails = async (tried) => tried.some(({ kind }) => kind === "lateRequest");
  expect(await shrink(moves, everything.topology, stillFails)).toEqual({ moves: [moves[2]], finished: true });
});

test("a fault needs its workload, and transactions need acks=all", async () => {
  expect(() => subjectFor(["group"], ["lateRequest"])).toThrow("nothing that lateRequest could aim at");
  const hasty = await profileWith("1");
  expect(() => subjectOf(hasty, { workload: ["transactions"] }, ["kill"], 1)).toThrow("need acks=all");
});

test("broken and hanging transactions and missed records are findings", () => {
  const symptoms = (history, options) => [...symptomsOf(history.check(options)).keys()];
  const begun = () => new TransactionHistory().committed("a").send(["b"]);
  expect(symptoms(begun().endTransaction(false))).toEqual([]);
  expect(symptoms(begun().endTransaction(false, { marker: true }))).toEqual(["a broken transaction (unexplained)"]);
  expect(symptoms(begun(), { waitedMs: 60_000 })).toEqual(["a hanging transaction (unexplained)"]);
  const unread = new History({ consumers: { reader: { topic: "orders" } } }).writes(3);
  expect(symptoms(unread)).toEqual(["a missed expectation (missed: none)"]);
});
