import fc from "fast-check";
import { expect, test } from "vitest";
import { check, History, topicWith } from "../../support/history.ts";

const SETTINGS = { seed: 20_260_101, numRuns: 150 };
const PARTITIONS = 3;
const SCENARIO = {
  ...topicWith({ "min.insync.replicas": 2 }, { partitions: PARTITIONS }),
  producers: { safe: { topic: "orders" }, fast: { topic: "orders", acks: 1 }, blind: { topic: "orders", acks: 0 } },
};
const CLEAN = { lost: 0, duplicated: 0, reordered: 0, violations: [] };

const partition = fc.nat(PARTITIONS - 1);
const ending = fc.constantFrom(
  {},
  {},
  { codes: [7, 0] },
  { codes: [7], stored: true },
  { codes: [null] },
  { codes: [] },
);
const write = fc.record({
  producer: fc.constantFrom("safe", "fast", "blind"),
  partition,
  count: fc.integer({ min: 1, max: 5 }),
  ending,
});
const election = fc.record({ partition, leader: fc.integer({ min: 1, max: 3 }) });
const script = fc.array(fc.oneof({ arbitrary: write, weight: 6 }, { arbitrary: election, weight: 1 }), {
  size: "medium",
});

/** A run in which nothing goes wrong, and in which partition 0 gets at least two acks=all records. */
function play(actions) {
  const run = new History(SCENARIO).write();
  for (const { producer, ending, ...action } of actions) {
    if (producer) run.write(producer, { ...action, ...ending });
    else run.change(action);
  }
  return run.write();
}

/** Where the acked acks=all records are, in partition 0 or in all. */
function ackedPlaces(run, partitions = [0, 1, 2]) {
  const acked = run.events.filter(({ type, producer, failure }) => type === "write" && producer === "safe" && !failure);
  const isAcked = ({ producer, record }) =>
    producer === "safe" && acked.some(({ first, count }) => record >= first && record < first + count);
  return partitions.flatMap((id) => run.log(id).flatMap((it, offset) => (isAcked(it) ? [[run.log(id), offset]] : [])));
}

function anomaliesOf({ producers, violations }) {
  const total = (count) => Object.values(producers).reduce((sum, ledger) => sum + ledger[count], 0);
  const rules = violations.map(({ rule, count }) => [rule, count]);
  return { lost: total("lost"), duplicated: total("duplicated"), reordered: total("reordered"), violations: rules };
}

function whenPlanted(plant, assert) {
  const property = fc.property(script, fc.nat(), (actions, choice) => {
    const run = play(actions);
    plant(run, (options) => options[choice % options.length]);
    assert(run.check());
  });
  fc.assert(property, SETTINGS);
}

const dropOne = (run, pick) => {
  const [log, offset] = pick(ackedPlaces(run));
  log.splice(offset, 1);
};

test("a clean history passes", () => {
  whenPlanted(
    () => {},
    (findings) => expect([findings.status, findings.losses, anomaliesOf(findings)]).toEqual(["passed", [], CLEAN]),
  );
});

test("a planted loss is the only finding, and no election explains it", () => {
  whenPlanted(dropOne, (findings) => {
    expect(anomaliesOf(findings)).toEqual({ ...CLEAN, lost: 1 });
    expect(findings).toMatchObject({
      status: "failed",
      losses: [{ producer: "safe", count: 1, cause: "unexplained" }],
    });
  });
});

test("a planted duplicate is the only finding", () => {
  const repeatOne = (run, pick) => {
    const [log, offset] = pick(ackedPlaces(run));
    log.push(log[offset]);
  };
  whenPlanted(repeatOne, (findings) => expect(anomaliesOf(findings)).toEqual({ ...CLEAN, duplicated: 1 }));
});

test("a planted reordering is the only finding", () => {
  const delayOne = (run, pick) => {
    const [log, offset] = pick(ackedPlaces(run, [0]).slice(0, -1));
    log.push(...log.splice(offset, 1));
  };
  whenPlanted(delayOne, (findings) => expect(anomaliesOf(findings)).toEqual({ ...CLEAN, reordered: 1 }));
});

test("a planted phantom is the only finding", () => {
  const addOne = (run, pick) => {
    const [log, offset] = pick(ackedPlaces(run));
    log.splice(offset, 0, pick([{ producer: "nobody" }, { producer: "fast", record: 1e6 }]));
  };
  whenPlanted(addOne, (findings) => {
    expect(anomaliesOf(findings)).toEqual({ ...CLEAN, violations: [["phantom-record", 1]] });
    expect(findings.status).toBe("failed");
  });
});

test("the ledger adds up, and every lost record is in one loss", () => {
  const property = fc.property(script, partition, fc.nat(), (actions, id, keep) => {
    const run = play(actions);
    const { producers, losses } = run.truncate(keep % (run.log(id).length + 1), id).check();
    const total = (items, name) => items.reduce((sum, it) => sum + (it.producer === name ? it.count : 0), 0);
    for (const [name, { attempted, acked, rejected, sent, unknown, found, lost }] of Object.entries(producers)) {
      expect([attempted, acked + rejected + sent + unknown]).toEqual([total(run.events, name), attempted]);
      expect([found + lost, total(losses, name)]).toEqual([acked, lost]);
    }
  });
  fc.assert(property, SETTINGS);
});

test("every prefix of a passing history is inconclusive", () => {
  const property = fc.property(script, (actions) => {
    const events = play(actions).finish();
    for (let length = 1; length < events.length; length++) {
      expect(check(events.slice(0, length)).status).toBe("inconclusive");
    }
  });
  fc.assert(property, { ...SETTINGS, numRuns: 20 });
});
