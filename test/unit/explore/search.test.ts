import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generateMoves } from "../../../src/explore/generate.ts";
import { firmness, pursue } from "../../../src/explore/lead.ts";
import { ALL_FAULTS, DEFAULT_FAULTS, DISK_FAULTS } from "../../../src/explore/moves.ts";
import { shrink } from "../../../src/explore/shrink.ts";
import { isPlayable, Sketch } from "../../../src/explore/sketch.ts";
import { planOf, subjectOf } from "../../../src/explore/subject.ts";
import { readProfile } from "../../../src/profile/read.ts";
import { cli } from "../../support/cli.ts";

const SEEDED = { seed: 20_260_101, numRuns: 200 };
const flags = { replicationFactor: 3, minIsr: 2, acks: "all" };
const subject = subjectOf(await readProfile({ paths: [], cwd: ".", flags }), {}, DEFAULT_FAULTS, 1);
const { terrain } = subject;
const plans = (count, faults = DEFAULT_FAULTS, seed = 1) =>
  Array.from({ length: count }, (_, index) => generateMoves(seed, index + 1, faults, terrain));
const move = (kind, ...nodes) => ({ kind, nodes, settle: true });

describe("the generator", () => {
  test("a seed fixes the plans", () => {
    const labels = plans(3).map((moves) =>
      planOf(subject, moves, "plan", "t")
        .steps.map(({ label }) => label)
        .join("; "),
    );
    expect(labels).toMatchInlineSnapshot(`
      [
        "dropPackets 2 (100%); stop 1; partition 3 from 1, 2; reconnect 3; reconnect 2",
        "pause c1; isolate 1, 2, 3; reconnect 2; resume c1",
        "partition 1 from c1; stop 3; reconnect c1; partition 2 from c1; reconnect c1",
      ]
    `);
    expect(plans(20, DEFAULT_FAULTS, 2)).not.toEqual(plans(20));
  });

  test("every plan is a valid scenario of the chosen faults, with disk faults on one broker", () => {
    const layouts = fc.record({
      brokers: fc.integer({ min: 3, max: 9 }),
      controllers: fc.constantFrom(1, 3, "combined"),
    });
    const property = fc.property(
      fc.nat(),
      fc.subarray([...ALL_FAULTS], { minLength: 1 }),
      layouts,
      (seed, faults, layout) => {
        const ground = { ...terrain, ...layout };
        const moves = generateMoves(seed, 1, faults, ground);
        const plan = planOf({ ...subject, mirror: { ...subject.mirror, ...layout } }, moves, "plan", "t");
        expect(plan.steps.length).toBeGreaterThan(0);
        expect(isPlayable(moves, ground)).toBe(true);
        for (const { action } of plan.steps) expect([...faults, "start", "resume", "reconnect"]).toContain(action);
        expect(
          new Set(moves.flatMap(({ kind, nodes }) => (DISK_FAULTS.includes(kind) ? nodes : []))).size,
        ).toBeLessThan(2);
      },
    );
    fc.assert(property, SEEDED);
  });

  test("it favours the leader once the ISR is at its minimum, and sometimes does not wait", () => {
    const hits = { fragile: [], sturdy: [] };
    for (const moves of plans(500)) {
      const sketch = new Sketch(terrain);
      for (const next of moves) {
        if (sketch.leader && DEFAULT_FAULTS.includes(next.kind))
          hits[sketch.isr.length <= 2 ? "fragile" : "sturdy"].push(next.nodes.includes(sketch.leader));
        sketch.apply(next);
      }
    }
    const share = (flags) => flags.filter(Boolean).length / flags.length;
    expect(share(hits.fragile)).toBeGreaterThan(1.5 * share(hits.sturdy));
    expect(
      plans(20)
        .flat()
        .some(({ settle }) => !settle),
    ).toBe(true);
  });

  test.each([
    [[move("start", 1)]],
    [[move("kill", 1), move("kill", 1)]],
    [[move("kill", 1), move("pause", 1)]],
    [[move("isolate", 1), move("stop", 1)]],
    [[move("wipe", 1), move("powerLoss", 2)]],
    [[move("kill", 2, 3), move("dropPackets", 1)]],
  ])("%j cannot be played", (moves) => {
    expect(isPlayable(moves, terrain)).toBe(false);
  });
});

describe("the shrinker", () => {
  test("keeps just the move that matters, tries only playable plans, and tries none twice", async () => {
    const property = fc.asyncProperty(fc.nat(), async (seed) => {
      const moves = generateMoves(seed, 1, DEFAULT_FAULTS, terrain);
      const [{ kind, nodes }] = moves;
      const tried = [];
      const fails = (plan) => plan.some((it) => it.kind === kind && it.nodes.includes(nodes[0]));
      const shrunk = await shrink(moves, terrain, async (plan) => {
        tried.push(plan);
        return fails(plan);
      });
      expect(shrunk).toMatchObject({ finished: true, moves: [{ kind, nodes: [nodes[0]], settle: true }] });
      expect(tried.every((plan) => isPlayable(plan, terrain))).toBe(true);
      expect(new Set(tried.map((plan) => JSON.stringify(plan))).size).toBe(tried.length);
    });
    await fc.assert(property, SEEDED);
  });

  test("keeps two moves that are needed together", async () => {
    const moves = [move("pause", 2, 3), move("isolate", 2), move("powerLoss", 1), move("resume", 3)];
    const needsBoth = async (plan) =>
      plan.some(({ kind, nodes }) => kind === "pause" && nodes.length === 2) &&
      plan.some(({ kind }) => kind === "powerLoss");
    expect((await shrink(moves, terrain, needsBoth)).moves).toEqual([moves[0], moves[2]]);
  });

  test("returns its best so far when the budget ends", async () => {
    const answers = [true, undefined];
    const moves = [move("kill", 1), move("kill", 2), move("kill", 3), move("start", 1)];
    expect(await shrink(moves, terrain, async () => answers.shift())).toEqual({
      moves: moves.slice(0, 2),
      finished: false,
    });
  });
});

test.each([
  [["--replication-factor", "3"], /Give --acks/],
  [["--replication-factor", "3", "--acks", "0"], /acknowledges nothing/],
  [["--faults", "kill,meteor"], /"meteor" is not one of/],
  [["--replication-factor", "1", "--acks", "1", "--faults", "dropPackets"], /can be applied/],
  [["--budget", "5"], /like 90s/],
])("explore %j exits 3", async (args, message) => {
  expect(await cli(["explore", ...args])).toMatchObject({ code: 3, stderr: expect.stringMatching(message) });
});

describe("pursuing a finding", () => {
  const losing = (count) => ({
    sound: true,
    violations: [],
    losses: count > 0 ? [{ cause: "unreplicated-write", count }] : [],
  });
  async function pursued(firstLoss, lossOf) {
    const moves = [move("pause", 1), move("isolate", 2)];
    const first = { symptom: "loss (unreplicated-write)", moves, result: losing(firstLoss), reruns: 0, reproduced: 0 };
    let lead = first;
    await pursue(first, terrain, { run: async (_, plan) => losing(lossOf(plan)) }, (latest) => {
      lead = latest;
    });
    return lead;
  }

  test("does not trade a plain loss for a shorter plan that loses one record", async () => {
    const lead = await pursued(40, ([{ kind }]) => (kind === "pause" ? 1 : 40));
    expect([lead.moves, lead.reproduced, firmness(lead)]).toEqual([[move("isolate", 2)], 3, 1]);
  });

  test("keeps a race that does not come back, unshrunk, and asks for a firmer finding", async () => {
    const lead = await pursued(1, () => 0);
    expect([lead.moves.length, lead.reruns, firmness(lead)]).toEqual([2, 1, 0]);
  });
});
