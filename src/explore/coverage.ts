import type { Exploration } from "../model/exploration.ts";
import type { EventOf, HistoryEvent } from "../model/history.ts";
import { healthOf, type PartitionHealth } from "../model/partition.ts";
import { ClusterView } from "../model/view.ts";

export type Covered = Pick<Exploration, "faults" | "states" | "isrSizes" | "elections">;

/** What one plan reached. */
export class Coverage {
  readonly #view = new ClusterView();
  readonly #kinds = new Map<number, string>();
  readonly #faults: string[] = [];
  readonly #states = new Set<PartitionHealth>();
  readonly #isrSizes = new Set<number>();
  readonly #elections: (keyof Covered["elections"])[] = [];

  add(event: HistoryEvent): void {
    if (event.type === "fault-start") this.#kinds.set(event.id, event.kind);
    else if (event.type === "fault-applied") this.#faults.push(this.#kinds.get(event.id) ?? "");
    else if (event.type === "partition") this.#addState(event);
    this.#view.add(event);
  }

  #addState(state: EventOf<"partition">): void {
    const before = this.#view.partition(state);
    this.#states.add(healthOf(state, this.#view.minIsrSetting(state.topic)));
    this.#isrSizes.add(state.isr.length);
    if (!before || state.leader === null || state.leader === before.leader) return;
    this.#elections.push(state.recovering ? "unclean" : before.isr.includes(state.leader) ? "clean" : "fromElr");
  }

  addTo({ faults, states, isrSizes, elections }: Covered): void {
    for (const kind of this.#faults) faults[kind] = (faults[kind] ?? 0) + 1;
    for (const state of this.#states) states[state] = (states[state] ?? 0) + 1;
    for (const size of this.#isrSizes) isrSizes[size] = (isrSizes[size] ?? 0) + 1;
    for (const election of this.#elections) elections[election]++;
  }
}
