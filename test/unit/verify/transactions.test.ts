import { describe, expect, test } from "vitest";
import { cellsOf } from "../../../src/verify/assess/cell.ts";
import { assess } from "../../../src/verify/assess/index.ts";
import { APP, TRANSACTION_STEP_LABEL } from "../../../src/verify/clients.ts";
import { readMatrix } from "../../../src/verify/stored.ts";
import { appScenario, verifyApp, working } from "./app-support.ts";
import { cluster, patchOf, SOUND } from "./patch-support.ts";
import { CREATE, candidate, column, matrixOf, node, planOf, row, scenario } from "./support.ts";

const log = (replicas, minIsr) =>
  `transaction.state.log.replication.factor=${replicas}\ntransaction.state.log.min.isr=${minIsr}`;

function planFor({ broker = "", producer = ", transaction-id-prefix: tx-", topic = "", policy = "default" } = {}) {
  const files = {
    "broker.properties": node(1, "broker", broker),
    "controller.properties": node(9, "controller"),
    "topics.sh": `${CREATE} --config min.insync.replicas=2 ${topic}`,
    "application.yml": `spring: { kafka: { producer: { acks: all${producer} } } }\n`,
  };
  return planOf(files, { brokers: 3 }, { policy });
}
const scenarioOf = ({ matrix, jobs }, key) =>
  jobs.find(({ id }) => id === matrix.faults.find((it) => it.key === key).scenario).plan;

describe("the plan", () => {
  test("has nothing of transactions or compaction unless the inputs do", async () => {
    const { matrix, jobs, reruns } = await planFor({ producer: "", broker: log(1, 1) });
    expect(JSON.stringify([matrix.faults, matrix.cases, jobs])).not.toMatch(/transaction|compact|cleaner/);
    expect(reruns).toEqual([]);
  });

  test("gives a transactional service transactions beside its plain writes, and kills their coordinator", async () => {
    const plan = await planFor();
    const { producers, steps, cluster } = scenarioOf(plan, "transaction-coordinator");
    const transactional = producers.filter(({ transaction }) => transaction).map(({ name }) => name);
    expect(transactional).toEqual([expect.stringMatching(/-tx-.*transactional$/), "transactions"]);
    expect(producers.filter(({ client }) => client === "java")).toHaveLength(2);
    expect(steps.map(({ label }) => label)).toContain(TRANSACTION_STEP_LABEL);
    expect(scenarioOf(plan, "isolation").steps.map(({ label }) => label)).not.toContain(TRANSACTION_STEP_LABEL);
    expect(cluster.brokerConfig).toMatchObject({ "transaction.state.log.min.isr": "2" });
    expect([plan.matrix.gaps, plan.reruns]).toEqual([[], []]);
    expect(readMatrix({ trial: JSON.parse(JSON.stringify(plan.matrix)) }).cases.at(-1).kind).toBe("transactions");
  });

  test("keeps every fault test on one cluster, with no transactional id used twice", async () => {
    const { jobs } = await planFor({ topic: "--config cleanup.policy=compact" });
    expect(new Set(jobs.map(({ plan }) => JSON.stringify(plan.cluster))).size).toBe(1);
    const ids = jobs.flatMap(({ plan }) => plan.producers.flatMap(({ transaction }) => transaction?.id ?? []));
    expect(new Set(ids).size).toBe(ids.length);
  });

  test.each([
    [1, 1, ["transaction.state.log.replication.factor=3", "transaction.state.log.min.isr=2"]],
    [2, 2, ["transaction.state.log.replication.factor=3"]],
    [3, 3, ["transaction.state.log.min.isr=2"]],
  ])("mirrors a log of RF %i and min ISR %i, and has a fix to prove", async (replicas, minIsr, changes) => {
    const { matrix, jobs, reruns } = await planFor({ broker: log(replicas, minIsr) });
    const logOf = ({ plan }) =>
      ["replication.factor", "min.isr"].map((key) => Number(plan.cluster.brokerConfig[`transaction.state.log.${key}`]));
    expect([logOf(jobs[0]), logOf(reruns[0])]).toEqual([
      [replicas, minIsr],
      [3, 2],
    ]);
    const [groups, transactions] = matrix.cases.slice(-2).map(({ variants }) => variants[0]);
    expect([groups.cures, transactions.cures]).toMatchObject([[], [{ changes, onRerun: true }]]);
    expect(transactions.suspects.map(({ places }) => places[0].file)).toEqual(changes.map(() => "broker.properties"));
  });

  test("writes keys to a compacted topic, whose segments are short unless power is lost", async () => {
    const plan = await planFor({ producer: "", topic: "--config cleanup.policy=compact" });
    const compactedIn = (key) => scenarioOf(plan, key).topics.filter(({ config }) => config["cleanup.policy"]);
    expect(compactedIn("crash").map(({ config }) => config["segment.ms"])).toEqual(["500"]);
    expect(compactedIn("power-all").map(({ config }) => config["segment.ms"])).toEqual([undefined]);
    const keyed = scenarioOf(plan, "crash").producers.filter(({ keys }) => keys);
    expect(keyed).toMatchObject([{ topic: compactedIn("crash")[0].name, tombstonePercent: 10 }]);
  });
});

describe("the verdict", () => {
  const matrix = matrixOf({ faults: [row({ key: "transaction-coordinator", rerun: "again" })] });
  const fix = candidate("transactions", { changes: ["a sturdy log"], onRerun: true });
  matrix.cases.push({
    kind: "transactions",
    title: "transactions",
    topics: [],
    assumedWriters: [],
    variants: [column("transactions", [fix])],
  });

  /** A fault test with a transactional producer for "mine", and the witness. `counts` are those of the first. */
  function withTransactions({ id = "crash", stopped = [], counts = {}, replicas = 3 } = {}) {
    const result = scenario({ id });
    const names = ["mine-transactional", "transactions"];
    const transactions = { committed: 3, aborted: 1, unknown: 0 };
    const clean = {
      ...result.producers.mine,
      atRisk: [3],
      transactions,
      brokenTransactions: 0,
      hangingTransactions: 0,
    };
    const harmed = Object.keys(counts).length > 0 && { ...counts, durability: "broke a promise" };
    Object.assign(result.producers, { "mine-transactional": { ...clean, ...harmed }, transactions: clean });
    Object.assign(result.cluster.brokerConfig, {
      "transaction.state.log.replication.factor": String(replicas),
      "transaction.state.log.min.isr": "2",
    });
    const expectations = names.map((name) => ({ name, met: !stopped.includes(name) }));
    result.steps.push({ label: TRANSACTION_STEP_LABEL, expectations });
    return result;
  }
  const findingsOf = (...scenarios) =>
    assess(matrix, scenarios).findings.map(({ kind, problems, cure }) => [kind, problems[0].fate, cure?.changes]);

  test("is a pass if transactions go on and stay whole", () => {
    expect(assess(matrix, [withTransactions()]).status).toBe("passed");
  });

  test.each([[{ brokenTransactions: 1 }], [{ hangingTransactions: 1 }]])("fails on %j", (counts) => {
    expect(findingsOf(withTransactions({ counts }))).toEqual([["topics", "breaks a promise", ["small"]]]);
    expect(findingsOf(withTransactions({ counts, replicas: 1 }))).toEqual([
      ["transactions", "breaks a promise", undefined],
    ]);
  });

  test("is a pass where they were not asked to go on, unless the fault was aimed at them", () => {
    const unasked = withTransactions({ stopped: ["mine-transactional", "transactions"] });
    unasked.steps.pop();
    expect(assess({ ...matrix, faults: [row()] }, [unasked]).status).toBe("passed");
    expect(assess(matrix, [unasked]).status).toBe("inconclusive");
  });

  test("blames a stop on the topic only if other transactions went on", () => {
    expect(findingsOf(withTransactions({ stopped: ["mine-transactional"] }))).toMatchObject([
      ["topics", "unavailable", ["small"]],
    ]);
  });

  test("blames nobody for a stop if it is not known whether other transactions went on", () => {
    const undecided = withTransactions({ stopped: ["mine-transactional"] });
    undecided.steps.at(-1).expectations.find(({ name }) => name === "transactions").met = null;
    expect(assess(matrix, [undecided])).toMatchObject({ status: "inconclusive", findings: [] });
  });

  test("proves a fix to the log only on the changed cluster", () => {
    const stopped = ["mine-transactional", "transactions"];
    const first = withTransactions({ stopped });
    expect(findingsOf(first)).toEqual([["transactions", "unavailable", undefined]]);
    expect(findingsOf(first, withTransactions({ id: "again", stopped }))).toEqual([
      ["transactions", "unavailable", undefined],
    ]);
    expect(findingsOf(first, withTransactions({ id: "again" }))).toEqual([
      ["transactions", "unavailable", ["a sturdy log"]],
    ]);
  });
});

test("the patch gives the transaction log its settings, and says what an existing log needs", async () => {
  const config = (replicas, minIsr) => log(replicas, minIsr).replaceAll("=", ": ").replace("\n", "\n      ");
  const producer = `${SOUND["producer.properties"]}transactional.id=pay\n`;
  const { changed, byHand } = await patchOf({
    ...SOUND,
    "kafka.yaml": cluster(config(1, 1)),
    "producer.properties": producer,
  });
  expect(changed).toEqual({ "kafka.yaml": cluster(config(3, 2)) });
  const commands = byHand.map(({ edits }) => edits.map(({ snippet }) => snippet).join());
  expect(commands).toEqual([
    expect.stringContaining("kafka-reassign-partitions"),
    expect.stringMatching(/__transaction_state.*min.insync.replicas=2/),
  ]);
});

describe("an app", () => {
  test.each([0, 5])(
    "loses its transaction coordinator only if it had transactions in its trial run: %i",
    async (committed) => {
      const trial = (job) => {
        const topics = { state: { replicas: [[1, 2, 3]], config: { "cleanup.policy": "compact" } } };
        const result = working(job, { writesTo: ["state"], topics });
        result.apps[APP].transactions = { committed, aborted: 0, unknown: 0 };
        return result;
      };
      const { stored, crash } = await verifyApp({ flags: { replicationFactor: 3, minIsr: 2 }, trial });
      expect(stored.trial.faults.some(({ key }) => key === "transaction-coordinator")).toBe(committed > 0);
      expect(crash.topics.find(({ name }) => name === "state").config["cleanup.policy"]).toBe("compact");
    },
  );

  test.each([
    [{}, "survives"],
    [{ brokenTransactions: 1 }, "breaks a promise"],
    [{ hangingTransactions: 1 }, "breaks a promise"],
  ])("with %j %s", (counts, fate) => {
    const result = appScenario();
    Object.assign(result.apps[APP], counts);
    const run = { row: row(), scenario: result, controlMustLose: false, app: { topics: ["orders"], feeds: [] } };
    expect(cellsOf("app", APP, [run])).toMatchObject([{ fate }]);
  });
});
