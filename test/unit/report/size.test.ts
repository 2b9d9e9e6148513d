import { expect, test } from "vitest";
import { renderHtml } from "../../../src/report/html/index.ts";
import { renderJunit } from "../../../src/report/junit.ts";
import { renderMarkdown } from "../../../src/report/markdown.ts";
import { History, topicWith } from "../../support/history.ts";
import { runOf } from "./support.ts";

const LIMIT_BYTES = 3_000_000;

function expectSmall(findings) {
  const run = runOf([findings]);
  for (const render of [renderHtml, renderMarkdown, renderJunit, JSON.stringify]) {
    expect(Buffer.byteLength(render(run))).toBeLessThan(LIMIT_BYTES);
  }
}

test("a million records over ten minutes, with a flapping ISR and scattered failures", () => {
  const history = new History().fault("dropPackets", [3]);
  for (let turn = 0; turn < 2000; turn++) {
    history.change({ isr: turn % 2 ? [1, 2, 3] : [1, 2], informed: [] });
    for (let send = 0; send < 50; send++) history.write("safe", { count: 10, tookMs: 1 + ((turn + send) % 11) });
    history.write("safe", { codes: [null] });
  }
  const findings = history.check();
  expect(findings.producers.safe).toMatchObject({ acked: 1_000_000, lost: 0 });
  expect(findings.durationMs).toBeGreaterThan(600_000);
  expectSmall(findings);
});

test("1,000 partitions that each lose a record", () => {
  const history = new History(topicWith({}, { partitions: 1000 })).fault("kill", [1]);
  for (let partition = 0; partition < 1000; partition++) {
    history
      .writes(3, "safe", { partition })
      .truncate(2, partition)
      .change({ partition, leader: 2, isr: [2, 3] });
  }
  const findings = history.check();
  expect([findings.losses.length, findings.alerts[0].peakPartitions]).toEqual([1000, 1000]);
  expect(findings.timeline.partitionsLeftOut).toBe(970);
  expectSmall(findings);
});

test("200 producers that fail and lose records through 200 steps", () => {
  const names = Array.from({ length: 200 }, (_, index) => `producer-${index}`);
  const history = new History({
    producers: Object.fromEntries(names.map((name) => [name, { topic: "orders" }])),
    steps: names.map(() => ({ restart: 3 })),
  });
  for (const [turn] of names.entries()) {
    history.step(() => {
      history.fault("stop", [3]);
      const answer = [{}, { codes: [null] }, { codes: [] }, { stored: false }][turn % 4];
      for (const name of names) history.write(name, answer);
      history.lift();
    });
  }
  const findings = history.check();
  expect(new Set(findings.losses.map(({ producer }) => producer)).size).toBe(200);
  for (const render of [renderHtml, renderMarkdown, renderJunit]) {
    expect(Buffer.byteLength(render(runOf([findings])))).toBeLessThan(LIMIT_BYTES);
  }
});
