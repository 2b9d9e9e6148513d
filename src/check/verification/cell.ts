import type { Loss, ProducerResult, ScenarioResult } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import type { Cell, Fate, TrialFault } from "../../model/verification.ts";

type Seen = Pick<Cell, "fate" | "detail">;

/** How one producer or consumer fared under one fault. Null if it took no part. */
export function cellOf(client: string, fault: TrialFault, scenario: ScenarioResult | undefined): Cell | null {
  if (!scenario) return null;
  const producer = scenario.producers[client];
  const hasBegun = scenario.steps.length > 0;
  if (hasBegun && !producer && !scenario.consumers[client]) return null;

  // An application's own client writes to the same topic, beside the one that shows the brokers' answers.
  const losses = scenario.losses.filter(({ topic }) => topic === producer?.topic);
  const lost = losses.reduce((sum, { count }) => sum + count, 0);
  let seen: Seen = { fate: "unknown", detail: scenario.reasons[0] ?? "The run cannot tell." };
  // Loss is loss, whatever else went wrong in the run.
  if (lost > 0) seen = lossOf(lost, losses);
  else if (scenario.sound) seen = producer ? producerFate(client, producer, scenario) : consumerFate(client, scenario);

  const { fate } = seen;
  const breaksPolicy =
    (fault.mustKeepData && (fate === "loses data" || fate === "no promise")) ||
    (fault.mustResume && (fate === "unavailable" || fate === "refuses writes safely"));
  return { ...seen, breaksPolicy, lost };
}

function lossOf(lost: number, losses: readonly Loss[]): Seen {
  const causes = [...new Set(losses.map(({ cause }) => cause))];
  return { fate: "loses data", detail: `It lost ${counted(lost, "acknowledged record")} (${causes.join(", ")}).` };
}

function producerFate(client: string, producer: ProducerResult, { steps, topics, producers }: ScenarioResult): Seen {
  const { acks, topic, sentMissing, errors } = producer;
  const writers = Object.values(producers).filter((it) => it.topic === topic);
  const acked = writers.reduce((sum, it) => sum + it.acked, 0);
  const seen = (fate: Fate, detail: string) => ({ fate, detail });
  if (acks === 0)
    return seen("no promise", `acks=0 confirms nothing, and ${counted(sentMissing ?? 0, "record")} never arrived.`);
  if (writers.some((it) => it.acked === 0 || it.lost === null))
    return seen("unknown", "Nothing was acknowledged and read back.");

  const rest = steps.findLast(({ expectations }) => expectations.some(({ name }) => name === client));
  if (!rest) return seen("survives", `All ${acked} acknowledged records are in the log.`);
  const answers = rest.writes[client]?.last ?? [];
  const health = rest.topics[topic];
  const hasRested = rest.expectations.find(({ name }) => name === client)?.met;
  if (hasRested === null || answers.length === 0) return seen("unknown", "Too few writes ended to tell.");

  // In a rolling restart, the faults are over by the time that the answers come to rest.
  const isRoll = steps.some(({ action }) => action === "rollingRestart");
  if (health === "offline" || (isRoll && topics[topic]?.worst === "offline"))
    return seen("unavailable", "A partition had no leader.");
  if (!hasRested || answers.some((answer) => answer !== "acked" && answer !== "NotEnoughReplicas")) {
    return seen("unavailable", `Writes ended with ${[...new Set(answers)].join(", ")}.`);
  }
  if (answers.includes("NotEnoughReplicas") || (isRoll && errors.NOT_ENOUGH_REPLICAS)) {
    return seen("refuses writes safely", "Writes were refused with NotEnoughReplicas.");
  }
  if (health === "under-min-isr")
    return seen("unavailable", "Writes were taken below min ISR, where consumers cannot see them.");
  return seen("survives", `Writes resumed, and all ${acked} acknowledged records are in the log.`);
}

function consumerFate(client: string, { steps }: ScenarioResult): Seen {
  const verdicts = steps.flatMap(({ expectations }) =>
    expectations.filter(({ name }) => name === client).map(({ met }) => met),
  );
  if (verdicts.includes(false)) return { fate: "unavailable", detail: "Its consumer stalled." };
  const isSure = verdicts.length > 0 && verdicts.every(Boolean);
  return isSure
    ? { fate: "survives", detail: "Its consumer read on." }
    : { fate: "unknown", detail: "The run cannot tell." };
}
