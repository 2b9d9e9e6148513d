import type { HistoryEvent, Phase } from "../../model/history.ts";
import { addTo } from "../../model/maps.ts";
import { named, type Plan } from "../../model/plan.ts";
import { formatCount, seconds } from "../../model/text.ts";
import { ClusterView } from "../../model/view.ts";
import { responseOf, type SeenResponse } from "../../model/writes.ts";
import { type Colors, printable, responseText } from "./style.ts";

const PHASES: Record<Phase, string | undefined> = {
  cluster: "starting the cluster",
  "warm-up": "creating topics, and starting clients",
  steps: undefined,
  heal: "healing",
  "read-back": "reading every replica back",
};

/** Puts a running scenario's events into words. */
export class LiveStatus {
  activity = "preparing";
  readonly #plan: Plan;
  readonly #view = new ClusterView();
  readonly #records = new Map<SeenResponse, number>();

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** Returns a line for the log if the event begins a new activity. */
  add(event: HistoryEvent, colors: Colors): string | undefined {
    this.#view.add(event);
    if (event.type === "write")
      addTo(this.#records, responseOf(event, named(this.#plan.producers, event.producer).acks), event.count);

    let activity = event.type === "phase" ? PHASES[event.phase] : undefined;
    if (event.type === "step-start")
      activity = `step ${event.index + 1}: ${printable(this.#plan.steps[event.index]?.label ?? "")}`;
    if (activity === undefined) return undefined;
    this.activity = activity;
    return `${colors.dim(seconds(event.t).padStart(7))}  ${activity}`;
  }

  /** The brokers and the writes so far. */
  details(colors: Colors): string[] {
    if (this.#view.partitions().length === 0) return [];
    const brokers = Array.from({ length: this.#plan.cluster.brokers }, (_, index) =>
      this.#view.isFenced(index + 1) ? colors.red(`${index + 1} out`) : colors.green(`${index + 1} in`),
    );
    const records = [...this.#records].map(([response, count]) =>
      responseText(response, colors, `${formatCount(count)} ${response}`),
    );
    return [`${colors.dim("brokers")}  ${brokers.join("  ")}`, `${colors.dim("records")}  ${records.join("  ")}`];
  }
}
