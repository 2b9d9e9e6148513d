import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cli } from "../support/cli.ts";
import { engine, NOTHING, ONE_NODE, resourcesOf, runText, startRun } from "../support/docker.ts";

const WAITING = `${ONE_NODE}steps: [{ wait: 5m }]`;

function startWaiting(scenario = WAITING) {
  const run = startRun(scenario);
  onTestFinished(async () => {
    run.child.kill("SIGINT");
    await run.finished;
  });
  return run;
}

test("a run is left alone by clean and by another run, and Ctrl-C removes it and keeps its history", async () => {
  const { docker, dockerHost } = await engine();
  const run = startWaiting();
  await run.printed("step 1");
  const bystander = await docker.createVolume({ Name: `kafka-chaos-bystander-${run.child.pid}` });
  onTestFinished(() => docker.getVolume(bystander.name ?? bystander.Name).remove());

  expect((await cli(["clean"])).stdout).toContain("still using");
  expect((await runText(ONE_NODE)).code).toBe(0);
  const { containers } = await resourcesOf(docker, run.child.pid);
  expect(containers.map(({ State }) => State)).toEqual(["running", "running"]);
  const addresses = containers.flatMap(({ Ports }) => Ports.map(({ IP }) => IP));
  expect(new Set(addresses)).toEqual(new Set([dockerHost.startsWith("tcp") ? expect.any(String) : "127.0.0.1"]));

  run.child.kill("SIGINT");
  expect((await run.finished).code).toBe(130);
  expect(await resourcesOf(docker, run.child.pid)).toEqual(NOTHING);
  const [scenario] = run.result().scenarios;
  expect(scenario).toMatchObject({ status: "inconclusive", producers: { safe: { lost: null } } });
  expect(scenario.reasons[0]).toContain("interrupted");
  expect(readFileSync(join(run.folder, scenario.folder, "history.jsonl"), "utf8")).toContain('"type":"write"');
});

test("after kill -9 no broker runs on, not even a paused one, and clean removes the rest", async () => {
  const { docker } = await engine();
  const run = startWaiting(`${ONE_NODE}steps: [{ pause: 1, settle: false }, { wait: 5m }]`);
  await run.printed("step 2");
  run.child.kill("SIGKILL");
  await run.finished;

  const states = async () => (await resourcesOf(docker, run.child.pid)).containers.map(({ State }) => State);
  await vi.waitFor(async () => expect(await states()).toEqual(["exited", "exited"]), { timeout: 30_000 });
  expect(run.result().status).toBe("inconclusive");
  const checked = await cli(["check", run.folder]);
  expect([checked.code, checked.stdout]).toEqual([2, expect.stringContaining("cut off")]);

  expect((await cli(["clean"])).stdout).toContain("Removed 1 cluster");
  expect(await resourcesOf(docker, run.child.pid)).toEqual(NOTHING);
});

test("--keep leaves the cluster up until clean", async () => {
  const { docker } = await engine();
  const run = startRun(ONE_NODE, ["--keep"]);
  const { code, stdout } = await run.finished;
  expect([code, stdout]).toEqual([0, expect.stringContaining("Kafka is still up at")]);
  expect(JSON.parse((await cli(["doctor", "--json"])).stdout).clusters).toMatchObject([{ state: "kept" }]);
  expect((await resourcesOf(docker, run.child.pid)).containers.map(({ State }) => State)).toEqual([
    "running",
    "running",
  ]);

  await cli(["clean"]);
  expect(await resourcesOf(docker, run.child.pid)).toEqual(NOTHING);
});

test("a broker that is removed behind the run's back is never a pass", async () => {
  const { docker } = await engine();
  const run = startWaiting();
  await run.printed("step 1");
  const { containers } = await resourcesOf(docker, run.child.pid);
  await docker.getContainer(containers.find(({ Names }) => Names[0].endsWith("-kafka-1")).Id).remove({ force: true });

  expect((await run.finished).code).toBe(2);
  expect(run.result().scenarios[0].reasons[0]).toContain("broker 1 exited by itself");
  expect(await resourcesOf(docker, run.child.pid)).toEqual(NOTHING);
});
