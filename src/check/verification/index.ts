import type { ScenarioResult } from "../../model/result.ts";
import { type Status, worstStatus } from "../../model/status.ts";
import type { Trial, TrialCase, Verification, VerificationFinding } from "../../model/verification.ts";
import { cellsOf, cureOf, type ScenarioById } from "./cure.ts";

const MAX_REASONS = 3;

/** Judges a run of `verify` against its policy. Every verdict comes from what the scenarios saw. */
export function assess(trial: Trial, scenarios: readonly ScenarioResult[]): Verification {
  const byId: ScenarioById = (id) => scenarios.find((scenario) => scenario.id === id);
  const cases = trial.cases.map((each) => assessCase(each, trial, byId));
  const failures = cases.flatMap(({ failure }) => failure ?? []);
  const shortfalls = [...trial.gaps, ...cases.flatMap(({ doubt }) => doubt ?? []), ...controlDoubts(trial, byId)];

  const isOrderly = ({ status, sound, violations, losses }: ScenarioResult) =>
    (status === "passed" || (status === "failed" && failures.length > 0)) &&
    sound &&
    violations.length === 0 &&
    losses.every(({ cause }) => cause !== "unexplained");
  const troubled = scenarios.filter((scenario) => !isOrderly(scenario));
  const isIncomplete = trial.faults.some(({ scenario }) => scenario !== undefined && !byId(scenario));
  const statuses: Status[] = [
    failures.length > 0 ? "failed" : shortfalls.length > 0 || isIncomplete ? "inconclusive" : "passed",
    // A broken rule fails any run. Other trouble may be the control's or a candidate's, and is no finding on the config.
    ...troubled.map(({ status, violations }) =>
      violations.length > 0 ? "failed" : status === "error" ? status : "inconclusive",
    ),
  ];
  return {
    status: worstStatus(statuses),
    reasons: [
      ...failures,
      ...troubled.map(({ name, reasons }) => `${name}: ${reasons.slice(0, MAX_REASONS).join("; ")}`),
      ...shortfalls,
    ],
    columns: cases.flatMap(({ columns }) => columns),
    findings: cases.flatMap(({ findings }) => findings),
    trial,
  };
}

function assessCase({ kind, title, topics, variants, settle }: TrialCase, trial: Trial, byId: ScenarioById) {
  const tried = variants.map((variant) => ({ variant, cells: cellsOf(variant.client, false, trial, byId) }));
  const broken = tried.filter(({ cells }) => cells.some((cell) => cell?.breaksPolicy));
  const certain = broken.length === tried.length;
  const isUntold = tried.some(
    ({ cells }) => cells.every((cell) => !cell) || cells.some((cell) => cell?.fate === "unknown"),
  );

  const findings = broken.map(({ variant, cells }): VerificationFinding => {
    const problems = trial.faults.flatMap((fault, index) => {
      const cell = cells[index];
      return cell?.breaksPolicy ? [{ fault: fault.title, fate: cell.fate, detail: cell.detail }] : [];
    });
    return {
      kind,
      title: `${title} (${variant.title})`,
      topics,
      certain,
      problems,
      cure: cureOf(variant, cells, trial, byId),
    };
  });
  const fates = [...new Set(findings.flatMap(({ problems }) => problems.map(({ fate }) => fate)))].join(", ");
  let doubt = isUntold ? `${title}: not every fault has a verdict` : undefined;
  if (broken.length > 0)
    doubt = `${title}: only some of the plausible settings meet the policy. Say which is yours with ${settle}.`;
  return {
    columns: tried.map(({ variant, cells }) => ({ title, config: variant.title, cells })),
    findings,
    failure: certain ? `${title}, with ${variants.map((variant) => variant.title).join(" or ")}: ${fates}` : undefined,
    doubt: certain ? undefined : doubt,
  };
}

function controlDoubts({ faults, control }: Trial, byId: ScenarioById): string[] {
  return faults
    .filter(({ controlMustLose, scenario }) => controlMustLose && byId(scenario)?.producers[control]?.lost === 0)
    .map(({ title }) => `${title}: the deliberately unsafe control lost nothing, so this fault proved nothing`);
}
