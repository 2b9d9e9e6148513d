import type { Readable } from "node:stream";
import { HarnessError } from "../../model/errors.ts";
import { TIMED_OUT, within } from "../../wait.ts";
import { type AppProcess, GRACE_MS, SIGNAL_TIMEOUT_MS } from "../apps/process.ts";

export interface ClientProcess extends Pick<AppProcess, "signal" | "isFrozen"> {
  /** Only if it was asked for. */
  stdin?: NodeJS.WritableStream;
  stdout: Readable;
  stderr: Readable;
  /** How it ended, in words. */
  exited: Promise<string>;
}

/** Kills it, and reads no more of what it has printed. */
export function discard({ signal, stdout }: ClientProcess): void {
  void signal("SIGKILL");
  stdout.destroy();
}

/** For a step. Returns the proof. */
export async function endProcess({ signal, exited }: ClientProcess, how: "kill" | "stop"): Promise<string> {
  if (how === "stop") await signal("SIGTERM");
  if (how === "kill" || (await within(exited, GRACE_MS)) === TIMED_OUT) await signal("SIGKILL");
  const ending = await within(exited, SIGNAL_TIMEOUT_MS);
  if (ending === TIMED_OUT) throw new HarnessError("A client did not die of SIGKILL.");
  return `the process ${ending}`;
}
