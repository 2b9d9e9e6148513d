import type { Cluster } from "../../cluster/cluster.ts";
import { NODE_FOLDER, toProperties } from "../../cluster/config.ts";
import { javaContainer, lastWords } from "../../cluster/java.ts";
import { clientArguments, imageOfClient } from "../../cluster/java-clients.ts";
import type { SetupProgress } from "../../docker/progress.ts";
import { HarnessError } from "../../model/errors.ts";
import { type Config, type ConsumerPlan, clientName } from "../../model/plan.ts";
import type { WireEventBody } from "../../model/wire.ts";
import { reachFromContainers } from "../../recorder/reach.ts";
import type { Obstacle } from "../../wait.ts";
import { freeze } from "../apps/process.ts";
import type { Client, ClientContext } from "../client.ts";
import { concernsOffsets, GroupMember } from "../group-member.ts";
import { type ClientProcess, discard, endProcess } from "./client-process.ts";
import { inContainer } from "./launch.ts";
import { Polls } from "./polls.ts";

const CONFIG_PATH = `${NODE_FOLDER}/consumer.properties`;
const STDERR_CHARACTERS = 8000;
const MAX_RESTARTS = 5;
/** Otherwise a JVM with no locale prints a question mark for each letter beyond ASCII. */
const PRINT_UTF_8 = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"];

export interface JavaMember {
  plan: ConsumerPlan;
  number: number;
  flags: string[];
  config: Config;
}

/** A group member in another process: Kafka's tool of this name. It is started again if Kafka makes it give up. */
export class VerifiableConsumer implements Client {
  readonly name: string;
  readonly label: string;
  readonly membership: GroupMember;
  readonly #client: string;
  readonly #polls: Polls;
  readonly #launch: () => Promise<ClientProcess>;
  #process: Promise<ClientProcess> | undefined;
  #running: Promise<void> = Promise.resolve();
  #stderr = "";
  #state: "running" | "down" | "closed" = "running";

  static async open(
    { plan, number, flags, config }: JavaMember,
    context: ClientContext,
    cluster: Cluster,
    progress: SetupProgress,
  ): Promise<VerifiableConsumer> {
    const member = new GroupMember(plan, number, context.history);
    const polls = new Polls(member, context.codec);
    const keeps = (event: WireEventBody) => {
      polls.observe(event);
      return concernsOffsets(event);
    };
    const reach = await reachFromContainers(cluster.engine, cluster.group.name);
    const { bootstrapServers } = await context.recorder.open(member.id, { keeps, reach });
    const image = await imageOfClient(cluster.engine, plan.client ?? "java", cluster.image, progress);
    const java = clientArguments(image, [
      ...[...PRINT_UTF_8, "org.apache.kafka.tools.VerifiableConsumer", ...flags],
      ...["--bootstrap-server", bootstrapServers.join(), "--consumer.config", CONFIG_PATH],
    ]);
    const launch = () =>
      inContainer(javaContainer(image.tunedId, java), { [CONFIG_PATH]: toProperties(config) }, cluster);
    return new VerifiableConsumer(plan, member, polls, launch);
  }

  constructor(plan: ConsumerPlan, member: GroupMember, polls: Polls, launch: () => Promise<ClientProcess>) {
    this.name = plan.name;
    this.label = `consumer ${member.name}`;
    this.membership = member;
    this.#client = clientName(plan.client ?? "java");
    this.#polls = polls;
    this.#launch = launch;
  }

  obstacleToSteps(): Obstacle {
    return this.membership.hasJoined ? undefined : "could not join its group";
  }

  run(): Promise<void> {
    this.#state = "running";
    this.membership.hasJoined = false;
    this.#running = this.#keepMember();
    return this.#running;
  }

  async end(how: "kill" | "stop"): Promise<string> {
    this.#state = "down";
    const proof = await endProcess(await this.#started, how);
    await this.#running;
    return proof;
  }

  async pause(): Promise<string> {
    return freeze(await this.#started, this.label);
  }

  async resume(): Promise<void> {
    await (await this.#started).signal("SIGCONT");
  }

  close(): void {
    this.#state = "closed";
    this.#process?.then(discard, () => {});
  }

  get #started(): Promise<ClientProcess> {
    return this.#process ?? Promise.reject(this.#failure("was never started"));
  }

  async #keepMember(): Promise<void> {
    for (let restarts = 0; this.#state === "running"; restarts++) {
      this.#process = this.#launch();
      const ending = await this.#follow(await this.#process);
      if (this.#state === "running" && (!this.membership.hasJoined || restarts >= MAX_RESTARTS))
        throw this.#failure(`stopped early: it ${ending}`);
    }
  }

  /** Returns how it ended. */
  async #follow(client: ClientProcess): Promise<string> {
    client.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_CHARACTERS);
    });
    await forEachLine(client.stdout, (line) => {
      const complaint = this.#state === "closed" ? undefined : this.#polls.add(line);
      if (complaint) throw this.#failure(`${complaint}: ${JSON.stringify(line.slice(0, 200))}`);
    });
    if (this.#state !== "closed") this.#polls.flush();
    this.membership.lose();
    return client.exited;
  }

  #failure(what: string): HarnessError {
    const message = [`The ${this.#client} client of ${this.label} ${what}`, lastWords(this.#stderr)];
    return new HarnessError(message.filter(Boolean).join("\n"), "Check the consumer's config.");
  }
}

/** A last line with no end was cut short by a kill, and is left out. */
function forEachLine(output: ClientProcess["stdout"], take: (line: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let unfinished = "";
    if (output.destroyed) resolve();
    output.setEncoding("utf8").on("close", resolve);
    output.on("data", (text: string) => {
      const [first = "", ...rest] = text.split("\n");
      const lines = [unfinished + first, ...rest];
      unfinished = lines.pop() ?? "";
      try {
        for (const line of lines) take(line);
      } catch (error) {
        reject(error);
      }
    });
  });
}
