import { PassThrough, type Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { promisify } from "node:util";
import type Docker from "dockerode";
import { HarnessError } from "../model/errors.ts";
import { TIMED_OUT, within } from "../wait.ts";

const EXEC_TIMEOUT_MS = 60_000;
const FRAME_HEADER_BYTES = 8;

/** All that a container has printed, over all its starts. */
export async function logsOf(container: Docker.Container): Promise<string> {
  const framed = await container.logs({ stdout: true, stderr: true });
  const chunks: Buffer[] = [];
  for (let at = 0; at + FRAME_HEADER_BYTES <= framed.length; ) {
    const end = at + FRAME_HEADER_BYTES + framed.readUInt32BE(at + 4);
    chunks.push(framed.subarray(at + FRAME_HEADER_BYTES, end));
    at = end;
  }
  return Buffer.concat(chunks).toString();
}

/** Waits for a container to exit. Unlike dockerode's own `wait`, it rejects if the connection is cut meanwhile. */
export async function exitCodeOf({ id, modem }: Docker.Container): Promise<number> {
  const request = { path: `/containers/${id}/wait?`, method: "POST", isStream: true, statusCodes: { 200: true } };
  const answer = await promisify(modem.dial).call(modem, request);
  return ((await json(answer as Readable)) as { StatusCode: number }).StatusCode;
}

export function demultiplex(container: Docker.Container, framed: NodeJS.ReadableStream) {
  const stdout = new PassThrough();
  const stderr = new PassThrough();
  container.modem.demuxStream(framed, stdout, stderr);
  const end = () => {
    stdout.end();
    stderr.end();
  };
  framed.once("end", end).once("close", end).on("error", end);
  return { stdout, stderr };
}

/** Runs a command in a container and hands its output to `read`. Throws unless it exits with 0. */
export async function execIn<T>(
  container: Docker.Container,
  command: string[],
  read: (stdout: Readable) => Promise<T>,
): Promise<T> {
  const exec = await container.exec({ Cmd: command, AttachStdout: true, AttachStderr: true });
  const stream = await exec.start({});
  const { stdout, stderr } = demultiplex(container, stream);
  const output = await within(Promise.all([read(stdout), text(stderr)]), EXEC_TIMEOUT_MS).finally(() =>
    stream.destroy(),
  );
  if (output === TIMED_OUT) throw new HarnessError(`A command in a container did not end: ${command.join(" ")}`);
  const [result, complaint] = output;
  if ((await exec.inspect()).ExitCode) throw new HarnessError(`A command in a container failed: ${complaint.trim()}`);
  return result;
}
