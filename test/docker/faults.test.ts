import { expect, test } from "vitest";
import { runText } from "../support/docker.ts";

test("the faults that no bundled scenario uses take effect, combine, and are undone", async () => {
  const { stdout, scenario } = await runText(`
topics:
  orders: { config: { min.insync.replicas: 2 } }
  loose: { replicas: [[3, 2]] }
producers:
  safe: { topic: orders, timeout: 300ms }
  risky: { topic: loose, timeout: 300ms }
steps:
  - partition: { between: clients, and: 1 }
  - expect: { safe: [timeout, unavailable], orders: healthy, risky: acked }
  - reconnect: 1
  - { dropPackets: { target: 2, percent: 5 }, settle: false }
  - reconnect: 2
  - partition: { between: 3, and: [1, 2], oneWay: true }
  - expect: { orders: { isr: [1, 2] }, loose: { isr: [3] }, risky: acked }
  - kill: 3
  - expect: { loose: { state: offline, readable: false } }
  - elect: unclean
  - expect: { loose: { leader: 2 }, safe: acked }
  - heal
  - elect: preferred
  - expect: { loose: { state: healthy, leader: 3 } }
  - alter: { orders: { min.insync.replicas: null } }
expect:
  risky: { lost: some }
`);
  expect(scenario.status, stdout).toBe("passed");
  expect(scenario.faults.map(({ kind }) => kind)).toEqual(["partition", "dropPackets", "partition", "kill"]);
  expect(scenario.losses).toMatchObject([{ producer: "risky", cause: "unclean-election", broker: 3 }]);
});
