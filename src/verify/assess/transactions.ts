import type { ScenarioResult } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import { SETTINGS } from "../../profile/settings.ts";
import { clientsOf, TRANSACTION_COORDINATOR, TRANSACTION_STEP_LABEL, TRANSACTION_WITNESS } from "../clients.ts";
import { SAFE_MIN_ISR } from "../plan/fixes.ts";
import { inconclusive, NOT_RUN, type Seen, type Shortfall } from "./demands.ts";
import { stepLabelled, type TestRun } from "./runs.ts";

const STOPPED: Shortfall = { fate: "unavailable", detail: "Its transactions stopped while the fault lasted." };

/** The transactions' column. Where the fault is not aimed at them, getting through it says nothing, but harm does. */
export function transactionsUnder({ row, scenario }: TestRun): Seen | null {
  const isAimed = row.key === TRANSACTION_COORDINATOR;
  if (!scenario) return isAimed ? NOT_RUN : null;
  const owners = Object.keys(scenario.producers).filter((client) => isBlamedOnLog(client, scenario));
  const suspects = [TRANSACTION_WITNESS, ...owners.map((client) => clientsOf(client).transactional)];
  const [harm] = suspects.flatMap((name) => harmToTransactions(name, scenario) ?? []);
  if (harm) return harm;
  const hasGoneOn = wentOn(TRANSACTION_WITNESS, scenario);
  if (scenario.sound && hasGoneOn === false)
    return { ...STOPPED, detail: "Transactions stopped while the fault lasted." };
  if (!isAimed) return null;
  if (!scenario.conclusive) return inconclusive(scenario);
  if (!hasGoneOn) return { fate: "unknown", detail: "Transactions were not seen to go on." };
  return { fate: "survives", detail: "Transactions went on, and none broke or hung." };
}

/** Whether a config's transactions came to harm on a log that can lose a commit, while its topic lost nothing. */
export function isBlamedOnLog(client: string, scenario: ScenarioResult): boolean {
  const setting = (name: "transactionReplicationFactor" | "transactionMinIsr") =>
    Number(scenario.cluster?.brokerConfig[SETTINGS[name].brokerKey]);
  const { follower, transactional } = clientsOf(client);
  return (
    Math.min(setting("transactionReplicationFactor"), setting("transactionMinIsr")) < SAFE_MIN_ISR &&
    harmToTransactions(transactional, scenario) !== undefined &&
    !scenario.losses.some(({ producer }) => producer === client || producer === follower)
  );
}

/** Of a producer or an app. */
export function harmToTransactions(name: string, { producers, apps, losses }: ScenarioResult): Seen | undefined {
  const { brokenTransactions, hangingTransactions } = producers[name] ?? apps[name] ?? {};
  const lost = losses.reduce((sum, { producer, count }) => sum + (producer === name ? count : 0), 0);
  const sentences = [
    lost > 0 && `Transactions lost ${counted(lost, "committed record")}.`,
    brokenTransactions &&
      `The log contradicts what the client was told of ${counted(brokenTransactions, "transaction")}.`,
    hangingTransactions && `${counted(hangingTransactions, "transaction")} never ended.`,
  ].filter(Boolean);
  if (sentences.length === 0) return undefined;
  return { fate: lost > 0 ? "loses data" : "breaks a promise", lost, detail: sentences.join(" ") };
}

export function transactionsResumed(client: string, { scenario }: TestRun): Shortfall | undefined {
  const { transactional } = clientsOf(client);
  if (!scenario?.producers[transactional] || !stepLabelled(scenario, TRANSACTION_STEP_LABEL)) return undefined;
  const hasGoneOn = wentOn(transactional, scenario);
  if (hasGoneOn) return undefined;
  const haveOthersGoneOn = wentOn(TRANSACTION_WITNESS, scenario);
  if (haveOthersGoneOn === false)
    return { fate: "unknown", detail: "Every transaction stopped, whatever its topic. See the transactions." };
  // Only transactions that went on elsewhere clear the log, and leave the topic to blame.
  if (haveOthersGoneOn && hasGoneOn === false) return STOPPED;
  return { fate: "unknown", detail: "Its transactions were not seen to go on." };
}

/** A client that waits for its coordinator sends nothing, which leaves its step undecided. The checker sees that it stopped. */
function wentOn(producer: string, scenario: ScenarioResult): boolean | undefined {
  const met = stepLabelled(scenario, TRANSACTION_STEP_LABEL)?.expectations.find(({ name }) => name === producer)?.met;
  const hasStopped = scenario.writeAvailability.some((it) => it.producer === producer && it.verdict === "stopped");
  return met === null && hasStopped ? false : (met ?? undefined);
}
