import type { Engine } from "../docker/connect.ts";
import type { Progress } from "../docker/progress.ts";
import { deleteTopics, electLeaders } from "../kafka/admin.ts";
import type { Audience } from "../kafka/observer.ts";
import { OFFSETS_TOPIC } from "../model/partition.ts";
import type { Plan } from "../model/plan.ts";
import { Cluster } from "./cluster.ts";
import type { BrokerImage } from "./image.ts";
import { askController } from "./topics.ts";

/** Nodes' logs and the metadata log grow with each scenario, and a night's search must not slow down. */
const MAX_USES = 50;

export interface PoolOptions {
  /** Leave the cluster up after its scenario. */
  keep?: boolean | undefined;
  /**
   * Hand a cluster that has healed to the next scenario with the same `cluster` settings. Its topics are deleted, but
   * its consumer groups are not, so the scenarios must not share topic or group names.
   */
  reuse?: boolean | undefined;
}

/** Gives each scenario its cluster, one at a time. */
export class ClusterPool {
  readonly engine: Engine;
  readonly #options: PoolOptions;
  #cluster: Cluster | undefined;
  #uses = 0;

  constructor(engine: Engine, options: PoolOptions = {}) {
    this.engine = engine;
    this.#options = options;
  }

  /** The one that `acquire` last gave out or tried to start. */
  get current(): Cluster | undefined {
    return this.#cluster;
  }

  async acquire(plan: Plan, image: BrokerImage, audience: Audience, progress: Progress): Promise<Cluster> {
    const spare = this.#cluster;
    if (spare && JSON.stringify(spare.plan) === JSON.stringify(plan.cluster)) {
      await spare.handOver(audience, progress.signal);
      return spare;
    }
    await this.dispose();
    this.#uses = 0;
    const { keep, reuse = false } = this.#options;
    const mayUse = (action: string) => reuse || plan.steps.some((step) => step.action === action);
    const provisions = { fillableDisks: mayUse("fillDisk"), trackFlushes: mayUse("powerLoss") };
    this.#cluster = new Cluster({ engine: this.engine, plan: plan.cluster, image, keep, ...provisions }, audience);
    await this.#cluster.start(progress);
    return this.#cluster;
  }

  /** `outcome` says how far its scenario got: only a flawless one leaves a cluster fit for another. */
  async release(outcome: "flawless" | "ran" | "broke off", progress: Progress): Promise<void> {
    const cluster = this.#cluster;
    if (!cluster) return;
    const { keep, reuse } = this.#options;
    const isFit = reuse && outcome === "flawless" && ++this.#uses < MAX_USES;
    if (isFit && (await reset(cluster, progress.signal))) return cluster.stopWatching();

    const leaveUp = keep === true && outcome !== "broke off";
    this.#cluster = undefined;
    await cluster.dispose({ leaveUp });
    if (leaveUp)
      progress.notify(`Kafka is still up at ${cluster.bootstrapServers.join()}. "kafka-chaos clean" removes it.`);
  }

  async dispose(): Promise<void> {
    const cluster = this.#cluster;
    this.#cluster = undefined;
    await cluster?.dispose();
  }
}

/** Returns whether the cluster is as good as new. */
async function reset(cluster: Cluster, signal: AbortSignal): Promise<boolean> {
  const leftOver = () => cluster.topics.filter((topic) => topic !== OFFSETS_TOPIC);
  try {
    await askController(cluster, signal, async (line) => {
      await deleteTopics(line, leftOver());
      await electLeaders(line, "preferred");
    });
    await cluster.catchUpWithController(signal);
    return leftOver().length === 0;
  } catch {
    return false;
  }
}
