import type Docker from "dockerode";
import type { Cluster } from "../../cluster/cluster.ts";
import { NODE_FOLDER, toProperties } from "../../cluster/config.ts";
import { javaContainer, loggingFiles } from "../../cluster/java.ts";
import { clientArguments, imageOfClient } from "../../cluster/java-clients.ts";
import { copyIn, type Files } from "../../docker/files.ts";
import { demultiplex, exitCodeOf } from "../../docker/output.ts";
import type { SetupProgress } from "../../docker/progress.ts";
import { ExplainedError, HarnessError, messageOf } from "../../model/errors.ts";
import { isCommand, isJava, type ProducerPlan } from "../../model/plan.ts";
import { librdkafkaProgram } from "../librdkafka.ts";
import type { ClientProcess } from "./client-process.ts";
import { launchClientOnHost } from "./host-client.ts";

const CONFIG_PATH = `${NODE_FOLDER}/producer.properties`;

/** Sends a signal to each process of a container, which its control group tells, and prints the state that each was in. */
const SIGNAL_EACH = `for folder in /proc/[0-9]*; do
  if [[ $(< "$folder/cgroup") == *"$1"* ]] && read -r line < "$folder/stat" && kill -s "$2" "\${folder##*/}"; then
    line=\${line##*) }; printf %s "\${line:0:1}"
  fi
done 2>/dev/null || true`;

export function runsInContainer({ client }: ProducerPlan): boolean {
  return !isCommand(client) || client.image !== undefined;
}

/** Starts a self-reporting client. `flags` are its own, and this adds where its config is. */
export async function launch(
  plan: ProducerPlan,
  flags: string[],
  cluster: Cluster,
  progress: SetupProgress,
): Promise<ClientProcess> {
  const { client, config = {}, retries } = plan;
  if (isCommand(client) && !runsInContainer(plan)) {
    return launchClientOnHost([...client.command, ...flags], toProperties(config));
  }

  const args = [...flags, "--producer.config", CONFIG_PATH];
  if (isCommand(client)) {
    const options = { Image: client.image, Entrypoint: client.command, Cmd: args };
    return inContainer(options, { [CONFIG_PATH]: toProperties(config) }, cluster);
  }
  if (!isJava(client)) {
    const { options, files } = await librdkafkaProgram(cluster.engine, "verifiable_producer.py", args, progress);
    return inContainer(options, { ...files, [CONFIG_PATH]: JSON.stringify(config) }, cluster);
  }
  const image = await imageOfClient(cluster.engine, client, cluster.image, progress);
  const java = clientArguments(image, ["org.apache.kafka.tools.VerifiableProducer", ...args]);
  // VerifiableProducer turns retries off, and with them idempotence. Its config file has the last word.
  return inContainer(
    javaContainer(image.tunedId, java),
    { [CONFIG_PATH]: toProperties({ retries: String(retries), ...config }) },
    cluster,
  );
}

export async function inContainer(
  options: Docker.ContainerCreateOptions,
  files: Files,
  cluster: Cluster,
): Promise<ClientProcess> {
  const { engine, group } = cluster;
  const { toolbox } = cluster.node(1);
  const container = await engine.docker.createContainer({
    ...options,
    Labels: group.labels,
    // In a toolbox's process namespace, it ends with the harness as the brokers do.
    HostConfig: {
      NetworkMode: group.name,
      PidMode: `container:${toolbox.container.id}`,
      Dns: ["127.0.0.1"],
    },
  });
  await copyIn(container, { ...loggingFiles("WARN", "err"), ...files });
  const output = demultiplex(container, await container.attach({ stream: true, stdout: true, stderr: true }));
  const stdin = options.OpenStdin && (await container.attach({ stream: true, stdin: true, hijack: true }));
  if (stdin) stdin.on("error", () => {}).resume();
  await container.start().catch((cause) => {
    if (cause instanceof ExplainedError) throw cause;
    const message = `The client in ${options.Image} could not be started: ${messageOf(cause)}`;
    throw new HarnessError(message, "Check that the image has the program that the command names.", { cause });
  });
  const exited = exitCodeOf(container).then(
    (code) => `exited with code ${code}`,
    (error) => `was lost: ${messageOf(error)}`,
  );
  exited.then(() => container.remove({ force: true, v: true })).catch(() => {});
  return {
    ...output,
    ...(stdin && { stdin }),
    exited,
    async signal(signal) {
      // Docker signals only the main process, which is enough to end it.
      if (signal === "SIGSTOP" || signal === "SIGCONT") await toolbox.run(SIGNAL_EACH, container.id, signal);
      else await container.kill({ signal }).catch(() => {});
    },
    isFrozen: async () => /^Z*T[TZ]*$/.test(await toolbox.run(SIGNAL_EACH, container.id, "0")),
  };
}
