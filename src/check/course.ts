import type { HistoryEvent } from "../model/history.ts";
import type { Doubt } from "./verdict.ts";

/** How far the run got, what stopped it, and whether its history is whole. */
export class Course {
  readonly doubts: Doubt[] = [];
  readonly errors: Doubt[] = [];
  skipped: string | undefined;
  reachedReadBack = false;
  durationMs = 0;
  #events = 0;
  #ended = false;
  #edited = false;
  #step: number | undefined;

  add(event: HistoryEvent): void {
    const place = this.#step === undefined ? "" : `step ${this.#step + 1}: `;
    this.#edited ||= this.#ended || (event.type === "end" && event.events !== this.#events);
    this.#events++;
    this.durationMs = event.t;
    if (event.type === "doubt") this.doubts.push({ t: event.t, reason: place + event.reason });
    else if (event.type === "error") this.errors.push({ t: event.t, reason: place + event.reason });
    else if (event.type === "skipped") this.skipped = event.reason;
    else if (event.type === "step-start") this.#step = event.index;
    else if (event.type === "step-end" || event.type === "phase") this.#step = undefined;
    else if (event.type === "end") this.#ended = true;
    this.reachedReadBack ||= event.type === "phase" && event.phase === "read-back";
  }

  /** Lines are missing from its middle, or were added, so nothing in it can be relied on. */
  get isEdited(): boolean {
    return this.#edited;
  }

  get isCutOff(): boolean {
    return !this.#ended;
  }
}
