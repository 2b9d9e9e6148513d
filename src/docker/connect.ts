import { readFileSync } from "node:fs";
import { join } from "node:path";
import Docker from "dockerode";
import { HarnessError } from "../model/errors.ts";
import { TIMED_OUT, within } from "../wait.ts";

export const EMBEDDED_LABEL = "kafka-chaos.embedded=true";
const ANSWER_TIMEOUT_MS = 10_000;
const CALL_TIMEOUT_MS = 60_000;
const CONNECTION_ERRORS = ["ECONNREFUSED", "ECONNRESET", "ENOENT", "EPIPE", "ETIMEDOUT", "EHOSTUNREACH"];

export interface Engine {
  docker: Docker;
  /** In the form of DOCKER_HOST. */
  dockerHost: string;
  id: string;
  version: string;
  embedded: boolean;
  /** Where its published ports are reached. */
  address: string;
}

export const LOOPBACK = "127.0.0.1";

/** Throws unless an engine answers at `dockerHost`. */
export async function connect(dockerHost: string): Promise<Engine> {
  const options = clientOptions(dockerHost);
  const docker = new Docker(options);
  const info = await within(docker.info(), ANSWER_TIMEOUT_MS);
  if (info === TIMED_OUT) throw new Error("no answer");
  guardCalls(docker, dockerHost);
  return {
    docker,
    dockerHost,
    id: info.ID,
    version: info.ServerVersion,
    embedded: info.Labels?.includes(EMBEDDED_LABEL) ?? false,
    address: options.host === undefined || options.host === "localhost" ? LOOPBACK : options.host,
  };
}

/** An engine that dies or freezes later must fail whichever call meets it, in the same words. */
function guardCalls({ modem }: Docker, dockerHost: string): void {
  const dial = modem.dial.bind(modem);
  const lost = (how: string) =>
    new HarnessError(`Docker stopped answering at ${dockerHost} (${how}).`, "Start its engine again, and rerun.");
  modem.dial = (options, callback = () => {}) => {
    const mayLast = options.isStream || /\/(stop|commit)\b/.test(options.path);
    const timer = mayLast ? undefined : setTimeout(() => callback(lost("timed out"), null), CALL_TIMEOUT_MS);
    dial(options, (error, answer) => {
      clearTimeout(timer);
      const { code = "" } = (error ?? {}) as NodeJS.ErrnoException;
      callback(CONNECTION_ERRORS.includes(code) ? lost(code) : error, answer);
    });
  };
}

function clientOptions(dockerHost: string): Docker.DockerOptions {
  const [, scheme, rest] = /^(\w+):\/\/(.+)$/.exec(dockerHost) ?? [];
  if (scheme === "unix" || scheme === "npipe") return { socketPath: rest };
  if (scheme !== "tcp" && scheme !== "http" && scheme !== "https") {
    throw new HarnessError("only unix://, npipe:// and tcp:// addresses are supported");
  }
  const { hostname, port } = new URL(dockerHost);
  const { DOCKER_TLS_VERIFY, DOCKER_CERT_PATH } = process.env;
  if (DOCKER_TLS_VERIFY !== "1" || !DOCKER_CERT_PATH) return { host: hostname, port: port || 2375 };
  const [ca, cert, key] = ["ca", "cert", "key"].map((name) => readFileSync(join(DOCKER_CERT_PATH, `${name}.pem`)));
  return { host: hostname, port: port || 2376, protocol: "https", ca, cert, key };
}

export function statusCodeOf(error: unknown): number | undefined {
  return (error as { statusCode?: number } | undefined)?.statusCode;
}

/** For `catch`: the thing is not there, which is no failure. */
export function ignoreMissing(error: unknown): undefined {
  if (statusCodeOf(error) !== 404) throw error;
  return undefined;
}
