import { type Layout, type NodeId, type NodeSpec, nodesOf } from "../model/nodes.ts";
import { DISK_FAULTS, type Move } from "./moves.ts";

export interface Terrain extends Layout {
  /** The brokers that hold the most replicated topic, its leader first. */
  replicas: NodeId[];
  minIsr: number;
  /** How many brokers the disk faults of one plan may hit. */
  diskBrokers: number;
}

/**
 * A rough picture of the cluster after some moves. It keeps plans to moves that can be applied, and steers them toward
 * danger. It never says what a plan will do: only a run does.
 */
export class Sketch {
  readonly terrain: Terrain;
  readonly nodes: NodeSpec[];
  leader: NodeId | undefined;
  isr: NodeId[];
  leaderJustChanged = false;
  readonly #down = new Set<NodeId>();
  readonly #paused = new Set<NodeId>();
  readonly #damaged = new Set<NodeId>();
  /** A full disk stops its broker at a moment that nobody chooses, so no later move touches it. */
  readonly #filled = new Set<NodeId>();
  #network: Move[] = [];

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.nodes = nodesOf(terrain);
    this.isr = terrain.replicas;
    this.leader = terrain.replicas[0];
  }

  allows({ kind, nodes, peers = [] }: Move): boolean {
    const every = (test: (id: NodeId) => boolean) =>
      nodes.length > 0 && nodes.every((id) => test(id) && !this.#filled.has(id));
    const isBroker = (id: NodeId) => this.nodes.some((node) => node.id === id && node.broker);
    if (DISK_FAULTS.some((disk) => disk === kind)) {
      const isAllowed = new Set([...this.#damaged, ...nodes]).size <= this.terrain.diskBrokers;
      return isAllowed && every((id) => isBroker(id) && (kind === "fillDisk" ? this.#isUp(id) : !this.#down.has(id)));
    }
    switch (kind) {
      case "start":
        return every((id) => this.#down.has(id));
      case "resume":
        return every((id) => this.#paused.has(id));
      case "reconnect":
        return every((id) => this.#faultsOn(id).length > 0);
      case "kill":
        return every((id) => !this.#down.has(id));
      case "pause":
        return every((id) => this.#isUp(id));
      // A controlled shutdown needs the controller's consent.
      case "stop":
        return nodes.length === 1 && every((id) => isBroker(id) && this.#isUp(id)) && this.#isQuorumUntouched(nodes);
      case "isolate":
      case "partition":
        return (
          this.nodes.length > 1 &&
          (kind === "isolate" || peers.length > 0) &&
          every(
            (id) =>
              !peers.includes(id) && !this.#faultsOn(id).some((move) => move.kind === "isolate" || move.kind === kind),
          )
        );
      // These are proven by Kafka's own traffic, so there has to be some.
      default:
        return (
          every((id) => isBroker(id) && this.#isUp(id) && this.#faultsOn(id).length === 0 && this.isr.includes(id)) &&
          this.#replicates()
        );
    }
  }

  apply(move: Move): void {
    const { kind, nodes } = move;
    for (const id of nodes) {
      if (DISK_FAULTS.some((disk) => disk === kind)) this.#damaged.add(id);
      if (kind === "fillDisk") this.#filled.add(id);
      if (kind === "start") this.#down.delete(id);
      else if (kind === "resume") this.#paused.delete(id);
      else if (kind === "pause") this.#paused.add(id);
      else if (kind === "reconnect") this.#network = this.#network.filter((it) => !this.#faultsOn(id).includes(it));
      else if (kind === "kill" || kind === "stop" || DISK_FAULTS.some((disk) => disk === kind)) {
        this.#down.add(id);
        this.#paused.delete(id);
      } else this.#network.push({ ...move, nodes: kind === "partition" ? nodes : [id] });
    }
    this.#elect();
  }

  #elect(): void {
    const isAlive = (id: NodeId) =>
      this.#isUp(id) && this.nodes.some((node) => node.controller && this.#reaches(id, node.id));
    const leader = [this.leader, ...this.isr].find((id) => id !== undefined && isAlive(id));
    this.leaderJustChanged = leader !== undefined && leader !== this.leader;
    this.leader = leader;
    if (leader === undefined) return;
    const isHampered = (id: NodeId) =>
      this.#faultsOn(id).some(({ kind }) => kind === "dropPackets" || kind === "throttle");
    const copies = (id: NodeId) => isAlive(id) && this.#reaches(id, leader) && !isHampered(id) && !isHampered(leader);
    this.isr = this.terrain.replicas.filter((id) => id === leader || copies(id));
  }

  #replicates(): boolean {
    return this.leader !== undefined && this.isr.length > 1;
  }

  #isUp(id: NodeId): boolean {
    return !this.#down.has(id) && !this.#paused.has(id);
  }

  #faultsOn(id: NodeId): Move[] {
    return this.#network.filter(({ nodes, peers }) => nodes.includes(id) || peers?.includes(id));
  }

  #reaches(a: NodeId, b: NodeId): boolean {
    const cuts = ({ kind, nodes, peers = [] }: Move, from: NodeId, to: NodeId) =>
      nodes.includes(from) && (kind === "isolate" || peers.includes(to));
    return (
      this.#isUp(a) && this.#isUp(b) && (a === b || !this.#network.some((move) => cuts(move, a, b) || cuts(move, b, a)))
    );
  }

  #isQuorumUntouched(from: readonly NodeId[]): boolean {
    const voters = this.nodes.filter(({ controller }) => controller).map(({ id }) => id);
    return [...from, ...voters].every((a) => voters.every((b) => this.#reaches(a, b)));
  }
}

export function isPlayable(moves: readonly Move[], terrain: Terrain): boolean {
  const sketch = new Sketch(terrain);
  return moves.every((move) => {
    const isAllowed = sketch.allows(move);
    sketch.apply(move);
    return isAllowed;
  });
}
