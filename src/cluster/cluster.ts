import type { Engine } from "../docker/connect.ts";
import { ensureToolboxImage } from "../docker/images.ts";
import { type Group, newGroup } from "../docker/labels.ts";
import type { Progress } from "../docker/progress.ts";
import { removeGroup } from "../docker/sweep.ts";
import { startToolbox, type Toolbox } from "../docker/toolbox.ts";
import { Observer } from "../kafka/observer.ts";
import { type Endpoint, Line, type Switchboard } from "../kafka/wire.ts";
import { HarnessError, Inconclusive } from "../model/errors.ts";
import type { Recorder } from "../model/history.ts";
import { describeNode, type NodeId, type NodeSpec, nodeName, nodesOf } from "../model/nodes.ts";
import type { ClusterPlan } from "../model/plan.ts";
import type { ClusterView } from "../model/view.ts";
import { allEnded, waitUntil } from "../wait.ts";
import {
  CONFIG_PATH,
  FLUSH_TRACKING,
  NODE_FOLDER,
  PORTS,
  serverConfig,
  type Timers,
  timersOf,
  toProperties,
} from "./config.ts";
import type { BrokerImage } from "./image.ts";
import { lastWords } from "./java.ts";
import { KafkaNode } from "./node.ts";
import { formattedStorage, storageOf } from "./storage.ts";
import { elrByDefault } from "./versions.ts";

const READY_TIMEOUT_MS = 180_000;
const CATCH_UP_TIMEOUT_MS = 15_000;
const FILLABLE_DISK_BYTES = 512 << 20;

export interface ClusterOptions {
  engine: Engine;
  plan: ClusterPlan;
  image: BrokerImage;
  /** Its events must reach `view`. */
  recorder: Recorder;
  view: ClusterView;
  /** Called if the cluster can no longer be watched. */
  onFailure(error: unknown): void;
  /** Outlive the harness. */
  keep?: boolean | undefined;
  fillableDisks: boolean;
  trackFlushes: boolean;
}

export class Cluster {
  readonly plan: ClusterPlan;
  readonly recorder: Recorder;
  readonly view: ClusterView;
  readonly timers: Timers;
  readonly group: Group;
  readonly nodes: KafkaNode[] = [];
  readonly switchboard: Switchboard = {
    broker: (id, timeoutMs) => new Line(id, this.node(id).endpoint(PORTS.internal), timeoutMs),
    client: (id, timeoutMs) => new Line(id, this.node(id).endpoint(PORTS.client), timeoutMs),
    controller: (id, timeoutMs) => new Line(id, this.node(id).endpoint(PORTS.controller), timeoutMs),
  };
  readonly #options: ClusterOptions;
  readonly #toolboxes = new Map<NodeSpec, Toolbox>();
  #observer: Observer | undefined;

  /** Acquires nothing, so that a caller can arrange `dispose` before `start`. */
  constructor(options: ClusterOptions) {
    this.#options = options;
    this.plan = options.plan;
    this.recorder = options.recorder;
    this.view = options.view;
    this.timers = timersOf(options.plan);
    this.group = newGroup(options.keep);
  }

  get brokers(): KafkaNode[] {
    return this.nodes.filter(({ spec }) => spec.broker);
  }

  get voters(): KafkaNode[] {
    return this.nodes.filter(({ spec }) => spec.controller);
  }

  get clientEndpoints(): Map<NodeId, Endpoint> {
    return new Map(this.brokers.map((node) => [node.id, node.endpoint(PORTS.client)]));
  }

  get bootstrapServers(): string[] {
    return [...this.clientEndpoints.values()].map(({ host, port }) => `${host}:${port}`);
  }

  node(id: NodeId): KafkaNode {
    const node = this.nodes.find((candidate) => candidate.id === id);
    if (!node) throw new HarnessError(`The cluster has no ${describeNode(id)}.`);
    return node;
  }

  /** A broker opens its port only once the controller has let it in. */
  hasAnsweredSinceStart(broker: KafkaNode): boolean {
    return this.#observer?.hasAnsweredSince(broker.id, broker.startedAt) ?? false;
  }

  /** Waits until the view holds all that the controller has committed so far. With no quorum, it holds that already. */
  async catchUpWithController(signal: AbortSignal): Promise<void> {
    const now = this.recorder.now();
    const isCurrent = () => this.view.activeController === null || this.#observer?.isCurrentAt(now);
    const obstacle = await waitUntil(() => (isCurrent() ? undefined : "the controller's log could not be followed"), {
      timeoutMs: CATCH_UP_TIMEOUT_MS,
      intervalMs: 20,
      signal,
    });
    if (obstacle) throw new Inconclusive(obstacle);
  }

  async start(progress: Progress): Promise<void> {
    const { image, recorder, view, onFailure } = this.#options;
    await this.#createNodes(progress);
    await allEnded(this.nodes.map((node) => node.start(recorder.now())));
    const nodes = this.nodes.map(({ spec }) => spec);
    this.#observer = new Observer(nodes, this.switchboard, recorder, view);
    this.#observer.finished.catch(onFailure);

    const obstacle = await waitUntil(() => this.#obstacleToReady(), {
      timeoutMs: READY_TIMEOUT_MS,
      signal: progress.signal,
    });
    if (obstacle) throw new HarnessError(`The cluster did not come up: ${obstacle}.`, "See the nodes' logs.");
    const { elr } = this.#observer;
    if (elr !== (this.plan.elr ?? elr))
      throw new HarnessError(`Kafka ${image.kafka} did not take "elr: ${this.plan.elr}".`);
    recorder.record({ type: "cluster", kafka: image.kafka, elr, image: image.name, imageId: image.id, nodes });
  }

  async #createNodes(progress: Progress): Promise<void> {
    const { engine, image, plan, trackFlushes } = this.#options;
    const elr = plan.elr === elrByDefault(image.kafka) ? undefined : plan.elr;
    const storageFor = (controller: boolean) =>
      formattedStorage(engine, { imageId: image.id, kafka: image.kafka, controller, elr }, progress.signal);
    const [controllerStorage, brokerStorage] = [await storageFor(true), await storageFor(false)];
    await this.#startToolboxes(progress);
    progress.signal.throwIfAborted();

    const members = [...this.#toolboxes].sort(([a], [b]) => a.id - b.id);
    const voters = members.filter(([spec]) => spec.controller).map(([{ id }, { ip }]) => ({ id, ip }));
    const creating = members.map(([spec, toolbox]) => {
      const client = spec.broker ? `${engine.address}:${toolbox.hostPort(PORTS.client)}` : "";
      const config = serverConfig(plan, spec, { ip: toolbox.ip, client, voters }, trackFlushes ? FLUSH_TRACKING : {});
      const storage = storageOf(spec.id, spec.controller ? controllerStorage : brokerStorage);
      const files = { ...storage, [CONFIG_PATH]: toProperties(config) };
      return KafkaNode.create({ engine, group: this.group, image, spec, toolbox, files });
    });
    this.nodes.push(...(await allEnded(creating)));
  }

  async #startToolboxes(progress: Progress): Promise<void> {
    const { engine, plan, fillableDisks } = this.#options;
    const { group } = this;
    const image = await ensureToolboxImage(engine, progress);
    await engine.docker.createNetwork({ Name: group.name, Labels: group.labels });
    const starting = nodesOf(plan).map(async (spec) => {
      const toolbox = await startToolbox(engine, {
        image,
        group,
        name: `${group.name}-toolbox-${nodeName(spec.id)}`,
        ports: [...(spec.broker ? [PORTS.internal, PORTS.client] : []), ...(spec.controller ? [PORTS.controller] : [])],
        volumePath: NODE_FOLDER,
        volumeBytes: fillableDisks ? FILLABLE_DISK_BYTES : undefined,
      });
      this.#toolboxes.set(spec, toolbox);
    });
    await allEnded(starting);
  }

  async #obstacleToReady(): Promise<string | undefined> {
    const dead = this.nodes.find((node) => !node.running);
    if (dead) {
      const message = `Kafka would not start on ${describeNode(dead.id)}:\n${lastWords(await dead.logs())}`;
      throw new HarnessError(
        message,
        "Check the scenario's cluster config. The node's whole log is in the run's folder.",
      );
    }
    const late = this.brokers.find((node) => this.view.isFenced(node.id) || !this.hasAnsweredSinceStart(node));
    return late && `${describeNode(late.id)} has not joined`;
  }

  stopWatching(): void {
    this.#observer?.stop();
  }

  async dispose({ leaveUp = false } = {}): Promise<void> {
    this.stopWatching();
    for (const toolbox of this.#toolboxes.values()) toolbox.release();
    if (!leaveUp) await removeGroup(this.#options.engine, this.group.name);
  }
}
