import { spawn } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { assertSignals } from "../../../src/workload/apps/process.ts";
import { ROOT } from "../../support/cli.ts";
import { BROOD, eventually, stateOf, supervised } from "./support.ts";

const GONE = Array(4).fill("gone");

test("an app is told where Kafka is, and which instance it is", async () => {
  const script = "echo said $KAFKA_BOOTSTRAP_SERVERS $OWN; echo said $OWN; echo said ${instance}-${PYTHONUNBUFFERED}";
  const { said } = await supervised(script, { env: { OWN: "kafka://${bootstrap}" } });
  expect(await said(3)).toEqual(["127.0.0.1:1,127.0.0.1:2", "kafka://127.0.0.1:1,127.0.0.1:2", "1-1"]);
});

test("pause, resume and kill reach every child, also those that left the process group", async () => {
  const { instance, events, crashes, said } = await supervised(BROOD);
  const pids = await said(4);
  await instance.pause();
  expect(pids.map(stateOf)).toEqual(["T", "T", "T", "T"]);
  await instance.resume();
  await eventually(() => expect(pids.map(stateOf)).toEqual(["S", "S", "S", "S"]));
  await instance.pause();
  expect(await instance.kill()).toBe("the process was ended by SIGKILL");
  expect(pids.map(stateOf)).toEqual(GONE);
  expect([events.at(-1).by, crashes]).toEqual(["step", []]);
});

test("a stop waits for the program behind a wrapper script, also a paused one, and gets its last line", async () => {
  const program = `trap 'sleep 0.3; printf "said flushed"; exit' TERM; echo said up; while :; do sleep 0.05; done`;
  const { instance, events, said } = await supervised('sh -c "$PROGRAM"; true', { env: { PROGRAM: program } });
  await said(1);
  await instance.pause();
  await instance.stop("harness");
  expect(await said(0)).toEqual(["up", "flushed"]);
  expect(events.at(-1)).toEqual({
    type: "app-exit",
    client: "shop",
    instance: 1,
    by: "harness",
    how: "was ended by SIGTERM",
  });
});

test("one that ignores SIGTERM is killed after the grace period", async () => {
  const { instance, events, said } = await supervised("trap '' TERM; echo said $$; sleep 600", {}, { graceMs: 200 });
  const [pid] = await said(1);
  await instance.stop();
  expect(stateOf(pid)).toBe("gone");
  expect(events.at(-1)).toMatchObject({ forced: true, how: "ignored SIGTERM for 0.2s, and was killed" });
});

test("a crash is reported with the end of the output, and leaves no child behind", async () => {
  const { crashes, said } = await supervised("sleep 600 & echo said $! >&2; echo no database >&2; exit 3");
  await eventually(() => expect(crashes).toHaveLength(1));
  const [pid] = await said(1);
  expect(crashes).toEqual([`app shop exited with code 3. Its output ended with:\n  said ${pid}\n  no database`]);
  expect(stateOf(pid)).toBe("gone");
});

test("an exit with code 0 is no crash", async () => {
  const { instance, crashes } = await supervised("true");
  await eventually(() => expect(instance.hasFinished).toBe(true));
  expect(crashes).toEqual([]);
});

test.each([
  ["exit 1", 2, "2 runs in a row have neither written nor read"],
  ["echo said working; exit 1", 4, "has used up its 3 restarts"],
])("onExit: restart gives up on `%s`", async (script, runs, reason) => {
  const { events, crashes } = await supervised(script, { onExit: "restart" }, { idleRuns: 2, restarts: 3 });
  await eventually(() => expect(crashes).toEqual([expect.stringContaining(reason)]));
  expect(events.filter(({ type }) => type === "app-start")).toHaveLength(runs);
});

test("a step's kill calls off a restart that is due", async () => {
  const { instance } = await supervised("exit 1", { onExit: "restart" }, { restartDelayMs: 600_000 });
  await eventually(() => expect(instance.isRestarting).toBe(true));
  await instance.kill();
  expect([instance.state, instance.isRestarting]).toEqual(["down", false]);
});

test.each([
  [{ command: ["./no-such-program"] }, "./no-such-program was not found"],
  [{ cwd: "no-such-folder" }, "there is no folder"],
])("%j cannot be started", async (app, reason) => {
  await expect(supervised("true", app)).rejects.toThrow(`app shop could not be started: ${reason}`);
});

test.each([
  ["app", `launchOnHost({ command, env: {} }, ".", new Warden(console.error))`],
  ["client", "launch({ client: { command } }, [])"],
])("nothing of a paused %s outlives kill -9 of the harness", async (_, launching) => {
  const built = (file) => JSON.stringify(pathToFileURL(join(ROOT, "dist/workload", file)).href);
  const program = `
    import { launchOnHost } from ${built("apps/host-process.js")};
    import { Warden } from ${built("apps/warden.js")};
    import { launch } from ${built("verifiable/launch.js")};
    const command = ["sh", "-c", process.argv[1]];
    const app = await ${launching};
    app.stdout.pipe(process.stdout);
    process.stdin.on("data", () => app.signal("SIGSTOP"));`;
  const harness = spawn(process.execPath, ["--input-type=module", "-e", program, BROOD]);
  onTestFinished(() => void harness.kill("SIGKILL"));
  let output = "";
  harness.stdout.on("data", (text) => {
    output += text;
  });
  await eventually(() => expect(output.match(/\d+/g)).toHaveLength(4));
  const pids = output.match(/\d+/g);
  harness.stdin.write("pause\n");
  await eventually(() => expect(pids.map(stateOf)).toEqual(["T", "T", "T", "T"]));
  harness.kill("SIGKILL");
  await eventually(() => expect(pids.map(stateOf)).toEqual(GONE));
});

test("on Windows, where any signal kills at once, no command is started", () => {
  expect(() => assertSignals("client", "win32")).toThrow("Windows has no signals");
  expect(() => assertSignals("client", "darwin")).not.toThrow();
});
