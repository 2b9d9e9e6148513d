import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type Docker from "dockerode";
import { GenericContainer, getContainerRuntimeClient, Wait } from "testcontainers";
import { HarnessError } from "../model/errors.ts";
import { type Engine, LOOPBACK } from "./connect.ts";
import type { Group } from "./labels.ts";
import { execIn } from "./output.ts";

export interface ToolboxSpec {
  image: string;
  name: string;
  /** Its network has the group's name. */
  group: Group;
  ports: number[];
  volumePath: string;
  /** Makes the volume a tmpfs of this size, which can be filled. */
  volumeBytes?: number | undefined;
}

/** Holds a node's address, ports, packet rules and disk, so that they outlive the node's process. */
export interface Toolbox {
  container: Docker.Container;
  ip: string;
  hostPort(port: number): number;
  /** Runs a bash script. Values go in `args`, never into its text. */
  run(script: string, ...args: string[]): Promise<string>;
  stream<T>(script: string, args: string[], read: (stdout: Readable) => Promise<T>): Promise<T>;
  release(): void;
}

class ToolboxContainer extends GenericContainer {
  constructor(engine: Engine, { image, name, group, ports, volumePath, volumeBytes }: ToolboxSpec) {
    super(image);
    // Testcontainers would put a company's registry prefix before the name, but this image is built locally.
    Object.assign(this.imageName, { string: image });
    this.createOpts.Image = image;
    this.withName(name)
      .withLabels(group.labels)
      .withNetworkMode(group.name)
      .withExposedPorts(...ports)
      .withAddedCapabilities("NET_ADMIN")
      .withCommand(group.keep ? ["sleep", "infinity"] : ["cat"])
      .withWaitStrategy(Wait.forAll([]))
      .withAutoCleanup(false);
    Object.assign(this.createOpts, { OpenStdin: true, StdinOnce: true });

    const binding = { HostIp: engine.address === LOOPBACK ? LOOPBACK : "0.0.0.0", HostPort: "0" };
    const tmpfs = volumeBytes ? { type: "tmpfs", device: "tmpfs", o: `size=${volumeBytes}` } : {};
    const VolumeOptions = { Labels: group.labels, DriverConfig: { Name: "local", Options: tmpfs } };
    Object.assign(this.hostConfig, {
      PortBindings: Object.fromEntries(ports.map((port) => [`${port}/tcp`, [binding]])),
      Mounts: [{ Type: "volume", Source: name, Target: volumePath, VolumeOptions }],
      // Nodes know each other by address, so a name look-up should fail at once and stay inside.
      Dns: [LOOPBACK],
    });
  }
}

export async function startToolbox(engine: Engine, spec: ToolboxSpec): Promise<Toolbox> {
  await pointTestcontainersAt(engine);
  const started = await new ToolboxContainer(engine, spec).start();
  const container = engine.docker.getContainer(started.getId());
  // `cat` ends when this connection does, however the harness dies, and takes the node's process with it.
  const lease = await container.attach({ stream: true, stdin: true, hijack: true });
  lease.on("error", () => {});

  const stream: Toolbox["stream"] = (script, args, read) =>
    execIn(container, ["bash", "-euo", "pipefail", "-c", script, "toolbox", ...args], read);
  return {
    container,
    ip: started.getIpAddress(spec.group.name),
    hostPort: (port) => started.getMappedPort(port),
    run: (script, ...args) => stream(script, args, text),
    stream,
    release: () => lease.end(),
  };
}

let testcontainersEngineId: Promise<string> | undefined;

/** Testcontainers picks an engine once, from the environment, and moves on silently if that one fails. */
async function pointTestcontainersAt(engine: Engine): Promise<void> {
  const variables = { DOCKER_HOST: engine.dockerHost, TESTCONTAINERS_HOST_OVERRIDE: engine.address };
  testcontainersEngineId ??= withEnv(variables, async () => {
    const client = await getContainerRuntimeClient();
    return (await client.container.dockerode.info()).ID;
  });
  if ((await testcontainersEngineId) !== engine.id) {
    throw new HarnessError(
      `Testcontainers is using another engine than ${engine.dockerHost}.`,
      "Set DOCKER_HOST to the engine that you want, and remove tc.host from ~/.testcontainers.properties.",
    );
  }
}

async function withEnv<T>(variables: Record<string, string>, work: () => Promise<T>): Promise<T> {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
