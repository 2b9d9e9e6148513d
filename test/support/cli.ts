import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A folder holding `files`, removed when the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kafka-chaos-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Starts the built command, as a user would. */
export function startCli(args, { cwd = ROOT, env = {}, input = "" } = {}) {
  const child = spawn(process.execPath, [join(ROOT, "dist/cli/bin.js"), ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, GITHUB_STEP_SUMMARY: undefined, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const finished = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
  return { child, output, finished };
}

export function cli(args, options) {
  return startCli(args, options).finished;
}
