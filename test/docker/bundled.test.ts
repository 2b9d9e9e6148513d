import { expect } from "vitest";
import { testScenarios } from "../../src/vitest.ts";

/** The causes that a scenario's losses must have. In the rest, only acks=1 may lose a record to a change of leader. */
const CAUSES = {
  "A broker returns with an empty disk": ["disk-lost"],
  "acks=all with min ISR 1 is not enough": ["unclean-election"],
  "Power fails on all brokers": ["unsynced-data"],
  "kafkajs's idempotent producer loses an acknowledged record": ["client"],
  "kafkajs and Java under the same faults": ["client"],
};

const causesOf = ({ losses }) => [...new Set(losses.map(({ cause }) => cause))];

testScenarios("bundled", {
  check(result) {
    const others = causesOf(result).filter((cause) => cause !== "unreplicated-write");
    expect(others).toEqual(CAUSES[result.name] ?? []);
    expect(result.faults.length).toBeGreaterThan(0);
    for (const { proof, end } of result.faults) expect([proof, end]).not.toContain(null);
  },
});

testScenarios("last-replica-standing", {
  kafka: "3.9.2",
  check(result) {
    expect(causesOf(result)).toEqual(["unsynced-data"]);
    expect(result.losses[0]).toMatchObject({ modelled: true, prevention: expect.stringContaining("Eligible Leader") });
  },
});
