#!/usr/bin/env node
import { EXIT_CODES } from "../model/status.ts";
import type { Context } from "./context.ts";
import { main, reportFailure } from "./main.ts";

// npm passes a terminal's Ctrl-C on to its child, so one key press can arrive twice.
const REPEATED_SIGNAL_MS = 1000;

const { env, stdout, stderr } = process;
// Clients raise thousands of errors while brokers are down, and nobody reads their stacks.
if (!env.KAFKA_CHAOS_DEBUG) Error.stackTraceLimit = 0;

const interrupt = new AbortController();
const context: Context = {
  args: process.argv.slice(2),
  cwd: process.cwd(),
  env,
  get stdin() {
    return process.stdin;
  },
  stdout,
  stderr,
  color: !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb"),
  signal: interrupt.signal,
  exitCode: 0,
};

let interruptedAt: number | undefined;
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    interruptedAt ??= performance.now();
    if (performance.now() - interruptedAt > REPEATED_SIGNAL_MS) process.exit(EXIT_CODES.interrupted);
    interrupt.abort();
  });
}

// A closed pipe, as after `| head`, must not stop a run before it has cleaned up.
for (const stream of [stdout, stderr]) stream.on("error", () => {});
// Past a limit on file size, the write fails and is reported. Unhandled, a library would let the signal end the process.
process.on("SIGXFSZ", () => {});

// Node's own exit code for a crash is 1, which would read as a finding.
process.on("uncaughtException", (error) => process.exit(reportFailure(error, context)));

process.exitCode = EXIT_CODES.error;
const exitCode = await main(context);
await Promise.all([stdout, stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))));
process.exit(exitCode);
