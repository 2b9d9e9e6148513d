import { createInterface } from "node:readline";
import type { Cluster } from "../../cluster/cluster.ts";
import { lastWords } from "../../cluster/java.ts";
import { ensurePulled } from "../../docker/images.ts";
import type { SetupProgress } from "../../docker/progress.ts";
import { HarnessError } from "../../model/errors.ts";
import { clientName, isCommand, isJava, named, type ProducerPlan } from "../../model/plan.ts";
import { reachFromContainers } from "../../recorder/reach.ts";
import { type Obstacle, TIMED_OUT, waitUntil, within } from "../../wait.ts";
import { freeze } from "../apps/process.ts";
import { isBeyondWrites, isFailedAttempt } from "../attempts.ts";
import type { Client, ClientContext } from "../client.ts";
import { type ClientProcess, discard, endProcess } from "./client-process.ts";
import { keysCovering } from "./keys.ts";
import { launch, runsInContainer } from "./launch.ts";
import type { Transcript } from "./transcript.ts";
import { Transcripts } from "./transcripts.ts";

/** Above the 30 s that Java and librdkafka wait for a request by default. */
const SILENCE_LIMIT_MS = 45_000;
const FIRST_WRITE_MS = 30_000;
const MAX_LINE_CHARACTERS = 1 << 20;
const STDERR_CHARACTERS = 8000;
/** Some clients take -1 for "no limit", and some for "none". */
const ENDLESS_MESSAGES = "2000000000";

/** A producer in another process, which reports its own writes in the protocol of Kafka's tool of this name. */
export class VerifiableProducer implements Client {
  readonly name: string;
  readonly label: string;
  readonly #plan: ProducerPlan;
  readonly #cluster: Cluster;
  readonly #progress: SetupProgress;
  readonly #flags: string[];
  readonly #transcripts: Transcripts;
  #process: Promise<ClientProcess> | undefined;
  #finished: Promise<void> = Promise.resolve();
  #stderr = "";
  #state: "running" | "draining" | "down" | "closed" = "running";

  static async open(
    plan: ProducerPlan,
    index: number,
    context: ClientContext,
    cluster: Cluster,
    progress: SetupProgress,
  ): Promise<VerifiableProducer> {
    const partitions = named(context.topics, plan.topic).replicas.length;
    // Without keys, the Java client stays on one partition until it has sent a batch's worth.
    const homes = isJava(plan.client) && partitions > 1 ? keysCovering(partitions) : undefined;
    const transcripts = new Transcripts(plan, index, context, homes);
    const { bootstrapServers } = await context.recorder.open(
      { client: plan.name, instance: 1 },
      {
        subscriber: transcripts,
        keeps: (event) => isBeyondWrites(event) || (plan.retries > 0 && isFailedAttempt(event)),
        ...(runsInContainer(plan) && { reach: await reachFromContainers(cluster.engine, cluster.group.name) }),
      },
    );
    const flags = [
      ...["--topic", plan.topic, "--acks", plan.acks === "all" ? "-1" : String(plan.acks)],
      ...["--throughput", String(plan.rate), "--max-messages", ENDLESS_MESSAGES],
      ...(homes ? ["--repeating-keys", String(homes.length)] : []),
      ...["--bootstrap-server", bootstrapServers.join()],
    ];
    return new VerifiableProducer(plan, flags, transcripts, cluster, progress);
  }

  private constructor(
    plan: ProducerPlan,
    flags: string[],
    transcripts: Transcripts,
    cluster: Cluster,
    progress: SetupProgress,
  ) {
    this.name = plan.name;
    this.label = `producer ${plan.name}`;
    this.#plan = plan;
    this.#flags = flags;
    this.#transcripts = transcripts;
    this.#cluster = cluster;
    this.#progress = progress;
  }

  get #transcript(): Transcript {
    return this.#transcripts.current;
  }

  obstacleToSteps(): Obstacle {
    const [partition] = this.#transcript.unanswered;
    return partition === undefined ? undefined : `could not write to partition ${partition}, or never chose it,`;
  }

  /** Fetches its image, if it has one, before any deadline of the client's own begins. */
  async prepare(): Promise<undefined> {
    const { client } = this.#plan;
    if (isCommand(client) && client.image) await ensurePulled(this.#cluster.engine, client.image, this.#progress);
  }

  async run(): Promise<void> {
    const isFirst = !this.#process;
    if (!isFirst) this.#transcripts.beginNext();
    this.#state = "running";
    const flags = [...this.#flags, "--value-prefix", String(this.#transcripts.prefix)];
    this.#process = launch(this.#plan, flags, this.#cluster, this.#progress);
    this.#finished = this.#process.then((client) => this.#follow(client));
    // A later run may begin in the middle of a fault.
    await Promise.all([this.#finished, isFirst && this.#expectFirstWrite()]);
  }

  async end(how: "kill" | "stop"): Promise<string> {
    this.#state = "down";
    const proof = await endProcess(await this.#started, how);
    await this.#finished;
    return proof;
  }

  async pause(): Promise<string> {
    return freeze(await this.#started, this.label);
  }

  async resume(): Promise<void> {
    await (await this.#started).signal("SIGCONT");
  }

  get #started(): Promise<ClientProcess> {
    return this.#process ?? Promise.reject(this.#failure("was never started"));
  }

  async #expectFirstWrite(): Promise<void> {
    // One that brokers refuse from the start may rightly retry for minutes before it reports anything.
    const isAtWork = () => this.#transcript.outcomes > 0 || this.#transcript.unanswered.size === 0;
    const isSilent = () => (isAtWork() || this.#isIn("closed") ? undefined : "silent");
    if (await waitUntil(isSilent, { timeoutMs: FIRST_WRITE_MS }))
      throw this.#failure("hangs: it has reported no write");
  }

  async drain(): Promise<void> {
    // One that fell silent long ago has been through nothing, however politely it would exit.
    const heardBefore = this.#transcript.outcomes;
    const isSilent = () => (this.#transcript.outcomes > heardBefore ? undefined : "silent");
    const deadline = {
      timeoutMs: Math.max(SILENCE_LIMIT_MS, 1.5 * this.#plan.timeoutMs),
      signal: this.#progress.signal,
    };
    if (await waitUntil(isSilent, deadline))
      throw this.#failure("hangs: it reported no write after the cluster had healed");

    this.#state = "draining";
    await (await this.#started).signal("SIGTERM");
    const ending = await within(this.#finished, deadline.timeoutMs, deadline.signal);
    if (ending === TIMED_OUT) throw this.#failure("hangs: it did not exit on SIGTERM");
  }

  close(): void {
    this.#state = "closed";
    this.#process?.then(discard, () => {});
  }

  async #follow(client: ClientProcess): Promise<void> {
    client.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_CHARACTERS);
    });
    if (this.#isIn("closed")) return discard(client);

    await this.#readLines(client);
    const ending = await client.exited;
    if (this.#isIn("closed")) return;
    if (this.#isIn("down")) return this.#transcript.close();
    if (!this.#isIn("draining")) throw this.#failure(`stopped early: it ${ending}`);
    if (!this.#transcript.hasShutDown) throw this.#failure(`${ending} without printing shutdown_complete`);
    this.#transcript.close();
  }

  #readLines({ stdout }: ClientProcess): Promise<void> {
    return new Promise((resolve, reject) => {
      let sinceLineEnd = 0;
      stdout.on("data", (chunk: Buffer) => {
        sinceLineEnd = chunk.includes("\n") ? 0 : sinceLineEnd + chunk.length;
        if (sinceLineEnd > MAX_LINE_CHARACTERS) reject(this.#failure("printed a line with no end"));
      });
      stdout.on("close", resolve);
      createInterface({ input: stdout })
        .on("close", resolve)
        .on("line", (line) => {
          try {
            const complaint = this.#transcript.add(line);
            // A kill can cut its last line short.
            if (complaint && !this.#isIn("down"))
              reject(this.#failure(`${complaint}: ${JSON.stringify(line.slice(0, 200))}`));
          } catch (error) {
            reject(error);
          }
        });
    });
  }

  #isIn(state: "draining" | "down" | "closed"): boolean {
    return this.#state === state;
  }

  #failure(what: string): HarnessError {
    const words = lastWords(this.#stderr);
    const message = `The ${clientName(this.#plan.client)} client of ${this.label} ${what}`;
    return new HarnessError(words ? `${message}\n${words}` : message, "docs/clients.md says what a client must do.");
  }
}
