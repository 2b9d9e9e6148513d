import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { FAMILY_VARIABLE, type Family, isFamilyFrozen, killFamily, signalFamily } from "../apps/family.ts";
import { assertSignals } from "../apps/process.ts";
import { Warden } from "../apps/warden.ts";
import type { ClientProcess } from "./client-process.ts";

/** Starts a user's command on this machine. Signals also reach what a wrapper script has started. */
export function launchClientOnHost([program = "", ...args]: string[], properties: string): ClientProcess {
  assertSignals("client");
  const folder = mkdtempSync(join(tmpdir(), "kafka-chaos-"));
  const path = join(folder, "producer.properties");
  writeFileSync(path, properties);

  const mark = randomUUID();
  const child = spawn(program, [...args, "--producer.config", path], {
    env: { ...process.env, [FAMILY_VARIABLE]: mark },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const family: Family = { mark, leader: child.pid };
  let isGone = false;
  const signal: ClientProcess["signal"] = async (name) => {
    if (!isGone) signalFamily(family, name);
  };

  const exited = new Promise<string>((resolve) => {
    const warden = new Warden((error) => {
      resolve(`was killed. ${messageOf(error)}`);
      void signal("SIGKILL");
    });
    warden.watch(family);
    child.on("error", (error) => resolve(`could not be started: ${messageOf(error)}`));
    child.on("exit", (code, signal) => resolve(code === null ? `was ended by ${signal}` : `exited with code ${code}`));
    // A wrapper script may exit while its program is still printing.
    child.on("close", async () => {
      await killFamily(family);
      isGone = true;
      warden.release(family);
      warden.close();
    });
  }).finally(() => rmSync(folder, { recursive: true, force: true }));
  const isFrozen = async () => !isGone && isFamilyFrozen(family);
  return { stdout: child.stdout, stderr: child.stderr, exited, signal, isFrozen };
}
