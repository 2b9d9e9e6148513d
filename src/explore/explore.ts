import { join } from "node:path";
import type { Exploration, ExploredFinding } from "../model/exploration.ts";
import type { FaultKind } from "../model/history.ts";
import type { RunResult, ScenarioResult } from "../model/result.ts";
import { FINDING_FILE } from "../report/exploration.ts";
import { toRunResult } from "../run/judge.ts";
import { writeReports } from "../run/reports.ts";
import { type SuiteListener, type SuiteOptions, withJobRunner } from "../run/suite.ts";
import { writeResult, writeWhole } from "../store/run-folder.ts";
import { describeSetup } from "../verify/setup.ts";
import { Coverage } from "./coverage.ts";
import { findingYaml, symptomsOf } from "./finding.ts";
import { generateMoves } from "./generate.ts";
import type { Move } from "./moves.ts";
import { shrink } from "./shrink.ts";
import { definitionOf, type Subject } from "./subject.ts";
import { Trials } from "./trials.ts";

const RERUNS = 3;

export interface Search {
  seed: number;
  budgetMs: number;
  faults: readonly FaultKind[];
  /** Shard i of n runs plans i, i + n, i + 2n and so on. */
  shard: { index: number; total: number };
}

/** The best finding so far. */
interface Lead extends Omit<ExploredFinding, "steps"> {
  moves: Move[];
  result: ScenarioResult;
}

export async function explore(subject: Subject, search: Search, options: SuiteOptions): Promise<RunResult> {
  const explorer = new Explorer(subject, search, options);
  explorer.save();
  await withJobRunner({ ...options, reuse: true, listener: explorer.listener }, (runJob) => {
    const budget = { endsAt: performance.now() + search.budgetMs, signal: options.progress.signal };
    return explorer.run(new Trials(subject, options.folder, budget, runJob));
  });
  const result = explorer.save();
  writeReports(options.folder, result);
  return result;
}

/** Holds only counts and a few runs, so that a night's search takes no more memory or disk than a minute's. */
class Explorer {
  readonly listener: SuiteListener;
  readonly #subject: Subject;
  readonly #search: Search;
  readonly #options: SuiteOptions;
  readonly #tally: Omit<Exploration, "finding">;
  #trials: Trials | undefined;
  #coverage = new Coverage();
  #lead: Lead | undefined;
  #latest: { sound?: ScenarioResult; unsound?: ScenarioResult } = {};

  constructor(subject: Subject, search: Search, options: SuiteOptions) {
    this.#subject = subject;
    this.#search = search;
    this.#options = options;
    const { setups, notes } = subject;
    const covered = { faults: {}, states: {}, isrSizes: {}, elections: { clean: 0, fromElr: 0, unclean: 0 } };
    this.#tally = {
      seed: search.seed,
      configs: setups.map(describeSetup),
      notes,
      plans: 0,
      inconclusive: 0,
      ...covered,
    };
    this.listener = {
      onStart: (job) => options.listener?.onStart?.(job),
      onResult: (result) => options.listener?.onResult?.(result),
      onEvent: (event) => {
        this.#coverage.add(event);
        options.listener?.onEvent?.(event);
      },
    };
  }

  async run(trials: Trials): Promise<void> {
    this.#trials = trials;
    const { seed, faults, shard } = this.#search;
    for (let plan = shard.index; !this.#isLeadFirm(); plan += shard.total) {
      const moves = generateMoves(seed, plan, faults, this.#subject.terrain);
      this.#coverage = new Coverage();
      const result = await trials.run(`plan ${plan}`, moves);
      if (!result) return;
      this.#count(result);
      const [symptom] = symptomsOf(result).keys();
      const lead = { plan, originalSteps: moves.length, moves, result, fullyShrunk: false, reruns: 0, reproduced: 0 };
      if (symptom !== undefined) await this.#pursue({ ...lead, symptom }, trials);
      this.save();
    }
  }

  #count(result: ScenarioResult): void {
    // A plan that Ctrl-C cut short is no plan.
    if (!result.sound && this.#options.progress.signal.aborted && this.#tally.plans > 0) return;
    this.#tally.plans++;
    this.#latest[result.sound ? "sound" : "unsound"] = result;
    if (result.sound) this.#coverage.addTo(this.#tally);
    else this.#tally.inconclusive++;
  }

  /** A finding that seldom comes back makes a poor test, so the search goes on for a firmer one. */
  #isLeadFirm(): boolean {
    return this.#lead !== undefined && this.#lead.reproduced > this.#lead.reruns / 2;
  }

  async #pursue(lead: Lead, trials: Trials): Promise<void> {
    const sizeIn = (result: ScenarioResult) => symptomsOf(result).get(lead.symptom) ?? 0;
    const take = (change: Partial<Lead>) => {
      this.#lead = Object.assign(lead, change);
      this.save();
    };
    // One record can go to a narrow race that a second run would miss.
    const confirm = async (moves: Move[], result: ScenarioResult | undefined) =>
      result && sizeIn(result) === 1 ? trials.run("confirming", moves) : result;
    const rerun = async () => {
      const result = await trials.run("rerun", lead.moves);
      const hasRecurred = result !== undefined && sizeIn(result) > 0;
      if (result?.sound || hasRecurred)
        take({ reruns: lead.reruns + 1, reproduced: lead.reproduced + Number(hasRecurred) });
    };

    take({});
    this.#options.progress.notify(`Found ${lead.symptom}. Shrinking it.`);
    const confirmed = await confirm(lead.moves, lead.result);
    if (!confirmed) return;
    if (sizeIn(confirmed) === 0) return take({ reruns: 1 });

    const { finished } = await shrink(lead.moves, this.#subject.terrain, async (moves) => {
      const result = await confirm(moves, await trials.run("shrinking", moves));
      if (!result || this.#options.progress.signal.aborted) return undefined;
      if (sizeIn(result) > 0) take({ moves, result });
      return sizeIn(result) > 0;
    });
    take({ fullyShrunk: finished });
    for (let count = 0; count < RERUNS; count++) await rerun();
  }

  /** Brings the run's folder up to date, so that whatever ends the search, what it found is there. */
  save(): RunResult {
    const { folder, info } = this.#options;
    const { plans, inconclusive } = this.#tally;
    const { sound, unsound } = this.#latest;
    const sample = inconclusive > plans / 2 ? unsound : sound;
    const kept = [...new Set([this.#lead?.result ?? sample, this.#trials?.error])].filter((it) => it !== undefined);
    const result = toRunResult({ ...info, exploration: { ...this.#tally, finding: this.#saveFinding() } }, kept);
    writeResult(folder, result);
    this.#trials?.keepOnly([...kept, ...Object.values(this.#latest)]);
    return result;
  }

  #saveFinding(): ExploredFinding | null {
    if (!this.#lead) return null;
    const { moves, result, ...facts } = this.#lead;
    const { folder, info } = this.#options;
    const remarks = [`Found by: ${info.command}`, `Reproduced in ${facts.reproduced} of ${facts.reruns} reruns.`];
    const definition = definitionOf(this.#subject, moves, `Finding: ${facts.symptom}`, "topic");
    writeWhole(join(folder, FINDING_FILE), findingYaml(definition, result, remarks));
    return { ...facts, steps: result.steps.map(({ label }) => label) };
  }
}
