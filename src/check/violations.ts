import type { Rule, Violation } from "../model/result.ts";

/** Counts each broken rule, and keeps its first case. */
export class Violations {
  readonly #byRule = new Map<Rule, Violation>();

  add(rule: Rule, count: number, example: () => string): void {
    const known = this.#byRule.get(rule);
    if (known) known.count += count;
    else this.#byRule.set(rule, { rule, count, example: example() });
  }

  get all(): Violation[] {
    return [...this.#byRule.values()];
  }
}
