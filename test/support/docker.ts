import { readFileSync } from "node:fs";
import { join } from "node:path";
import Docker from "dockerode";
import { expect, vi } from "vitest";
import { cli, scratch, startCli } from "./cli.ts";

/** The engine and the broker image that a run would use. */
export async function engine() {
  const { dockerHost, brokerImage, toolboxImage, embedded } = JSON.parse((await cli(["doctor", "--json"])).stdout);
  const { hostname, port, pathname } = new URL(dockerHost);
  const docker = new Docker(hostname ? { host: hostname, port } : { socketPath: pathname });
  return { docker, dockerHost, brokerImage, toolboxImage, embedded };
}

/** Starts `run` on a scenario's text, in a folder of its own. */
export function startRun(scenario, args = [], options = {}) {
  const cwd = scratch({ "scenario.yaml": scenario });
  const folder = join(cwd, "out");
  const run = startCli(["run", "scenario.yaml", "--output", "out", ...args], { cwd, ...options });
  const result = () => JSON.parse(readFileSync(join(folder, "result.json"), "utf8"));
  const printed = (text) => vi.waitFor(() => expect(run.output.stdout).toContain(text), { timeout: 120_000 });
  return { ...run, folder, result, printed };
}

export async function runText(scenario, args = [], options = {}) {
  const run = startRun(scenario, args, options);
  const outcome = await run.finished;
  return { ...outcome, folder: run.folder, scenario: run.result().scenarios[0] };
}

/** The containers, networks and volumes of the run with this process id. */
export async function resourcesOf(docker, pid) {
  const filters = { label: ["kafka-chaos.owner"] };
  const isOwn = ({ Labels }) => Labels["kafka-chaos.owner"].endsWith(`:${pid}`);
  return {
    containers: (await docker.listContainers({ all: true, filters })).filter(isOwn),
    networks: (await docker.listNetworks({ filters })).filter(isOwn),
    volumes: ((await docker.listVolumes({ filters })).Volumes ?? []).filter(isOwn),
  };
}

export const NOTHING = { containers: [], networks: [], volumes: [] };

/** The smallest cluster, for tests that are about the harness and not about replication. */
export const ONE_NODE = `
cluster: { brokers: 1, controllers: combined }
topics: { orders: { replicationFactor: 1 } }
producers: { safe: { topic: orders } }
`;
